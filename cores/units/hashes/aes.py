"""The keystream of AES-256 (FIPS 197) in counter mode."""

from litex.gen import FSM, NextState, NextValue
from litex.soc.interconnect import stream
from migen import Array, Cat, Constant, If, Mux, ResetInserter, Signal

from kemsoc.cores.base import Core, Value, split
from kemsoc.cores.units.hashes.hash_function import HashFunction, read_table

ROUNDS = 14
KEY_WORDS = 8


def _double(byte: int) -> int:
    return (byte << 1) ^ (0x11B if byte & 0x80 else 0)


def _substitution() -> list[int]:
    """The inverse in GF(2^8), by powers of the generator x + 1, and then the affine map."""
    powers = [1]
    while len(powers) < 255:
        powers.append(powers[-1] ^ _double(powers[-1]))
    inverses = {0: 0} | {power: powers[-exponent] for exponent, power in enumerate(powers)}
    table = []
    for byte in range(256):
        entry = 0x63
        for places in range(5):
            entry ^= (inverses[byte] * 0x101 >> (8 - places)) & 0xFF
        table.append(entry)
    return table


class Cipher(Core):
    """Encrypts the counter 0, 1, 2, ... to `source`, a round a cycle, first byte lowest.

    key        input: must be steady from the cycle before `running` rises
    running    input: while it is low, the cipher stays at its first block

    `source` may stall, but its `ready` must come from a register. The AES state is held only in the
    output registers of the S-boxes, so that they can be block RAMs.
    """

    def __init__(self) -> None:
        self.key = Signal(32 * KEY_WORDS)
        self.running = Signal()
        self.source = source = stream.Endpoint([("data", 128)])

        number, counter = Signal(max=ROUNDS + 1), Signal(32)
        first = self.wire("first", 1, number == 0)
        self.comb += source.valid.eq(number == ROUNDS)
        self._advance = self.wire("advance", 1, ~source.valid | source.ready)
        reloads = self.wire("reloads", 1, source.valid | ~self.running)

        # The keys of this round and the next, and SubWord of their last word.
        keys, next_keys = Signal.like(self.key), Signal.like(self.key)
        round_key = keys[:128]
        substituted = [self._substitute(byte)[:8] for byte in split(next_keys[-32:], 8)]
        # The seven round constants are powers of two too small to need reducing.
        constant = self.wire("constant", 8, Cat(number[1:] == power for power in range(7)))
        rotated = Cat(substituted[1] ^ constant, *substituted[2:], substituted[0])
        words = [self.wire("term", 32, Mux(number[0], Cat(*substituted), rotated))]
        for word in split(round_key, 32):
            words.append(self.wire("key_word", 32, words[-1] ^ word))
        self.comb += next_keys.eq(Mux(reloads, self.key, Cat(keys[128:], *words[1:])))

        keyed = Signal(128)
        cells = split(keyed, 8)
        shifted = [cells[(4 * column + 5 * row) % 16] for column in range(4) for row in range(4)]
        once, twice = zip(*(split(self._substitute(cell), 8) for cell in shifted), strict=True)
        mixed = []
        for top in range(0, 16, 4):
            for row in range(4):
                a, b, c, d = (top + (row + below) % 4 for below in range(4))
                mixed.append(twice[a] ^ twice[b] ^ once[b] ^ once[c] ^ once[d])
        plain = Cat(Constant(0, 96), *reversed(split(counter, 8)))
        self.comb += [
            keyed.eq(Mux(first, plain, Cat(*mixed)) ^ round_key),
            source.data.eq(Cat(*once) ^ round_key),
        ]
        self.sync += If(
            self._advance,
            keys.eq(next_keys),
            number.eq(Mux(reloads, 0, number + 1)),
            If(source.valid, counter.eq(counter + 1)),
        )

    def _substitute(self, byte: Value) -> Signal:
        """S(byte) and its double in GF(2^8), registered. Yosys would build S alone from logic."""
        entries = [entry | _double(entry) << 8 for entry in _substitution()]
        answer = Signal(16)
        self.sync += If(self._advance, read_table(answer, entries, self.wire("cell", 8, byte)))
        return answer


class AesCtr(HashFunction):
    """The keystream of AES-256-CTR, with the ports of a hash function.

    The message is the key, cut or padded with zeros to 32 bytes. The counter is the last 32 bits of
    the block. A block takes 15 cycles.
    """

    def __init__(self) -> None:
        super().__init__()
        sink, source = self.sink, self.source
        self.cipher = cipher = ResetInserter()(Cipher())
        self.fsm = fsm = ResetInserter()(FSM())
        self.comb += [cipher.reset.eq(self.restart), fsm.reset.eq(self.restart)]

        key_word, held = Signal(32), Signal(max=KEY_WORDS + 1)
        lacking = held != KEY_WORDS
        shift_in = [
            NextValue(cipher.key, Cat(cipher.key[32:], key_word)),
            NextValue(held, held + 1),
        ]
        fsm.act(
            "KEY",
            sink.ready.eq(1),
            key_word.eq(sink.data),
            If(sink.valid, If(lacking, shift_in), If(sink.last, NextState("ZEROS"))),
        )
        fsm.act("ZEROS", If(lacking, shift_in).Else(NextState("STREAM")))

        block, unread, given = Signal(128), Signal(), Signal(2)
        self.comb += [
            cipher.source.ready.eq(~unread),
            source.valid.eq(unread),
            source.data.eq(Array(split(block, 32))[given]),
        ]
        fsm.act(
            "STREAM",
            cipher.running.eq(1),
            If(unread & source.ready, NextValue(given, given + 1), NextValue(unread, given != 3)),
            If(
                cipher.source.valid & ~unread,
                NextValue(block, cipher.source.data),
                NextValue(unread, 1),
            ),
        )
