"""ML-KEM, Kyber and NewHope in the native build."""

import random
from hashlib import sha3_256

import pytest

from kemsoc.firmware import known_answers
from kemsoc.firmware.catalogue import KEMS, SCHEMES
from kemsoc.firmware.kinds.kem import workload as kem
from kemsoc.firmware.scheme import Status
from reference import ntt_schemes as model
from reference.drbg import Drbg, kat_seed

EVERY_SCHEME = pytest.mark.parametrize("scheme", [SCHEMES[n] for n in model.NAMES], ids=model.NAMES)
ML_KEM = pytest.mark.parametrize("scheme", [SCHEMES[n] for n in model.ML_KEM], ids=model.ML_KEM)
INVALID_PUBLIC_KEY, INVALID_SECRET_KEY = -4, -5
UNWRITTEN = 0xFF


def test_a_known_answer_has_an_entry_that_needs_a_fourth_block():
    assert model.needs_a_fourth_block(known_answers.verified_answer(SCHEMES["ml-kem-1024"])["pk"])


@EVERY_SCHEME
def test_exchanges_agree(scheme):
    generator = random.Random(scheme.name)
    for _ in range(200):
        record = kem.exchange(scheme, generator.randbytes(48))
        assert kem.decapsulate(scheme, record["sk"], record["ct"]) == record["ss"]


@EVERY_SCHEME
def test_any_changed_byte_gives_the_rejection_key(scheme):
    record = known_answers.verified_answer(scheme)
    for place in range(scheme.sizes["ct"]):
        sk, ct = record["sk"], model.changed(record["ct"], place)
        expected = 0, model.rejection_key(scheme.name, sk, ct)
        assert kem.decapsulate_with_status(scheme, sk, ct) == expected, place


@EVERY_SCHEME
def test_a_secret_field_counts_as_its_residue(scheme):
    record = known_answers.verified_answer(scheme)
    sk = model.unreduced(scheme.name, record["sk"], scheme.sizes["sk"] - scheme.sizes["pk"] - 64)
    assert sk != record["sk"]
    assert kem.decapsulate(scheme, sk, record["ct"]) == record["ss"]


@pytest.mark.parametrize("name", model.NEWHOPE)
def test_newhope_compares_bytes_and_not_residues(name):
    scheme = SCHEMES[name]
    record = known_answers.verified_answer(scheme)
    sk, ct = record["sk"], model.unreduced(name, record["ct"], scheme.sizes["pk"] - 32)
    assert kem.decapsulate(scheme, sk, ct) == model.rejection_key(name, sk, ct)


@ML_KEM
def test_the_derandomised_functions(scheme):
    generator = Drbg(kat_seed(0))
    pk, sk = kem.keypair_from_coins(scheme, generator.generate(64))
    status, ct, ss = kem.encapsulate_with_coins(scheme, pk, generator.generate(32))
    assert status == 0
    known_answers.check(scheme, 0, {"pk": pk, "sk": sk, "ct": ct, "ss": ss}, "the native build")


@ML_KEM
def test_a_coefficient_of_q_or_more_is_refused_anywhere(scheme):
    pk = known_answers.verified_answer(scheme)["pk"]
    for index in range((len(pk) - 32) * 8 // 12):
        bad = model.with_field(pk, 12, index, 4095 if index % 3 else 3329)
        status, ct, ss = kem.encapsulate_with_coins(scheme, bad, bytes(32))
        assert (status, set(ct + ss)) == (INVALID_PUBLIC_KEY, {UNWRITTEN}), index
    largest = model.packed([3328] * (index + 1), 12) + b"\xff" * 32
    assert kem.encapsulate_with_coins(scheme, largest, bytes(32))[0] == 0


@ML_KEM
def test_a_wrong_stored_hash_is_refused(scheme):
    record = known_answers.verified_answer(scheme)
    # Each byte of the embedded public key and of its hash.
    for place in range(-64 - scheme.sizes["pk"], -32):
        sk = model.changed(record["sk"], place)
        status, ss = kem.decapsulate_with_status(scheme, sk, record["ct"])
        assert (status, set(ss)) == (INVALID_SECRET_KEY, {UNWRITTEN}), place


@ML_KEM
def test_decapsulation_checks_only_the_hash_of_the_embedded_key(scheme):
    record = known_answers.verified_answer(scheme)
    pk = model.with_field(record["pk"], 12, 0, 4095)
    sk = record["sk"][: -64 - len(pk)] + pk + sha3_256(pk).digest() + record["sk"][-32:]
    expected = 0, model.rejection_key(scheme.name, sk, record["ct"])
    assert kem.decapsulate_with_status(scheme, sk, record["ct"]) == expected


def test_ml_kem_is_the_only_standard_kem():
    assert [name for name, s in KEMS.items() if s.status is Status.STANDARD] == model.ML_KEM
    assert {SCHEMES[name].status for name in model.KYBER + model.NEWHOPE} == {Status.HISTORICAL}
