"""The Keccak-f[1600] permutation (FIPS 202)."""

from functools import reduce
from operator import xor

from migen import Array, Case, Cat, If, Signal

from kemsoc.cores.base import Core, Value, split

ROUNDS = 24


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
    permute     input: start a permutation; `running` is high for the next 24 cycles
    position    input: selects one of the state's first `words` 32-bit words
    mix         input: XOR `data_in` into that word, unless a permutation is running
    data_out    output: that word, combinationally
    lane_out    output, with `shows_lanes`: the 64-bit lane that holds that word
    """

    def __init__(self, words: int, shows_lanes: bool = False) -> None:
        self.clear = Signal()
        self.permute = Signal()
        self.running = Signal()
        self.mix = Signal()
        self.position = Signal(max=words)
        self.data_in = Signal(32)
        self.data_out = Signal(32)

        state = {(x, y): Signal(64, name=f"state{x}{y}") for y in range(5) for x in range(5)}
        number = Signal(max=ROUNDS)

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

        reachable = [word for lane in state.values() for word in split(lane, 32)][:words]
        if shows_lanes:
            lanes = Array(list(state.values())[: words // 2])
            self.lane_out = self.wire("lane_out", 64, lanes[self.position[1:]])
            self.comb += self.data_out.eq(Array(split(self.lane_out, 32))[self.position[0]])
        else:
            self.comb += self.data_out.eq(Array(reachable)[self.position])
        self.sync += [
            If(
                self.running,
                [lane.eq(after[place]) for place, lane in state.items()],
                number.eq(number + 1),
                self.running.eq(number != ROUNDS - 1),
            ).Else(
                number.eq(0),
                self.running.eq(self.permute),
                If(
                    self.mix,
                    [
                        If(self.position == place, word.eq(word ^ self.data_in))
                        for place, word in enumerate(reachable)
                    ],
                ),
            ),
            If(self.clear, self.running.eq(0), [lane.eq(0) for lane in state.values()]),
        ]
