"""Expressions on the bits of a value. None of them declares a signal."""

from functools import reduce
from operator import xor

from migen import Cat, Constant, Replicate

from kemsoc.cores.base import Value

# A table for `Core.lookup`.
ONES_IN_NIBBLE = [nibble.bit_count() for nibble in range(16)]


def sign_extended(value: Value, bits: int) -> Value:
    """A number in two's complement, with its sign repeated up to this width."""
    return Cat(value, Replicate(value[-1], bits - len(value))) if bits > len(value) else value


def shifted_up(value: Value, places: int) -> Value:
    """`value` times 2^places."""
    return Cat(Constant(0, places), value) if places else value


def mirrored_bits(value: Value) -> Value:
    return Cat(value[bit] for bit in reversed(range(len(value))))


def parity(value: Value) -> Value:
    return reduce(xor, (value[bit] for bit in range(len(value))))
