"""The meaning of the MONTGOMERY unit's instructions, in plain integers."""

from reference.engine import Engine


class LongEngine(Engine):
    """The parts of a register beyond its first are kept under keys of their own."""

    def _number(self, register, part=0):
        limbs = self.registers[(register, part) if part else register][: self.n]
        return sum(limb % (1 << 16) << 16 * place for place, limb in enumerate(limbs))

    def montgomery_modulus(self, a):
        self.m = self._number(a)

    def montgomery_multiply(self, d, a, b, d_part=0, b_part=0):
        factors = self._number(a), self._number(b, b_part)
        assert min(factors) < self.m
        product = factors[0] * factors[1] * pow(2, -16 * self.n, self.m) % self.m
        self._set((d, d_part) if d_part else d, [product >> 16 * place for place in range(self.n)])
