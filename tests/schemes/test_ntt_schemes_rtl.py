"""ML-KEM, Kyber and NewHope on the simulated SoC."""

import random

import pytest

from kemsoc.firmware import known_answers
from kemsoc.firmware.catalogue import SCHEMES
from kemsoc.firmware.fitting import equipped, units_needed
from kemsoc.firmware.kinds.kem import workload as kem
from kemsoc.firmware.toolchain import build, source_tree
from kemsoc.firmware.toolchain.recipe import Recipe
from kemsoc.isa.choices import Unit
from kemsoc.sim.job import Job, run_job
from kemsoc.sim.simulators import RAM_BYTES
from kemsoc.soc.design import design
from reference import ntt_schemes as model
from running.measured import coins, decapsulate, measured
from running.on_soc import FIRMWARE, label
from session.coverage_plan import on_designs

FULL = design()
ONE_OF_EACH_KIND = ["ml-kem-512", "kyber512-r2", "kyber512-r1", "newhope512cca"]
GUARD = 0xA5


def test_a_matrix_entry_that_needs_a_fourth_block_when_the_cpu_samples():
    """The first record of ml-kem-1024 has one, and decapsulation expands the matrix again."""
    record = known_answers.verified_answer(SCHEMES["ml-kem-1024"])
    result, _ = decapsulate(design("si", "hash"), "ml-kem-1024", record["sk"], record["ct"])
    assert result == (0, record["ss"])


@pytest.mark.slow
@pytest.mark.parametrize("config", ["small", "wide"])
@pytest.mark.parametrize("name", ONE_OF_EACH_KIND)
def test_other_configurations(config, name):
    measured(design(config=config), name)


@on_designs(
    {"si/full": ONE_OF_EACH_KIND, "si/hash": ["ml-kem-512", "kyber512-r2", "newhope512cca"]},
    ONE_OF_EACH_KIND,
    [FULL, design("si", "hash")],
)
def test_fields_of_q_or_more(chosen, name):
    scheme = SCHEMES[name]
    record, sizes = known_answers.verified_answer(scheme), scheme.sizes
    sk = model.unreduced(name, record["sk"], sizes["sk"] - sizes["pk"] - 64)
    assert decapsulate(chosen, name, sk, record["ct"])[0] == (0, record["ss"])

    ones = {field: b"\xff" * size for field, size in sizes.items()}
    rejection = 0, model.rejection_key(name, sk, ones["ct"])
    assert decapsulate(chosen, name, sk, ones["ct"])[0] == rejection
    if name not in model.ML_KEM:
        seed = random.Random(name).randbytes(48)
        made = run_job(chosen, scheme, Job(["encaps"], {"pk": ones["pk"]}, seed)).outputs
        assert (made["ct"], made["ss"]) == kem.encapsulate(scheme, ones["pk"], seed)


@pytest.mark.parametrize(
    ("chosen", "name"),
    [(FULL, name) for name in model.ML_KEM]
    + [(chosen, "ml-kem-512") for chosen in (design("dma"), design("si", "hash"), design("sw"))],
    ids=label,
)
def test_invalid_keys_are_refused_with_no_output(chosen, name):
    scheme = SCHEMES[name]
    record = known_answers.verified_answer(scheme)
    count = (scheme.sizes["pk"] - 32) * 8 // 12

    def refusal(operation, **inputs):
        outcome = run_job(chosen, scheme, Job([operation], inputs))
        written = set(b"".join(outcome.outputs.values())) != {GUARD}
        assert written == (outcome.refusal is None)
        return outcome.refusal and outcome.refusal.buffer

    for index, value in ((0, 3329), (300, 4095), (count - 1, 3329), (count - 1, 3328)):
        pk = model.with_field(record["pk"], 12, index, value)
        assert refusal("encaps", pk=pk, encaps_coins=bytes(32)) == ("pk" if value > 3328 else None)
    for place in (-64 - scheme.sizes["pk"], -65, -64, -33):
        assert refusal("decaps", sk=model.changed(record["sk"], place), ct=record["ct"]) == "sk"


def test_the_derandomised_functions():
    scheme = SCHEMES["ml-kem-768"]
    sources = [FIRMWARE / "schemes/derandomised.c", source_tree.app_sources("job")[0]]
    image = build.build(Recipe(FULL, [scheme], sources, RAM_BYTES))
    job = Job(["keygen", "encaps"], coins(scheme, 0), offset=1)
    known_answers.check(scheme, 0, run_job(FULL, scheme, job, image).outputs, "the SoC")


def test_the_schemes_share_one_simulator():
    [shared] = {equipped(FULL, SCHEMES[name]).units for name in model.NAMES}
    assert Unit.MULTIPLIER not in shared
    assert units_needed([SCHEMES["ml-kem-768"]], "mul") == {Unit.NTT}
