"""The LONG_ROUNDING unit: high and low parts, hints, and checks of norms."""

from litex.soc.interconnect import stream
from migen import Cat, Constant, If, Mux, Replicate, Signal

from kemsoc.cores.base import EngineSpec, FunctionalUnit, Value
from kemsoc.cores.bits import sign_extended
from kemsoc.cores.control.command import Command
from kemsoc.cores.declaration import Declaration
from kemsoc.cores.storage.registers import RowPort
from kemsoc.cores.streams.gearbox import BYTES_LAYOUT
from kemsoc.cores.streams.long_rows import LongReader, LongWriter, latched_p
from kemsoc.cores.streams.pipeline import Stages
from kemsoc.cores.units.rounding import parts
from kemsoc.isa import table
from kemsoc.isa.choices import Unit
from kemsoc.isa.fields import LENGTH, A, B, D
from kemsoc.isa.limits import LONG_P_BITS
from kemsoc.isa.rows.residues import HIGH_BITS, LEVELS, MARGIN, MOST_HINTS, NORM, STEP


class Rounder(FunctionalUnit):
    """Runs the roundings, hints and checks, on a coefficient a cycle with a latency of 24.

    read      the register port, which a and b share
    write     the register port for d
    source    output stream: the word of `report_checks`

    The checks and the count of hints show only in that word. No duration depends on a coefficient,
    and every port may stall.
    """

    def __init__(self, spec: EngineSpec, command: Command) -> None:
        super().__init__()
        self.read = RowPort(spec, "rounder_read", long=True)
        self.write = RowPort(spec, "rounder_write", long=True)
        self.source = stream.Endpoint(BYTES_LAYOUT)

        a_port, b_port = self._share_read(spec)
        self.a = a = LongReader(self.start & command.having(A), command[A], command, a_port)
        self.b = b = LongReader(self.start & command.having(B), command[B], command, b_port)
        self.writer = writer = LongWriter(self.start & command.having(D), command, self.write)
        self._is = {name: self.latch(name, command.is_(name)) for name in table.names_on("rounder")}
        self._p = latched_p(self, command)
        step, levels = self.latch("step", command[STEP]), self.latch("levels", command[LEVELS])

        # A bit for each stage says that it holds a coefficient. b joins a stage before the parts.
        held = Signal(parts.STAGES + 3)
        needs_b = held[parts.STAGES - 2] & b.busy
        advances = self.wire(
            "advances", 1, self.busy & writer.sink.ready & (b.source.valid | ~needs_b)
        )
        self._stage = stage = Stages(self, advances)
        value = stage("value", LONG_P_BITS, a.source.data)
        has_value = stage("has_value", 1, a.source.valid)
        self.sync += If(advances, held.eq(Cat(has_value, held)))

        high, low = parts.high_and_low(self, value, step, levels, stage)
        other = b.source.data[:LONG_P_BITS]
        is_far = self._reach(command, high, low, other) > step[1:]
        part = self._part(high, low, other[0], levels)
        gives_bit = self._is["make_hint"] | self._is["check_low"]
        result = stage("result", LONG_P_BITS, Mux(gives_bit, is_far, part))

        has_result = self.wire("has_result", 1, held[-1] & advances)
        self._report(
            command,
            fails=(self._is["check_norm"] & has_value & self._exceeds_norm(command, value))
            | (self._is["check_low"] & has_result & result[0]),
            counts=self._is["make_hint"] & has_result & result[0],
        )
        self.comb += [
            a.source.ready.eq(advances),
            b.source.ready.eq(advances & needs_b),
            writer.sink.valid.eq(has_result),
            writer.sink.data.eq(result),
        ]
        is_working = a.busy | has_value | (held != 0) | writer.busy | self.source.valid
        self.sync += self.busy.eq(self.start | is_working)

    def _share_read(self, spec: EngineSpec) -> tuple[RowPort, RowPort]:
        """The ports of a and b, which take turns at `read`."""
        read, turn = self.read, Signal()
        ports = RowPort(spec, "rounder_a", long=True), RowPort(spec, "rounder_b", long=True)
        for own, port in enumerate(ports):
            request = [read.valid.eq(port.valid), port.ready.eq(read.ready)]
            address = [read.register.eq(port.register), read.row.eq(port.row)]
            self.comb += [port.data.eq(read.data), If(turn == own, request, address)]
        self.sync += If(self.busy & (read.ready | ~read.valid), turn.eq(~turn))
        self.sync += If(self.start, turn.eq(0))
        return ports

    def _part(self, high: Signal, low: Signal, hint: Value, levels: Signal) -> Signal:
        """Two stages later: the high part, moved by any hint, or the low part as a residue."""
        stage = self._stage
        moves = stage("moves", 1, self._is["use_hint"] & stage("hint", 1, hint))
        rises = stage("rises", 1, ~low[-1] & (low != 0))
        top = self.register("top", HIGH_BITS, levels - 1)
        above = stage("above", HIGH_BITS, Mux(high == top, 0, high + 1))
        below = stage("below", HIGH_BITS, Mux(high == 0, top, high - 1))
        moved = Mux(moves, Mux(rises, above, below), stage("unmoved", HIGH_BITS, high))

        lift = self.wire("lift", LONG_P_BITS, Mux(low[-1], self._p, 0))
        residue = stage("residue", LONG_P_BITS, sign_extended(low, LONG_P_BITS) + lift)
        return stage("part", LONG_P_BITS, Mux(self._is["round_low"], residue, moved))

    def _reach(self, command: Command, high: Signal, low: Signal, other: Value) -> Signal:
        """Two stages later, the magnitude of the low part plus the margin.

        make_hint first adds b to the low part. The high part changes if the sum is beyond half a
        step. It also changes at minus half a step, unless it is 0, which a margin of 1 catches.
        """
        stage, is_hint, bits = self._stage, self._is["make_hint"], LONG_P_BITS + 1
        drop = self.wire("drop", LONG_P_BITS, Mux(other[-1], self._p, 0))
        centred = stage("centred", bits, Mux(is_hint, self.wire("signed", bits, other - drop), 0))
        total = stage("total", bits, sign_extended(low, bits) + centred)
        sign, is_open_below = total[-1], stage("is_open_below", 1, is_hint & (high != 0))

        margin = self.latch("margin", Mux(command.having(MARGIN), command[MARGIN], 0))
        margin = Cat(margin[0] | (sign & is_open_below), margin[1:])
        inverted = self.wire("inverted", bits - 1, total[:-1] ^ Replicate(sign, bits - 1))
        # An extra place at the bottom carries in the 1 that completes the negation.
        reach = self.wire("reach", bits + 1, Cat(Constant(1, 1), inverted) + Cat(sign, margin))
        return stage("reached", bits, reach[1:])

    def _exceeds_norm(self, command: Command, value: Signal) -> Value:
        norm = self.latch("norm", command[NORM])
        negated = self.register("negated_norm", LONG_P_BITS, self._p - norm)
        return (value > norm) & (value < negated)

    def _report(self, command: Command, fails: Value, counts: Value) -> None:
        source, has_failed = self.source, Signal(name="has_failed")
        # The count stops at its top bit, which is above every limit.
        hints = Signal(MOST_HINTS.bits + 1, name="hints")
        has_passed = self.wire("has_passed", 1, ~has_failed & (hints <= command[MOST_HINTS]))
        self.comb += source.last.eq(1)
        self.sync += [
            If(fails, has_failed.eq(1)),
            If(counts & ~hints[-1], hints.eq(hints + 1)),
            If(source.ready, source.valid.eq(0)),
            If(
                self.start & command.is_("report_checks"),
                source.valid.eq(1),
                source.size.eq(command[LENGTH]),
                source.data.eq(has_passed),
                Cat(has_failed, hints).eq(0),
            ),
        ]


UNIT = Declaration(
    "rounder", lambda site: Rounder(site.spec, site.command), (Unit.LONG_ROUNDING,), streams=True
)
