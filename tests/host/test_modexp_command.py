"""`kemsoc modexp` and its readers, against Python's integers and OpenSSL."""

import json
import random
import shutil
import stat
import subprocess

import pytest
from Crypto.PublicKey import ECC, RSA

from kemsoc.host import cli
from kemsoc.host.formats import rsa_keys
from kemsoc.host.formats.hex_numbers import read_number
from kemsoc.support.errors import UsageError
from running.on_soc import CHECKOUT, kemsoc
from samples.key_samples import RSA_KEY

PRIVATE, PUBLIC = (
    rsa_keys.RsaKey(RSA_KEY.n, RSA_KEY.e, RSA_KEY.d),
    rsa_keys.RsaKey(RSA_KEY.n, RSA_KEY.e),
)
PEM = RSA_KEY.export_key(pkcs=8).decode() + "\n"
PUBLIC_PEM = RSA_KEY.public_key().export_key().decode() + "\n"
RAW = ("-pkeyopt", "rsa_padding_mode:none")

needs_openssl = pytest.mark.skipif(not shutil.which("openssl"), reason="OpenSSL is not installed")


def small(modulus="f1", exponent="3", base="2"):
    return f"--modulus={modulus}", f"--exponent={exponent}", f"--base={base}"


def openssl(*arguments, cwd):
    return subprocess.run(["openssl", *arguments], cwd=cwd, capture_output=True, check=True).stdout


def key_of(data, tmp_path):
    (tmp_path / "key").write_bytes(data.encode() if isinstance(data, str) else data)
    return rsa_keys.read_key(tmp_path / "key")


