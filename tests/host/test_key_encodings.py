"""ML-KEM keys as PEM and DER, against bytes assembled here and a real OpenSSL."""

import base64
import contextlib
import random

import pytest
from kyber_py.ml_kem import ML_KEM_768

from kemsoc.host.formats.key_files import format_key, read_input
from kemsoc.support.errors import UsageError
from outside.openssl import openssl_in
from running.on_soc import kemsoc
from samples.damage import flipped
from samples.key_samples import (
    DK,
    EK,
    END,
    ISSUER,
    SCHEME,
    SEED,
    algorithm,
    certificate,
    item,
    public,
)


def private(secret, *more, **options):
    return item(0x30, b"\2\1\0", algorithm(**options), item(0x04, secret), *more)


def both(seed, expanded):
    return item(0x30, item(0x04, seed), item(0x04, expanded))


def pem(label, der):
    return f"-----BEGIN {label}-----\n{base64.encodebytes(der).decode()}-----END {label}-----\n"


def printed(kind, **parts):
    lines = (f"{name}:\n  {value.hex(':')}\n" for name, value in parts.items())
    return f"ML-KEM-768 {kind}-Key:\n" + "".join(lines).replace("0:", "0:\n  ")


FORMS = {"seed": item(0x80, SEED), "expanded": item(0x04, DK), "both": both(SEED, DK)}
ONLY_READ = {"bare-seed": SEED, "bare-priv": DK, "oqskeypair": item(0x04, DK, EK)}
OTHER_EK, _ = ML_KEM_768.key_derive(bytes(64))
PUBLIC_PEM, PRIVATE_PEM = pem("PUBLIC KEY", public()), pem("PRIVATE KEY", private(FORMS["both"]))
ENCRYPTED = item(0x30, algorithm("2a864886f70d01050d", item(0x30)), item(0x04, bytes(48)))


@pytest.fixture
def read(tmp_path):
    def read(field, data):
        (tmp_path / "key").write_bytes(data.encode() if isinstance(data, str) else data)
        return read_input(tmp_path / "key", SCHEME, field)

    return read


@pytest.mark.parametrize("form", FORMS)
def test_each_form_is_written_and_read(read, form):
    for field, raw, der in (("pk", EK, public()), ("sk", DK, private(FORMS[form]))):
        assert format_key(SCHEME, field, raw, "der", SEED, form) == der
        for file_format in ("raw", "der", "pem"):
            assert read(field, format_key(SCHEME, field, raw, file_format, SEED, form)) == raw


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be"])
def test_pem_as_people_save_it(read, encoding):
    text = f"Bag Attributes: café\n{PUBLIC_PEM}{PRIVATE_PEM}ML-KEM-768 Private-Key:\n"
    data = text.replace("\n", " \r\n  ").encode(encoding)
    assert (read("pk", data), read("sk", data)) == (EK, DK)


def test_attributes_are_skipped(read):
    usage = item(0x30, item(0x06, b"\x55\x1d\x0f"), item(0x31, item(0x03, b"\5\x20")))
    assert read("sk", private(FORMS["seed"], item(0xA0, usage))) == DK


@pytest.mark.parametrize("form", FORMS | ONLY_READ)
def test_a_secret_key_of_any_form_gives_both_halves(read, form):
    der = private((FORMS | ONLY_READ)[form])
    for data in (der, pem("PRIVATE KEY", der) + printed("Private", seed=SEED, dk=DK, ek=EK)):
        assert (read("pk", data), read("sk", data)) == (EK, DK)


def test_keys_that_openssl_printed_as_text(read):
    for parts in ({"seed": SEED, "dk": DK, "ek": EK}, {"dk": DK, "ek": EK}):
        assert read("sk", printed("Private", **parts)) == DK
    assert read("pk", printed("Public", ek=EK)) == EK


@pytest.mark.parametrize("seed", [SEED, b"\x30" + SEED[1:], bytes(64), b"A" * 64, bytes(range(64))])
def test_a_raw_seed_is_expanded(read, seed):
    assert read("sk", seed) == ML_KEM_768.key_derive(seed)[1]


