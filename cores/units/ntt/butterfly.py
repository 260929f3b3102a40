"""The arithmetic of the NTT unit: butterflies around a Barrett reduction by a run-time modulus."""

from migen import Cat, Mux, Replicate, Signal

from kemsoc.cores.base import COEFFICIENT_BITS, Core, Value
from kemsoc.cores.bits import shifted_up, sign_extended
from kemsoc.cores.units.ntt.modulus import (
    RECIPROCAL_BITS,
    RECIPROCAL_SCALE,
    RESIDUE_BITS,
    Modulus,
)

LATENCY = 7
DSPS = 4
# The cycle in which each step of the pipeline works. The inputs are valid in cycle 0.
_ESTIMATING, _SUBTRACTING, _JOINING = 2, 3, 5

# A total t is below 2^29. Its quotient by p is estimated as (t >> 11) * reciprocal >> 17, with
# factors of 18 and 17 bits, which fit one DSP of either family. Truncating t loses less than
# 2^11 / p < 1. A reciprocal that was rounded up gains less than t / 2^29 < 1. One that was rounded
# down loses less than 1, so then 1 is added. Either way, the estimate is off by at most one.
_TOTAL_BITS = 2 * RESIDUE_BITS + 1
_DROPPED_BITS = 11
POINT = RECIPROCAL_SCALE - _DROPPED_BITS


class Lane:
    """The inputs of one butterfly. c is below p, and so are u and v wherever u is not zero."""

    def __init__(self, number: int, bits: int) -> None:
        self.u, self.v, self.w, self.c = (Signal(bits, name=f"{name}{number}") for name in "uvwc")
        self.x, self.y = (Signal(RESIDUE_BITS, name=f"{name}{number}") for name in "xy")


