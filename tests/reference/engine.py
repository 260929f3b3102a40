"""The reference page's meaning of each queued instruction, in plain integers and hashlib."""

import hashlib

from kemsoc.isa.table import Format, Hash, Modulus, Port
from reference.ntru import cyclic_product, invert_mod_phi


def centre(value, modulus):
    return (value + modulus // 2) % modulus - modulus // 2


def word(value):
    return centre(value, 1 << 16)


def fields(data, width, count):
    number = int.from_bytes(data, "little")
    return [number >> (width * i) & ((1 << width) - 1) for i in range(count)]


def decode(data, format, width, count):
    padded = data.ljust(count, b"\0")
    if format == Format.BITS:
        return [word(value) for value in fields(data, width, count)]
    if format == Format.TRITS:
        return [centre(padded[i // 5] // 3 ** (i % 5), 3) for i in range(count)]
    return [centre(byte, 3) for byte in padded[:count]]


def encode(values, format, width, length):
    if format == Format.TRITS:
        groups = (values[i : i + 5] for i in range(0, len(values), 5))
        data = bytes(sum(v % 3 * 3**k for k, v in enumerate(group)) for group in groups)
    else:
        number = sum(value % (1 << width) << (width * i) for i, value in enumerate(values))
        data = number.to_bytes(2 * len(values), "little")
    return data.ljust(length, b"\0")[:length]


class Engine:
    """Each method takes an instruction's fields, and `payload` where the CPU sends some."""

    def __init__(self):
        self.registers = {}
        self.n = self.q = self.scalar = self.squeezed = 0
        self.flag = False
        self.keys = []
        self.hash = None

    def _set(self, d, values, modulus=Modulus.WORD):
        by = {Modulus.Q: self.q, Modulus.THREE: 3, Modulus.WORD: 1 << 16}[modulus]
        values = [centre(word(value), by) for value in values]
        self.registers[d] = values + [0] * (self.n - len(values))

    def _take(self, port, length, payload):
        return payload if port == Port.CPU else self.squeeze(length)

    def ring(self, n, q):
        self.n, self.q = n, q

    def load(self, d, format, width, port, count, length, payload=b""):
        self._set(d, decode(self._take(port, length, payload), format, width, count))

    def store(self, a, format, width, port, count, length):
        data = encode(self.registers[a][:count], format, width, length)
        return data if port == Port.CPU else self.hash.update(data)

    def hash_init(self, function):
        self.hash = hashlib.new(Hash(function).name.lower().replace("shake", "shake_"))
        self.squeezed = 0

    def absorb(self, length, payload):
        self.hash.update(payload[:length])

    def squeeze(self, length):
        self.squeezed += length
        digest = (
            self.hash.digest(self.squeezed) if "shake" in self.hash.name else self.hash.digest()
        )
        return digest[self.squeezed - length : self.squeezed]

    def multiply(self, d, a, b, modulus):
        self._set(d, cyclic_product(self.registers[a], self.registers[b]), modulus)

    def invert(self, d, a, modulus):
        prime = 3 if modulus == Modulus.THREE else 2
        inverse = invert_mod_phi(self.registers[a], prime)
        self._set(d, [centre(value, 3) if prime == 3 else value % 2 for value in inverse])

    def scale(self, d, a, factor, modulus):
        self._set(d, [factor * x for x in self.registers[a]], modulus)

    def scale_add(self, d, a, factor, b, modulus):
        pairs = zip(self.registers[a], self.registers[b], strict=True)
        self._set(d, [factor * x + y for x, y in pairs], modulus)

    def offset(self, d, a, factor, modulus):
        self._set(d, [factor * x + self.scalar for x in self.registers[a]], modulus)

    def prefix(self, d, a, factor, modulus):
        self._set(d, [factor * sum(self.registers[a][: i + 1]) for i in range(self.n)], modulus)

    def shift(self, d, a):
        self._set(d, [self.scalar, *self.registers[a][:-1]])

    def flip(self, d, a):
        sign = -1 if self.scalar < 0 else 1
        self._set(d, [x if i % 2 else sign * x for i, x in enumerate(self.registers[a])])

    def select(self, d, a, b):
        self._set(d, self.registers[b if self.flag else a])

    def place(self, d, index):
        self.registers[d][index] = self.scalar

    def pick(self, a, index, factor):
        self.scalar = word(factor * self.registers[a][index])

    def sum(self, a, factor):
        self.scalar = word(factor * sum(self.registers[a]))

    def dot(self, a, b):
        pairs = zip(self.registers[a], self.registers[b], strict=True)
        self.scalar = word(sum(x * y for x, y in pairs))

    def check_bound(self, a, bound):
        self.flag |= any(abs(x) > bound for x in self.registers[a])

    def check_scalar(self, value):
        self.flag |= self.scalar != value

    def sort_load(self, width, is_signed, port, count, length, payload=b""):
        keys = [v << (32 - width) for v in fields(self._take(port, length, payload), width, count)]
        self.keys = [centre(key, 1 << 32) for key in keys] if is_signed else keys

    def sort_tag(self, first, end, keep, set):
        self.keys[first:end] = [key & ~3 | key & keep | set for key in self.keys[first:end]]

    def sort(self, d, width):
        self.keys.sort()
        self._set(d, [centre(key, 1 << width) for key in self.keys])
