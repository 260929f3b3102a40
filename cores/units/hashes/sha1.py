"""The compression function of SHA-1 (FIPS 180-4)."""

from math import isqrt

from litex.soc.interconnect import stream
from migen import Array, Cat, Constant, If, Mux, Signal

from kemsoc.cores.base import Core, Value
from kemsoc.cores.units.hashes.sha2 import BLOCK_WORDS

ROUNDS = 80
STAGE_ROUNDS = 20
INITIAL = (0x67452301, 0xEFCDAB89, 0x98BADCFE, 0x10325476, 0xC3D2E1F0)
# The round constants are 2^30 times the square roots of 2, 3, 5 and 10.
STAGE_CONSTANTS = [isqrt(number << 60) for number in (2, 3, 5, 10)]


def _rotate_left(word: Value, places: int) -> Value:
    return Cat(word[-places:], word[:-places])


class Sha1Compressor(Core):
    """Computes a round a cycle and a block in 81 cycles, with the ports of `sha2.Compressor`."""

    def __init__(self) -> None:
        self.sink = sink = stream.Endpoint([("data", 32)])
        self.chain = chain = [Signal(32, name="chain", reset=word) for word in INITIAL]

        # The step after the last round adds the state to the chain.
        step = Signal(max=ROUNDS + 1)
        expanding = self.wire("expanding", 1, step >= BLOCK_WORDS)
        steps = self.wire("steps", 1, sink.valid | expanding)
        self.comb += sink.ready.eq(~expanding)

        # recent[i] is W[step-1-i].
        recent = [Signal(32, name="recent") for _ in range(BLOCK_WORDS)]
        mixed = self.wire("mixed", 32, recent[2] ^ recent[7] ^ recent[13] ^ recent[15])
        self.sync += If(
            steps,
            step.eq(Mux(step == ROUNDS, 0, step + 1)),
            Cat(recent).eq(Cat(Mux(expanding, _rotate_left(mixed, 1), sink.data), recent[:-1])),
        )
        stage = Signal(2)
        self.sync += stage.eq(0)
        self.sync += [If(step >= STAGE_ROUNDS * later, stage.eq(later)) for later in (1, 2, 3)]

        # The state follows two cycles behind, when K + W is ready.
        constant = self.wire("constant", 32, Array(Constant(k, 32) for k in STAGE_CONSTANTS)[stage])
        addend = self.register("addend", 32, constant + recent[0])
        stepped = self.delay("stepped", steps)
        moves = self.delay("moves", stepped)
        closes = self.delay("closes", self.wire("past_rounds", 1, step == ROUNDS), 2)
        self.idle = self.wire("idle", 1, (step == 0) & ~stepped & ~moves)

        state = [Signal(32, name="state", reset=word) for word in INITIAL]
        a, b, c, d, e = state
        choice, parity, majority = (b & c) | (~b & d), b ^ c ^ d, (b & c) | (d & (b | c))
        function = Array([choice, parity, majority, parity])[self.delay("stage", stage)]
        mixture = self.wire("mixture", 32, function)
        fresh = self.wire("fresh", 32, e + addend + mixture + _rotate_left(a, 5))
        totals = [self.wire("total", 32, x + y) for x, y in zip(state, chain, strict=True)]
        self.sync += If(
            closes, [word.eq(total) for word, total in zip(state + chain, 2 * totals, strict=True)]
        ).Elif(moves, a.eq(fresh), b.eq(a), c.eq(_rotate_left(b, 30)), d.eq(c), e.eq(d))
