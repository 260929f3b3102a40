"""The constant-time sorter."""

from functools import reduce
from operator import xor

from litex.gen import FSM, NextState, NextValue
from litex.soc.interconnect import stream
from migen import Cat, If, Mux, Signal
from migen.fhdl.specials import READ_FIRST

from kemsoc.cores.base import COEFFICIENT_BITS, EngineSpec, FunctionalUnit, Value
from kemsoc.cores.control.command import Command
from kemsoc.cores.control.wiper import Wiper
from kemsoc.cores.declaration import Declaration, Site
from kemsoc.cores.storage.registers import RowPort
from kemsoc.cores.streams.gearbox import WORD_LAYOUT
from kemsoc.cores.units.ring.reducer import sign_extend, width_mask
from kemsoc.isa import table

QUAD = 4
SLOTS = 2 * QUAD
LARGEST_KEY = 0xFFFFFFFF


def _parity(value: Value) -> Value:
    return reduce(xor, (value[bit] for bit in range(len(value))))


class Sorter(FunctionalUnit):
    """Sorts 32-bit keys in constant time, by a bitonic network with four compare-exchanges a cycle.

    `sort_load` fills its memory from the stream `keys`, which it then never stalls. `sort` writes
    the result through `write`, which may stall. Each of the log2(n) * (log2(n) + 1) / 2 passes
    takes at most n / 8 + 5 cycles.

    Keys are stored in groups of four, called quads. A quad's bank is the parity of its number, so
    two quads whose numbers differ in one bit can be read together.

    The number of keys need not be a power of two. The blocks' directions are chosen so that the
    block with the last key always ascends. Padding with infinite keys would then never move, so it
    is skipped.
    """

    def __init__(self, spec: EngineSpec, command: Command, wiper: Wiper) -> None:
        super().__init__()
        self.keys = keys = stream.Endpoint(WORD_LAYOUT)
        self.write = write = RowPort(spec, "sorter_write")

        self._tagging = tagging = self.latch("tagging", command.is_("sort_tag"))
        last_row = self.latch("last_row", command.last_row)
        flip_sign = self.latch("flip_sign", command[table.SIGNED])
        mask = self.latch("mask", width_mask(command[table.WIDTH]))
        self.comb += write.register.eq(self.latch("d", command[table.D]))

        count = Signal(spec.index_bits + 1)
        index = Signal(spec.index_bits)
        self._last = last = Signal(spec.index_bits)  # the last key once padded to a multiple of 8
        self._distance = distance = Signal(spec.index_bits)
        self._block = block = Signal(spec.index_bits + 1)
        low_quad = Signal(spec.index_bits - 2)
        stride = self.wire("stride", len(low_quad), distance[2:] | (distance[:2] != 0))
        high_quad = self.wire("high_quad", len(low_quad), low_quad | stride)
        next_low = self.wire("next_low", len(low_quad) + 1, (high_quad + 1) & ~Cat(stride, 0))

        storing, exchanging, in_flight = Signal(), Signal(), Signal()
        new_key = Signal(32)
        fetched = [Signal(32, name=f"fetched{slot}") for slot in range(SLOTS)]
        held = [self.delay("held", key) for key in fetched]

        # The sorted keys of a row, in order, as coefficients.
        row_is_swapped = _parity(write.row)
        row = []
        for column in range(SLOTS):
            key = Mux(row_is_swapped, held[column ^ QUAD], held[column])
            is_key = Cat(column & 1, column >> 1 & 1, column >> 2, write.row) < count
            low_bits = self.wire("low_bits", COEFFICIENT_BITS, Mux(is_key, key, 0))
            row.append(sign_extend(self, low_bits, mask))

        self.fsm = fsm = FSM()
        fsm.act(
            "IDLE",
            NextValue(index, 0),
            NextValue(low_quad, 0),
            NextValue(distance, 1),
            NextValue(block, 2),
            NextValue(write.row, 0),
            If(
                self.start & command.is_("sort_load"),
                NextValue(count, command[table.COUNT]),
                NextState("LOAD"),
            ).Elif(self.start, NextState("PASS")),
        )
        fsm.act(
            "LOAD",
            keys.ready.eq(1),
            new_key.eq(keys.data ^ (flip_sign << 31)),
            If(
                keys.valid,
                storing.eq(1),
                NextValue(index, index + 1),
                NextValue(last, index | 7),
                If(keys.last, NextState("PAD")),
            ),
        )
        fsm.act(
            "PAD",
            new_key.eq(LARGEST_KEY),
            If(index[:3] == 0, NextState("IDLE")).Else(storing.eq(1), NextValue(index, index + 1)),
        )
        fsm.act(
            "PASS",
            exchanging.eq(1),
            NextValue(low_quad, next_low),
            If((next_low | stride) > last[2:], NextValue(low_quad, 0), NextState("SETTLE")),
        )
        fsm.act(
            "SETTLE",
            If(
                ~in_flight,
                If(tagging, NextState("IDLE"))
                .Elif(~distance[0], NextValue(distance, distance[1:]), NextState("PASS"))
                .Elif(block > last, NextState("FETCH"))
                .Else(NextValue(distance, block), NextValue(block, block << 1), NextState("PASS")),
            ),
        )
        fsm.delayed_enter("FETCH", "CONVERT", 2)
        fsm.act("CONVERT", NextValue(write.data, Cat(*row)), NextState("WRITE"))
        fsm.act(
            "WRITE",
            write.valid.eq(1),
            If(
                write.ready,
                NextValue(write.row, write.row + 1),
                NextValue(low_quad, low_quad + 2),
                If(write.row == last_row, NextState("IDLE")).Else(NextState("FETCH")),
            ),
        )
        self.comb += self.busy.eq(~fsm.ongoing("IDLE"))

        # Read two quads, exchange, and write them back four cycles later.
        swapped = self.wire("swapped", 1, _parity(low_quad))
        quads = [
            self.wire("quad", len(low_quad), Mux(swapped == bank, low_quad, high_quad))
            for bank in range(2)
        ]
        held_quads = [self.delay("quad", quad, 2) for quad in quads]
        exchanged = self._exchange(command, held, held_quads)
        stages = Signal(3)
        self.sync += stages.eq(Cat(exchanging, stages))
        self.comb += in_flight.eq(stages != 0)

        for slot in range(SLOTS):
            bank, lane = divmod(slot, QUAD)
            is_target = storing & (_parity(index[2:]) == bank) & (index[:2] == lane)
            enable = self.register("enable", 1, stages[-1] | is_target)
            back_quad = self.delay("back_quad", held_quads[bank])
            address = self.delay("address", Mux(stages[-1], back_quad[1:], index[3:]))
            key = self.register("key", 32, Mux(stages[-1], exchanged[slot], new_key))

            memory = self.memory(f"keys{slot}", 32, spec.rows)
            writer = memory.get_port(write_capable=True, async_read=True)
            reader = memory.get_port(mode=READ_FIRST)
            self.specials += writer, reader
            self.comb += [
                writer.we.eq(enable | wiper.sweeping),
                writer.adr.eq(Mux(wiper.sweeping, wiper.row, address)),
                writer.dat_w.eq(key),
                reader.adr.eq(quads[bank][1:]),
                fetched[slot].eq(reader.dat_r),
            ]

    def _exchange(self, command: Command, keys: list[Signal], quads: list[Signal]) -> list[Value]:
        """Return, a cycle later, what each slot holds after this pass."""
        distance, tagging = self._distance, self._tagging
        first, end = (
            self.latch("first", command[table.FIRST]),
            self.latch("end", command[table.END]),
        )
        keep, set_ = self.latch("keep", command[table.KEEP]), self.latch("set", command[table.SET])

        results = []
        for slot, key in enumerate(keys):
            index = self.wire(
                "index", len(distance), Cat(slot & 1, slot >> 1 & 1, quads[slot // 4])
            )
            partner = self.wire(
                "partner",
                32,
                Mux(distance[0], keys[slot ^ 1], Mux(distance[1], keys[slot ^ 2], keys[slot ^ 4])),
            )
            is_upper = (index & distance) != 0
            descends = ((index ^ self._last) & self._block) != 0
            takes = self.register("takes", 1, ((partner < key) ^ is_upper ^ descends) & ~tagging)

            is_tagged = tagging & (index >= first) & (index < end)
            own = self.delay("own", Cat(Mux(is_tagged, (key[:2] & keep) | set_, key[:2]), key[2:]))
            results.append(Mux(takes, self.delay("partner", partner), own))
        return results


def _build(site: Site) -> Sorter:
    sorter = Sorter(site.spec, site.command, site.wiper)
    sorter.comb += site.units["unpacker"].keys.connect(sorter.keys)
    return sorter


UNIT = Declaration("sorter", _build, (table.Unit.SORTER,))