@pytest.mark.parametrize(
    ("bits", "method"), [(1, "fixed"), (255, "l2r"), (257, "r2l"), (1000, "sliding"), (4096, "l2r")]
)
def test_hexadecimal_numbers(bits, method):
    generator = random.Random(bits)
    modulus = generator.getrandbits(bits) | 1 << (bits - 1) | 1
    base, exponent = generator.randrange(modulus), generator.getrandbits(8)
    numbers = ("--modulus", hex(modulus), "--exponent", f"{exponent:X}", "--base", f"{base:x}")
    done = kemsoc("modexp", *numbers, "--method", method)
    assert done.stdout == pow(base, exponent, modulus).to_bytes(-(-bits // 8)).hex() + "\n"
    assert ("variable time" in done.stderr) == (method != "fixed")


@needs_openssl
@pytest.mark.parametrize(
    "bits", [520, *(pytest.param(bits, marks=pytest.mark.slow) for bits in (1536, 2048, 4096))]
)
def test_raw_rsa_agrees_with_openssl(bits, tmp_path):
    openssl("genrsa", "-out", "sk.pem", str(bits), cwd=tmp_path)
    openssl("pkey", "-in", "sk.pem", "-pubout", "-out", "pk.pem", cwd=tmp_path)
    message = b"\0" + random.Random(bits).randbytes(bits // 8 - 1)
    (tmp_path / "message").write_bytes(message)
    theirs = ("pkeyutl", "-inkey", "sk.pem", "-in", "message", *RAW)

    kemsoc("modexp", "--key", "sk.pem", "--in", "message", "--out", "private", cwd=tmp_path)
    assert (tmp_path / "private").read_bytes() == openssl(*theirs, "-decrypt", cwd=tmp_path)
    assert stat.S_IMODE((tmp_path / "private").stat().st_mode) == 0o600
    for key in (("pk.pem",), ("sk.pem", "--public")):
        ours = kemsoc("modexp", "--key", *key, "--in", "message", cwd=tmp_path).stdout
        assert bytes.fromhex(ours) == openssl(*theirs, "-encrypt", cwd=tmp_path)


@needs_openssl
@pytest.mark.parametrize("form", ["PEM", "DER"])
@pytest.mark.parametrize(
    ("conversion", "expected"),
    [
        (("rsa", "-traditional"), PRIVATE),
        (("pkcs8", "-topk8", "-nocrypt"), PRIVATE),
        (("rsa", "-pubout"), PUBLIC),
        (("rsa", "-RSAPublicKey_out"), PUBLIC),
    ],
    ids=["pkcs1", "pkcs8", "public", "pkcs1-public"],
)
def test_every_form_that_openssl_writes(conversion, expected, form, tmp_path):
    (tmp_path / "sk.pem").write_text(PEM)
    written = openssl(*conversion, "-in", "sk.pem", "-outform", form, cwd=tmp_path)
    assert key_of(written, tmp_path) == expected


@needs_openssl
@pytest.mark.parametrize(
    "kind", [("RSA", "-pkeyopt", "rsa_keygen_primes:3"), ("RSA-PSS",)], ids=["primes", "pss"]
)
def test_keys_of_three_primes_or_for_pss_with_their_text(kind, tmp_path):
    options = ("-pkeyopt", "rsa_keygen_bits:1024", "-text")
    key = key_of(openssl("genpkey", "-algorithm", *kind, *options, cwd=tmp_path), tmp_path)
    assert pow(2, key.public_exponent * key.private_exponent, key.modulus) == 2
    printed = openssl("rsa", "-in", "key", "-modulus", "-noout", cwd=tmp_path).decode()
    assert int.from_bytes(read_number(printed, "modulus")) == key.modulus


@needs_openssl
def test_the_key_of_a_certificate_is_not_that_of_its_issuer(tmp_path):
    (tmp_path / "sk.pem").write_text(PEM)
    authority = ("-newkey", "rsa:1024", "-nodes", "-keyout", "ca.key", "-subj", "/CN=ca")
    issuer = openssl("req", "-x509", *authority, cwd=tmp_path)
    (tmp_path / "ca.pem").write_bytes(issuer)
    signed = ("-CA", "ca.pem", "-CAkey", "ca.key", "-subj", "/CN=end")
    end = openssl("req", "-x509", "-key", "sk.pem", *signed, cwd=tmp_path)
    for chain in (end, end + issuer, issuer + end):
        assert key_of(chain, tmp_path) == PUBLIC
    assert key_of(end + issuer + PEM.encode(), tmp_path) == PRIVATE


@pytest.mark.parametrize(
    "data",
    [
        PEM.replace("\n", "\r\n").encode("utf-8-sig"),
        PEM.encode("utf-16"),
        PEM.replace("\n", " "),
        f"Bag Attributes\n{PUBLIC_PEM}{PEM}",
    ],
    ids=["windows", "utf-16", "one-line", "both-halves"],
)
def test_keys_as_people_save_them(data, tmp_path):
    assert key_of(data, tmp_path) == PRIVATE


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (RSA_KEY.export_key(passphrase="x"), "is encrypted"),
        (RSA_KEY.export_key(passphrase="x", pkcs=8), "is encrypted"),
        (RSA_KEY.export_key("DER", passphrase="x", pkcs=8), "is encrypted"),
        (ECC.construct(curve="p256", d=7).export_key(format="PEM"), "elliptic curves"),
        (RSA_KEY.public_key().export_key("OpenSSH"), "ssh-keygen"),
        (PEM.replace("PRIVATE KEY", "CERTIFICATE"), "holds no certificate"),
        (
            RSA.construct(
                (RSA_KEY.n, RSA_KEY.e, RSA_KEY.d + 2, RSA_KEY.p, RSA_KEY.q), False
            ).export_key(),
            "not match",
        ),
        (PEM + PEM, "holds 2 keys"),
        (PEM[:400], "cut short"),
        (PEM.replace("M", "!"), "not base64"),
        (RSA_KEY.export_key("DER")[:-1], "is damaged"),
        (b"\x30\x06\x02\x01\xf1\x02\x01\x03", "not positive"),
        (b"", "is no RSA key"),
        (bytes(2**20 + 1), "larger than the limit"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 30 else "",
)
def test_other_keys_are_refused_by_name(data, cause, tmp_path):
    with pytest.raises(UsageError, match=cause):
        key_of(data, tmp_path)


def test_a_damaged_key_gives_a_key_or_a_message(tmp_path):
    generator, refusals = random.Random(2), 0
    for der in (RSA_KEY.export_key("DER", pkcs=8), RSA_KEY.public_key().export_key("DER")):
        for place in range(40):
            for value in (0, 0x80, 0xFF, *generator.randbytes(3)):
                try:
                    key_of(der[:place] + bytes([value]) + der[place + 1 :], tmp_path)
                except UsageError:
                    refusals += 1
    assert refusals > 300


@pytest.mark.parametrize(
    "text", ["0ABCDE", "abcde", "0xA_bcde", "0a:bc:\n    de\n", " 0A BC DE ", "AB\\\nCDE"]
)
def test_numbers_as_people_write_them(text, tmp_path):
    (tmp_path / "number").write_bytes(text.replace("\n", "\r\n").encode("utf-16"))
    assert read_number(text, "base") == read_number(f"@{tmp_path}/number", "base") == b"\n\xbc\xde"


@pytest.mark.parametrize(
    "text",
    [
        *(
            "0d:0b",
            "de:0b",
            "0d: 0b",
            "de: ad: 0b",
            "de:ad:\n  0b:0c",
            "00:\nde:ad",
            "de:ad\n0b:0c",
        ),
        *("1:00:01", "dead:beef", "de 0b", "1 0001", "dead beef 1", "0xd:0b", "de:ad:", "d_0b"),
    ],
)
def test_groups_of_digits_are_no_label(text):
    digits = "".join(text.replace(":", " ").replace("_", " ").split())
    assert int.from_bytes(read_number(text, "base")) == int(digits, 16)


@pytest.mark.parametrize(
    ("text", "label"),
    [
        *((text, "d") for text in ("d: 0b", "d:0b", "d : 0b", "d:\n 0b", "d = 0b", "d 0b", "d:b")),
        *((text, "d") for text in ("d\n0b", "d: 0x0b", "d:0b:0c", "10001\nd: 0b", "00:0b\nd:0c")),
        *((text, "e1") for text in ("e1: 0b", "e1: 00:0b", "e1:\n 00:0b", "e1:10001", "e1 10001")),
        ("00:0b:\nd: 0c", "d"),
        ("  E: 10001\n", "E"),
        ("d1: 0b\nd2: 0c", "d1"),
        ("00000000: 0b0c 0d0e", "00000000"),
        ("00: 0b 0c", "00"),
        ("publicExponent: 65537", "publicExponent"),
    ],
)
def test_a_label_never_becomes_digits(text, label):
    with pytest.raises(UsageError, match=f"a label, '{label}'"):
        read_number(text, "exponent")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (small(modulus="f0"), "the modulus is even"),
        (small(modulus="0"), "the modulus is even"),
        (small(modulus="1" * 1025), "unsupported size: the modulus has 4,097 bits"),
        (small(base="f1"), "the base is out of range"),
        (small(exponent="1" * 65), "the exponent is out of range"),
        (small(base="-2"), "the base is not a hexadecimal number: it has '-'"),
        (small(exponent="0x"), "it has no digits"),
        (small(modulus="@key.pem"), "give it with --key"),
        (small(modulus="@missing"), "cannot read modulus"),
        (small(modulus="@~no-such-user/n"), "cannot read modulus"),
        ((*small(), "--method", "slide"), "did you mean sliding"),
        ((*small(), "--key", "key.pem"), "leave out the other two"),
        ((*small(), "--public"), "goes with --key"),
        ((*small(), "--in", "key.pem"), "give the base once"),
        (("--base", "2"), "give --key FILE"),
        (("--key", "key.pem", "--in", "key.pem"), "but this modulus needs 128"),
        (("--key", "key.pem", "--base", "2", "--out", "key.pem"), "would be overwritten"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_input_is_refused_by_name(arguments, cause, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "key.pem").write_text(PEM)
    out = () if "--out" in arguments else ("--out", "result")
    with pytest.raises(UsageError, match=cause):
        cli._dispatch(["modexp", *out, *arguments])
    assert capsys.readouterr().out == ""
    assert [path.name for path in tmp_path.iterdir()] == ["key.pem"]


def test_the_commands_for_kems_name_what_rsa_is():
    done = kemsoc("keygen", "rsa-2048", "--pk", "a", "--sk", "b", status=2)
    assert "rsa-2048 is a modular exponentiation" in done.stderr


def test_bench_gives_a_record_for_each_method():
    records = json.loads(kemsoc("bench", "rsa-512", "--json").stdout)
    assert [record["operation"] for record in records] == ["l2r", "r2l", "sliding", "fixed"]
    assert all(record["waiting_cycles"] > record["cycles"] / 2 for record in records)


def test_the_example():
    done = kemsoc("run", CHECKOUT / "examples" / "modexp.c", "--scheme", "rsa-512")
    assert done.stdout == "2^(p - 1) is 1 modulo p\n"
