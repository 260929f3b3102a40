"""The NTT unit's prime, and the constants that follow from it."""

from migen import Cat, Constant, If, Mux, Signal

from kemsoc.cores.base import Core, EngineSpec, Value
from kemsoc.isa import limits
from kemsoc.isa.choices import Unit

# The bits of a residue modulo a short p.
RESIDUE_BITS = 14
# The bits of a number from -p to 2p - 1, in two's complement.
NEAR_BITS = RESIDUE_BITS + 2
RECIPROCAL_SCALE = 2 * RESIDUE_BITS
RECIPROCAL_BITS = 17
LONG_SCALE = 25
_SHORTFALL_BITS = ((1 << limits.LONG_P_BITS) - limits.SMALLEST_LONG_P).bit_length()


def residue_bits(spec: EngineSpec) -> int:
    """The width of the unit's datapath. Under a short p, the bits above RESIDUE_BITS are zero."""
    return limits.LONG_P_BITS if spec.has(Unit.LONG_PRIME) else RESIDUE_BITS


def by_pairs(pairs: Value, paired: Value, single: Value) -> Value:
    """Choose one of two residues. Only a short p has pairs, so the high bits need no choice."""
    low = Mux(pairs, paired[:RESIDUE_BITS], single[:RESIDUE_BITS])
    return Cat(low, single[RESIDUE_BITS:]) if len(single) > RESIDUE_BITS else low


class Modulus(Core):
    """Holds the prime p, taken from `value` on `start`, and computes its reciprocal.

    is_long            p is a long one, 2^23 - c; only a `value` of 23 bits can be
    minus_p            -p in two's complement
    reciprocal         2^28 / p, rounded to the nearest whole number; or 2^25 c / p, rounded down
    is_rounded_down    which way that was
    dividing           high while the division, which gives a bit a cycle, is under way
    """

    def __init__(self, start: Value, value: Value) -> None:
        bits = len(value)
        self.p = p = self.register("p", bits, value, when=start)
        self.minus_p = self.register("minus_p", bits + 2, ~self.wire("wide_p", bits + 2, p) + 1)
        self.is_long: Value = Constant(0, 1)
        dividend: Value = 1 << RECIPROCAL_SCALE - RECIPROCAL_BITS
        if bits == limits.LONG_P_BITS:
            self.is_long = p[-1]
            shortfall = self.wire("shortfall", _SHORTFALL_BITS, ~value + 1)
            scaled = Cat(Constant(0, LONG_SCALE - RECIPROCAL_BITS), shortfall)
            dividend = Mux(value[-1], scaled, dividend)

        # The quotient has one bit more than the reciprocal, to round by.
        quotient = Signal(RECIPROCAL_BITS + 1)
        steps = Signal(max=len(quotient) + 1)
        remainder = Signal(bits)
        self.dividing = self.wire("dividing", 1, steps != 0)
        trial = self.wire("trial", bits + 2, Cat(0, remainder) - p)
        self.sync += If(start, steps.eq(len(quotient)), remainder.eq(dividend)).Elif(
            self.dividing,
            steps.eq(steps - 1),
            remainder.eq(Mux(trial[-1], Cat(0, remainder), trial)),
            quotient.eq(Cat(~trial[-1], quotient)),
        )
        rounds_up = self.wire("rounds_up", 1, quotient[0] & ~self.is_long)
        self.reciprocal = self.register("reciprocal", RECIPROCAL_BITS, quotient[1:] + rounds_up)
        self.is_rounded_down = self.wire("is_rounded_down", 1, ~rounds_up)

    def correct(self, core: Core, near: Signal) -> tuple[Signal, Value]:
        """Reduce a number from -p to 2p - 1 in one cycle, with logic that is added to `core`.

        Return the residue, and at once its quotient by p in two bits: -1, 0 or 1.
        """
        is_negative, bits = near[-1], len(near)
        step = core.wire("step", bits, Mux(is_negative, self.p, self.minus_p))
        moved = core.wire("moved", bits, near + step)
        residue = core.register("residue", bits - 2, Mux(moved[-1], near, moved))
        return residue, Cat(~moved[-1], is_negative)
