"""Round5 on the simulated SoC: its error correction, and what its secrets may not steer."""

import random

import pytest

from kemsoc.firmware import known_answers
from kemsoc.firmware.catalogue import OPERATIONS, SCHEMES
from kemsoc.sim.job import Job, run_job
from kemsoc.soc.design import design
from reference.round5 import SETS
from running.measured import coins, cycles, decapsulate, measured
from running.on_soc import case
from samples.round5_ciphertexts import CORRECTING, damaged_ciphertexts, exchanges_with_errors
from session.coverage_plan import on_designs, on_sets

ONE_OF_EACH_KIND = ["r5nd-1cca-0d", "r5nd-1cca-5d"]


FULL = design()


@pytest.mark.parametrize("count", [case(count, quick=count == 1) for count in range(1, 5)])
@on_sets(SETS)
def test_every_record_takes_the_same_time(name, count):
    assert cycles(measured(FULL, name, count)) == cycles(measured(FULL, name))


@on_sets(SETS)
def test_damage_at_the_edge_of_each_part_is_rejected_along_the_same_path(name):
    p, record = SETS[name], known_answers.verified_answer(SCHEMES[name])
    sk = record["sk"]
    _, accepting = decapsulate(FULL, name, sk, record["ct"])
    for ct in damaged_ciphertexts(p, record["ct"]):
        assert decapsulate(FULL, name, sk, ct) == ((0, p.rejection_key(sk, ct)), accepting)


@on_sets(CORRECTING)
def test_errors_are_corrected_and_do_not_show(name):
    footprints = []
    for sk, ct, ss in exchanges_with_errors(SETS[name], range(6)):
        result, footprint = decapsulate(FULL, name, sk, ct)
        assert result == (0, ss)
        footprints.append(footprint)
    assert footprints == footprints[:1] * 6


def run_pair(chosen, name, operation, offset=0):
    """The two runs share only the seed of a."""
    p = SETS[name]
    for seed in (0, 1):
        draw = random.Random(seed).randbytes
        key_coins, m = bytes(p.kappa) + draw(2 * p.kappa), draw(p.kappa)
        pk, sk = p.keypair(key_coins)
        ct = draw(SCHEMES[name].sizes["ct"]) if seed else p.encaps(pk, m)[0]
        inputs = {"pk": pk, "sk": sk, "ct": ct, "keygen_coins": key_coins, "encaps_coins": m}
        job = Job([operation], inputs, offset=offset)
        yield run_job(chosen, SCHEMES[name], job)


@pytest.mark.parametrize("operation", OPERATIONS)
@on_designs(
    {"sw": ["r5nd-1cca-5d"], "si/hash": ["r5nd-1cca-5d"], "si/full": ONE_OF_EACH_KIND}, SETS
)
def test_same_path(chosen, name, operation):
    first, second = run_pair(chosen, name, operation, offset=1)
    assert [first.outputs, second.outputs] == [o.outputs for o in run_pair(FULL, name, operation)]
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
