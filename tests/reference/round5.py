"""Round5's ring CCA KEMs in plain integers, with PyCryptodome's TupleHash and cSHAKE."""

import itertools
from typing import NamedTuple

from Crypto.Hash import TupleHash128, TupleHash256, cSHAKE128, cSHAKE256

from kemsoc.isa.model.formats import fields
from reference.ntru import cyclic_product

REGISTERS = {
    16: (16, 11, 13, 16, 17, 19, 21, 23, 25, 29),
    24: (24, 13, 16, 17, 19, 21, 23, 25, 29, 31),
    32: (16, 16, 17, 19, 21, 23, 25, 29, 31, 37),
}


def pack(values, width):
    number = sum(value % (1 << width) << width * i for i, value in enumerate(values))
    return number.to_bytes(-(-len(values) * width // 8), "little")


def taps(kappa, bit):
    """The ten parity bits of a codeword that a message bit goes into."""
    first, *others = REGISTERS[kappa]
    starts = itertools.accumulate(REGISTERS[kappa], initial=8 * kappa)
    places = [bit // (8 * kappa // first), *(bit % length for length in others)]
    return [start + place for start, place in zip(starts, places, strict=False)]


def xe5_encode(message):
    kappa = len(message)
    word = fields(message, 1, 8 * kappa) + [0] * sum(REGISTERS[kappa])
    for bit in range(8 * kappa):
        for tap in taps(kappa, bit):
            word[tap] ^= word[bit]
    return word


def xe5_decode(kappa, word):
    again = xe5_encode(pack(word[: 8 * kappa], 1))
    doubts = (sum(word[t] != again[t] for t in taps(kappa, bit)) for bit in range(8 * kappa))
    return pack([bit ^ (count >= 6) for bit, count in zip(word, doubts, strict=False)], 1)


class Round5(NamedTuple):
    kappa: int
    n: int
    h: int
    q_bits: int
    p_bits: int
    t_bits: int
    mu: int
    h3: int

    @property
    def corrects(self):
        return self.mu > 8 * self.kappa

    @property
    def u_bytes(self):
        return -(-self.n * self.p_bits // 8)

    def hash(self, strings, length):
        state = (TupleHash128 if self.kappa == 16 else TupleHash256).new(digest_bytes=length)
        for string in strings:
            state.update(string)
        return state.digest()

    def stream(self, strings):
        """TupleHashXOF of short strings. PyCryptodome has it only as a named cSHAKE."""
        coded = (bytes([1, 8 * len(s)] if len(s) < 32 else [2, 1, 0]) + s for s in strings)
        cshake = cSHAKE128 if self.kappa == 16 else cSHAKE256
        return cshake._new(b"".join(coded) + b"\0\1", b"", b"TupleHash")

    def a(self, rho):
        pieces = (self.hash([b"AGEN", rho, bytes([i])], 2 * -(-self.n // 8)) for i in range(8))
        return fields(b"".join(pieces), 16, self.n)

    def ternary(self, label, seed):
        """As specified: it draws for as long as it takes."""
        stream, signs = self.stream([label, seed, b"\0"]), {}
        while len(signs) < self.h:
            position = int.from_bytes(stream.read(2), "little") // (65536 // self.n)
            if position < self.n:
                signs.setdefault(position, (-1) ** len(signs))
        return [signs.get(i, 0) for i in range(self.n)]

    def rounded_product(self, a, s):
        *c, top = cyclic_product([*a, 0], [*s, 0])
        drop = self.q_bits - self.p_bits
        return pack([(x - top + (1 << drop - 1)) >> drop for x in c], self.p_bits)

    def mask(self, packed, s):
        c = cyclic_product([*fields(packed, self.p_bits, self.n), 0], [*s, 0])
        return c[1 : self.mu + 1] if self.corrects else [x - c[-1] for x in c[: self.mu]]

    def keypair(self, coins):
        rho, sigma, y = (coins[i * self.kappa :][: self.kappa] for i in range(3))
        pk = rho + self.rounded_product(self.a(rho), self.ternary(b"SGEN", sigma))
        return pk, sigma + y + pk

    def _encrypt(self, pk, m):
        k = self.kappa
        derived = self.hash([b"GCCAKEM", m, pk], 3 * k)
        t, h1 = self.ternary(b"RGEN", derived[2 * k :]), 1 << self.q_bits - self.p_bits - 1
        code = xe5_encode(m) if self.corrects else fields(m, 1, self.mu)
        v = [
            (w + h1 >> self.p_bits - self.t_bits) + (bit << self.t_bits - 1)
            for w, bit in zip(self.mask(pk[k:], t), code, strict=True)
        ]
        u = self.rounded_product(self.a(pk[:k]), t)
        return u + pack(v, self.t_bits) + derived[k : 2 * k], derived[:k]

    def encaps(self, pk, m):
        ct, key = self._encrypt(pk, m)
        return ct, self.hash([b"HCCAKEM", key, ct], self.kappa)

    def received_word(self, sk, ct):
        w = self.mask(ct[: self.u_bytes], self.ternary(b"SGEN", sk[: self.kappa]))
        v, drop = fields(ct[self.u_bytes :], self.t_bits, self.mu), self.p_bits - self.t_bits
        return [(y << drop) - x + self.h3 >> self.p_bits - 1 & 1 for x, y in zip(w, v, strict=True)]

    def rejection_key(self, sk, ct):
        return self.hash([b"HCCAKEM", sk[self.kappa : 2 * self.kappa], ct], self.kappa)

    def decaps(self, sk, ct):
        word = self.received_word(sk, ct)
        m = xe5_decode(self.kappa, word) if self.corrects else pack(word, 1)
        again, ss = self.encaps(sk[2 * self.kappa :], m)
        return ss if again == ct else self.rejection_key(sk, ct)


SETS = {
    "r5nd-1cca-0d": Round5(16, 586, 182, 13, 9, 4, 128, 136),
    "r5nd-3cca-0d": Round5(24, 852, 212, 12, 9, 5, 192, 132),
    "r5nd-5cca-0d": Round5(32, 1170, 222, 13, 9, 5, 256, 128),
    "r5nd-1cca-5d": Round5(16, 508, 136, 10, 7, 4, 318, 32),
    "r5nd-3cca-5d": Round5(24, 756, 242, 12, 8, 3, 410, 72),
    "r5nd-5cca-5d": Round5(32, 946, 388, 11, 8, 5, 490, 64),
}
