"""The inputs of schemes/modexp.h, and those that are measured."""

import hashlib
from dataclasses import dataclass, field
from enum import Enum

from kemsoc.firmware.scheme import Scheme

BYTE_STEP, MOST_BYTES = 32, 512
DEFAULT_METHOD = "fixed"


class Refusal(Enum):
    """The statuses for bad input."""

    UNSUPPORTED_SIZE = -16
    EVEN_MODULUS = -17
    BASE_OUT_OF_RANGE = -18
    EXPONENT_OUT_OF_RANGE = -19


@dataclass(frozen=True)
class Power:
    """Big-endian numbers. The base is as long as the modulus."""

    modulus: bytes = field(repr=False)
    base: bytes = field(repr=False)
    exponent: bytes = field(repr=False)

    @classmethod
    def of(
        cls, modulus: int, base: int, exponent: int, length: int, exponent_length: int
    ) -> "Power":
        return cls(
            modulus.to_bytes(length), base.to_bytes(length), exponent.to_bytes(exponent_length)
        )

    def expected(self) -> bytes:
        numbers = map(int.from_bytes, (self.base, self.exponent, self.modulus))
        return int(pow(*numbers)).to_bytes(len(self.modulus))


def known_power(scheme: Scheme, count: int, exponent_length: int = 0) -> Power:
    """An exponent with its top bit and half of all its bits set, by default as long as m."""
    length = scheme.sizes["modulus"]
    exponent_length = exponent_length or length

    def draw(purpose: object, size: int) -> int:
        return int.from_bytes(
            hashlib.shake_128(f"{scheme.name} {count} {purpose}".encode()).digest(size)
        )

    modulus = draw("modulus", length) | 1 << (8 * length - 1) | 1
    top = 8 * exponent_length - 1
    ones = sorted(range(top), key=lambda place: draw(place, 8))[: top // 2]
    exponent = sum(1 << place for place in (top, *ones))
    return Power.of(modulus, draw("base", length) % modulus, exponent, length, exponent_length)
