"""The widened units show no data in their timing, and keep none after a wipe."""

import random

import pytest

from benches.engine_bench import WIDENED, Program
from kemsoc.cores.units.ring.halves import halved_length
from kemsoc.isa.choices import Modulus, Port

pytestmark = pytest.mark.slow


def _after_work(seed, cycles, wipes):
    """Only low registers, so that the wipe's sweep is as short as it can be."""
    data, program, n = random.Random(seed), Program(), 301
    program.ring_prime(n=n, q=4591)
    for register in (0, 1):
        program.write(register, [data.randint(-2295, 2295) for _ in range(n)])
    program.sort_load(width=32, port=Port.CPU, count=n, length=4 * n)
    program.send(data.randbytes(4 * n))
    program.sync()
    program.ring(n=halved_length(WIDENED), q=8192)
    program.convolve(d=1, a=0, b=0, adds=1, negacyclic=1)
    program.ring_prime(n=n, q=4591)
    program.radix(last_digits=2, last_bytes=0, radix=67, last_radix=5)
    pairs = {"digits": 2, "bytes": 0, "groups": n // 2, "length": 0}
    program.split(d=2, a=0, heads=1, **pairs)
    program.merge(d=3, a=2, **pairs)
    program.scale_add(d=3, a=0, b=1, factor=5, modulus=Modulus.WORD)
    program.sort(d=2, width=16)
    program.invert(d=1, a=0, modulus=Modulus.Q)
    program.invert(d=3, a=0, modulus=Modulus.THREE)
    if cycles:
        program.idle(cycles)
    else:
        program.sync()
    if wipes:
        program.wipe()
        program.sync()
    return program.run(WIDENED, inspect=True)


@pytest.mark.parametrize("cycles", [5, 200, 700, 3000, None])
@pytest.mark.parametrize("wipes", [True, False])
def test_the_data_shows_in_no_timing_and_in_no_state_after_a_wipe(cycles, wipes):
    first, second = (_after_work(seed, cycles, wipes) for seed in (0, 1))
    assert first.cycles == second.cycles
    differing = [name for name in first.state if first.state[name] != second.state[name]]
    assert bool(differing) != wipes, differing
