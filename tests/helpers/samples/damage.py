"""Small changes to keys, ciphertexts and frames."""


def flipped(data, place, bit=0):
    """`data` with one bit of the byte at `place` inverted. A negative place counts from the end."""
    changed = bytearray(data)
    changed[place] ^= 1 << bit
    return bytes(changed)
