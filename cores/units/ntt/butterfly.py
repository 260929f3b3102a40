"""The arithmetic of the NTT unit: butterflies around a Barrett reduction by a run-time modulus."""

from migen import Cat, Constant, If, Mux, Replicate, Signal

from kemsoc.cores.base import COEFFICIENT_BITS, Core, Value

RESIDUE_BITS = 14
LATENCY = 10
# The stage at which a product meets the value that was carried past the multiplier.
_JOINING_STAGE = 8

# For a total t below 2^28, the quotient t / p is (t >> 10) * floor(2^29 / p) >> 19, or one more.
# Truncating t loses less than 2^10 / p < 1/2, and truncating the reciprocal less than t / 2^29 <
# 1/2. Both factors fit the 18 bits of one DSP.
_TOTAL_BITS = 28
_DROPPED_BITS = 10
_RECIPROCAL_SCALE = 29
_FACTOR_BITS = 18


class Modulus(Core):
    """Holds the prime p, taken from `value` on `start`, and computes floor(2^29 / p).

    The division gives a bit a cycle. `reciprocal` is valid once `dividing` is low.
    """

    def __init__(self, start: Value, value: Value) -> None:
        self.p = p = self.register("p", RESIDUE_BITS, value, when=start)
        self.reciprocal = reciprocal = Signal(_FACTOR_BITS)

        steps = Signal(max=_FACTOR_BITS + 1)
        remainder = Signal(RESIDUE_BITS)
        self.dividing = self.wire("dividing", 1, steps != 0)
        trial = self.wire("trial", RESIDUE_BITS + 2, Cat(0, remainder) - p)
        self.sync += If(
            start, steps.eq(_FACTOR_BITS), remainder.eq(1 << _RECIPROCAL_SCALE - _FACTOR_BITS)
        ).Elif(
            self.dividing,
            steps.eq(steps - 1),
            remainder.eq(Mux(trial[-1], Cat(0, remainder), trial)),
            reciprocal.eq(Cat(~trial[-1], reciprocal)),
        )


class Butterflies(Core):
    """`count` pipelined butterflies modulo p, with three DSPs each.

    The outputs `low` and `high` follow the inputs u, v, w and c by LATENCY cycles, and never stall.

    mode            low        high
    neither         u          v w + c      multiply and add
    joins_after     u + v w    u - v w      Cooley-Tukey butterfly
    joins_before    u + v      (v - u) w    Gentleman-Sande butterfly

    In the two butterfly modes, u and v must be below p. These inputs are steady for a whole
    command:

    c_is_signed     c is in two's complement
    offset          is added to c, and the sum must not be negative
    divides         `high` is the quotient of v w + c + offset by p, ANDed with `mask` (compression)
    stretches       with `divides`: `high` is (v w mod 2^14) p / 2^14, rounded (decompression)
    """

    def __init__(self, count: int, modulus: Modulus) -> None:
        self.u, self.v, self.w = (
            [Signal(RESIDUE_BITS, name=f"{name}{lane}") for lane in range(count)] for name in "uvw"
        )
        self.c = [Signal(COEFFICIENT_BITS, name=f"c{lane}") for lane in range(count)]
        self.joins_before = Signal()
        self.joins_after = Signal()
        self.c_is_signed = Signal()
        self.offset = Signal(RESIDUE_BITS + 4)
        self.divides = Signal()
        self.stretches = Signal()
        self.mask = Signal(RESIDUE_BITS)
        self.low: list[Signal] = []
        self.high: list[Signal] = []

        self._p = p = modulus.p
        self._factor = self.register(
            "factor", _FACTOR_BITS, Mux(self.stretches, Cat(0, p), modulus.reciprocal)
        )
        joins = self.delay("joins_after", self.joins_after, _JOINING_STAGE)
        for u, v, w, c in zip(self.u, self.v, self.w, self.c, strict=True):
            carried = self._sum(u, Mux(self.joins_before, v, 0))
            multiplicand = self._difference(v, Mux(self.joins_before, u, 0))
            residue, quotient = self._multiply(multiplicand, self.delay("w", w, 2), c)
            carried = self.delay("carried", carried, _JOINING_STAGE - 2)
            joining = self.wire("joining", RESIDUE_BITS, Mux(joins, residue, 0))
            alone = Mux(self.divides, quotient & self.mask, residue)
            self.low.append(self._sum(carried, joining))
            self.high.append(self._difference(Mux(joins, carried, alone), joining))

    def _sum(self, first: Value, second: Value) -> Signal:
        """first + second modulo p, two cycles later."""
        return self._below_p(self.register("sum", RESIDUE_BITS + 1, first + second))[0]

    def _difference(self, first: Value, second: Value) -> Signal:
        """first - second modulo p, two cycles later."""
        difference = self.register("difference", RESIDUE_BITS + 1, first - second)
        return self.register("lifted", RESIDUE_BITS, difference + Mux(difference[-1], self._p, 0))

    def _below_p(self, value: Signal) -> tuple[Signal, Value]:
        """Reduce a value below 2p in one cycle. Also return, at once, whether it is p or more."""
        less = self.wire("less", RESIDUE_BITS + 2, value - self._p)
        reaches = self.wire("reaches", 1, ~less[-1])
        return self.register("residue", RESIDUE_BITS, Mux(reaches, less, value)), reaches

    def _multiply(self, v: Signal, w: Signal, c: Signal) -> tuple[Signal, Signal]:
        """The residue and quotient of v w + c by p, six cycles after v and w and eight after c."""
        extended = Cat(c, Replicate(c[-1] & self.c_is_signed, 3))
        addend = self.register("addend", len(extended), extended + self.offset)
        product = self.register("product", _TOTAL_BITS, v * w)
        total = self.wire("total", _TOTAL_BITS, product + self.delay("addend", addend, 2))
        fraction = Cat(Constant(0, _FACTOR_BITS - RESIDUE_BITS), product[:RESIDUE_BITS])
        top = self.register(
            "top", _FACTOR_BITS, Mux(self.stretches, fraction, total[_DROPPED_BITS:])
        )

        # What is left lies below 2p, so 15 bits of everything are enough.
        bits, point = RESIDUE_BITS + 1, _RECIPROCAL_SCALE - _DROPPED_BITS
        scaled = self.wire("scaled", 2 * _FACTOR_BITS, top * self._factor)
        estimate = self.register("estimate", bits, scaled[point:])
        multiple = self.register("multiple", bits, estimate * self._p)
        left = self.register("left", bits, self.delay("total", total[:bits], 3) - multiple)
        residue, is_short = self._below_p(left)

        carry = Mux(self.stretches, self.delay("half", scaled[point - 1], 3), is_short)
        estimate = self.delay("estimate", estimate[:RESIDUE_BITS], 2)
        return residue, self.register("quotient", RESIDUE_BITS, estimate + carry)
