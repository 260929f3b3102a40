"""Round5 on the simulated SoC: answers, cycles, and the promises of test_secrets.py."""

import random
from dataclasses import replace

import pytest

from kemsoc.boards.programs.self_test import self_test_firmware
from kemsoc.firmware import known_answers
from kemsoc.firmware.catalogue import OPERATIONS, SCHEMES, tailored
from kemsoc.sim.job import Job, run_job
from kemsoc.sim.runner import simulate
from kemsoc.soc.design import design
from measured import coins, counts, cycles, measured
from on_soc import DESIGNS, case, kemsoc, label
from reference.round5 import SETS
from shared_vectors import vector_path
from test_ntt_schemes_rtl import decapsulate
from test_round5 import CORRECTING, damaged_ciphertexts, exchanges_with_errors

ONE_OF_EACH_KIND = ["r5nd-1cca-0d", "r5nd-1cca-5d"]
QUICK_LEVELS = {"sw": ONE_OF_EACH_KIND, "si/hash": ["r5nd-1cca-5d"]}


def long(chosen):
    """With the registers that r5nd-5cca-0d needs, one simulator serves all six."""
    return replace(chosen, capacity=2048)


FULL = long(design())


def on_each_design(names):
    return [
        case(long(d), name, quick=d == design() or name in QUICK_LEVELS.get(d.label, ()))
        for d in DESIGNS
        for name in (names if d.coupling in ("sw", "si") else ONE_OF_EACH_KIND)
    ]


@counts(SETS, quick=ONE_OF_EACH_KIND)
def test_every_record_takes_the_same_time(name, count):
    assert cycles(measured(FULL, name, count)) == cycles(measured(FULL, name))


@pytest.mark.slow
@pytest.mark.parametrize("name", SETS)
def test_the_whole_file(name):
    kemsoc("kat", name, vector_path(name) or pytest.skip("no known-answer files"))


@pytest.mark.parametrize(("chosen", "name"), on_each_design(SETS), ids=label)
def test_unaligned_buffers(chosen, name):
    measured(chosen, name, offset=1)


@pytest.mark.parametrize(("chosen", "name"), on_each_design(SETS), ids=label)
def test_a_rejection_is_exact_and_looks_like_an_acceptance(chosen, name):
    p, record = SETS[name], known_answers.verified_answer(SCHEMES[name])
    sk, damaged = record["sk"], damaged_ciphertexts(p, record["ct"])
    ss, trace = decapsulate(chosen, name, sk, record["ct"])
    assert ss == record["ss"]
    for ct in damaged if chosen == FULL else damaged[-3:-2]:
        assert decapsulate(chosen, name, sk, ct) == (p.rejection_key(sk, ct), trace)


@pytest.mark.parametrize("name", CORRECTING)
def test_errors_are_corrected_and_do_not_show(name):
    traces = set()
    for sk, ct, ss in exchanges_with_errors(SETS[name], range(6)):
        decapsulated, trace = decapsulate(FULL, name, sk, ct)
        assert decapsulated == ss
        traces.add(trace)
    assert len(traces) == 1


def run_pair(chosen, name, operation):
    """The two runs share only the seed of a."""
    p = SETS[name]
    for seed in (0, 1):
        draw = random.Random(seed).randbytes
        key_coins, m = bytes(p.kappa) + draw(2 * p.kappa), draw(p.kappa)
        pk, sk = p.keypair(key_coins)
        ct = draw(SCHEMES[name].sizes["ct"]) if seed else p.encaps(pk, m)[0]
        inputs = {"pk": pk, "sk": sk, "ct": ct, "keygen_coins": key_coins, "encaps_coins": m}
        job = Job([operation], inputs)
        yield run_job(chosen, SCHEMES[name], job)


@pytest.mark.parametrize("operation", OPERATIONS)
@pytest.mark.parametrize(("chosen", "name"), on_each_design(SETS), ids=label)
def test_same_path(chosen, name, operation):
    first, second = run_pair(chosen, name, operation)
    assert first.outputs != second.outputs
    assert first.calls[operation].profile.fingerprint == second.calls[operation].profile.fingerprint


@pytest.mark.slow
@pytest.mark.parametrize(
    "chosen",
    [design(config="small"), design("zynq-sw"), design("zynq")],
    ids=["small", "zynq-sw", "zynq"],
)
def test_other_machines(chosen):
    scheme = SCHEMES["r5nd-1cca-5d"]
    outputs = run_job(chosen, scheme, Job(inputs=coins(scheme, 0))).outputs
    assert outputs.pop("decapsulated") == outputs["ss"]
    known_answers.check(scheme, 0, outputs, chosen.label)


def test_a_board_needs_no_more_than_its_schemes_name():
    schemes = [SCHEMES["r5nd-5cca-0d"], SCHEMES["r5nd-3cca-5d"]]
    board = tailored(design(), schemes)
    run = simulate(board, self_test_firmware(board, schemes)).checked()
    assert "self-test passed" in run.console