class Butterflies(Core):
    """`count` pipelined butterflies modulo p, with four DSPs each.

    The outputs `low` and `high` follow the inputs by LATENCY cycles, and never stall. Each lane
    computes the total t = (v + u) w + x y, which must be below 2^29. The other inputs apply to all
    lanes, and may change in every cycle.

                    low        high
    by default      c + t      c - t      with u = 0, the Cooley-Tukey butterfly
    joins_before    c + v      t          with `subtracts` and c = u, the Gentleman-Sande butterfly

    subtracts       t has v - u in place of v + u
    adds_sign       2^15 is added to t
    compresses      `low` is the quotient of t + floor(p / 2) by p, modulo 2^`width`
    decompresses    `low` is (t mod 2^14) p / 2^14, rounded
    """

    def __init__(self, count: int, modulus: Modulus) -> None:
        self._bits = bits = len(modulus.p)
        self._near_bits = len(modulus.minus_p)
        self.lanes = [Lane(number, bits) for number in range(count)]
        self.joins_before = Signal()
        self.subtracts = Signal()
        self.adds_sign = Signal()
        self.compresses = Signal()
        self.decompresses = Signal()
        self.width = Signal(max=RESIDUE_BITS)
        self.low: list[Signal] = []
        self.high: list[Signal] = []

        self._modulus = modulus
        self._prepare_constants()
        divides = self.wire("divides", 1, self.compresses | self.decompresses)
        gives_estimate = self.delay("gives_estimate", divides, _SUBTRACTING)
        gives_quotient = self.delay("gives_quotient", gives_estimate, _JOINING + 1 - _SUBTRACTING)
        corrects = self.delay("corrects", self.compresses, _JOINING - 1)
        joins_before = self.delay("joins_before", self.joins_before, _JOINING)
        adds_residue = self.delay("adds_residue", ~self.joins_before & ~divides, _JOINING)
        mask = self._mask()
        for lane in self.lanes:
            estimate, half, left = self._divide(self._total(lane))
            residue, excess = modulus.correct(self, left)
            excess = self.wire("excess", 3, Cat(excess, excess[-1]) + modulus.is_rounded_down)
            shortfall = self.register("shortfall", 3, Mux(corrects, excess, half))

            # The adder of `low` also reduces c + v, and adds a quotient's estimate and shortfall.
            early = self.register("early", bits + 1, lane.c + Mux(self.joins_before, lane.v, 0))
            carried = self.delay("carried", early, _SUBTRACTING - 1)
            carried = self.register("carried", bits + 1, Mux(gives_estimate, estimate, carried))
            carried = self.delay("carried", carried, _JOINING - _SUBTRACTING - 1)
            joining = self.wire("joining", bits, Mux(adds_residue, residue, 0))
            addend = self.wire("addend", bits, joining | sign_extended(shortfall, bits))
            total = self.register("sum", bits + 1, carried + addend)
            less = self.wire("less", self._near_bits, total + modulus.minus_p)
            low = Mux(less[-1] | gives_quotient, total, less)
            self.low.append(self.register("low", bits, low & mask))
            minuend = Mux(joins_before, residue, carried[:bits])
            self.high.append(self._difference(minuend, joining))

    def _prepare_constants(self) -> None:
        modulus, p = self._modulus, self._modulus.p
        self._offset = self.wire(
            "offset",
            2 * self._bits + 1,
            Mux(self.subtracts, self._lift(), 0)
            | Mux(self.compresses, p[1:RESIDUE_BITS], 0)
            | shifted_up(self.adds_sign, COEFFICIENT_BITS - 1),
        )
        stretches = self.delay("stretches", self.decompresses, _ESTIMATING - 1)
        self._stretches = self.delay("stretches", stretches)
        self._factor = self.register(
            "factor", RECIPROCAL_BITS, Mux(stretches, p[:RESIDUE_BITS], modulus.reciprocal)
        )
        self._rounds = self.delay("rounds", self._stretches)
        bias = Mux(modulus.is_rounded_down, modulus.minus_p, 0)
        self._bias = self.wire("bias", self._near_bits, bias)

    def _lift(self) -> Value:
        """A multiple of p that keeps the total positive when v - u is not."""
        return shifted_up(self._modulus.p[:RESIDUE_BITS], RESIDUE_BITS)

    def _mask(self) -> Signal:
        width = self.delay("width", Mux(self.compresses, self.width, RESIDUE_BITS), _JOINING)
        kept = (width > min(bit, RESIDUE_BITS - 1) for bit in range(self._bits))
        return self.register("mask", self._bits, Cat(kept))

    def _joined(self, lane: Lane) -> Value:
        """v + u or v - u, in two's complement."""
        bits = self._near_bits
        flipped = self.wire("flipped", bits, lane.u ^ Replicate(self.subtracts, bits))
        # The lowest place only makes the carry that completes -u.
        return self.wire("joined", bits + 1, Cat(1, lane.v) + Cat(self.subtracts, flipped))[1:]

    def _total(self, lane: Lane) -> Signal:
        """t, two cycles later. Each product and its addend go from registers to a register."""
        multiplicand = self.register("multiplicand", self._near_bits, self._joined(lane))
        side_product = self.wire("side_product", 2 * RESIDUE_BITS, lane.x * lane.y)
        side = self.register("side", _TOTAL_BITS, side_product + self._offset)
        w = self.signed(Cat(self.delay("w", lane.w), 0))
        product = self.wire("product", _TOTAL_BITS, self.signed(multiplicand) * w)
        return self.register("total", _TOTAL_BITS, product + side)

    def _divide(self, total: Signal) -> tuple[Signal, Signal, Signal]:
        """The estimate of total / p, a cycle later, without the 1 that may have to be added.

        A cycle after that come the bit that rounds a decompression, and what is left of the total.
        """
        # What is left lies from -p to 2p - 1, so the low bits of everything are enough.
        bits, scaled = self._near_bits, self._scale(total)
        estimate = self.register("estimate", bits, scaled[POINT:])
        half = self.register("half", 1, self.delay("half", scaled[POINT - 1]) & self._rounds)
        low_bits = self.register("low_bits", bits, total[:bits] + self._bias)
        return estimate, half, self.register("left", bits, self._less_multiple(low_bits, estimate))

    def _top(self, total: Signal) -> Signal:
        """The part of the total that the reciprocal multiplies, or p in a decompression."""
        fraction = shifted_up(total[:RESIDUE_BITS], POINT - RESIDUE_BITS)
        top = total[_DROPPED_BITS:_TOTAL_BITS]
        return self.wire("top", len(top), Mux(self._stretches, fraction, top))

    def _scale(self, total: Signal) -> Signal:
        """About total / p, with POINT binary places."""
        return self.wire("scaled", POINT + self._near_bits, self._top(total) * self._factor)

    def _less_multiple(self, low_bits: Signal, estimate: Signal) -> Value:
        return self.wire("multiple", self._near_bits, estimate * self._modulus.minus_p) + low_bits

    def _difference(self, first: Value, second: Value) -> Signal:
        """first - second modulo p, two cycles later."""
        difference = self.register("difference", self._bits + 1, first - second)
        lift = Mux(difference[-1], self._modulus.p, 0)
        return self.register("lifted", self._bits, difference + lift)
