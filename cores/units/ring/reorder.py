"""Commands that visit a register's coefficients out of order."""

from migen import Array, Cat, If, Mux, Signal

from kemsoc.cores.base import COEFFICIENT_BITS, ROW_BITS, EngineSpec, FunctionalUnit, Value, split
from kemsoc.cores.bits import mirrored_bits
from kemsoc.cores.control.command import Command
from kemsoc.cores.declaration import Declaration
from kemsoc.cores.storage.registers import READ_LATENCY, RowPort
from kemsoc.cores.units.ring.reducer import width_mask
from kemsoc.isa import choices, fields


class ReorderUnit(FunctionalUnit):
    """Runs `reverse`, `repeat` and `tally`, by fetching one coefficient a cycle from any index.

    `read` and `write` may stall. Fetching stops while a row waits to be written. Fewer than 8
    coefficients are then in the pipeline, so they cannot complete the next row and overwrite it.
    """

    def __init__(self, spec: EngineSpec, command: Command) -> None:
        super().__init__()
        self.read = read = RowPort(spec, "reorder_read")
        self.write = write = RowPort(spec, "reorder_write")

        self._tallies = tallies = self.latch("tallies", command.is_("tally"))
        index, ends_group, ends = self._walk(spec, command)
        fetching = Signal()
        blocked = self.delay("blocked", write.valid & ~write.ready)
        self.sync += If(self.start, fetching.eq(1)).Elif(read.granted & ends, fetching.eq(0))
        self.comb += [
            read.valid.eq(fetching & ~blocked),
            read.register.eq(self.latch("a", command[fields.A])),
            read.row.eq(index[3:]),
            write.register.eq(self.latch("d", command[fields.D])),
        ]

        column = self.delay("column", index[:3], READ_LATENCY)
        value = self.register("value", COEFFICIENT_BITS, Array(split(read.data))[column])
        valid, closes, last = (
            self.delay("fetched", read.granted & flag, READ_LATENCY + 1)
            for flag in (1, ends_group, ends)
        )
        verdict, has_verdict, is_last_verdict = self._tally(command, value, valid, closes, last)
        valid, last = Mux(tallies, has_verdict, valid), Mux(tallies, is_last_verdict, last)

        gathered, count = Signal(ROW_BITS - COEFFICIENT_BITS), Signal(3)
        row = self.wire("row", ROW_BITS, Cat(gathered, Mux(tallies, verdict, value)))
        is_last_row = Signal()
        self.sync += [
            If(write.granted, write.valid.eq(0), write.row.eq(write.row + 1)),
            If(self.start, write.row.eq(0)),
            If(
                valid,
                gathered.eq(row[COEFFICIENT_BITS:]),
                count.eq(count + 1),
                If(count == 7, write.valid.eq(1), write.data.eq(row), is_last_row.eq(last)),
            ),
        ]
        self.busy_until(write.granted & is_last_row)

    def _walk(self, spec: EngineSpec, command: Command) -> tuple[Signal, Value, Value]:
        """Return the index to fetch, whether it ends a tally's sum, and whether it is the last."""
        bits = spec.index_bits
        reverses = self.latch("reverses", command.is_("reverse"))
        last_index = self.latch("last_index", command.last_index)
        within = self.latch("within", width_mask(command[fields.PERIOD_BITS])[:bits])

        # Counting in steps of capacity / n and reversing all the bits gives the bit-reversed index.
        top_bit = self.wire("top_bit", bits, command.last_index ^ command.last_index[1:])
        period = Cat(command[fields.PERIOD_BITS] == bit for bit in range(bits))
        step = Mux(
            command.is_("reverse"), mirrored_bits(top_bit), Mux(command.is_("tally"), period, 1)
        )
        step = self.latch("step", step)
        count, left = Signal(bits), Signal(bits)
        ends_group = self.wire("ends_group", 1, self._tallies & ((count | within) == last_index))
        self.sync += If(self.start, count.eq(0), left.eq(command.last_index)).Elif(
            self.read.granted,
            count.eq(Mux(ends_group, (count & within) + 1, count + step)),
            left.eq(left - 1),
        )
        index = Mux(reverses, mirrored_bits(count), Mux(self._tallies, count, count & within))
        return self.wire("index", bits, index), ends_group, left == 0

    def _tally(
        self, command: Command, value: Signal, valid: Signal, closes: Signal, last: Signal
    ) -> tuple[Value, Signal, Signal]:
        """Return, three cycles later: whether a sum is below the threshold, valid, and last."""
        centre = self.latch("centre", command[fields.CENTRE])
        threshold = self.latch("threshold", command[fields.THRESHOLD])
        offset = self.register("offset", COEFFICIENT_BITS + 1, value - centre)
        distance = self.register("distance", COEFFICIENT_BITS, Mux(offset[-1], -offset, offset))

        # The top bit is sticky, because a sum that overflows exceeds every threshold.
        total, has_verdict = Signal(COEFFICIENT_BITS + 1), self.delay("closes", closes, 3)
        so_far = self.wire("so_far", len(total), Mux(has_verdict, 0, total))
        added = self.wire("added", len(total), so_far[:-1] + distance)
        self.sync += (
            If(self.start, total.eq(0))
            .Elif(self.delay("adds", valid, 2), total.eq(Cat(added[:-1], added[-1] | so_far[-1])))
            .Else(total.eq(so_far))
        )
        return total < threshold, has_verdict, self.delay("last", last, 3)


UNIT = Declaration(
    "reorder", lambda site: ReorderUnit(site.spec, site.command), (choices.Unit.REORDER,)
)
