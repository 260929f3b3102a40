"""Round 3 NTRU: its model, and the ciphertexts that fail each of its checks."""

import random

import pytest

from kemsoc.firmware import known_answers, native
from kemsoc.firmware.catalogue import SCHEMES
from kemsoc.firmware.kinds.kem import workload as kem
from kemsoc.soc.design import design
from reference import drbg, ntru
from running.measured import decapsulate, measured
from running.on_soc import label
from samples.damage import flipped
from session.coverage_plan import on_designs, on_sets

EVERY_SCHEME = pytest.mark.parametrize("scheme", [SCHEMES[n] for n in ntru.PARAMETERS], ids=label)
SI = design()
HPS, HRSS = "ntruhps2048509", "ntruhrss701"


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
    assert kem.exchange(scheme, seed) == {"pk": pk, "sk": sk, "ct": ct, "ss": ss}


@on_sets(ntru.PARAMETERS, quick=[HPS])
def test_each_changed_byte_gives_the_exact_rejection_key_natively(name):
    scheme = SCHEMES[name]
    record = known_answers.verified_answer(scheme)
    for place in range(len(record["ct"])):
        ct = flipped(record["ct"], place, place % 8)
        expected = ntru.decaps(scheme.name, record["sk"], ct)
        assert kem.decapsulate(scheme, record["sk"], ct) == expected != record["ss"]


@pytest.mark.slow
@EVERY_SCHEME
def test_each_changed_byte_gives_the_exact_rejection_key_on_the_rtl(scheme):
    record = known_answers.verified_answer(scheme)
    for place in range(len(record["ct"])):
        ct = flipped(record["ct"], place, place % 8)
        (_, ss), _ = decapsulate(SI, scheme.name, record["sk"], ct)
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
        cases += [("padding", flipped(record["ct"], len(record["ct"]) - 1, bit)) for bit in (4, 7)]
    for check, ct in cases:
        assert ntru.failed_checks(scheme.name, record["sk"], ct) == {check}
    others = [flipped(record["ct"], 0), random.Random(0).randbytes(len(record["ct"]))]
    others += [bytes(len(record["ct"])), b"\xff" * len(record["ct"])]
    return cases + [("several", ct) for ct in others]


@EVERY_SCHEME
def test_each_check_alone_gives_the_exact_rejection_key_natively(scheme):
    record = known_answers.verified_answer(scheme)
    for _, ct in bad_ciphertexts(scheme, record):
        expected = ntru.decaps(scheme.name, record["sk"], ct)
        assert kem.decapsulate(scheme, record["sk"], ct) == expected


@on_designs(
    {"si/full": [HPS, HRSS], "dma/hash": [HRSS], "sw": [HPS]},
    ntru.PARAMETERS,
    [SI, design("dma", "hash"), design("sw")],
)
def test_each_check_alone_rejects_along_the_path_of_an_acceptance(chosen, name):
    record = known_answers.verified_answer(SCHEMES[name])
    sk, bad = record["sk"], bad_ciphertexts(SCHEMES[name], record)
    result, accepting = decapsulate(chosen, name, sk, record["ct"])
    assert result == (0, record["ss"])
    # Below `full` the checks are the native build's C, so one ciphertext for each shows its timing.
    for _, ct in bad if chosen == SI else dict(bad).items():
        assert decapsulate(chosen, name, sk, ct) == ((0, ntru.decaps(name, sk, ct)), accepting)
