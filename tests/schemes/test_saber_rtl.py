"""Saber on the simulated SoC: its answers, its cycles, and the promises of test_secrets.py."""

import random
from dataclasses import replace

import pytest

from kemsoc.boards.programs.self_test import self_test_firmware
from kemsoc.firmware import known_answers
from kemsoc.firmware.catalogue import OPERATIONS, SCHEMES, units_needed
from kemsoc.isa.table import Unit
from kemsoc.sim.job import Job, run_job
from kemsoc.sim.runner import simulate
from kemsoc.soc.design import design
from measured import cycles, footprint, measured
from on_soc import DESIGNS, case, kemsoc, label
from reference import saber as model
from reference.ntt_schemes import changed
from shared_vectors import vector_path
from test_ntt_schemes_rtl import decapsulate

FULL = design()
SETS = pytest.mark.parametrize("name", model.NAMES)
# These need no simulator but SI's and the CPU's.
QUICK = {"sw": ["lightsaber"], "si/mul": ["lightsaber"], "si/hash": ["saber"]}
QUICK["si/full"] = model.NAMES
EVERY_BUILD = pytest.mark.parametrize(
    ("wanted", "name"),
    [
        case(wanted, name, quick=name in QUICK.get(wanted.label, ()))
        for wanted in DESIGNS
        for name in (model.NAMES if wanted.label in ("sw", "si/full") else ["lightsaber", "saber"])
    ],
    ids=label,
)


@SETS
def test_every_record(name):
    for count in range(5):
        measured(FULL, name, count)


@pytest.mark.parametrize("name", [case(name, quick=name == "saber") for name in model.NAMES])
def test_the_whole_file(name):
    kemsoc("kat", name, vector_path(name) or pytest.skip("no known-answer files"))


@SETS
def test_all_but_the_products_hides_behind_them(name):
    rank, product = model.PARAMETERS[name][0], 256 * 256 // FULL.lanes
    for place, taken in enumerate(cycles(measured(FULL, name))):
        assert taken <= 1.09 * product * rank * (rank + place) + 3000


@EVERY_BUILD
def test_two_records_in_unaligned_buffers_take_one_path(wanted, name):
    first, second = (measured(wanted, name, count, offset=1) for count in (0, 1))
    assert footprint(first) == footprint(second)


@SETS
def test_the_other_offsets_of_buffers(name):
    for offset in (2, 3):
        measured(FULL, name, offset=offset)


@EVERY_BUILD
def test_a_rejection_has_the_exact_key_and_looks_like_an_acceptance(wanted, name):
    record = known_answers.verified_answer(SCHEMES[name])
    sk = record["sk"]
    ss, trace = decapsulate(wanted, name, sk, record["ct"])
    assert ss == record["ss"]
    # Both ends of each polynomial.
    starts = range(0, len(record["ct"]), 320)
    for place in [*starts, *(start - 1 for start in starts)] if wanted == FULL else [320]:
        ct = changed(record["ct"], place)
        assert decapsulate(wanted, name, sk, ct) == (model.decaps(name, sk, ct), trace)
        assert model.decaps(name, sk, ct) == model.rejection_key(sk, ct)


@SETS
def test_any_bytes_serve_as_keys_and_ciphertexts(name):
    scheme, generator = SCHEMES[name], random.Random(name)
    for make in (lambda size: b"\xff" * size, generator.randbytes):
        pk, sk, ct = (make(scheme.sizes[field]) for field in ("pk", "sk", "ct"))
        made = run_job(FULL, scheme, Job(["encaps"], {"pk": pk, "encaps_coins": ct[:32]})).outputs
        assert (made["ct"], made["ss"]) == model.encaps(name, pk, ct[:32])
        assert decapsulate(FULL, name, sk, ct)[0] == model.decaps(name, sk, ct)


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


@pytest.mark.parametrize("offload", [case("full", quick=True), case("mul", quick=False)])
def test_a_board_needs_no_more_than_its_schemes_name(offload):
    schemes = [SCHEMES["firesaber"]]
    assert units_needed(schemes, "mul") == {Unit.MULTIPLIER, Unit.NEGACYCLIC}
    board = replace(design("si", offload), units=units_needed(schemes, offload))
    run = simulate(board, self_test_firmware(board, schemes)).checked()
    assert "self-test passed" in run.console
