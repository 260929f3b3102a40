"""`sign` and `verify`, on the command line and in kemsoc.api, and signatures in `bench`."""

import csv
import hashlib
import json
import random
import re
import tracemalloc

import pytest

from kemsoc import api
from kemsoc.bench.measuring import measure
from kemsoc.firmware.kinds.signature import workload
from kemsoc.host import signing
from kemsoc.host.formats import messages
from kemsoc.sim.job import run_job
from kemsoc.soc.design import design
from outside.openssl import openssl_in
from running.on_soc import CHECKOUT, FIRMWARE, case, kemsoc
from samples.damage import flipped
from samples.signature_samples import (
    NAME,
    SCHEME,
    SEED,
    ZEROS,
    formatted,
    keys,
    mu_of,
    signature_of,
)

MESSAGE = b"\0any\r\nbytes\xff"
SIGN = ("sign", NAME, "--sk", "sk", "--in", "message", "--out", "sig")
VERIFY = ("verify", NAME, "--pk", "pk", "--in", "message", "--signature", "sig")


@pytest.fixture
def folder(tmp_path):
    for name, data in zip(("pk", "sk", "message"), (*keys(), MESSAGE), strict=True):
        (tmp_path / name).write_bytes(data)
    return tmp_path


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def replaced(arguments, **values):
    changed = list(arguments)
    for option, value in values.items():
        changed[changed.index(f"--{option.rstrip('_')}") + 1] = value
    return changed


def test_a_hedged_signature_is_valid_only_for_its_message_and_context(folder):
    kemsoc(*SIGN, "--context", "café", cwd=folder)
    sig = (folder / "sig").read_bytes()
    assert "is valid" in kemsoc(*VERIFY, "--context-hex", "636166c3a9", cwd=folder).stdout
    done = kemsoc(*VERIFY, cwd=folder, status=1)
    assert (done.stdout, "is not valid" in done.stderr) == ("", True)
    assert api.sign(NAME, folder / "sk", MESSAGE, context="café") != sig
    assert not api.verify(NAME, folder / "pk", MESSAGE[:-1], folder / "sig", context="café")
    assert not api.verify(NAME, keys()[0], MESSAGE, flipped(sig, 99), context="café")

    (folder / "sig").write_bytes(sig + b"\n")
    assert (
        "has 2421 bytes, but ml-dsa-44 needs 2420" in kemsoc(*VERIFY, cwd=folder, status=1).stderr
    )
    assert not api.verify(NAME, keys()[0], MESSAGE, folder / "sig")
    assert not api.verify(NAME, keys()[0], MESSAGE, b"")


@pytest.mark.parametrize(
    ("length", "prehash"), [(0, None), (8192, None), (8193, None), (9000, "SHA2-512/256")]
)
def test_the_signature_is_the_same_whoever_hashes_the_message(length, prehash):
    message, options = (
        random.Random(length).randbytes(length),
        {"context": b"c", "prehash": prehash},
    )
    sig = api.sign(NAME, SEED, message, deterministic=True, **options)
    assert sig == signature_of(formatted(message, b"c", prehash))
    assert api.verify(NAME, keys()[0], message, sig, **options)


def test_a_long_message_takes_little_ram(folder):
    message = bytes(range(256)) * 40_000
    (folder / "long").write_bytes(message)
    tracemalloc.start()
    with messages.opened(folder / "long") as pieces:
        prepared = signing.prepared(pieces, keys()[1][64:128], b"c", None)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert prepared.inputs == {"mu": mu_of(formatted(message, b"c"))}
    assert peak < 4 * 2**20


