"""Loads and stores in the formats of every build, as emitted Verilog."""

import pytest

from engine_lockstep import Lockstep
from kemsoc.isa.table import Format, Port


@pytest.mark.parametrize("stall_seed", [0, 1])
def test_fields_of_every_width_with_exact_short_and_spare_lengths(stall_seed):
    both = Lockstep()
    for width in range(1, 17):
        for n, count in ((2, 1), (9, 8), (17, 17), (40, 3), (701, 700), (1024, 1024)):
            exact = -(-count * width // 8)
            both.ring(n=n, q=2)
            for length in (exact, max(1, exact // 2), exact + 37):
                shape = {"format": Format.BITS, "width": width, "count": count, "length": length}
                both.load(d=3, port=Port.CPU, payload=both.random.randbytes(length), **shape)
                both.show(3)
                both.fill_randomly(4)
                both.store(a=4, port=Port.CPU, **shape)
    both.check(stall_seed=stall_seed)


@pytest.mark.parametrize("format", [Format.TRITS, Format.MOD3])
def test_every_byte_decodes_to_digits(format):
    both = Lockstep()
    both.ring(n=1024, q=2)
    for data in (bytes(range(200)), bytes(range(55, 256))):
        for count in (*range(1, 23), 200, 1000, 1024):
            shape = {"width": 8, "port": Port.CPU, "count": count}
            both.load(d=0, format=format, length=len(data), payload=data, **shape)
            both.show(0)
            both.store(a=0, format=Format.TRITS, length=-(-count // 5), **shape)
    both.check()
