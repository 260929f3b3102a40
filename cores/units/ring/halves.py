"""Short products in half the steps, on lanes that would otherwise be idle."""

from migen import Cat, If, Mux, Signal

from kemsoc.cores.base import COEFFICIENT_BITS, ROW_BITS, Core, EngineSpec, Value, split
from kemsoc.cores.control.wiper import Wiper
from kemsoc.cores.storage.registers import READ_LATENCY, RowPort
from kemsoc.isa.choices import Unit

# 256 is the n of the module lattices. Below 32, the second set of lanes would overlap the lanes
# that the matrix unit uses.
_LENGTHS = (256, 128, 64, 32)


def halved_length(spec: EngineSpec) -> int:
    """The one n for which `convolve` takes half the steps in this build, or 0 if there is none."""
    if not (spec.widened and spec.has(Unit.NEGACYCLIC)):
        return 0
    return next((n for n in _LENGTHS if 2 * n <= spec.lanes), 0)


class Halves(Core):
    """Lets a second set of n lanes multiply a by the upper half of b, and adds up the two results.

    With b = low + x^(n/2) high, the first n lanes compute a * low and the next n compute a * high.
    This core fetches the rows of `high`, and those of d, in cycles that the multiplier leaves free.

    begins       input: fetch the first row of `high`
    stepping     input: the multiplier is at step number `step` of a halved product
    fetches_b    output: read row `row` of b now
    fetches_d    output: read row `row` of d now
    broadcast    output: the step's coefficient of `high`, READ_LATENCY + 2 cycles later
    """

    def __init__(self, n: int, read: RowPort, step: Signal, wiper: Wiper) -> None:
        self.begins = Signal()
        self.stepping = Signal()
        self.row = Signal.like(read.row)

        # In every 8 steps the multiplier reads during the first two. Then comes one row of `high`,
        # and two rows of d.
        self._n, self._row_bits = n, (n // 8).bit_length() - 1
        phase, octet = step[:3], step[3 : self._row_bits + 2]
        self.fetches_b = self.wire("fetches_b", 1, self.begins | (self.stepping & (phase == 2)))
        self.fetches_d = self.wire("fetches_d", 1, self.stepping & (phase[1:] == 2))
        b_row = self.wire("b_row", len(octet), Mux(self.begins, 0, octet + 1))
        self.comb += self.row.eq(Mux(self.fetches_d, Cat(phase[0], octet), Cat(b_row, 1)))

        arrives = self.delay("arrives", self.fetches_b, READ_LATENCY)
        ahead = self.register("high_ahead", ROW_BITS, read.data, when=arrives)
        reloads = self.delay("reloads", self.stepping & (phase == 0), READ_LATENCY + 1)
        high = Signal(ROW_BITS)
        self.sync += high.eq(Mux(reloads, ahead, high[COEFFICIENT_BITS:]))
        self.broadcast = high[:COEFFICIENT_BITS]

        memory = self.memory("addends", ROW_BITS, n // 8)
        writer = memory.get_port(write_capable=True, async_read=True)
        self._addends = memory.get_port(async_read=True)
        self.specials += writer, self._addends
        arrived_row = self.delay("arrived_row", self.row, READ_LATENCY)
        self.comb += [
            writer.we.eq(self.delay("d_arrives", self.fetches_d, READ_LATENCY) | wiper.sweeping),
            writer.adr.eq(Mux(wiper.sweeping, wiper.row, arrived_row)),
            writer.dat_w.eq(read.data),
        ]

    def missing_terms(
        self, sums: list[Value], row: Signal, negates: Value, adds: Value
    ) -> list[Signal]:
        """What the first lanes lack of a row of the result: x^(n/2) * a * high, and d with `adds`.

        `sums` are those of all lanes, after the rows below `row` have drained. The upper half of
        a * high wraps around into the first rows, with its sign changed if `negates`. Once that is
        used up, its lower half has drained into the middle of the first n lanes.
        """
        has_wrapped = row[self._row_bits - 1] == 0
        self.comb += self._addends.adr.eq(row)
        terms = []
        for column, addend in enumerate(split(self._addends.dat_r)):
            wrapped, shifted = sums[3 * self._n // 2 + column], sums[self._n // 2 + column]
            term = self.wire("term", COEFFICIENT_BITS, Mux(has_wrapped, wrapped, shifted))
            old = self.wire("old", COEFFICIENT_BITS, Mux(adds, addend, 0))
            total = Signal(COEFFICIENT_BITS, name="missing")
            self.comb += If(has_wrapped & negates, total.eq(old - term)).Else(total.eq(old + term))
            terms.append(total)
        return terms
