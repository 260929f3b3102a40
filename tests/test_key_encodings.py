"""ML-KEM keys as PEM and DER, against bytes assembled here and a real OpenSSL."""

import base64
import contextlib
import os
import random
import shutil
import subprocess

import pytest
from kyber_py.ml_kem import ML_KEM_768

from kemsoc.firmware.catalogue import SCHEMES
from kemsoc.host.key_files import format_key, read_input
from kemsoc.support.errors import UsageError
from on_soc import kemsoc

SCHEME = SCHEMES["ml-kem-768"]
SEED = random.Random(3).randbytes(64)
EK, DK = ML_KEM_768.key_derive(SEED)


def item(tag, *contents):
    body = b"".join(contents)
    length = bytes([len(body)]) if len(body) < 128 else b"\x82" + len(body).to_bytes(2, "big")
    return bytes([tag]) + length + body


def algorithm(identifier="608648016503040402", parameters=b""):
    return item(0x30, item(0x06, bytes.fromhex(identifier)), parameters)


def public(key=EK, **options):
    return item(0x30, algorithm(**options), item(0x03, b"\0", key))


def private(secret, *more, **options):
    return item(0x30, b"\2\1\0", algorithm(**options), item(0x04, secret), *more)


def both(seed, expanded):
    return item(0x30, item(0x04, seed), item(0x04, expanded))


def pem(label, der):
    return f"-----BEGIN {label}-----\n{base64.encodebytes(der).decode()}-----END {label}-----\n"


FORMS = {"seed": item(0x80, SEED), "expanded": item(0x04, DK), "both": both(SEED, DK)}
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


REFUSED = {
    "another d": ("sk", private(both(bytes(32) + SEED[32:], DK)), "seed that disagrees"),
    "another z": ("sk", private(both(SEED[:32] + bytes(32), DK)), "seed that disagrees"),
    "short seed": ("sk", private(item(0x80, SEED[:32])), "seed of 32 bytes, and not 64"),
    "bare seed": ("sk", private(SEED), "neither a seed"),
    "short key": ("pk", public(EK[:-1]), "1183 bytes, and not 1184"),
    "level": ("pk", public(identifier="608648016503040401"), "for ml-kem-512, and not for ml-kem"),
    "algorithm": ("sk", private(item(4, bytes(32)), identifier="2b656e"), "for X25519"),
    "unknown algorithm": ("pk", public(identifier="2a03"), r"algorithm 1\.2\.3,"),
    "parameters": ("pk", public(parameters=b"\5\0"), "has algorithm parameters"),
    "encrypted DER": ("sk", ENCRYPTED, "is encrypted"),
    "encrypted PEM": ("sk", pem("ENCRYPTED PRIVATE KEY", ENCRYPTED), "is encrypted"),
    "public for secret": ("sk", public(), "holds a public key"),
    "secret for public": ("pk", PRIVATE_PEM, "holds a secret key"),
    "certificate": ("pk", pem("CERTIFICATE", b"x"), "block of CERTIFICATE"),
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
    def run(*arguments):
        options = {"cwd": tmp_path, "capture_output": True, "check": True}
        return subprocess.run([program, *arguments], **options).stdout

    program = os.environ.get("KEMSOC_OPENSSL") or shutil.which("openssl")
    if not program or b"ML-KEM" not in run("list", "-kem-algorithms"):
        pytest.skip("no OpenSSL with ML-KEM (3.5 or later) is on PATH or in $KEMSOC_OPENSSL")
    return run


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
    ours("encaps", "--pk", "their.pk", "--ct", "ct", "--ss", "ours")
    openssl("pkeyutl", "-decap", "-inkey", "their.sk", "-in", "ct", "-secret", "theirs")
    ours("decaps", "--sk", "their.sk", "--ct", "ct", "--ss", "again")
    assert contents("ours") == contents("theirs") == contents("again")
