"""The constant-time sorter."""

from litex.gen import FSM, NextState, NextValue
from litex.soc.interconnect import stream
from migen import Cat, Constant, If, Mux, Signal
from migen.fhdl.specials import READ_FIRST

from kemsoc.cores.base import COEFFICIENT_BITS, ROW_COEFFICIENTS, EngineSpec, FunctionalUnit, Value
from kemsoc.cores.bits import parity
from kemsoc.cores.control.command import Command
from kemsoc.cores.control.wiper import Wiper
from kemsoc.cores.declaration import Declaration, Site
from kemsoc.cores.storage.registers import RowPort
from kemsoc.cores.streams.gearbox import WORD_LAYOUT
from kemsoc.cores.units.ring.reducer import sign_extend, width_mask
from kemsoc.isa import choices, fields

# The compare-exchanges of a cycle, which is also the number of keys in a group.
WIDTH, WIDE_WIDTH = 4, 8
LARGEST_KEY = 0xFFFFFFFF


class Sorter(FunctionalUnit):
    """Sorts 32-bit keys in constant time, by a bitonic network with W compare-exchanges a cycle.

    `sort_load` fills its memory from the stream `keys`, which it then never stalls. `sort` writes
    the result through `write`, which may stall. Each of the log2(n) * (log2(n) + 1) / 2 passes
    takes at most n / 2W + 5 cycles.

    Keys are stored in groups of W. A group's bank is the parity of its number, so two groups whose
    numbers differ in one bit can be read together. Their keys fill the 2W slots of a cycle.

    The number of keys need not be a power of two. The blocks' directions are chosen so that the
    block with the last key always ascends. Padding with infinite keys would then never move, so it
    is skipped.
    """

    def __init__(self, spec: EngineSpec, command: Command, wiper: Wiper) -> None:
        super().__init__()
        self.keys = keys = stream.Endpoint(WORD_LAYOUT)
        self.write = write = RowPort(spec, "sorter_write")

        width = WIDE_WIDTH if spec.widened else WIDTH
        self._lane_bits = lane_bits = width.bit_length() - 1
        slots, slot_bits = 2 * width, lane_bits + 1
        self._tagging = tagging = self.latch("tagging", command.is_("sort_tag"))
        last_row = self.latch("last_row", command.last_row)
        flip_sign = self.latch("flip_sign", command[fields.SIGNED])
        mask = self.latch("mask", width_mask(command[fields.WIDTH]))
        self.comb += write.register.eq(self.latch("d", command[fields.D]))

        count = Signal(spec.index_bits + 1)
        index = Signal(spec.index_bits)
        self._last = last = Signal(spec.index_bits)  # the last key once padded to whole slots
        self._distance = distance = Signal(spec.index_bits)
        self._block = block = Signal(spec.index_bits + 1)
        low_group = Signal(spec.index_bits - lane_bits)
        stride = self.wire(
            "stride", len(low_group), distance[lane_bits:] | (distance[:lane_bits] != 0)
        )
        high_group = self.wire("high_group", len(low_group), low_group | stride)
        next_low = self.wire("next_low", len(low_group) + 1, (high_group + 1) & ~Cat(stride, 0))

        storing, exchanging, in_flight = Signal(), Signal(), Signal()
        new_key = Signal(32)
        fetched = [Signal(32, name=f"fetched{slot}") for slot in range(slots)]
        held = [self.delay("held", key) for key in fetched]

        # Turn the sorted keys of a row into coefficients, in order.
        row_is_swapped = parity(write.row)
        next_row = self.wire("next_row", spec.row_bits, write.row + 1)
        row = []
        for column in range(ROW_COEFFICIENTS):
            key = Mux(row_is_swapped, held[column ^ width], held[column])
            is_key = Cat(Constant(column, 3), write.row) < count
            low_bits = self.wire("low_bits", COEFFICIENT_BITS, Mux(is_key, key, 0))
            row.append(sign_extend(self, low_bits, mask))

        self.fsm = fsm = FSM()
        fsm.act(
            "IDLE",
            NextValue(index, 0),
            NextValue(low_group, 0),
            NextValue(distance, 1),
            NextValue(block, 2),
            NextValue(write.row, 0),
            If(
                self.start & command.is_("sort_load"),
                NextValue(count, command[fields.COUNT]),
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
                NextValue(last, index | (slots - 1)),
                If(keys.last, NextState("PAD")),
            ),
        )
        fsm.act(
            "PAD",
            new_key.eq(LARGEST_KEY),
            If(index[:slot_bits] == 0, NextState("IDLE")).Else(
                storing.eq(1), NextValue(index, index + 1)
            ),
        )
        fsm.act(
            "PASS",
            exchanging.eq(1),
            NextValue(low_group, next_low),
            If(
                (next_low | stride) > last[lane_bits:], NextValue(low_group, 0), NextState("SETTLE")
            ),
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
                NextValue(write.row, next_row),
                NextValue(low_group, Cat(0, next_row[slot_bits - 3 :])),
                If(write.row == last_row, NextState("IDLE")).Else(NextState("FETCH")),
            ),
        )
        self.comb += self.busy.eq(~fsm.ongoing("IDLE"))

        # Read two groups, exchange, and write them back four cycles later.
        swapped = self.wire("swapped", 1, parity(low_group))
        groups = [
            self.wire("group", len(low_group), Mux(swapped == bank, low_group, high_group))
            for bank in range(2)
        ]
        held_groups = [self.delay("group", group, 2) for group in groups]
        exchanged = self._exchange(command, held, held_groups)
        stages = Signal(3)
        self.sync += stages.eq(Cat(exchanging, stages))
        self.comb += in_flight.eq(stages != 0)

        for slot in range(slots):
            bank, lane = divmod(slot, width)
            is_target = storing & (parity(index[lane_bits:]) == bank) & (index[:lane_bits] == lane)
            enable = self.register("enable", 1, stages[-1] | is_target)
            back_group = self.delay("back_group", held_groups[bank])
            address = self.delay("address", Mux(stages[-1], back_group[1:], index[slot_bits:]))
            key = self.register("key", 32, Mux(stages[-1], exchanged[slot], new_key))

            memory = self.memory(f"keys{slot}", 32, spec.capacity // slots)
            writer = memory.get_port(write_capable=True, async_read=True)
            reader = memory.get_port(mode=READ_FIRST)
            self.specials += writer, reader
            self.comb += [
                writer.we.eq(enable | wiper.sweeping),
                writer.adr.eq(Mux(wiper.sweeping, wiper.row, address)),
                writer.dat_w.eq(key),
                reader.adr.eq(groups[bank][1:]),
                fetched[slot].eq(reader.dat_r),
            ]

    def _exchange(self, command: Command, keys: list[Signal], groups: list[Signal]) -> list[Value]:
        """Return, a cycle later, what each slot holds after this pass."""
        distance, tagging, lane_bits = self._distance, self._tagging, self._lane_bits
        first, end = (
            self.latch("first", command[fields.FIRST]),
            self.latch("end", command[fields.END]),
        )
        keep, set_ = (
            self.latch("keep", command[fields.KEEP]),
            self.latch("set", command[fields.SET]),
        )

        results = []
        for slot, key in enumerate(keys):
            bank, lane = divmod(slot, 1 << lane_bits)
            index = self.wire("index", len(distance), Cat(Constant(lane, lane_bits), groups[bank]))
            # A key's partner lies in its own group at short distances, and else in the other.
            partner = keys[slot ^ (1 << lane_bits)]
            for bit in reversed(range(lane_bits)):
                partner = Mux(distance[bit], keys[slot ^ (1 << bit)], partner)
            partner = self.wire("partner", 32, partner)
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


UNIT = Declaration("sorter", _build, (choices.Unit.SORTER,))
