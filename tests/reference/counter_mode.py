"""MGF1 of a digest, from hashlib."""

import hashlib


def mgf1(name, seed, length):
    blocks = range(-(-length // hashlib.new(name).digest_size))
    digests = (hashlib.new(name, seed + count.to_bytes(4, "big")).digest() for count in blocks)
    return b"".join(digests)[:length]


def in_blocks(message, spare=b""):
    """What the modes for a secret length absorb."""
    padded = message + b"\x80" + bytes((55 - len(message)) % 64) + (8 * len(message)).to_bytes(8)
    return (len(padded) // 64).to_bytes(4, "little") + padded + spare


class Mgf1:
    """The interface of a hash. Blocks must be properly padded, since hashlib takes no others."""

    name = "mgf1"

    def __init__(self, mode):
        self.function, self.takes_blocks = mode.split("_")[0], mode.endswith("blocks")
        self.data = b""

    def update(self, data):
        self.data += data

    def digest(self, length):
        message = self.data
        if self.takes_blocks:
            padded = message[4:][: 64 * int.from_bytes(message[:4], "little")]
            message = padded[: int.from_bytes(padded[-8:]) // 8]
            assert self.data.startswith(in_blocks(message))
        return mgf1(self.function, hashlib.new(self.function, message).digest(), length)
