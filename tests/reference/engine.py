"""The reference page's meaning of each queued instruction, in plain integers and hashlib."""

import functools
import hashlib
import itertools
import operator

from Crypto.Cipher import AES

from kemsoc.isa.table import Format, Hash, Modulus, Port
from reference import counter_mode, trit_formats
from reference.matrix import MatrixCommands
from reference.ntru import cyclic_product, invert_mod_phi


def centre(value, modulus):
    return (value + modulus // 2) % modulus - modulus // 2


def word(value):
    return centre(value, 1 << 16)


def fields(data, width, count):
    number = int.from_bytes(data, "little")
    return [number >> (width * i) & ((1 << width) - 1) for i in range(count)]


def prime_product(a, b):
    """Over the integers, modulo x^n - x - 1."""
    n = len(a)
    whole = cyclic_product([*a, *[0] * n], [*b, *[0] * n])
    return [whole[k] + whole[n + k] + (whole[n + k - 1] if k else 0) for k in range(n)]


def prime_inverse(a, p):
    """Euclid's algorithm modulo p and x^n - x - 1; None if there is no inverse."""
    n = len(a)
    rows = [([-1, -1, *[0] * (n - 2), 1], [0] * (n + 1)), ([x % p for x in a], [1, *[0] * n])]
    while True:
        for remainder, _ in rows:
            while remainder and remainder[-1] % p == 0:
                remainder.pop()
        rows.sort(key=lambda row: -len(row[0]))
        (long, _), (short, cofactor) = rows
        if len(short) < 2:
            return [x * pow(short[0], -1, p) for x in cofactor[:n]] if short else None
        factor, shift = long[-1] * pow(short[-1], -1, p), len(long) - len(short)
        for target, source in zip(*rows, strict=True):
            pairs = zip(target[shift:], source, strict=False)
            target[shift:] = [(x - factor * y) % p for x, y in pairs]


def decode(data, format, width, count):
    padded = data.ljust(count, b"\0")
    if format == Format.BITS:
        return [word(value) for value in fields(data, width, count)]
    if format == Format.BITS_BE:
        bits = "".join(f"{byte:08b}" for byte in data).ljust(width * count, "0")
        return [word(int(bits[width * i : width * (i + 1)], 2)) for i in range(count)]
    if format == Format.OCTAL_PAIRS:
        return trit_formats.from_octals(data, count)
    if format == Format.SIFTED_TRITS:
        return decode(trit_formats.sifted(data), Format.TRITS, width, count)
    if format == Format.BINOMIAL:
        ones = [half.bit_count() for half in fields(data, width // 2, 2 * count)]
        return [low - high for low, high in zip(ones[::2], ones[1::2], strict=True)]
    if format == Format.THIRDS:
        return [(3 * (value % (1 << 30)) >> 30) - 1 for value in fields(data, 32, count)]
    if format == Format.TRITS:
        return [centre(padded[i // 5] // 3 ** (i % 5), 3) for i in range(count)]
    return [centre(byte, 3) for byte in padded[:count]]


def encode(values, format, width, length):
    if format == Format.TRITS:
        groups = (values[i : i + 5] for i in range(0, len(values), 5))
        data = bytes(sum(v % 3 * 3**k for k, v in enumerate(group)) for group in groups)
    elif format == Format.OCTAL_PAIRS:
        data = trit_formats.to_octals(values)
    elif format == Format.BITS_BE:
        bits = "".join(f"{value % (1 << width):0{width}b}" for value in values)
        data = int(bits.ljust(16 * len(values), "0"), 2).to_bytes(2 * len(values), "big")
    else:
        number = sum(value % (1 << width) << (width * i) for i, value in enumerate(values))
        data = number.to_bytes(2 * len(values), "little")
    return data.ljust(length, b"\0")[:length]


def mirror(index, size):
    """rev(index), for a size that is a power of two."""
    return int(f"{index:0{size.bit_length() - 1}b}"[::-1], 2)


def root_table(z, m, p):
    return [pow(z, mirror(k, m), p) for k in range(m)]


@functools.cache
def _powers(z, m, p):
    """Row i holds the powers of z^(2 rev(i) + 1)."""
    cycle = [pow(z, exponent, p) for exponent in range(2 * m)]
    exponents = (2 * mirror(i, m) + 1 for i in range(m))
    return [[cycle[exponent * j % (2 * m)] for j in range(m)] for exponent in exponents]


def transform(values, z, m, p, inverse=False):
    """Evaluate by the definition. With n = 2m, even and odd coefficients go separately."""
    rows = list(zip(*_powers(pow(z, -1, p), m, p), strict=True)) if inverse else _powers(z, m, p)
    parts = [values[first :: len(values) // m] for first in range(len(values) // m)]
    return [sum(map(operator.mul, row, part)) % p for row in rows for part in parts]


class Keystream:
    """AES-256-CTR with the interface of a hash."""

    name = "aes"

    def __init__(self):
        self.key = b""

    def update(self, data):
        self.key += data

    def digest(self, length):
        return AES.new(self.key, AES.MODE_CTR, nonce=b"").encrypt(bytes(length))


class Engine(MatrixCommands):
    """Each method takes an instruction's fields, and `payload` where the CPU sends some."""

    def __init__(self):
        self.registers = {}
        self.n = self.q = self.scalar = self.squeezed = 0
        self.flag = self.is_prime = self.singular = self.unreduced = False
        self.radix(last_digits=1, last_bytes=0, radix=2, last_radix=2)
        self.keys = []
        self.hash = None

    def _set(self, d, values, modulus=Modulus.WORD):
        by = {Modulus.Q: self.q, Modulus.THREE: 3, Modulus.WORD: 1 << 16}[modulus]
        values = [centre(value if modulus == Modulus.Q else word(value), by) for value in values]
        self.registers[d] = values + [0] * (self.n - len(values))

    def _take(self, port, length, payload):
        if port == Port.CPU:
            return payload
        return self.squeeze(length) if length else b""

    def _give(self, port, data, payload):
        if port == Port.HASH:
            self.hash.update(data)
        self.flag |= port == Port.COMPARE and data != payload
        return data if port == Port.CPU else None

    def ring(self, n, q):
        self.n, self.q, self.is_prime = n, q, False

    def ring_prime(self, n, q):
        self.n, self.q, self.is_prime = n, q, True

    def load(self, d, format, width, port, count, length, payload=b""):
        self._set(d, decode(self._take(port, length, payload), format, width, count))

    def store(self, a, format, width, port, count, length, payload=b""):
        return self._give(port, encode(self.registers[a][:count], format, width, length), payload)

    def radix(self, last_digits, last_bytes, radix, last_radix):
        self.base = radix
        self.last_group = ([radix] * (last_digits - 1) + [last_radix], last_bytes)

    def _groups(self, groups, digits, size):
        """The radices and the byte count of each group."""
        return [([self.base] * digits, size)] * (groups - 1) + [self.last_group]

    def split(self, d, a, digits, bytes, heads, port, groups, length, payload=b""):
        data, values = int.from_bytes(self._take(port, length, payload), "little"), []
        for group, (radices, size) in enumerate(self._groups(groups, digits, bytes)):
            data, number = divmod(data, 256**size)
            if heads:
                number += self.registers[a][group] % (1 << 16) * 256**size
            for radix in radices:
                number, digit = divmod(number, radix)
                values.append(digit)
        self._set(d, values[: self.n])

    def merge(self, d, a, digits, bytes, port, groups, length, payload=b""):
        values, data, heads = iter(self.registers[a]), b"", []
        for radices, size in self._groups(groups, digits, bytes):
            number = sum(next(values, 0) % (1 << 16) * self.base**k for k in range(len(radices)))
            head, low = divmod(number % (1 << 64), 256**size)
            data += low.to_bytes(size, "little")
            heads.append(head)
        self._set(d, heads)
        return self._give(port, data.ljust(length, b"\0")[:length], payload)

    def _sample(self, d, first_row, values):
        old = self.registers.get(d, [])
        old = old + [0] * (self.n - len(old))
        old[8 * first_row : 8 * first_row + len(values)] = map(word, values)
        self.registers[d] = old[: self.n]

    def sample_uniform(self, d, first_row, last_row, width, largest, length):
        count, data = 8 * (last_row + 1 - first_row), self.squeeze(length)
        groups = (fields(data[i : i + width], width, 8) for i in itertools.count(0, width))
        cut = (value % (1 << largest.bit_length()) for group in groups for value in group)
        accepted = (value for value in cut if value <= largest)
        self._sample(d, first_row, list(itertools.islice(accepted, count)))

    def sample_binomial(self, d, first_row, last_row, width, length):
        count = 8 * (last_row + 1 - first_row)
        self._sample(d, first_row, decode(self.squeeze(length), Format.BINOMIAL, width, count))

    def hash_init(self, function):
        name = Hash(function).name.lower().replace("shake", "shake_")
        if "mgf1" in name:
            self.hash = counter_mode.Mgf1(name)
        else:
            self.hash = Keystream() if function == Hash.AES256_CTR else hashlib.new(name)
        self.squeezed = 0

    def absorb(self, length, payload):
        self.hash.update(payload[:length])

    def squeeze(self, length):
        self.squeezed += length
        is_endless = self.hash.name.startswith(("shake", "aes", "mgf1"))
        digest = self.hash.digest(self.squeezed) if is_endless else self.hash.digest()
        return digest.ljust(self.squeezed, b"\0")[self.squeezed - length : self.squeezed]

    def multiply(self, d, a, b, modulus):
        product = prime_product if self.is_prime else cyclic_product
        self._set(d, product(self.registers[a], self.registers[b]), modulus)

    def convolve(self, d, a, b, modulus, adds, negacyclic):
        n, sign = self.n, -1 if negacyclic else 1
        whole = cyclic_product(*([*self.registers[factor], *[0] * n] for factor in (a, b)))
        addends = self.registers[d] if adds else [0] * n
        self._set(d, [addends[k] + whole[k] + sign * whole[n + k] for k in range(n)], modulus)

    def invert(self, d, a, modulus):
        if self.is_prime:
            prime = 3 if modulus == Modulus.THREE else self.q
            inverse = prime_inverse(self.registers[a], prime)
            if modulus == Modulus.THREE:
                self.singular = inverse is None
            self._set(d, [centre(value, prime) for value in inverse or []])
            return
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

    def constant(self, value):
        self.scalar = value

    def scale_high(self, d, a, factor):
        self._set(d, [(factor * x + self.scalar) >> 15 for x in self.registers[a]])

    def reverse(self, d, a):
        self._set(d, [self.registers[a][mirror(i, self.n)] for i in range(self.n)])

    def repeat(self, d, a, period_bits):
        self._set(d, self.registers[a][: 1 << period_bits] * (self.n >> period_bits))

    def tally(self, d, a, period_bits, centre, threshold):
        distances = [abs(x % (1 << 16) - centre) for x in self.registers[a]]
        period = 1 << period_bits
        self._set(d, [int(sum(distances[i::period]) < threshold) for i in range(period)])

    def sort_load(self, width, is_signed, port, count, length, payload=b""):
        keys = [v << (32 - width) for v in fields(self._take(port, length, payload), width, count)]
        self.keys = [centre(key, 1 << 32) for key in keys] if is_signed else keys

    def sort_tag(self, first, end, keep, set):
        self.keys[first:end] = [key & ~3 | key & keep | set for key in self.keys[first:end]]

    def sort(self, d, width):
        self.keys.sort()
        self._set(d, [centre(key, 1 << width) for key in self.keys])

    def _positions(self, a, share, modulo, candidates):
        numbers = (x % (1 << 16) for x in self.registers[a][:candidates])
        named = (w % self.n if modulo else w // share for w in numbers if w < share * self.n)
        return list(dict.fromkeys(named))

    def scatter(self, d, a, share, modulo, alternates, candidates, plus, minus):
        signs = (
            [(-1) ** k for k in range(plus + minus)] if alternates else [1] * plus + [-1] * minus
        )
        placed = dict(zip(self._positions(a, share, modulo, candidates), signs, strict=False))
        self._set(d, [placed.get(i, 0) for i in range(self.n)])

    def distinct(self, d, a, share, modulo, candidates):
        self._set(d, self._positions(a, share, modulo, candidates))

    def roots(self, a, pairs, p):
        self.p, self.pairs, self.table = p, pairs, list(self.registers[a])

    def _points(self):
        """z and m for the current n."""
        m = self.n >> self.pairs
        return self.table[m // 2] % self.p, m

    def _weigh(self, d, values, weight, b, adds):
        addends = self.registers[b] if adds else [0] * self.n
        self._set(d, [(weight * x + y) % self.p for x, y in zip(values, addends, strict=True)])

    def ntt(self, d, a, b, adds, weight):
        self._weigh(d, transform(self.registers[a], *self._points(), self.p), weight, b, adds)

    def ntt_inverse(self, d, a, b, adds, weight):
        values = transform(self.registers[a], *self._points(), self.p, inverse=True)
        self._weigh(d, values, weight, b, adds)

    def ntt_multiply(self, d, a, b, adds):
        x, y = self.registers[a], self.registers[b]
        values = list(map(operator.mul, x, y))
        if self.pairs:
            z, m = self._points()
            for i in range(0, self.n, 2):
                values[i] += pow(z, 2 * mirror(i // 2, m) + 1, self.p) * values[i + 1]
                values[i + 1] = x[i] * y[i + 1] + x[i + 1] * y[i]
        self._weigh(d, values, 1, d, adds)

    def combine(self, d, a, b, adds, weight):
        self._weigh(d, self.registers[a], weight, b, adds)

    def reduce(self, d, a, is_signed):
        self._set(d, [(x if is_signed else x % (1 << 16)) % self.p for x in self.registers[a]])

    def compress(self, d, a, width):
        p = self.p
        self._set(d, [((x << width) + p // 2) // p % (1 << width) for x in self.registers[a]])

    def decompress(self, d, a, width):
        size = 1 << width
        self._set(d, [(self.p * (y % size) + size // 2) // size for y in self.registers[a]])

    def check_reduced(self, a):
        self.unreduced |= any(not 0 <= x < self.p for x in self.registers[a])
