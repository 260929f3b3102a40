"""`kat` for ML-DSA: ACVP's JSON, NIST's records, and the stored answers."""

import json
from pathlib import Path

import pytest

from kemsoc.host.formats import acvp_files
from kemsoc.support.errors import UsageError
from reference.drbg import Drbg, kat_seed
from running.on_soc import case, kemsoc
from samples.damage import flipped
from samples.shared_vectors import vector_path
from samples.signature_samples import NAME, SEED, formatted, keys, mu_of, signature_of

MESSAGE, RND = b"message", bytes(range(32))
EXTERNAL, INTERNAL = {"signatureInterface": "external"}, {"signatureInterface": "internal"}


def vector_set(mode, *tests):
    """Each test is a group's fields and then its own."""
    groups = [
        {"tgId": n, "parameterSet": "ML-DSA-44", **group, "tests": [{"tcId": n, **test}]}
        for n, (group, test) in enumerate(tests, 1)
    ]
    content = {"algorithm": "ML-DSA", "mode": mode, "revision": "FIPS204-tr1", "testGroups": groups}
    return json.dumps(content, default=lambda data: data.hex().upper())


def forms():
    """A group's fields, a test's, and the M' that they stand for."""
    given, prehash = {"message": MESSAGE, "context": b"c"}, EXTERNAL | {"preHash": "preHash"}
    return [
        (EXTERNAL | {"preHash": "pure"}, given | {"hashAlg": "none"}, formatted(MESSAGE, b"c")),
        (prehash, given | {"hashAlg": "SHAKE-128"}, formatted(MESSAGE, b"c", "SHAKE-128")),
        (INTERNAL | {"externalMu": False, "preHash": "none"}, {"message": MESSAGE}, MESSAGE),
        (INTERNAL | {"externalMu": True}, {"mu": mu_of(b"other"), "message": MESSAGE}, b"other"),
    ]


def test_signing_in_every_form_with_either_format_of_key(tmp_path):
    hedged = ({"deterministic": False, "keyFormat": "seed"}, {"seed": SEED, "rnd": RND})
    plain = ({"deterministic": True, "keyFormat": "expanded"}, {"sk": keys()[1], "seed": RND})
    tests, expected = [], []
    for (group, test, m_prime), (more, key) in zip(forms(), [hedged, plain] * 2, strict=True):
        tests.append((group | more, test | key))
        expected.append(signature_of(m_prime, key.get("rnd", bytes(32))).hex().upper())
    (tmp_path / "prompt").write_text(vector_set("sigGen", *tests))
    response = json.loads(kemsoc("kat", "ml-dsa", tmp_path / "prompt").stdout)
    assert [group["tests"][0]["signature"] for group in response["testGroups"]] == expected
    assert response["revision"] == "FIPS204-tr1"


def test_verification_in_every_form_and_a_wrong_verdict(tmp_path):
    tests = [
        (group, test | {"pk": keys()[0], "signature": signature_of(m_prime), "testPassed": True})
        for group, test, m_prime in forms()
    ]
    group, good = tests[0]
    for change in ({"context": b""}, {"context": bytes(256)}, {"signature": b""}, {"pk": b"\0"}):
        tests.append((group, good | change | {"testPassed": False}))
    tests.append((group, good | {"signature": flipped(good["signature"], 0)}))
    (tmp_path / "both").write_text(vector_set("sigVer", *tests))
    _, *wrong = kemsoc("kat", NAME, tmp_path / "both", status=1).stderr.split("both, tgId ")
    assert wrong == ["9, tcId 9, field testPassed: true in the file and false on the SoC\n"]


@pytest.mark.parametrize(
    ("group", "test", "cause"),
    [
        ({"keyFormat": "seed"}, {}, "field seed is missing"),
        ({"deterministic": False}, {}, "field rnd is missing"),
        ({"deterministic": "yes"}, {}, "field deterministic must be true or false"),
        ({"preHash": "preHash"}, {}, "field hashAlg is missing"),
        ({"preHash": "preHash"}, {"hashAlg": "MD5"}, "unknown hashAlg 'md5'"),
        ({"signatureInterface": 7}, {}, "unknown signatureInterface"),
        (INTERNAL | {"externalMu": True}, {"mu": b"\0"}, "field mu has 1 bytes"),
        ({}, {"context": bytes(256)}, "field context has 256 bytes"),
        ({}, {"sk": SEED}, "field sk has 32 bytes, but ml-dsa-44 needs 2560"),
    ],
)
def test_a_bad_test_is_refused_by_its_place(group, test, cause):
    text = vector_set("sigGen", (EXTERNAL | group, {"sk": bytes(2560), "message": b""} | test))
    with pytest.raises(UsageError, match=f"tgId 1, tcId 1: {cause}"):
        acvp_files.cases(acvp_files.parse(Path("f.json"), text), None)


@pytest.mark.parametrize(
    ("scheme", "mode"),
    [
        case(NAME, "keyGen", quick=True),
        *(case("ml-dsa", mode, quick=False) for mode in ("keyGen", "sigGen", "sigVer")),
    ],
)
def test_nists_vectors(scheme, mode):
    results = vector_path(f"acvp/ML-DSA-{mode}-FIPS204/expectedResults.json")
    if not results:
        pytest.skip("NIST's ACVP files do not lie beside the checkout")
    assert "tests reproduced" in kemsoc("kat", scheme, results).stdout


def test_a_request_is_answered_in_nists_layout_and_then_checked(tmp_path):
    generator = Drbg(kat_seed(0))
    _, rnd = generator.generate(32), generator.generate(32)
    sm = signature_of(formatted(MESSAGE), rnd) + MESSAGE
    asked = f"count = 0\nseed = {kat_seed(0).hex().upper()}\nmlen = 7\nmsg = 6D657373616765\n"
    (tmp_path / "a.req").write_text(f"{asked}pk =\nsk =\nsmlen =\nsm =\n")
    pk, sk, signed = (data.hex().upper() for data in (*keys(), sm))
    response = f"# {NAME}\n\n{asked}pk = {pk}\nsk = {sk}\nsmlen = 2427\nsm = {signed}\n\n"
    assert kemsoc("kat", NAME, tmp_path / "a.req").stdout == response
    for text, status, said in (
        (response, 0, "1 record reproduced"),
        (response.replace("6765\n\n", "6766\n\n"), 1, "field sm: byte 2426 is 66 in the file"),
        (response.replace("2427", "2428"), 2, "smlen is 2428, but field sm has 2427 bytes"),
        (response.replace("msg = ", "# "), 2, "field msg is missing"),
    ):
        (tmp_path / "a.rsp").write_text(text)
        done = kemsoc("kat", NAME, tmp_path / "a.rsp", status=status)
        assert said in done.stdout + done.stderr


def test_with_no_file_the_stored_answers_are_checked():
    assert "ml-dsa-44: 5 stored records reproduced" in kemsoc("kat", NAME).stdout
    assert "--out goes with a FILE" in kemsoc("kat", NAME, "--out", "x", status=2).stderr
