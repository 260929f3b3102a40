"""The formats of the TRIT_FORMATS unit."""

from kemsoc.isa.table import MOST_SIFTED


def from_octals(data, count):
    bits = "".join(f"{byte:08b}" for byte in data).ljust(3 * count, "0")
    digits = [digit for j in range(count) for digit in divmod(int(bits[3 * j : 3 * j + 3], 2), 3)]
    return [(digit + 1) % 3 - 1 for digit in digits[:count]]


def to_octals(values):
    pairs = zip(values[::2], [*values[1::2], 0], strict=False)
    bits = "".join(f"{(high % 3 * 3 + low % 3) % 8:03b}" for high, low in pairs)
    return bytes(int(bits[i : i + 8].ljust(8, "0"), 2) for i in range(0, len(bits), 8))


def sifted(data):
    dropped = [place for place, byte in enumerate(data) if byte >= 243][:MOST_SIFTED]
    return bytes(byte for place, byte in enumerate(data) if place not in dropped)
