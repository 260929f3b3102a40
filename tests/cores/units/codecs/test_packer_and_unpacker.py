"""Loads and stores in the formats of every build, as emitted Verilog."""

import pytest

from benches.engine_bench import FULL_NTRU, MEDIUM, SMALLEST
from benches.engine_lockstep import Lockstep
from kemsoc.isa.choices import Format, Port

at_each_width = pytest.mark.parametrize(
    "spec", [SMALLEST, MEDIUM, FULL_NTRU], ids=["compact", "medium", "widened"]
)


@pytest.mark.parametrize(
    ("spec", "stall_seed"), [(SMALLEST, 0), (MEDIUM, 1)], ids=["compact", "medium"]
)
def test_fields_of_every_width_with_exact_short_and_spare_lengths(spec, stall_seed):
    both = Lockstep()
    for width in range(1, 17):
        for n, count in ((2, 1), (9, 8), (17, 17), (40, 3), (251, 250), (spec.capacity,) * 2):
            exact = -(-count * width // 8)
            both.ring(n=n, q=2)
            for length in (exact, max(1, exact // 2), exact + 37):
                shape = {"format": Format.BITS, "width": width, "count": count, "length": length}
                both.load(d=3, port=Port.CPU, payload=both.random.randbytes(length), **shape)
                both.show(3)
                both.fill_randomly(4)
                both.store(a=4, port=Port.CPU, **shape)
    both.check(spec, stall_seed)


@at_each_width
@pytest.mark.parametrize("format", [Format.TRITS, Format.MOD3])
def test_every_byte_decodes_to_digits(format, spec):
    both = Lockstep()
    both.ring(n=256, q=2)
    for data in (bytes(range(first, first + 51)) for first in range(0, 206, 41)):
        for count in (*both.random.sample(range(1, 43), 8), 255, 256):
            shape = {"width": 8, "port": Port.CPU, "count": count}
            both.load(d=0, format=format, length=len(data), payload=data, **shape)
            both.show(0)
            both.store(a=0, format=Format.TRITS, length=-(-count // 5), **shape)
    both.check(spec)


@at_each_width
def test_a_part_is_loaded_to_the_end_of_its_last_row(spec):
    both = Lockstep()
    both.ring(n=61, q=2)
    for count in range(1, 62):
        width = both.random.randint(1, 16)
        data = both.random.randbytes(-(-count * width // 8))
        both.fill_randomly(2)
        both.load_part(d=2, width=width, port=Port.CPU, count=count, length=len(data), payload=data)
        both.show(2)
    both.check(spec)
