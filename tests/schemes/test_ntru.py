"""Round 3 NTRU on the RTL: known answers, rejection and cycle counts."""

import random

import pytest

from kemsoc.firmware import known_answers, native
from kemsoc.firmware.catalogue import SCHEMES
from kemsoc.sim.job import Job, run_job
from kemsoc.soc.design import design
from measured import counts, cycles, footprint, measured
from on_soc import DESIGNS, case, kemsoc, label
from reference import drbg, ntru
from shared_vectors import vector_path

EVERY_SCHEME = pytest.mark.parametrize("scheme", [SCHEMES[n] for n in ntru.PARAMETERS], ids=label)
# The larger HPS sets share all their code with the smallest.
LARGER_SETS_SLOW = pytest.mark.parametrize(
    "scheme",
    [SCHEMES["ntruhps2048509"], SCHEMES["ntruhrss701"]]
    + [
        pytest.param(SCHEMES[n], marks=pytest.mark.slow)
        for n in ("ntruhps2048677", "ntruhps4096821")
    ],
    ids=label,
)
SI = design()
HPS, HRSS = "ntruhps2048509", "ntruhrss701"


def decapsulate(chosen, scheme, sk, ct):
    outcome = run_job(chosen, scheme, Job(["decaps"], {"sk": sk, "ct": ct}))
    return outcome.outputs["decapsulated"], outcome.calls["decaps"].profile.fingerprint


def changed(ct, place, bit=0):
    return ct[:place] + bytes([ct[place] ^ 1 << bit]) + ct[place + 1 :]


@counts(ntru.PARAMETERS, quick=[HPS])
def test_every_record_takes_the_same_time(name, count):
    assert cycles(measured(SI, name, count)) == cycles(measured(SI, name))


@pytest.mark.parametrize("name", [case(name, quick=name == HRSS) for name in ntru.PARAMETERS])
def test_the_whole_file(name):
    path = vector_path(name) or pytest.skip("no known-answer files")
    assert "5 records reproduced" in kemsoc("kat", name, path).stdout


# By the designs' labels: between them, the two kinds of set meet every coupling and level.
QUICK_DESIGNS = {
    HPS: ("sw", "mmio/mul", "mmio/full", "dma/full", "si/full"),
    HRSS: ("sw", "dma/hash", "mmio/full", "dma/full", "si/full"),
}


@pytest.mark.parametrize(
    ("chosen", "name"),
    [
        case(chosen, name, quick=chosen.label in QUICK_DESIGNS.get(name, ()))
        for name in ntru.PARAMETERS
        for chosen in DESIGNS
    ],
    ids=label,
)
def test_two_records_in_unaligned_buffers_take_one_path(chosen, name):
    first, second = (measured(chosen, name, count, offset=1) for count in (0, 1))
    assert footprint(first) == footprint(second)
    for call in first.values():
        assert call.profile.cycles == call.cycles, "the simulator and the CPU's counter disagree"


@pytest.mark.parametrize("offset", [2, 3])
@pytest.mark.parametrize(
    # Below `full`, software moves the bytes, and test_soft_codec.py tries it at every offset.
    "chosen",
    [SI, design("dma"), design("mmio"), case(design("mmio", "mul"), quick=False)],
    ids=label,
)
def test_the_other_offsets_of_buffers(chosen, offset):
    measured(chosen, HPS, offset=offset)


@pytest.mark.slow
@EVERY_SCHEME
@pytest.mark.parametrize("chosen", [design(config="small"), design(lanes=96)], ids=["small", "96"])
def test_other_sizes_of_engine(chosen, scheme):
    products = 3 * scheme.n * -(-scheme.n // chosen.lanes)
    assert products < measured(chosen, scheme.name)["decaps"].cycles < products + 10_000


@EVERY_SCHEME
def test_native_build_matches_the_model_beyond_the_digests(scheme):
    seed = drbg.kat_seed(7)
    keygen_coins, encaps_coins = ntru.kat_coins(scheme.name, seed)
    pk, sk = ntru.keypair(scheme.name, keygen_coins)
    ct, ss = ntru.encaps(scheme.name, pk, encaps_coins)
    assert native.kat_seed(7) == seed
    assert native.answer(scheme, seed) == {"pk": pk, "sk": sk, "ct": ct, "ss": ss}


@LARGER_SETS_SLOW
def test_each_changed_byte_gives_the_exact_rejection_key_natively(scheme):
    record = known_answers.verified_answer(scheme)
    for place in range(len(record["ct"])):
        ct = changed(record["ct"], place, place % 8)
        expected = ntru.decaps(scheme.name, record["sk"], ct)
        assert native.decapsulate(scheme, record["sk"], ct) == expected != record["ss"]


@pytest.mark.slow
@EVERY_SCHEME
def test_each_changed_byte_gives_the_exact_rejection_key_on_the_rtl(scheme):
    record = known_answers.verified_answer(scheme)
    for place in range(len(record["ct"])):
        ct = changed(record["ct"], place, place % 8)
        ss, _ = decapsulate(SI, scheme, record["sk"], ct)
        assert ss == ntru.decaps(scheme.name, record["sk"], ct) != record["ss"]


def bad_ciphertexts(scheme, record):
    """By the check that they fail. Most fail one alone, so that none can hide behind another."""
    parameters = ntru.PARAMETERS[scheme.name]
    half = 100 if parameters.hrss else parameters.weight // 2

    def encrypt(first_of_r, plus, minus):
        r = [first_of_r, -1, 1] + [0] * (scheme.n - 3)
        m = [1] * plus + [-1] * minus + [0] * (scheme.n - plus - minus)
        return ntru.encaps_with(scheme.name, record["pk"], r, m)[0]

    cases = [("range", encrypt(value, half, half)) for value in (2, -2, 3)]
    if not parameters.hrss:
        cases.append(("weight", encrypt(1, half - 1, half - 1)))
    if (scheme.n - 1) * parameters.log_q % 8:
        cases += [("padding", changed(record["ct"], len(record["ct"]) - 1, bit)) for bit in (4, 7)]
    for check, ct in cases:
        assert ntru.failed_checks(scheme.name, record["sk"], ct) == {check}
    others = [changed(record["ct"], 0), random.Random(0).randbytes(len(record["ct"]))]
    others += [bytes(len(record["ct"])), b"\xff" * len(record["ct"])]
    return cases + [("several", ct) for ct in others]


@EVERY_SCHEME
def test_each_check_alone_gives_the_exact_rejection_key_natively(scheme):
    record = known_answers.verified_answer(scheme)
    for _, ct in bad_ciphertexts(scheme, record):
        expected = ntru.decaps(scheme.name, record["sk"], ct)
        assert native.decapsulate(scheme, record["sk"], ct) == expected


@LARGER_SETS_SLOW
@pytest.mark.parametrize("chosen", [SI, design("dma", "hash"), design("sw")], ids=label)
def test_rejection_is_exact_and_looks_like_acceptance(chosen, scheme):
    record = known_answers.verified_answer(scheme)
    ss, accepting = decapsulate(chosen, scheme, record["sk"], record["ct"])
    assert ss == record["ss"]
    bad = bad_ciphertexts(scheme, record)
    # Below `full` the checks are the native build's C, so one ciphertext for each shows its timing.
    for _, ct in bad if chosen == SI else dict(bad).items():
        assert decapsulate(chosen, scheme, record["sk"], ct) == (
            ntru.decaps(scheme.name, record["sk"], ct),
            accepting,
        )