def test_a_message_from_a_pipe_and_the_rule_for_existing_files(folder):
    kemsoc(*replaced(SIGN, in_="/dev/stdin"), "--deterministic", cwd=folder, input="x" * 70_000)
    assert (folder / "sig").read_bytes() == signature_of(formatted(b"x" * 70_000))
    before = contents(folder)
    for options in ((), ("--deterministic",)):
        assert "give --force" in kemsoc(*SIGN, *options, cwd=folder, status=2).stderr
    assert contents(folder) == before
    for options in (("--force",), ()):
        kemsoc(*SIGN, "--deterministic", *options, cwd=folder)
    assert (folder / "sig").read_bytes() == signature_of(formatted(MESSAGE))


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ([*SIGN, "--context", "é" * 128], "context is too long: it has 256 bytes"),
        ([*VERIFY, "--context-hex", "00" * 256], "context is too long"),
        ([*SIGN, "--context-hex", "abc"], "pairs of hex digits"),
        ([*SIGN, "--prehash", "md5"], "unknown pre-hash function"),
        ([*replaced(SIGN, out="message"), "--force"], "message is an input"),
        ([*replaced(SIGN, out="sk"), "--force"], "sk is an input"),
        (replaced(SIGN, sk="pk"), "secret key pk has 1312 bytes"),
        (replaced(SIGN, in_="gone"), "cannot read message gone"),
        (replaced(SIGN, in_="."), "cannot read message ."),
        (replaced(SIGN, in_="/dev/zero"), "may never end"),
        (replaced(SIGN, in_="/dev/null", sk="/dev/null"), "can be read only once"),
        (replaced(VERIFY, pk="sk"), "public key sk has 2560 bytes"),
        (VERIFY, "cannot read signature sig"),
        (["sign", "ml-kem-512", *SIGN[2:]], "is a KEM, and this needs a signature scheme"),
        (["keygen", NAME, "--pk", "a", "--sk", "b", "--seed", "pk"], "seed pk has 1312 bytes"),
        (
            ["keygen", "saber", "--pk", "a", "--sk", "b", "--seed", "pk"],
            "from a seed, and not saber",
        ),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_input_is_named_and_nothing_is_written(folder, arguments, cause):
    before = contents(folder)
    assert cause in kemsoc(*arguments, cwd=folder, status=2).stderr
    assert contents(folder) == before


def test_the_api_refuses_what_it_cannot_take():
    for call, cause in (
        (lambda: api.sign(NAME, SEED, "text"), "message must be bytes or a pathlib.Path"),
        (lambda: api.sign(NAME, None, b""), "sk must be bytes or a file's path"),
        (lambda: api.sign(NAME, flipped(keys()[1], 0), b""), "the secret key is damaged"),
        (lambda: api.verify(NAME, keys()[0], b"", b"", context=bytes(256)), "context is too long"),
        (lambda: api.verify(NAME, b"", b"", b""), "the public key has 0 bytes"),
        (lambda: api.keygen("saber", format="pem"), "PEM and DER are only for"),
        (lambda: api.keygen(NAME, sk_form="seed"), "sk_form goes with PEM or DER"),
        (lambda: api.keygen(NAME, seed=b""), "the seed has 0 bytes"),
    ):
        with pytest.raises(api.UsageError, match=cause):
            call()


def test_keys_come_from_a_seed_or_from_chance(folder):
    (folder / "seed").write_bytes(SEED)
    kemsoc("keygen", NAME, "--seed", "seed", "--pk", "pk", "--sk", "new", cwd=folder)
    assert (
        tuple(api.keygen(NAME, seed=SEED)) == keys() == (keys()[0], (folder / "new").read_bytes())
    )
    pk, sk = pair = api.keygen(NAME, format="pem", sk_form="seed")
    assert api.verify(NAME, pk.decode(), b"", api.sign(NAME, sk, b""))
    assert "PRIVATE" not in repr(pair)


