"""ML-DSA keys in files. test_key_encodings.py has the containers, which ML-KEM shares."""

import pytest

from kemsoc.firmware import known_answers
from kemsoc.firmware.catalogue import SCHEMES
from kemsoc.host.formats import key_files
from kemsoc.host.formats.ml_dsa_check import checked_public_half
from kemsoc.support.errors import UsageError
from outside.openssl import openssl_in
from samples.damage import flipped
from samples.key_samples import algorithm, certificate, item, public
from samples.signature_samples import NAME, SCHEME, SEED, keys

OID = "608648016503040311"


def read(field, data, scheme=SCHEME):
    return key_files.key_in(data, "key", scheme, field)


def private(secret):
    return item(0x30, b"\2\1\0", algorithm(OID), item(0x04, secret))


def test_each_form_is_written_and_read():
    pk, sk = keys()
    written = {"seed": item(0x80, SEED), "expanded": item(4, sk)}
    written["both"] = item(0x30, item(4, SEED), item(4, sk))
    for form, inner in written.items():
        assert key_files.format_key(SCHEME, "sk", sk, "der", SEED, form) == private(inner)
    for inner in (*written.values(), SEED, sk, item(4, sk, pk)):
        assert (read("pk", private(inner)), read("sk", private(inner))) == (pk, sk)
    assert read("sk", SEED) == read("sk", sk) == sk

    info = public(pk, identifier=OID)
    assert key_files.format_key(SCHEME, "pk", pk, "der", b"", "") == info
    issuer = certificate(public(flipped(pk, 0), identifier=OID), subject="issuer")
    assert read("pk", info) == read("pk", issuer + certificate(info)) == pk


@pytest.mark.parametrize("name", key_files.ML_DSA)
def test_an_expanded_key_gives_its_public_key(name):
    record = known_answers.verified_answer(SCHEMES[name])
    assert checked_public_half(SCHEMES[name], record["sk"]) == record["pk"]


@pytest.mark.parametrize(
    ("place", "value", "cause"),
    [
        (0, None, "its t0 does not follow"),
        (64, None, "its stored hash is not"),
        (128, 0xFF, "s1 or s2 is out of range"),
        (895, 0xFF, "s1 or s2 is out of range"),
        (128, 0x00, "its t0 does not follow"),
        (895, 0x00, "its t0 does not follow"),
        (2559, None, "its t0 does not follow"),
    ],
)
def test_a_damaged_expanded_key_is_refused_in_any_format(place, value, cause):
    sk = keys()[1]
    bad = flipped(sk, place) if value is None else sk[:place] + bytes([value]) + sk[place + 1 :]
    for data in (bad, private(item(4, bad))):
        with pytest.raises(UsageError, match=f"key is damaged: .*{cause}"):
            read("sk", data)


def test_parts_that_disagree_and_other_algorithms_are_refused():
    pk, sk = keys()
    for data, scheme, cause in (
        (private(item(0x30, item(4, bytes(32)), item(4, sk))), NAME, "seed that disagrees"),
        (private(item(4, sk, flipped(pk, 40))), NAME, "public key that is not that of"),
        (public(pk, identifier=OID), NAME, "holds a public key"),
        (private(SEED), "ml-dsa-65", "is a key for ml-dsa-44, and not for ml-dsa-65"),
        (private(SEED), "ml-kem-512", "is a key for ml-dsa-44, and not for ml-kem-512"),
        (private(SEED), "saber", "is a key for ml-dsa-44, and not for saber"),
        (SEED[:16].hex().encode(), NAME, "has 32 bytes.*looks like hex"),
        (pk, NAME, "has 1312 bytes, but ml-dsa-44 needs 2560"),
    ):
        with pytest.raises(UsageError, match=cause):
            read("sk", data, SCHEMES[scheme])


@pytest.mark.parametrize(
    "form", ["seed-priv", "priv-only", "seed-only", "oqskeypair", "bare-priv", "bare-seed"]
)
def test_all_that_openssl_writes_is_read(tmp_path, form):
    openssl, (pk, sk) = openssl_in(tmp_path), keys()
    openssl("genpkey", "-algorithm", NAME, "-pkeyopt", f"hexseed:{SEED.hex()}", "-out", "sk.pem")
    writing = ("pkey", "-in", "sk.pem", "-provparam", f"ml-dsa.output_formats={form}")
    for layout in ((), ("-outform", "der"), ("-text",), ("-text", "-noout")):
        assert read("sk", openssl(*writing, *layout)) == sk
        assert read("pk", openssl(*writing, *layout, "-pubout")) == pk
    assert read("pk", openssl("req", "-x509", "-key", "sk.pem", "-subj", "/CN=signer")) == pk
