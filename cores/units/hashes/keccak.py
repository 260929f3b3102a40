"""The Keccak-f[1600] permutation (FIPS 202)."""

from collections.abc import Sequence
from functools import reduce
from operator import xor

from migen import Case, Cat, If, Mux, Signal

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


def _rotate_left(lane: Value, places: int, low: int = 0, bits: int = LANE_BITS) -> Value:
    """The bits from `low` up of the rotated lane."""
    first = (low - places) % LANE_BITS
    wrapped = first + bits - LANE_BITS
    return Cat(lane[first:], lane[:wrapped]) if wrapped > 0 else lane[first : first + bits]


class Keccak(Core):
    """Holds the Keccak state and permutes it, one round a cycle.

    clear       input: zero the state and stop
    permute     input, while `is_free`: start a permutation; `running` is then high for 24 cycles
    is_free     output: no permutation is running, or one is in its last round
    lanes       outputs: the state

    Its owner calls `connect_writes` once, to say how the state changes between permutations.
    """

    def __init__(self) -> None:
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
        # A round gives zeros unless it is running, which takes only a spare input of these LUTs.
        # A write can then be ORed in by the LUTs of chi, and needs no multiplexer for each bit.
        self._moved = {
            (y, (2 * x + 3 * y) % 5): (
                self.wire("mixed", 64, Mux(self.running, state[x, y] ^ theta[x], 0)),
                places,
            )
            for (x, y), places in _rotations().items()
        }
        self._constant = constant = Signal(64)
        constants = {i: constant.eq(c) for i, c in enumerate(_round_constants())}
        self.comb += If(self.running, Case(number, constants))
        self.sync += [
            If(self.is_free, number.eq(0), self.running.eq(self.permute)).Else(
                number.eq(number + 1)
            ),
            If(self.clear, self.running.eq(0)),
        ]

    def connect_writes(self, writes: Sequence[tuple[Value, Value]]) -> None:
        """Take a condition and a new value for each of the state's first words, all of one width.

        While a permutation runs, the values must be zero.
        """
        bits = len(writes[0][1])
        words = (word for lane in self.lanes for word in split(lane, bits))
        for place, word in enumerate(words):
            is_written, value = writes[place] if place < len(writes) else (0, 0)
            rounded = self._after_round(*divmod(place * bits, LANE_BITS), bits)
            self.sync += If(self.running | is_written, word.eq(rounded | value))
        self.sync += If(self.clear, [lane.eq(0) for lane in self.lanes])

    def _after_round(self, lane: int, low: int, bits: int) -> Value:
        """Chi and iota for a part of a lane. A simulator skips them while nothing is written."""
        y, x = divmod(lane, 5)
        a, b, c = (_rotate_left(*self._moved[(x + k) % 5, y], low, bits) for k in range(3))
        chi = a ^ (~b & c)
        return chi ^ self._constant[low : low + bits] if lane == 0 else chi
