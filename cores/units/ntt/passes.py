"""The passes that make up each command of the NTT unit."""

from migen import Cat, If, Mux, Signal

from kemsoc.cores.base import ROW_COEFFICIENTS, Core, EngineSpec, Value, any_of
from kemsoc.cores.control.command import Command
from kemsoc.cores.storage.registers import RowPort
from kemsoc.isa import table

# What each pass computes. s is the result of the previous pass. With `pairs`, x0 and x1 are the two
# coefficients of a pair of x.
PASSES = (
    "load",  # a, or the d that a product adds
    "layer",  # butterflies on s
    "unload",  # weight s + b
    "scale",  # weight a + b
    "cross",  # (a1 b1, a1 b0)
    "twist",  # (root s0, s1) + d
    "product",  # a b + s, or for pairs (a0 b0, a0 b1) + s
)


class Beat:
    """One cycle of a pass. It works on word `word`, which has a coefficient for each butterfly.

    kind        which of PASSES this is, one-hot
    last        this beat is the last of its pass
    final       this pass is the last of its command
    below       in a layer, the number of twiddle factors that it uses, less one
    """

    def __init__(self, spec: EngineSpec) -> None:
        self.valid = Signal()
        self.word = Signal(spec.index_bits - spec.butterfly_bits)
        self.kind = {name: Signal(name=f"beat_{name}") for name in PASSES}
        self.last = Signal()
        self.final = Signal()
        self.below = Signal(spec.index_bits - 1)


class Passes(Core):
    """The NTT unit's sequencer: it steps through a command's passes and reads their operands.

    read        the register port; it may stall
    hold        input: pause
    takes_a     output: a row of a is granted
    launches    output: the other operand's row, if any, is granted; its beats follow at once
    beat        output: the work of this cycle

    The sequencer pauses between passes, so that a beat comes at least `turnaround` cycles after the
    beats whose results it needs.
    """

    def __init__(
        self, spec: EngineSpec, command: Command, start: Value, pairs: Value, turnaround: int
    ) -> None:
        self.read = read = RowPort(spec, "ntt_read")
        self.hold = Signal()
        self.beat = Beat(spec)

        def latch(name: str, value: Value) -> Signal:
            return self.register(name, len(value), value, when=start)

        self._now = now = {name: Signal(name=f"in_{name}") for name in PASSES}
        self._below = Signal.like(self.beat.below)
        self.adds = adds = latch("adds", command.having(table.ADDS) & command[table.ADDS])
        self.inverts = latch("inverts", command.is_("ntt_inverse"))
        self.last_index = latch("last_index", command.last_index)
        multiplies = latch("multiplies", command.is_("ntt_multiply"))
        transforms = latch("transforms", command.is_("ntt", "ntt_inverse"))
        a, b, d = (latch(field.name, command[field]) for field in (table.A, table.B, table.D))

        # A row takes a cycle (a slot) for each of its beats, and at least one for each register
        # that it reads.
        beats = ROW_COEFFICIENTS // spec.butterflies
        needs_a = self._in("scale", "cross", "product")
        needs_other = self._in("load", "cross", "product") | (adds & ~now["layer"])
        other = Mux(now["twist"] | (now["load"] & multiplies), d, Mux(now["load"], a, b))
        slot, pause = Signal(max=max(beats, 2)), Signal(max=turnaround + 1)
        on_other = slot == beats - 1 if beats > 1 else slot | ~needs_a
        on_a = needs_a & (slot == max(beats - 2, 0))
        running = self.wire("running", 1, self._in(*PASSES) & (pause == 0) & ~self.hold)
        advances = self.wire("advances", 1, running & (read.ready | ~read.valid))
        self.takes_a = self.wire("takes_a", 1, advances & on_a)
        self.launches = self.wire("launches", 1, advances & on_other)
        self.comb += [
            read.valid.eq(running & (on_a | (on_other & needs_other))),
            read.register.eq(Mux(on_a, a, other)),
        ]

        # A layer has two coefficients to a lane, so half as many beats.
        last_row = Mux(now["layer"], self.last_index[4:], self.last_index[3:])
        on_last_row = self.wire("on_last_row", 1, read.row == last_row)
        ends = self.wire("ends", 1, self.launches & on_last_row)
        # A beat depends only on beats that are at least a quarter of a polynomial's words earlier.
        nearest = self.wire("nearest", spec.index_bits, self.last_index[spec.butterfly_bits + 2 :])
        gap = self.register(
            "gap", len(pause), Mux(nearest < turnaround, turnaround - 1 - nearest, 0)
        )
        self.sync += [
            If(pause != 0, pause.eq(pause - 1)),
            If(advances, slot.eq(slot + 1)),
            If(self.launches, slot.eq(0), read.row.eq(read.row + 1)),
            If(ends, read.row.eq(0), pause.eq(gap)),
            If(start, pause.eq(0)),
        ]
        self._begin(command, start, pairs)
        self._go_on(ends, transforms, multiplies)
        loads_only = now["load"] & ~transforms & ~multiplies
        self._give_beats(beats, on_last_row, self._in("unload", "scale", "product") | loads_only)

    def _in(self, *names: str) -> Value:
        return any_of([self._now[name] for name in names])

    def _begin(self, command: Command, start: Value, pairs: Value) -> None:
        now, multiplies, adds = self._now, command.is_("ntt_multiply"), command[table.ADDS]
        loads = command.is_("roots", "ntt", "ntt_inverse", "reduce", "check_reduced")
        self.sync += If(
            start,
            now["load"].eq(loads | (multiplies & ~pairs & adds)),
            now["scale"].eq(command.is_("combine", "compress", "decompress")),
            now["cross"].eq(multiplies & pairs),
            now["product"].eq(multiplies & ~pairs & ~adds),
            self._below.eq(Mux(command.is_("ntt_inverse"), command.last_index[1:], 0)),
        )

    def _go_on(self, ends: Value, transforms: Value, multiplies: Value) -> None:
        now, below = self._now, self._below
        is_last_layer = self.wire(
            "is_last_layer", 1, Mux(self.inverts, ~below[0], below == self.last_index[1:])
        )
        self.sync += If(
            ends,
            [state.eq(0) for state in now.values()],
            now["layer"].eq((now["load"] & transforms) | (now["layer"] & ~is_last_layer)),
            now["unload"].eq(now["layer"] & is_last_layer),
            now["twist"].eq(now["cross"]),
            now["product"].eq(now["twist"] | (now["load"] & multiplies)),
            If(now["layer"], below.eq(Mux(self.inverts, below[1:], Cat(1, below)))),
        )

    def _give_beats(self, beats: int, on_last_row: Value, is_final: Value) -> None:
        beat, bits = self.beat, beats.bit_length() - 1
        in_last_row = Signal()
        ends_row = beat.word[:bits] == beats - 1 if bits else 1
        self.comb += beat.last.eq(beat.valid & in_last_row & ends_row)
        self.sync += (
            If(
                self.launches,
                beat.valid.eq(1),
                beat.word.eq(self.read.row << bits),
                [beat.kind[name].eq(state) for name, state in self._now.items()],
                beat.final.eq(is_final),
                beat.below.eq(self._below),
                in_last_row.eq(on_last_row),
            )
            .Elif(ends_row, beat.valid.eq(0))
            .Else(beat.word.eq(beat.word + beat.valid))
        )
