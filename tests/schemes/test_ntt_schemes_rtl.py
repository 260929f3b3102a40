"""ML-KEM, Kyber and NewHope on the simulated SoC."""

import random
from dataclasses import replace

import pytest

from kemsoc.boards.programs.self_test import self_test_firmware
from kemsoc.firmware import known_answers, native
from kemsoc.firmware.catalogue import SCHEMES, equipped, units_needed
from kemsoc.firmware.toolchain import build
from kemsoc.isa.table import Unit
from kemsoc.sim.job import Job, run_job
from kemsoc.sim.runner import simulate
from kemsoc.sim.simulators import RAM_BYTES
from kemsoc.soc.design import design
from measured import coins, measured
from on_soc import DESIGNS, FIRMWARE, case, kemsoc, label
from reference import ntt_schemes as model
from shared_vectors import vector_path

FULL = design()
ONE_OF_EACH_KIND = ["ml-kem-512", "kyber512-r2", "kyber512-r1", "newhope512cca"]
GUARD = 0xA5


def decapsulate(wanted, name, sk, ct):
    """The key, and all that the call showed of its timing and addresses."""
    outcome = run_job(wanted, SCHEMES[name], Job(["decaps"], {"sk": sk, "ct": ct}))
    call = outcome.calls["decaps"]
    return outcome.outputs["decapsulated"], (call.cycles, call.profile.fingerprint)


def check_rejections(wanted, name, places):
    record = known_answers.verified_answer(SCHEMES[name])
    ss, trace = decapsulate(wanted, name, record["sk"], record["ct"])
    assert ss == record["ss"]
    for place in places:
        sk, ct = record["sk"], model.changed(record["ct"], place)
        assert decapsulate(wanted, name, sk, ct) == (model.rejection_key(name, sk, ct), trace)


@pytest.mark.parametrize("name", model.NAMES)
def test_every_record(name):
    """Count 0 of ml-kem-1024 has a matrix entry that needs a fourth block."""
    for count in range(5):
        measured(FULL, name, count)


@pytest.mark.parametrize("name", [case(name, quick=name == "ml-kem-768") for name in model.NAMES])
def test_the_whole_file(name):
    kemsoc("kat", name, vector_path(name) or pytest.skip("no known-answer files"))


QUICK_LEVELS = {
    "sw": ("ml-kem-512", "newhope512cca"),
    "si/mul": ("ml-kem-512",),
    "si/hash": (*ONE_OF_EACH_KIND, "ml-kem-1024"),
    "dma/hash": ("kyber512-r1", "newhope512cca"),
    "dma/full": ("ml-kem-512",),
}


@pytest.mark.parametrize(
    ("wanted", "name"),
    [
        case(wanted, name, quick=name in QUICK_LEVELS.get(wanted.label, ()))
        for wanted in DESIGNS
        for name in (model.NAMES if wanted.coupling in ("sw", "si") else ONE_OF_EACH_KIND)
        if wanted != FULL
    ],
    ids=label,
)
def test_other_couplings_and_levels_with_unaligned_buffers(wanted, name):
    measured(wanted, name, offset=1)
    check_rejections(wanted, name, [100])


@pytest.mark.slow
@pytest.mark.parametrize("config", ["small", "wide"])
@pytest.mark.parametrize("name", ONE_OF_EACH_KIND)
def test_other_configurations(config, name):
    measured(design(config=config), name)


@pytest.mark.parametrize("name", model.NAMES)
def test_unaligned_buffers(name):
    for offset in (1, 2, 3):
        measured(FULL, name, offset=offset)


@pytest.mark.parametrize("name", model.NAMES)
def test_a_rejection_looks_like_an_acceptance(name):
    # No polynomial of u is shorter than this step, and the last two places are in v or behind it.
    check_rejections(FULL, name, [*range(0, SCHEMES[name].sizes["ct"], 320), -33, -1])


@pytest.mark.parametrize("name", ONE_OF_EACH_KIND)
@pytest.mark.parametrize("offload", ["full", "hash"])
def test_fields_of_q_or_more(offload, name):
    scheme, wanted = SCHEMES[name], design("si", offload)
    record, sizes = known_answers.verified_answer(scheme), scheme.sizes
    sk = model.unreduced(name, record["sk"], sizes["sk"] - sizes["pk"] - 64)
    assert decapsulate(wanted, name, sk, record["ct"])[0] == record["ss"]

    ones = {field: b"\xff" * size for field, size in sizes.items()}
    assert decapsulate(wanted, name, sk, ones["ct"])[0] == model.rejection_key(name, sk, ones["ct"])
    if name not in model.ML_KEM:
        seed = random.Random(name).randbytes(48)
        made = run_job(wanted, scheme, Job(["encaps"], {"pk": ones["pk"]}, seed)).outputs
        assert (made["ct"], made["ss"]) == native.encapsulate(scheme, ones["pk"], seed)


@pytest.mark.parametrize(
    ("wanted", "name"),
    [(FULL, name) for name in model.ML_KEM]
    + [(wanted, "ml-kem-512") for wanted in (design("dma"), design("si", "hash"), design("sw"))],
    ids=label,
)
def test_invalid_keys_are_refused_with_no_output(wanted, name):
    scheme = SCHEMES[name]
    record = known_answers.verified_answer(scheme)
    count = (scheme.sizes["pk"] - 32) * 8 // 12

    def refusal(operation, **inputs):
        outcome = run_job(wanted, scheme, Job([operation], inputs))
        written = set(b"".join(outcome.outputs.values())) != {GUARD}
        assert written == (outcome.invalid_key is None)
        return outcome.invalid_key

    for index, value in ((0, 3329), (300, 4095), (count - 1, 3329), (count - 1, 3328)):
        pk = model.with_field(record["pk"], 12, index, value)
        assert refusal("encaps", pk=pk, encaps_coins=bytes(32)) == ("pk" if value > 3328 else None)
    for place in (-64 - scheme.sizes["pk"], -65, -64, -33):
        assert refusal("decaps", sk=model.changed(record["sk"], place), ct=record["ct"]) == "sk"


def test_the_derandomised_functions():
    scheme = SCHEMES["ml-kem-768"]
    sources = [FIRMWARE / "derandomised.c", build.app_sources("job")[0]]
    image = build.build(build.Recipe(FULL, [scheme], sources, RAM_BYTES))
    job = Job(["keygen", "encaps"], coins(scheme, 0), offset=1)
    known_answers.check(scheme, 0, run_job(FULL, scheme, job, image).outputs, "the SoC")


@pytest.mark.slow
@pytest.mark.parametrize(("name", "offload"), [("ml-kem-768", "full"), ("newhope512cca", "mul")])
def test_a_board_needs_no_more_than_its_schemes_name(name, offload):
    schemes = [SCHEMES[name]]
    board = replace(design("si", offload), units=units_needed(schemes, offload))
    run = simulate(board, self_test_firmware(board, schemes)).checked()
    assert "self-test passed" in run.console


def test_the_schemes_share_one_simulator():
    [shared] = {equipped(FULL, SCHEMES[name]).units for name in model.NAMES}
    assert Unit.MULTIPLIER not in shared
    assert units_needed([SCHEMES["ml-kem-768"]], "mul") == {Unit.NTT}
