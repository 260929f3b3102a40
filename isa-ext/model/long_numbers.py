"""Montgomery products of long numbers."""

from kemsoc.isa.model.polynomials import unsigned
from kemsoc.isa.model.state import State


def _key(register: int, part: int) -> int:
    """Where the model keeps a part of a register. Later parts lie beyond all real registers."""
    return register + 256 * part


class LongNumberCommands(State):
    def _number(self, register: int, part: int = 0) -> int:
        limbs = self.registers[_key(register, part)][: self.n]
        return sum(unsigned(limb) << 16 * place for place, limb in enumerate(limbs))

    def montgomery_modulus(self, a: int) -> None:
        self._m = self._number(a)

    def montgomery_multiply(self, d: int, a: int, b: int, d_part: int = 0, b_part: int = 0) -> None:
        x, y = self._number(a), self._number(b, b_part)
        if min(x, y) >= self._m:
            raise ValueError("neither factor is below the modulus")
        product = x * y * pow(2, -16 * self.n, self._m) % self._m
        self._set(_key(d, d_part), [product >> 16 * place for place in range(self.n)])
