"""The NTT unit's prime, and the constants that follow from it."""

from migen import Cat, If, Mux, Signal

from kemsoc.cores.base import Core, Value

RESIDUE_BITS = 14
# A number from -p to 2p - 1, in two's complement.
NEAR_BITS = RESIDUE_BITS + 2
RECIPROCAL_SCALE = 2 * RESIDUE_BITS
RECIPROCAL_BITS = 17


class Modulus(Core):
    """Holds the prime p, taken from `value` on `start`, and computes its reciprocal.

    minus_p            -p in two's complement
    reciprocal         2^28 / p, rounded to the nearest whole number
    is_rounded_down    which way that was
    dividing           high while the division, which gives a bit a cycle, is under way
    """

    def __init__(self, start: Value, value: Value) -> None:
        self.p = p = self.register("p", RESIDUE_BITS, value, when=start)
        self.minus_p = self.register("minus_p", NEAR_BITS, ~self.wire("wide_p", NEAR_BITS, p) + 1)

        # The quotient has one bit more than the reciprocal, to round by.
        quotient = Signal(RECIPROCAL_BITS + 1)
        steps = Signal(max=len(quotient) + 1)
        remainder = Signal(RESIDUE_BITS)
        self.dividing = self.wire("dividing", 1, steps != 0)
        trial = self.wire("trial", RESIDUE_BITS + 2, Cat(0, remainder) - p)
        self.sync += If(
            start, steps.eq(len(quotient)), remainder.eq(1 << RECIPROCAL_SCALE - RECIPROCAL_BITS)
        ).Elif(
            self.dividing,
            steps.eq(steps - 1),
            remainder.eq(Mux(trial[-1], Cat(0, remainder), trial)),
            quotient.eq(Cat(~trial[-1], quotient)),
        )
        self.reciprocal = self.register("reciprocal", RECIPROCAL_BITS, quotient[1:] + quotient[0])
        self.is_rounded_down = self.wire("is_rounded_down", 1, ~quotient[0])

    def correct(self, core: Core, near: Signal) -> tuple[Signal, Value]:
        """Reduce a number from -p to 2p - 1 in one cycle, with logic that is added to `core`.

        Return the residue, and at once its quotient by p in two bits: -1, 0 or 1.
        """
        is_negative = near[-1]
        step = core.wire("step", NEAR_BITS, Mux(is_negative, self.p, self.minus_p))
        moved = core.wire("moved", NEAR_BITS, near + step)
        residue = core.register("residue", RESIDUE_BITS, Mux(moved[-1], near, moved))
        return residue, Cat(~moved[-1], is_negative)
