"""X-Wing against its draft's vectors, and against outside implementations of its parts."""

import hashlib
import random

import pytest

from kemsoc.firmware.catalogue import SCHEMES
from kemsoc.firmware.kinds.kem import workload as kem
from kemsoc.sim.job import Job, run_job
from kemsoc.soc.design import design
from reference import hybrids
from samples.damage import flipped

X_WING = SCHEMES["x-wing"]
# The draft's vectors take their seed and eseed from SHAKE128 of nothing. These are the SHA-256 of
# each one's pk, ct and ss together.
DRAFT_DIGESTS = [
    "c2f4c2fdda6784454063b54c554d7fa58c08c1a09b354bb00503925eb34c7541",
    "c1854c8efb355cafaeaa5130c506c21510a4c38a16f64cef573b5c8c90809cee",
    "1c76a13daddedfb237eb961de07cde7d7006039415b98527222dae15af206903",
]
SK, COINS = random.Random(0).randbytes(32), random.Random(1).randbytes(64)


def draft_coins(number):
    stream = hashlib.shake_128().digest(96 * (number + 1))[-96:]
    return stream[:32], stream[32:]


@pytest.mark.parametrize("number", range(len(DRAFT_DIGESTS)))
def test_the_drafts_vectors(number):
    seed, eseed = draft_coins(number)
    pk, sk = kem.keypair_from_coins(X_WING, seed)
    status, ct, ss = kem.encapsulate_with_coins(X_WING, pk, eseed)
    assert (status, sk, hashlib.sha256(pk + ct + ss).hexdigest()) == (
        0,
        seed,
        DRAFT_DIGESTS[number],
    )
    assert kem.decapsulate_with_status(X_WING, sk, ct) == (0, ss)


def test_the_drafts_first_vector_on_the_soc():
    seed, eseed = draft_coins(0)
    job = Job(inputs={"keygen_coins": seed, "encaps_coins": eseed})
    made = run_job(design(), X_WING, job).outputs
    assert hashlib.sha256(made["pk"] + made["ct"] + made["ss"]).hexdigest() == DRAFT_DIGESTS[0]
    assert made["decapsulated"] == made["ss"]


def test_points_of_small_order_are_not_refused_and_are_hashed_as_received():
    pk, secrets = hybrids.x_wing_public_key(SK), set()
    ct, _ = hybrids.x_wing_encapsulate(pk, COINS)
    for point in hybrids.SMALL_ORDER[:6]:
        odd_pk, odd_ct = pk[:-32] + point, ct[:-32] + point
        expected = hybrids.x_wing_encapsulate(odd_pk, COINS)
        assert kem.encapsulate_with_coins(X_WING, odd_pk, COINS) == (0, *expected)
        status, ss = kem.decapsulate_with_status(X_WING, SK, odd_ct)
        assert (status, ss) == (0, hybrids.x_wing_decapsulate(SK, odd_ct))
        secrets.add(ss)
    assert len(secrets) == 6


@pytest.mark.parametrize(("place", "bit"), [(0, 0), (1087, 7), (1088, 0), (-1, 7)])
def test_a_damaged_ciphertext_gives_the_defined_other_secret(place, bit):
    ct, ss = hybrids.x_wing_encapsulate(hybrids.x_wing_public_key(SK), COINS)
    damaged = flipped(ct, place, bit)
    assert kem.decapsulate(X_WING, SK, damaged) == hybrids.x_wing_decapsulate(SK, damaged) != ss


def test_ml_kems_key_check_holds_and_nothing_is_written():
    pk = b"\xff\xff" + hybrids.x_wing_public_key(SK)[2:]
    assert kem.encapsulate_with_coins(X_WING, pk, COINS) == (-4, b"\xff" * 1120, b"\xff" * 32)
