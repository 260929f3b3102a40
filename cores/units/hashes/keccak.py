"""The Keccak-f[1600] permutation (FIPS 202)."""

from collections.abc import Sequence
from functools import reduce
from operator import xor

from migen import Case, Cat, If, Signal

from kemsoc.cores.base import Core, Value, split

ROUNDS, LANE_BITS = 24, 64


def _round_constants() -> list[int]:
    """Iota's constants: seven bits a round from the LFSR x^8 + x^6 + x^5 + x^4 + 1."""
    constants, register = [], 1
    for _ in range(ROUNDS):
        constant = 0
        for place in range(7):
            constant |= (register & 1) << (2**place - 1)
            register = (register << 1) ^ (0x171 if register & 0x80 else 0)
        constants.append(constant)
    return constants


def _rotations() -> dict[tuple[int, int], int]:
    """Rho's offsets: the triangular numbers, along the orbit of (1, 0) under pi."""
    rotations, (x, y) = {(0, 0): 0}, (1, 0)
    for step in range(24):
        rotations[x, y] = (step + 1) * (step + 2) // 2 % 64
        x, y = y, (2 * x + 3 * y) % 5
    return rotations


def _rotate_left(lane: Value, places: int) -> Value:
    return Cat(lane[-places:], lane[:-places]) if places else lane


class Keccak(Core):
    """Holds the Keccak state and permutes it, one round a cycle.

    clear       input: zero the state and stop
    permute     input, while `is_free`: start a permutation; `running` is then high for 24 cycles
    is_free     output: no permutation is running, or one is in its last round
    lanes       outputs: the state

    `terms` has a condition and a value for each of the state's first words, all of one width. The
    value is XORed into its word if the condition holds, unless a permutation is running.
    """

    def __init__(self, terms: Sequence[tuple[Value, Value]]) -> None:
        self.clear = Signal()
        self.permute = Signal()
        self.running = Signal()

        state = {(x, y): Signal(64, name=f"state{x}{y}") for y in range(5) for x in range(5)}
        self.lanes = list(state.values())
        number = Signal(max=ROUNDS)
        self.is_free = self.wire("is_free", 1, ~self.running | (number == ROUNDS - 1))

        columns = [
            self.wire("column", 64, reduce(xor, (state[x, y] for y in range(5)))) for x in range(5)
        ]
        theta = [
            self.wire("theta", 64, columns[x - 1] ^ _rotate_left(columns[(x + 1) % 5], 1))
            for x in range(5)
        ]
        moved = {
            (y, (2 * x + 3 * y) % 5): _rotate_left(
                self.wire("mixed", 64, state[x, y] ^ theta[x]), places
            )
            for (x, y), places in _rotations().items()
        }
        after = {
            (x, y): moved[x, y] ^ (~moved[(x + 1) % 5, y] & moved[(x + 2) % 5, y]) for x, y in state
        }
        constant = Signal(64)
        self.comb += Case(number, {i: constant.eq(c) for i, c in enumerate(_round_constants())})
        after[0, 0] ^= constant

        words = [word for lane in self.lanes for word in split(lane, len(terms[0][1]))]
        mixing = zip(words, terms, strict=False)
        self.sync += [
            If(self.running, [lane.eq(after[place]) for place, lane in state.items()]).Else(
                [If(is_mixed, word.eq(word ^ term)) for word, (is_mixed, term) in mixing]
            ),
            If(self.is_free, number.eq(0), self.running.eq(self.permute)).Else(
                number.eq(number + 1)
            ),
            If(self.clear, self.running.eq(0), [lane.eq(0) for lane in self.lanes]),
        ]