@pytest.mark.parametrize(
    ("name", "suffix", "length"),
    [
        case("ml-dsa-44", "pem", 100, quick=True),
        case("ml-dsa-65", "der", 10_000_000, quick=False),
        case("ml-dsa-87", "pem", 8192, quick=False),
    ],
)
def test_signatures_go_both_ways_with_openssl(tmp_path, name, suffix, length):
    def ours(command, *arguments):
        kemsoc(command, name, "--in", "message", "--context", "c", *arguments, cwd=tmp_path)

    def theirs(*arguments):
        return openssl(
            "pkeyutl", "-rawin", "-in", "message", "-pkeyopt", "context-string:c", *arguments
        )

    openssl, pk, sk = openssl_in(tmp_path), f"pk.{suffix}", f"sk.{suffix}"
    (tmp_path / "message").write_bytes(random.Random(1).randbytes(length))
    kemsoc("keygen", name, "--pk", pk, "--sk", sk, cwd=tmp_path)
    assert openssl("pkey", "-in", sk, "-outform", suffix) == (tmp_path / sk).read_bytes()
    ours("sign", "--sk", sk, "--out", "ours", "--deterministic")
    theirs("-verify", "-pubin", "-inkey", pk, "-sigfile", "ours")
    same = theirs("-sign", "-inkey", sk, "-pkeyopt", "deterministic:1")
    assert same == (tmp_path / "ours").read_bytes()
    theirs("-sign", "-inkey", sk, "-out", "theirs")
    ours("verify", "--pk", pk, "--signature", "theirs")


def test_bench_gives_the_first_attempt_each_further_one_and_the_mean():
    keygen, sign, verify = json.loads(kemsoc("bench", NAME, "--json", "--runs", "3").stdout)
    assert "mean_cycles" not in keygen | verify
    assert sign["cycles"] == sign["min_cycles"] > sign["attempt_cycles"] > sign["cycles"] / 10
    assert sign["mean_cycles"] == pytest.approx(
        sign["cycles"] + 3.25 * sign["attempt_cycles"], abs=3
    )
    # Another signature, of another number of attempts, takes about what these figures predict.
    job = workload.known_job(SCHEME, 1)
    predicted = sign["cycles"] + (workload.attempts(SCHEME, job) - 1) * sign["attempt_cycles"]
    assert run_job(design(), SCHEME, job).cycles["sign"] == pytest.approx(predicted, rel=0.2)
    assert f"{sign['mean_cycles']:,}" in kemsoc("bench", NAME).stdout


def test_pqm4s_tables_of_signatures_leave_out_the_chosen_input():
    rows = list(csv.reader(kemsoc("bench", NAME, "--pqm4").stdout.splitlines()))
    speed, memory, size = (place for place, row in enumerate(rows) if row[0].startswith(NAME))
    assert {rows[place - 2][0] for place in (speed, memory, size)} == {"Signature Schemes"}
    calls = measure.sample(measure.our_subject(design(), SCHEME), 1)
    assert rows[speed][2::3] == [str(call.cycles) for call in calls.values()]
    assert int(rows[size][2]) > 1000


@pytest.mark.slow
@pytest.mark.parametrize("build", ["si", "si-mem", "dma/hash", "zynq"])
def test_a_long_message_is_signed_and_opened_in_place_on_the_soc(build):
    coupling, _, offload = build.partition("/")
    done = api.run(
        FIRMWARE / "schemes/signed_in_place.c",
        scheme=NAME,
        coupling=coupling,
        offload=offload or None,
    )
    sk, message = (
        workload.keypair(SCHEME, ZEROS)[1],
        bytes(i + (i >> 8) & 255 for i in range(70_001)),
    )
    mu = hashlib.shake_256(sk[64:128] + formatted(message, b"c")).digest(64)
    assert done.stdout == workload.signature(SCHEME, sk, mu, ZEROS)[:32].hex()


def test_the_example():
    # With its own hashing in software, it runs on the simulator of the other tests.
    example = CHECKOUT / "examples" / "sign.c"
    output = kemsoc("run", example, "--scheme", NAME, "--hashes", "none").stdout
    assert re.search(r"valid signature of 2420 bytes\s+it is rejected", output)
