"""The sorter, as emitted Verilog."""

import pytest

from benches.engine_bench import FULL_NTRU, MEDIUM
from benches.engine_lockstep import Lockstep
from kemsoc.isa.choices import Port


@pytest.mark.parametrize("spec", [MEDIUM, FULL_NTRU], ids=["medium", "widened"])
@pytest.mark.parametrize("is_signed", [0, 1])
def test_sorting_any_count(spec, is_signed):
    both = Lockstep(is_signed)
    for count in (*range(1, 70), 127, 128, 129, 508, 512, 513, 676, 820, 1023, 1024):
        both.ring(n=min(1024, count + both.random.randint(1, 20)), q=2)
        width = both.random.choice((30, 31, 32))
        length = -(-count * width // 8)
        # Ties and extreme keys as well as random ones.
        alphabet = both.random.choice((range(256), range(256), (0, 255), (255,)))
        data = bytes(both.random.choices(alphabet, k=length))
        shape = {"width": width, "count": count, "length": length}
        both.sort_load(is_signed=is_signed, port=Port.CPU, payload=data, **shape)
        first, end = sorted(both.random.randint(0, count) for _ in range(2))
        both.sort_tag(first=first, end=end, keep=count & 3, set=count >> 2 & 3)
        both.sort(d=9, width=both.random.choice((2, 16, 16, 16)))
        both.show(9)
    both.check(spec)
