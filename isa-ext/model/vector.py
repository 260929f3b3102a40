"""Coefficient-wise operations, sums, checks and reordering."""

from itertools import accumulate

from kemsoc.isa.model.polynomials import bit_reversed, signed, unsigned
from kemsoc.isa.model.state import State


class VectorCommands(State):
    def scale(self, d: int, a: int, factor: int, modulus: int) -> None:
        self._set(d, [factor * x for x in self.registers[a]], modulus)

    def scale_add(self, d: int, a: int, factor: int, b: int, modulus: int) -> None:
        pairs = zip(self.registers[a], self.registers[b], strict=True)
        self._set(d, [factor * x + y for x, y in pairs], modulus)

    def offset(self, d: int, a: int, factor: int, modulus: int) -> None:
        self._set(d, [factor * x + self.scalar for x in self.registers[a]], modulus)

    def prefix(self, d: int, a: int, factor: int, modulus: int) -> None:
        self._set(d, [factor * total for total in accumulate(self.registers[a][: self.n])], modulus)

    def shift(self, d: int, a: int) -> None:
        self._set(d, [self.scalar, *self.registers[a][:-1]])

    def flip(self, d: int, a: int) -> None:
        sign = -1 if self.scalar < 0 else 1
        self._set(d, [x if i % 2 else sign * x for i, x in enumerate(self.registers[a])])

    def select(self, d: int, a: int, b: int) -> None:
        self._set(d, self.registers[b if self.flag else a])

    def place(self, d: int, index: int) -> None:
        self.registers[d][index] = self.scalar

    def pick(self, a: int, index: int, factor: int) -> None:
        self.scalar = signed(factor * self.registers[a][index])

    def sum(self, a: int, factor: int) -> None:
        self.scalar = signed(factor * sum(self.registers[a]))

    def dot(self, a: int, b: int) -> None:
        pairs = zip(self.registers[a], self.registers[b], strict=True)
        self.scalar = signed(sum(x * y for x, y in pairs))

    def check_bound(self, a: int, bound: int) -> None:
        self.flag |= any(abs(x) > bound for x in self.registers[a])

    def check_scalar(self, value: int) -> None:
        self.flag |= self.scalar != value

    def constant(self, value: int) -> None:
        self.scalar = value

    def scale_high(self, d: int, a: int, factor: int) -> None:
        self._set(d, [(factor * x + self.scalar) >> 15 for x in self.registers[a]])

    def reverse(self, d: int, a: int) -> None:
        self._set(d, [self.registers[a][bit_reversed(i, self.n)] for i in range(self.n)])

    def repeat(self, d: int, a: int, period_bits: int) -> None:
        self._set(d, self.registers[a][: 1 << period_bits] * (self.n >> period_bits))

    def tally(self, d: int, a: int, period_bits: int, centre: int, threshold: int) -> None:
        distances = [abs(unsigned(x) - centre) for x in self.registers[a]]
        period = 1 << period_bits
        self._set(d, [int(sum(distances[i::period]) < threshold) for i in range(period)])