@pytest.mark.parametrize(
    "chain",
    [[END], [END, ISSUER], [ISSUER, END, END], [ISSUER, certificate(public(), subject="issuer")]],
    ids=["alone", "chain", "reversed", "named as its issuer"],
)
def test_a_certificate_gives_its_public_key(read, chain):
    assert read("pk", b"".join(chain)) == EK
    assert read("pk", "subject=CN=x\n".join(pem("CERTIFICATE", der) for der in chain)) == EK


def test_a_file_with_a_certificate_and_a_secret_key_serves_both_ways(read):
    text = pem("TRUSTED CERTIFICATE", END + item(0x30)) + PRIVATE_PEM
    assert (read("pk", text), read("sk", text)) == (EK, DK)


REFUSED = {
    "expanded": ("sk", private(item(0x04, flipped(DK, 5))), "halves of the key do not match"),
    "bare-priv": ("sk", private(flipped(DK, 1151)), "halves of the key do not match"),
    "oqskeypair": ("pk", private(item(0x04, flipped(DK, 0), EK)), "halves of the key do not"),
    "printed": ("sk", printed("Private", dk=flipped(DK, 9)), "halves of the key do not match"),
    "hash": ("sk", private(flipped(DK, 1200)), "stored hash is not"),
    "another ek": ("sk", private(item(0x04, DK, OTHER_EK)), "public key that is not that of"),
    "ek beside": ("sk", private(SEED, item(0x81, b"\0", OTHER_EK)), "that is not that of"),
    "half a print": ("pk", printed("Public", ek=EK[:99]), "99 bytes, and not 1184"),
    "hex as long as a seed": ("sk", SEED[:32].hex(), "has 64 bytes.*looks like hex"),
    "DER as long as a seed": ("sk", private(SEED)[:64], "has 64 bytes.*looks like DER"),
    "seed for public": ("pk", SEED, "has 64 bytes"),
    "certificate for secret": ("sk", END, "holds a public key"),
    "issuer alone": ("pk", ISSUER, "is a key for Ed25519"),
    "two ends": ("pk", END + certificate(public(OTHER_EK)), "certificates of 2 keys"),
    "endless chain": ("pk", END * 33, "limit of 32 certificates"),
    "half a certificate": ("pk", END[:700], "looks like DER"),
    "request": ("pk", pem("CERTIFICATE REQUEST", b"x"), "openssl req"),
    "another d": ("sk", private(both(bytes(32) + SEED[32:], DK)), "seed that disagrees"),
    "another z": ("sk", private(both(SEED[:32] + bytes(32), DK)), "seed that disagrees"),
    "short seed": ("sk", private(item(0x80, SEED[:32])), "neither a seed of 64 bytes"),
    "short key": ("pk", public(EK[:-1]), "1183 bytes, and not 1184"),
    "level": ("pk", public(identifier="608648016503040401"), "for ml-kem-512, and not for ml-kem"),
    "algorithm": ("sk", private(item(4, bytes(32)), identifier="2b656e"), "for X25519"),
    "unknown algorithm": ("pk", public(identifier="2a03"), r"algorithm 1\.2\.3,"),
    "parameters": ("pk", public(parameters=b"\5\0"), "has algorithm parameters"),
    "encrypted DER": ("sk", ENCRYPTED, "is encrypted"),
    "encrypted PEM": ("sk", pem("ENCRYPTED PRIVATE KEY", ENCRYPTED), "is encrypted"),
    "public for secret": ("sk", public(), "holds a public key"),
    "certificate": ("pk", pem("CERTIFICATE", b"x"), "holds no certificate"),
    "two keys": ("pk", PUBLIC_PEM * 2, "holds 2 keys"),
    "half a PEM": ("pk", PUBLIC_PEM[:500], "cut short"),
    "not base64": ("pk", PUBLIC_PEM.replace("\n", "\n>", 2), "not base64"),
    "half a DER": ("pk", public()[:500], "looks like DER"),
    "DER and more": ("pk", public() + b"\0", "looks like DER"),
}


@pytest.mark.parametrize("case", REFUSED)
def test_a_refusal_names_its_cause(read, case):
    field, data, message = REFUSED[case]
    with pytest.raises(UsageError, match=message):
        read(field, data)


