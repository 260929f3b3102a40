"""Mixed-radix encodings, as emitted Verilog."""

import itertools

import pytest

from benches.engine_bench import FULL_NTRU, SMALLEST, Program
from benches.engine_lockstep import Lockstep
from kemsoc.isa.choices import Port

RADICES = [2, 3, 255, 256, 1531, 4591, 6144, 16383, 16384]


@pytest.mark.parametrize(
    ("spec", "stall_seed"),
    [(FULL_NTRU, 0), (SMALLEST, 1)],
)
def test_groups_of_every_shape_with_exact_short_and_spare_lengths(spec, stall_seed):
    both = Lockstep(stall_seed)
    pick, between = both.random.choice, both.random.randint
    for digits, size, heads, _ in itertools.product(range(1, 6), range(9), (0, 1), range(8)):
        n = pick([2, 8, 9, 40, 67, 256])
        groups = pick([1, 2, max(1, n // digits), between(1, n), n])
        last = {"last_digits": between(1, 5), "last_bytes": between(0, 8)}
        exact = (groups - 1) * size + last["last_bytes"]
        length = pick([exact, exact, 0, exact // 2, exact + 37])
        shape = {"digits": digits, "bytes": size, "groups": groups, "length": length}
        data = pick([both.random.randbytes(length)] * 3 + [b"\xff" * length])

        both.ring(n=n, q=2)
        both.radix(radix=pick(RADICES), last_radix=pick(RADICES), **last)
        both.fill_randomly(1, *pick([(-32768, 32767), (-32768, 32767), (-1, -1)]))
        both.split(d=2, a=1, heads=heads, port=Port.CPU, payload=data, **shape)
        both.merge(d=3, a=1, port=Port.CPU, **shape)
        both.show(2)
        both.show(3)
    both.check(spec, stall_seed)


def test_a_wipe_leaves_the_smallest_shape():
    both = Lockstep()
    both.ring(n=20, q=2)
    both.radix(last_digits=5, last_bytes=8, radix=77, last_radix=99)
    both.wipe()
    both.ring(n=20, q=2)
    shape = {"digits": 5, "bytes": 1, "groups": 3, "length": 3, "port": Port.CPU}
    both.split(d=2, a=1, heads=0, payload=b"\xa7\x5b\xff", **shape)
    both.merge(d=3, a=2, **shape)
    both.show(2)
    both.check(FULL_NTRU)


@pytest.mark.parametrize(
    ("spec", "name", "digits", "size", "extra", "most"),
    [
        (SMALLEST, "split", 2, 2, {"heads": 1}, 10),
        (SMALLEST, "split", 5, 8, {}, 19),
        (SMALLEST, "split", 1, 4, {}, 10),
        (FULL_NTRU, "merge", 2, 2, {}, 4),
        (FULL_NTRU, "merge", 5, 8, {}, 10),
        (FULL_NTRU, "split", 2, 2, {"heads": 1}, 4),
        (FULL_NTRU, "split", 1, 4, {}, 6),
    ],
)
def test_cycles_for_a_group(spec, name, digits, size, extra, most):
    program, groups = Program(), spec.capacity // digits
    program.ring(n=spec.capacity, q=2)
    program.radix(last_digits=digits, last_bytes=size, radix=4591, last_radix=4591)
    start = program.now()
    length = groups * size
    getattr(program, name)(
        d=0, a=1, digits=digits, bytes=size, groups=groups, length=length, **extra
    )
    if name == "split":
        program.send(bytes(length))
    else:
        program.receive(length)
    end = program.now()
    program.run(spec)
    assert end() - start() <= most * groups
