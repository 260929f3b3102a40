"""NTRU Prime of both rounds, and Round 1 NTRU-HRSS, on the simulated SoC."""

import random
from dataclasses import replace

import pytest

from kemsoc.bench.measuring import measure
from kemsoc.boards.programs.self_test import self_test_firmware
from kemsoc.firmware import known_answers, native
from kemsoc.firmware.catalogue import SCHEMES, equipped, units_needed
from kemsoc.isa.table import CORE_UNITS, Unit
from kemsoc.sim.job import Job, run_job
from kemsoc.sim.runner import simulate
from kemsoc.soc.design import OFFLOADS, design
from measured import counts, footprint, measured
from on_soc import case
from reference import ntru_prime, ntru_round1
from reference.drbg import Drbg, kat_seed

NAMES = [*ntru_prime.PARAMETERS, *ntru_round1.NAMES]
ONE_OF_EACH_KIND = ["sntrup653", "ntrulpr653", *ntru_round1.NAMES]
LONG_KEYGEN = ["sntrup653", "sntrup857", "sntrup4591761"]
FULL = design()
RETRYING_COUNT = 70


def decapsulate(wanted, name, sk, ct):
    """Decapsulate as the native build does."""
    outcome = run_job(wanted, SCHEMES[name], Job(["decaps"], {"sk": sk, "ct": ct}))
    result = -outcome.rejected, outcome.outputs["decapsulated"]
    assert result == native.decapsulate_with_status(SCHEMES[name], sk, ct)
    return outcome


def changed(data, place):
    result = bytearray(data)
    result[place] ^= 1
    return bytes(result)


def assert_one_path(name, count):
    assert footprint(measured(FULL, name, count)) == footprint(measured(FULL, name))


@counts([name for name in NAMES if name not in LONG_KEYGEN], quick=["ntrulpr653"])
def test_every_record_takes_one_path(name, count):
    assert_one_path(name, count)


@pytest.mark.slow
@counts(LONG_KEYGEN, quick=[])
def test_every_record_of_the_long_key_generations_takes_one_path(name, count):
    assert_one_path(name, count)


@pytest.mark.parametrize("name", LONG_KEYGEN)
def test_the_first_record_of_the_long_key_generations(name):
    measured(FULL, name)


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


@pytest.mark.parametrize("name", NAMES)
def test_a_rejection_looks_like_an_acceptance(name):
    record = known_answers.verified_answer(SCHEMES[name])
    sk, ct = record["sk"], record["ct"]
    accepted = decapsulate(FULL, name, sk, ct)
    assert accepted.outputs["decapsulated"] == record["ss"]
    # Each part of each layout: the hash at either end, the first and last passes, and T.
    for place in (0, 32, len(ct) // 2, -161, -129, -33, -1):
        rejected = decapsulate(FULL, name, sk, changed(ct, place))
        assert rejected.outputs["decapsulated"] != record["ss"]
        assert rejected.rejected == SCHEMES[name].explicit_rejection
        assert footprint(rejected.calls) == footprint(accepted.calls)


@pytest.mark.parametrize("name", ["sntrup653", "sntrup4591761"])
def test_a_wrong_weight_alone_is_rejected(name):
    model = ntru_prime if name in ntru_prime.PARAMETERS else ntru_round1
    record = known_answers.verified_answer(SCHEMES[name])
    ct, ss = model.encaps_with(name, record["pk"], ([1] * 280 + [0] * 761)[: SCHEMES[name].n])
    assert decapsulate(FULL, name, record["sk"], ct).outputs["decapsulated"] != ss


@pytest.mark.parametrize("name", NAMES)
def test_any_bytes_at_any_alignment(name):
    scheme, generator = SCHEMES[name], random.Random(name)
    model = ntru_prime if name in ntru_prime.PARAMETERS else ntru_round1
    for offset, make in enumerate((lambda size: b"\xff" * size, generator.randbytes), 1):
        pk, sk, ct = (make(scheme.sizes[field]) for field in ("pk", "sk", "ct"))
        coins = make(model.coin_bytes(name))
        job = Job(["encaps"], {"pk": pk, "encaps_coins": coins}, offset=offset)
        made = run_job(FULL, scheme, job).outputs
        assert (made["ct"], made["ss"]) == model.encaps(name, pk, coins)
        decapsulate(FULL, name, sk, ct)


@pytest.mark.parametrize(
    ("coupling", "offload", "name"),
    [
        case(
            coupling,
            offload,
            name,
            quick=offload == "full" or (coupling, name) == ("si", "ntrulpr653"),
        )
        for coupling, offload in [("si", "full"), ("si", "hash"), ("sw", None)]
        for name in ONE_OF_EACH_KIND
    ],
)
def test_secrets_leave_no_trace_in_timing(coupling, offload, name):
    first, second = (measured(design(coupling, offload), name, count) for count in (0, 1))
    assert footprint(first) == footprint(second)


def test_decapsulation_with_only_the_products_offloaded():
    """It encapsulates again, and so makes every kind of product that the scheme has."""
    record = known_answers.verified_answer(SCHEMES["ntrulpr653"])
    outcome = decapsulate(design("si", "mul"), "ntrulpr653", record["sk"], record["ct"])
    assert outcome.outputs["decapsulated"] == record["ss"]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("coupling", "offload", "name"),
    [
        (coupling, offload, name)
        for coupling in ("si", "mmio", "dma")
        for offload in OFFLOADS
        for name in (NAMES if coupling == "si" else ONE_OF_EACH_KIND)
        if (coupling, offload) != ("si", "full")
    ],
)
def test_other_couplings_and_levels(coupling, offload, name):
    wanted, record = design(coupling, offload), known_answers.verified_answer(SCHEMES[name])
    measured(wanted, name)
    decapsulate(wanted, name, record["sk"], changed(record["ct"], 100))


@pytest.mark.parametrize("name", [case(name, quick=name == "ntrulpr653") for name in NAMES])
def test_software(name):
    measured(design("sw"), name)


@pytest.mark.slow
@pytest.mark.parametrize("name", ["sntrup653", "ntruhrss701-r1"])
def test_the_schoolbook_baseline_is_right_and_slower(name):
    tuned, plain = (measured(design("sw", baseline=b), name) for b in ("tuned", "schoolbook"))
    assert plain["decaps"].cycles > 2 * tuned["decaps"].cycles


@pytest.mark.slow
@pytest.mark.parametrize("name", ["sntrup761", "ntrulpr761", "ntruhrss701-r1"])
def test_a_board_needs_no_more_than_its_schemes_name(name):
    schemes = [SCHEMES[name]]
    board = replace(FULL, units=units_needed(schemes, "full"))
    run = simulate(board, self_test_firmware(board, schemes)).checked()
    assert "self-test passed" in run.console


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
