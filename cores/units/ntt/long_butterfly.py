"""The butterflies of a build with LONG_PRIME, which work modulo a short p or a long one."""

from migen import Cat, Mux, Signal

from kemsoc.cores.base import Value
from kemsoc.cores.bits import shifted_up, sign_extended
from kemsoc.cores.units.ntt.butterfly import POINT, Butterflies, Lane
from kemsoc.cores.units.ntt.modulus import LONG_SCALE, RESIDUE_BITS
from kemsoc.isa.limits import LONG_P_BITS, LONG_P_STEP

DSPS = 6
# The longest unsigned factor that a DSP of either family takes beside one of 18 bits.
_LIMB_BITS = 17

# A total t is below 2^47, and p = 2^23 - c with c < 2^14. So t / p = t / 2^23 + (t / 2^23) c / p,
# and only the small second term needs a product. With the reciprocal r = floor(2^25 c / p),
#
#     estimate = ((t >> 22) 2^16 + (t >> 31) r) >> 17.
#
# Every step rounds down. The first term loses less than 1/2. In the second, truncating t loses less
# than 2^8 c / p < 0.501, and truncating r less than 2^16 / 2^17. The last shift loses less than 1.
# So t / p - estimate lies from 0 to 2.501, and what is left after one more p lies from -p to 2p.
_TOTAL_BITS = 2 * LONG_P_BITS + 1
_DROPPED_BITS = LONG_P_BITS + LONG_SCALE - POINT


class LongButterflies(Butterflies):
    """The same pipeline with the same latency, and six DSPs a butterfly.

    Under a long p, w is any number of 23 bits. y is zero then, and so are `adds_sign`, `compresses`
    and `decompresses`. Under a short p, y is zero whenever one of those or `subtracts` is high.
    """

    def _lift(self) -> Value:
        modulus = self._modulus
        return Mux(modulus.is_long, shifted_up(modulus.p, LONG_P_BITS), super()._lift())

    def _total(self, lane: Lane) -> Signal:
        """The products of the factors' limbs take one cycle, and their sum the next."""
        is_long, joined = self._modulus.is_long, self._joined(lane)
        low, high = joined[:_LIMB_BITS], joined[_LIMB_BITS:]
        w_low, w_high = lane.w[:_LIMB_BITS], lane.w[_LIMB_BITS:]
        middle_bits = _TOTAL_BITS - _LIMB_BITS
        lowest = self.register("lowest", 2 * _LIMB_BITS, low * w_low)
        low_by_high = self.register("low_by_high", _LIMB_BITS + len(w_high), low * w_high)
        high_by_low = self.register(
            "high_by_low", middle_bits, self.signed(high) * self.signed(Cat(w_low, 0))
        )

        # A short w has no high limb and a long p has no x y, so those two products share a DSP.
        extended = sign_extended(high, RESIDUE_BITS + 1)
        x = self.wire("shared_x", RESIDUE_BITS + 1, Mux(is_long, extended, lane.x))
        y = self.wire("shared_y", RESIDUE_BITS + 1, lane.y | w_high)
        shared = self.wire("shared", 2 * RESIDUE_BITS, self.signed(x) * self.signed(y))
        highest = self.register("highest", middle_bits - _LIMB_BITS, Mux(is_long, shared, 0))
        side = self.register("side", _TOTAL_BITS, Mux(is_long, 0, shared) | self._offset)

        middle = self.wire("middle", middle_bits, low_by_high + high_by_low)
        outer = self.wire("outer", _TOTAL_BITS, Cat(lowest, highest) + side)
        # Yosys would merge sums of whole signals into a tree that is larger than carry chains.
        upper = self.wire("upper", middle_bits, outer[_LIMB_BITS:] + middle)
        return self.register("total", _TOTAL_BITS, Cat(outer[:_LIMB_BITS], upper))

    def _scale(self, total: Signal) -> Signal:
        is_long, short_top = self._modulus.is_long, self._top(total)
        top = self.wire("top", len(short_top), Mux(is_long, total[_DROPPED_BITS:], short_top))
        halves = self.wire("halves", self._near_bits, Mux(is_long, total[LONG_P_BITS - 1 :], 0))
        product = self.wire("product", len(top) + len(self._factor), top * self._factor)
        return self.wire("scaled", POINT + self._near_bits, product + shifted_up(halves, POINT - 1))

    def _less_multiple(self, low_bits: Signal, estimate: Signal) -> Value:
        """One DSP multiplies the low parts of the estimate and of p. A short p has no others.

        Modulo 2^25, the rest takes no product. The high limb of a long p is 2^6 - 1, and the
        estimate's high part meets only the lowest 7 bits of p, which are 0000001.
        """
        modulus, bits = self._modulus, self._near_bits
        cut = bits - (LONG_P_STEP.bit_length() - 1)
        low, high = estimate[:cut], estimate[cut:]
        rest = self.wire(
            "rest",
            bits - _LIMB_BITS,
            shifted_up(high, cut - _LIMB_BITS) + shifted_up(low, LONG_P_BITS - _LIMB_BITS) - low,
        )
        rest = self.wire("long_rest", len(rest), Mux(modulus.is_long, rest, 0))
        lessened = self.wire("lessened", len(rest), low_bits[_LIMB_BITS:] - rest)
        multiple = self.wire("multiple", bits, low * modulus.p[:_LIMB_BITS])
        return Cat(low_bits[:_LIMB_BITS], lessened) - multiple
