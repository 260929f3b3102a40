"""Loads and stores in every format, as emitted Verilog."""

import pytest

from benches.engine_bench import FULL_NTRU
from benches.engine_lockstep import Lockstep
from kemsoc.isa.choices import Format, Port


@pytest.mark.parametrize("format", Format, ids=str)
def test_formats_of_every_width_with_exact_short_and_spare_lengths(format):
    both = Lockstep()
    # The other formats ignore the width, which a few values are enough to show.
    widths = {
        Format.BITS: range(1, 17),
        Format.BITS_BE: range(1, 17),
        Format.BINOMIAL: range(2, 17, 2),
    }
    for width in widths.get(format, (1, 7, 16)):
        for n, count in ((2, 1), (9, 8), (17, 17), (40, 3), (743, 743), (1024, 1024)):
            exact = -(-count * (32 if format == Format.THIRDS else width) // 8)
            both.ring(n=n, q=2)
            for length in (exact, max(1, exact // 2), exact + 37):
                shape = {"format": format, "width": width, "count": count, "length": length}
                both.load(d=3, port=Port.CPU, payload=both.random.randbytes(length), **shape)
                both.show(3)
                if format in (Format.BITS, Format.BITS_BE, Format.TRITS, Format.OCTAL_PAIRS):
                    both.fill_randomly(4, *(() if format in widths else (-1, 1)))
                    both.store(a=4, port=Port.CPU, **shape)
    both.check(FULL_NTRU, stall_seed=format % 2)


def test_the_ends_of_each_third_and_of_the_binomial():
    both = Lockstep()
    both.ring(n=64, q=2)
    words = [(third << 30) // 3 + offset for third in (1, 2, 3, 4) for offset in (-1, 0, 1)]
    data = b"".join(w.to_bytes(4, "little") for w in [*words, 0xFF0000FF, 0xFFFFFFFF])
    for format in (Format.THIRDS, Format.BINOMIAL):
        shape = {"width": 16, "port": Port.CPU, "count": 64, "length": len(data)}
        both.load(d=0, format=format, payload=data, **shape)
        both.show(0)
    both.check(FULL_NTRU)
