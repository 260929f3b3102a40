"""Saber on the simulated SoC: its cycles, and inputs that no honest party makes."""

import random

import pytest

from kemsoc.firmware.catalogue import OPERATIONS, SCHEMES
from kemsoc.firmware.fitting import units_needed
from kemsoc.isa.choices import Unit
from kemsoc.sim.job import Job, run_job
from kemsoc.soc.design import design
from reference import saber as model
from running.measured import cycles, decapsulate, measured
from session.coverage_plan import on_sets

FULL = design()
SETS = pytest.mark.parametrize("name", model.NAMES)


@SETS
def test_all_but_the_products_hides_behind_them(name):
    rank, product = model.PARAMETERS[name][0], 256 * 256 // FULL.lanes
    for place, taken in enumerate(cycles(measured(FULL, name))):
        assert taken <= 1.09 * product * rank * (rank + place) + 3000


@on_sets(model.NAMES)
def test_any_bytes_serve_as_keys_and_ciphertexts(name):
    scheme, generator = SCHEMES[name], random.Random(name)
    for make in (lambda size: b"\xff" * size, generator.randbytes):
        pk, sk, ct = (make(scheme.sizes[field]) for field in ("pk", "sk", "ct"))
        made = run_job(FULL, scheme, Job(["encaps"], {"pk": pk, "encaps_coins": ct[:32]})).outputs
        assert (made["ct"], made["ss"]) == model.encaps(name, pk, ct[:32])
        assert decapsulate(FULL, name, sk, ct)[0] == (0, model.decaps(name, sk, ct))


@pytest.mark.slow
@pytest.mark.parametrize(
    "wanted",
    [
        design("sw", baseline="schoolbook"),
        design(config="small"),
        design("zynq-sw"),
        design("zynq"),
    ],
    ids=["schoolbook", "small", "zynq-sw", "zynq"],
)
def test_other_designs_give_the_known_answers(wanted):
    assert tuple(measured(wanted, "lightsaber")) == OPERATIONS


def test_the_products_need_only_two_units():
    assert units_needed([SCHEMES["firesaber"]], "mul") == {Unit.MULTIPLIER, Unit.NEGACYCLIC}
