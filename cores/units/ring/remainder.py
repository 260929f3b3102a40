"""Centred remainders modulo an odd q below 2^14."""

from migen import Cat, Mux, Replicate, Signal

from kemsoc.cores.base import COEFFICIENT_BITS, Core, Value

Q_BITS = 14
SUM_BITS = 32
CENTRING_LATENCY = 2
_STEPS_A_CYCLE = 2


def centred(core: Core, value: Value, q: Value, when: Value = None) -> Signal:
    """The centred form, two cycles later, of a signed `value` from -q to q - 1."""
    residue = core.register("residue", Q_BITS, value + Mux(value[-1], q, 0), when)
    return core.register("centred", COEFFICIENT_BITS, residue - Mux(residue > q[1:], q, 0), when)


def division_step(partial: Value, bit: Value, q: Value) -> Value:
    """2 `partial` + `bit`, moved towards zero by q. Only its low Q_BITS + 1 bits are valid."""
    # q is odd, so its negative is its complement with the low bit set.
    towards_zero = Cat(1, Mux(partial[-1], q[1:], ~q[1:])[: Q_BITS - 1], ~partial[-1])
    return Cat(bit, partial) + towards_zero


class Remainder(Core):
    """Reduces one signed 32-bit `value` a cycle modulo q, by non-restoring division with no DSP.

    The centred `result` and `done` follow `value` and `valid` by 19 cycles. The pipeline stalls
    while `advance` is low.
    """

    def __init__(self, q: Value) -> None:
        self.valid = Signal()
        self.value = Signal(SUM_BITS)
        self.advance = Signal()

        # A stage loads only valid values, which keeps the simulation of an idle pipeline fast.
        valid = self.valid

        def stage(*values: Value) -> list[Signal]:
            nonlocal valid
            moves = self.advance & valid
            valid = self.register("valid", 1, valid, when=self.advance)
            return [self.register("partial", len(value), value, when=moves) for value in values]

        # The partial remainder stays within -q to q - 1. The sign bit alone is 0 or -1.
        (value,) = stage(self.value)
        partial, bits = Replicate(value[-1], Q_BITS + 1), value[:-1]
        for step in range(1, SUM_BITS):
            partial = self.wire("partial", Q_BITS + 1, division_step(partial, bits[-1], q))
            if step == SUM_BITS - 1:
                (partial,) = stage(partial)
            elif step % _STEPS_A_CYCLE:
                bits = bits[:-1]
            else:
                partial, bits = stage(partial, bits[:-1])

        self.result = centred(self, partial, q, when=self.advance)
        for _ in range(CENTRING_LATENCY):
            stage()
        self.done = valid
