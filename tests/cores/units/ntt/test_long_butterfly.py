"""The reduction modulo a long p, where its estimate is furthest from the quotient."""

import shutil
from pathlib import Path

import pytest

from benches.circuits import Circuit
from kemsoc.cores.units.ntt.butterfly import LATENCY
from kemsoc.cores.units.ntt.long_butterfly import LongButterflies
from kemsoc.cores.units.ntt.modulus import Modulus
from kemsoc.isa.limits import LONG_P_BITS, LONG_P_STEP, SMALLEST_LONG_P
from kemsoc.sim import verilator
from kemsoc.support import cache, tools

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def sweep(tmp_path_factory):
    top = Circuit()
    top.modulus = Modulus(top.pin("start", 1), top.pin("modulus", LONG_P_BITS))
    top.butterflies = butterflies = LongButterflies(1, top.modulus)
    top.drive(**{name: getattr(butterflies.lanes[0], name) for name in "uvwc"})
    top.drive(subtracts=butterflies.subtracts, joins_before=butterflies.joins_before)
    top.show(low=butterflies.low[0], high=butterflies.high[0])
    program = tmp_path_factory.mktemp("butterfly") / "program"
    with cache.plain_workdir() as workdir:
        (workdir / "circuit.v").write_text(top.verilog())
        shutil.copy(Path(__file__).with_name("long_butterfly.cpp"), workdir)
        verilator.compile_program(workdir, "circuit", program)

    def run(first, cases):
        arguments = map(str, (first, LONG_P_STEP, LATENCY, cases))
        return tuple(map(int, tools.run([str(program), *arguments], what="the sweep").split()))

    return run


def test_extreme_operands_under_every_modulus(sweep):
    assert sweep(SMALLEST_LONG_P, 100_000) == (128 * 100_000, 0)


def test_the_sweep_sees_the_estimate_fail_under_moduli_that_the_engine_refuses(sweep):
    cases, wrong = sweep(SMALLEST_LONG_P - 120 * LONG_P_STEP, 2_000)
    assert 0 < wrong < cases // 2
