"""The arithmetic of the PSEUDO_MERSENNE unit: one lane for each limb of a product.

A number is 16 signed limbs of the weights 2^(16 j). The limbs of a result lie within 2^15 + 2^13 of
zero. So two results are added or subtracted limb by limb, with no carry, and the sum still fits a
signed multiplier of 18 bits.
"""

from migen import Cat, If, Mux, Signal

from kemsoc.cores.base import COEFFICIENT_BITS, Core, Value
from kemsoc.cores.bits import sign_extended
from kemsoc.isa.rows.mersenne import LIMBS

LIMB_BITS = COEFFICIENT_BITS
STORED_BITS, FACTOR_BITS = LIMB_BITS + 1, LIMB_BITS + 2
# The 16 products of a lane add up to less than 2^37 in magnitude.
TOTAL_BITS = 38
# A total starts from this. What is left of it after the carries is then centred on this value, and
# flipping one bit makes that a signed limb.
BIAS = 1 << LIMB_BITS - 1


class MersenneLanes(Core):
    """Adds up digit * b, digit * b * 2^16, digit * b * 2^32 and so on, modulo 2^256 - c.

    takes_b    input: b is `factor` from the next cycle on; the first step comes 2 or more later
    steps      input: add `digit` times b to the totals, and multiply b by 2^16
    ends       input, with `steps`: this is the last step. The next may come 2 cycles later
    summed     output: `ends`, 2 cycles later
    limbs      output: the result, from 2 cycles after `summed` until the next `summed`

    The limb that leaves b at the top has the weight 2^256, so it comes back at the bottom, times c.
    No product of twice the length is ever formed. `limbs` are zeros during a wipe.
    """

    def __init__(self, c: Signal, factor: list[Signal], digit: Signal) -> None:
        self.takes_b, self.steps, self.ends = Signal(), Signal(), Signal()
        self._c = self.signed(Cat(c, 0))
        self.summed = self.delay("summed", self.ends, 2)

        adds, by = self.delay("adds", self.steps), self.signed(digit)
        totals = [Signal(TOTAL_BITS, name="total", reset=BIAS) for _ in range(LIMBS)]
        for total, limb in zip(totals, self._rotating(factor), strict=True):
            product = self.register("product", 2 * FACTOR_BITS, self.signed(limb) * by, self.steps)
            self.sync += If(self.summed, total.eq(BIAS)).Elif(
                adds, total.eq(total + sign_extended(product, TOTAL_BITS))
            )
        self.limbs = self._carried(totals)

    def _times_c(self, value: Value) -> Signal:
        return self.register("times_c", len(value) + len(self._c) - 1, self.signed(value) * self._c)

    def _rotating(self, factor: list[Signal]) -> list[Signal]:
        """The limbs of b. The top one is multiplied by c a cycle before it leaves."""
        b = [Signal(FACTOR_BITS, name="b") for _ in range(LIMBS)]
        wrapped = self._times_c(self.wire("next_top", FACTOR_BITS, Mux(self.steps, b[-2], b[-1])))
        second = self.wire(
            "second", FACTOR_BITS, b[0] + sign_extended(wrapped[LIMB_BITS:], FACTOR_BITS)
        )
        moved = [wrapped[:LIMB_BITS], second, *b[1:-1]]
        for limb, new, below in zip(b, factor, moved, strict=True):
            self.sync += If(self.takes_b, limb.eq(new)).Elif(self.steps, limb.eq(below))
        return b

    def _carried(self, totals: list[Signal]) -> list[Signal]:
        """Move each lane's high part into the next lane, twice. The top lane's goes to lane 0."""
        highs = [total[LIMB_BITS:] for total in totals]
        bits = len(highs[0]) + 1
        once = [Signal(bits, name="carried", reset=BIAS) for _ in totals]
        entering = [0, *(sign_extended(high, bits) for high in highs[:-1])]
        for limb, total, carry in zip(once, totals, entering, strict=True):
            self.sync += If(self.summed, limb.eq(total[:LIMB_BITS] + carry))

        # Lane 0 gets each of its two carries a cycle late, because they are multiplied by c.
        wrapped = self._times_c(highs[-1])
        lowest = Signal(len(wrapped), name="lowest", reset=BIAS)
        self.sync += If(self.delay("wraps", self.summed), lowest.eq(once[0] + wrapped))
        once[0] = lowest
        carries = [self._times_c(once[-1][LIMB_BITS:]), *(limb[LIMB_BITS:] for limb in once[:-1])]

        centred = [Cat(limb[: LIMB_BITS - 1], ~limb[LIMB_BITS - 1]) for limb in once]
        return [
            self.wire(
                "limb",
                STORED_BITS,
                sign_extended(low, STORED_BITS) + sign_extended(up, STORED_BITS),
            )
            for low, up in zip(centred, carries, strict=True)
        ]