def test_damaged_der_is_refused_or_gives_the_same_key(read):
    rng = random.Random(4)
    for _ in range(300):
        data = bytearray(private(FORMS["both"]))
        for _ in range(rng.randint(1, 3)):
            data[rng.randrange(34)] = rng.choice([0, 0x30, 0x80, 0x88, 0xFF, rng.randrange(256)])
        with contextlib.suppress(UsageError):
            assert read("sk", bytes(data)) == DK


def test_a_raw_key_that_begins_like_der_stays_raw(read):
    rng = random.Random(5)
    starts = [
        b"\x30",
        b"\x30\x88",
        b"\x30\x80",
        b"\x30\x7f\x30",
        b"\x30\x82\4\x9c\x30\x09\6",
        b"\x1f",
    ]
    for start in starts * 100:
        key = start + rng.randbytes(len(EK) - len(start))
        assert read("pk", key) == key


def test_formats_that_cannot_be_are_refused(tmp_path):
    paths = ("--pk", tmp_path / "pk", "--sk", tmp_path / "sk")
    error = kemsoc("keygen", "ntruhrss701", *paths, "--format", "pem", status=2).stderr
    assert "only for ML-KEM" in error
    error = kemsoc("keygen", SCHEME.name, *paths, "--sk-form", "seed", status=2).stderr
    assert "--sk-form goes with PEM or DER" in error


@pytest.fixture
def openssl(tmp_path):
    return openssl_in(tmp_path)


@pytest.mark.parametrize(
    "form", ["seed-priv", "priv-only", "seed-only", "oqskeypair", "bare-priv", "bare-seed"]
)
def test_all_that_openssl_writes_is_read(openssl, read, form):
    making = ("genpkey", "-algorithm", SCHEME.name, "-pkeyopt", f"hexseed:{SEED.hex()}")
    openssl(*making, "-out", "sk.pem")
    writing = ("pkey", "-in", "sk.pem", "-provparam", f"ml-kem.output_formats={form}")
    for layout in ((), ("-outform", "der"), ("-text",), ("-text", "-noout")):
        assert read("sk", openssl(*writing, *layout)) == DK
        assert read("pk", openssl(*writing, *layout, "-pubout")) == EK


@pytest.mark.parametrize(
    ("name", "suffix", "form", "their_form"),
    [
        ("ml-kem-512", "pem", "seed", "seed-only"),
        ("ml-kem-768", "pem", "both", "seed-priv"),
        ("ml-kem-1024", "der", "expanded", "priv-only"),
    ],
)
def test_key_exchange_with_openssl(openssl, tmp_path, name, suffix, form, their_form):
    def ours(operation, *arguments):
        kemsoc(operation, name, *arguments, cwd=tmp_path)

    def contents(file):
        return (tmp_path / file).read_bytes()

    pk, sk = f"pk.{suffix}", f"sk.{suffix}"
    written = ("-outform", suffix, "-provparam", f"ml-kem.output_formats={their_form}")
    ours("keygen", "--pk", pk, "--sk", sk, "--sk-form", form)
    assert (tmp_path / sk).stat().st_mode & 0o777 == 0o600
    assert openssl("pkey", "-in", sk, *written) == contents(sk)
    assert openssl("pkey", "-in", sk, "-pubout", "-outform", suffix) == contents(pk)
    openssl("pkeyutl", "-encap", "-pubin", "-inkey", pk, "-out", "ct", "-secret", "theirs")
    ours("decaps", "--sk", sk, "--ct", "ct", "--ss", "ours")
    assert contents("ours") == contents("theirs")

    openssl("genpkey", "-algorithm", name, "-out", "their.sk", *written)
    openssl("pkey", "-in", "their.sk", "-pubout", "-outform", suffix, "-out", "their.pk")
    ours("encaps", "--pk", "their.pk", "--ct", "ct", "--ss", "ours", "--force")
    openssl("pkeyutl", "-decap", "-inkey", "their.sk", "-in", "ct", "-secret", "theirs")
    ours("decaps", "--sk", "their.sk", "--ct", "ct", "--ss", "again")
    assert contents("ours") == contents("theirs") == contents("again")
