"""X25519 and X-Wing on files and on a board. OpenSSL's side is that of `cryptography`."""

import hashlib
import json

import pytest
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
from cryptography.hazmat.primitives.asymmetric.x25519 import X25519PrivateKey
from cryptography.hazmat.primitives.serialization import Encoding, PrivateFormat, PublicFormat

from kemsoc import api
from kemsoc.firmware.catalogue import SCHEMES
from kemsoc.host.formats import key_files
from outside.openssl import openssl_in
from reference import hybrids
from running.on_soc import kemsoc
from samples.damage import flipped

X25519 = SCHEMES["x25519"]
# Its first byte is that of DER.
SK = b"\x30" + hashlib.sha256().digest()[1:]
THEIRS = X25519PrivateKey.from_private_bytes(SK)
PK = THEIRS.public_key().public_bytes_raw()


def secret_file(encoding, key=THEIRS):
    return key.private_bytes(encoding, PrivateFormat.PKCS8, serialization.NoEncryption())


def public_file(encoding):
    return THEIRS.public_key().public_bytes(encoding, PublicFormat.SubjectPublicKeyInfo)


def with_public_half(pk):
    """Version 2 of PKCS#8, as in RFC 8410, section 10.3."""
    return b"\x30\x51\x02\x01\x01" + secret_file(Encoding.DER)[5:] + b"\x81\x21\x00" + pk


def printed(**parts):
    lines = (f"{name}:\n    {value.hex(':')}\n" for name, value in parts.items())
    return f"X25519 {'Private' if 'priv' in parts else 'Public'}-Key:\n{''.join(lines)}".encode()


@pytest.mark.parametrize("file_format", ["pem", "der"])
def test_keys_are_written_as_openssl_writes_them(file_format):
    encoding = getattr(Encoding, file_format.upper())
    for field, key, theirs in (("sk", SK, secret_file), ("pk", PK, public_file)):
        assert key_files.format_key(X25519, field, key, file_format, b"", "both") == theirs(
            encoding
        )


def test_every_form_of_a_key_is_read():
    secrets = [*map(secret_file, (Encoding.PEM, Encoding.DER))]
    secrets += [with_public_half(PK), printed(priv=SK, pub=PK)]
    publics = [PK, *map(public_file, (Encoding.PEM, Encoding.DER)), printed(pub=PK)]
    assert {key_files.key_in(data, "", X25519, "sk") for data in (SK, *secrets)} == {SK}
    assert {key_files.key_in(data, "", X25519, "pk") for data in (*publics, *secrets)} == {PK}


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (public_file(Encoding.PEM), "holds a public key"),
        (with_public_half(flipped(PK, 3)), "not that of its secret key"),
        (secret_file(Encoding.PEM, Ed25519PrivateKey.from_private_bytes(SK)), "for Ed25519"),
        (secret_file(Encoding.DER).replace(b"\x04\x20", b"\x02\x20", 1), "not an octet string"),
        (secret_file(Encoding.DER)[:-1], "47 bytes.*DER that is damaged"),
        (printed(priv=SK[:31]), "a key of 31 bytes"),
        (SK.hex().encode(), "looks like hex text"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_secret_key_is_refused(data, cause):
    with pytest.raises(api.UsageError, match=cause):
        key_files.key_in(data, "the key", X25519, "sk")


@pytest.mark.parametrize("port", [[], pytest.param(["--port", "sim"], marks=pytest.mark.slow)])
def test_both_sides_derive_one_secret_and_a_small_order_is_refused(port, tmp_path):
    def derive(peer, status):
        (tmp_path / "peer").write_bytes(peer)
        files = ("--sk", "sk.pem", "--pk", "peer", "--ss", "ss")
        return kemsoc("derive", "x25519", *files, *port, cwd=tmp_path, status=status)

    kemsoc("keygen", "x25519", "--pk", "pk.der", "--sk", "sk.pem", *port, cwd=tmp_path)
    assert "small order" in derive(hybrids.SMALL_ORDER[4], status=2).stderr
    assert not (tmp_path / "ss").exists()
    derive(public_file(Encoding.PEM), status=0)
    ours = serialization.load_der_public_key((tmp_path / "pk.der").read_bytes())
    assert (tmp_path / "ss").read_bytes() == THEIRS.exchange(ours)


def test_the_openssl_command_takes_our_keys_and_we_take_its_keys(tmp_path):
    openssl = openssl_in(tmp_path)
    pk, sk = api.keygen("x25519", format="pem")
    (tmp_path / "sk.pem").write_bytes(sk)
    assert openssl("pkey", "-in", "sk.pem", "-pubout") == pk
    openssl("genpkey", "-algorithm", "X25519", "-out", "theirs.pem")
    openssl("pkey", "-in", "theirs.pem", "-pubout", "-out", "peer.pem")
    expected = openssl("pkeyutl", "-derive", "-inkey", "sk.pem", "-peerkey", "peer.pem")
    assert (
        api.derive("x25519", openssl("pkey", "-in", "theirs.pem", "-text", "-noout"), pk)
        == expected
    )


def test_the_python_function():
    assert api.derive("x25519", SK, public_file(Encoding.DER)) == hybrids.x25519(SK, PK)
    with pytest.raises(api.UsageError, match="small order"):
        api.derive("x25519", SK, bytes(32))


def test_kat_checks_vectors_in_the_form_of_x_wings_draft(tmp_path):
    pk, eseed = hybrids.x_wing_public_key(SK), bytes(range(64))
    ct, ss = hybrids.x_wing_encapsulate(pk, eseed)
    good = {"seed": SK, "eseed": eseed, "ss": ss, "sk": SK, "pk": pk, "ct": ct}

    def kat(*vectors, status):
        listed = [{name: value.hex() for name, value in vector.items()} for vector in vectors]
        (tmp_path / "vectors.json").write_text(json.dumps(listed))
        done = kemsoc("kat", "x-wing", "vectors.json", cwd=tmp_path, status=status)
        return done.stdout + done.stderr

    assert "1 vector reproduced" in kat(good, status=0)
    assert "vector 2, field ct: byte 5 is" in kat(good, good | {"ct": flipped(ct, 5)}, status=1)
    assert "field eseed has 32 bytes" in kat(good | {"eseed": SK}, status=2)
