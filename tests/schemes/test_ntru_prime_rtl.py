"""NTRU Prime of both rounds, and Round 1 NTRU-HRSS, on the simulated SoC."""

import random

import pytest

from kemsoc.bench.measuring import measure
from kemsoc.firmware import known_answers
from kemsoc.firmware.catalogue import SCHEMES
from kemsoc.firmware.fitting import equipped, units_needed
from kemsoc.firmware.kinds.kem import workload as kem
from kemsoc.isa.choices import CORE_UNITS, Unit
from kemsoc.sim.job import Job, run_job
from kemsoc.soc.design import design
from reference import ntru_prime, ntru_round1
from reference.drbg import Drbg, kat_seed
from running.measured import decapsulate, measured
from session.coverage_plan import on_sets

NAMES = [*ntru_prime.PARAMETERS, *ntru_round1.NAMES]
FULL = design()
RETRYING_COUNT = 70


def checked_decapsulation(name, sk, ct):
    """The shared secret, once it and the status have matched the native build's."""
    result, _ = decapsulate(FULL, name, sk, ct)
    assert result == kem.decapsulate_with_status(SCHEMES[name], sk, ct)
    return result[1]


@pytest.mark.slow
def test_a_retry_is_counted_but_its_random_bytes_are_not():
    subject = measure.our_subject(FULL, SCHEMES["sntrup653"])
    usual, retried = (measure.sample(subject, count)["keygen"] for count in (0, RETRYING_COUNT))
    assert usual.cycles < retried.cycles < 1.2 * usual.cycles
    assert retried.random_cycles > 1.4 * usual.random_cycles
    assert abs(retried.profile.cycles - retried.cycles) < 100


def test_key_generation_retries_on_supplied_coins():
    scheme, generator = SCHEMES["sntrup653"], Drbg(kat_seed(RETRYING_COUNT))
    words, *_ = draws = scheme.draws["keygen"]
    coins = b"".join(map(generator.generate, (words, *draws)))
    job = Job(["keygen"], {"keygen_coins": coins.ljust(scheme.coin_bytes("keygen"), b"\0")})
    known_answers.check(scheme, RETRYING_COUNT, run_job(FULL, scheme, job).outputs, "the SoC")


@pytest.mark.parametrize("name", ["sntrup653", "sntrup4591761"])
def test_a_wrong_weight_alone_is_rejected(name):
    model = ntru_prime if name in ntru_prime.PARAMETERS else ntru_round1
    record = known_answers.verified_answer(SCHEMES[name])
    ct, ss = model.encaps_with(name, record["pk"], ([1] * 280 + [0] * 761)[: SCHEMES[name].n])
    assert checked_decapsulation(name, record["sk"], ct) != ss


@on_sets(NAMES)
def test_any_bytes_at_any_alignment(name):
    scheme, generator = SCHEMES[name], random.Random(name)
    model = ntru_prime if name in ntru_prime.PARAMETERS else ntru_round1
    for offset, make in enumerate((lambda size: b"\xff" * size, generator.randbytes), 1):
        pk, sk, ct = (make(scheme.sizes[field]) for field in ("pk", "sk", "ct"))
        coins = make(model.coin_bytes(name))
        job = Job(["encaps"], {"pk": pk, "encaps_coins": coins}, offset=offset)
        made = run_job(FULL, scheme, job).outputs
        assert (made["ct"], made["ss"]) == model.encaps(name, pk, coins)
        checked_decapsulation(name, sk, ct)


def test_decapsulation_with_only_the_products_offloaded():
    """It encapsulates again, and so makes every kind of product that the scheme has."""
    record = known_answers.verified_answer(SCHEMES["ntrulpr653"])
    result, _ = decapsulate(design("si", "mul"), "ntrulpr653", record["sk"], record["ct"])
    assert result == (0, record["ss"])


@pytest.mark.slow
@pytest.mark.parametrize("name", ["sntrup653", "ntruhrss701-r1"])
def test_the_schoolbook_baseline_is_right_and_slower(name):
    tuned, plain = (measured(design("sw", baseline=b), name) for b in ("tuned", "schoolbook"))
    assert plain["decaps"].cycles > 2 * tuned["decaps"].cycles


def test_a_family_shares_one_simulator():
    units = {name: equipped(FULL, SCHEMES[name]).units for name in [*NAMES, "ntruhrss701"]}
    assert units.pop("ntruhrss701") == CORE_UNITS
    assert Unit.PRIME_RING not in units.pop("ntruhrss701-r1")
    [shared] = set(units.values())
    assert not shared & {Unit.KECCAK, Unit.SHA256}


def test_lower_levels_need_only_products_and_hashes():
    schemes = [SCHEMES["ntrulpr761"]]
    products = {Unit.MULTIPLIER, Unit.PRIME_RING}
    assert units_needed(schemes, "mul") == products
    assert units_needed(schemes, "hash") == products | {Unit.SHA512, Unit.AES}
