"""ML-KEM on the command line: ACVP JSON, key files, and exchanges with kyber-py."""

import json
import random
from functools import partial
from pathlib import Path

import pytest
from kyber_py.ml_kem import ML_KEM_512, ML_KEM_768, ML_KEM_1024

from kemsoc.firmware.catalogue import SCHEMES
from kemsoc.host.formats import acvp_files
from kemsoc.sim.job import Job, job_firmware, run_job
from kemsoc.soc.design import design
from kemsoc.support.errors import UsageError
from running.on_soc import run_kemsoc
from samples.acvp_samples import Q, vector_sets, with_coefficient
from samples.damage import flipped
from samples.shared_vectors import vector_path

OUTSIDE = {"ml-kem-512": ML_KEM_512, "ml-kem-768": ML_KEM_768, "ml-kem-1024": ML_KEM_1024}


@pytest.fixture
def kemsoc(tmp_path):
    return partial(run_kemsoc, cwd=tmp_path)


def cases_of(prompt, results=None):
    parsed = (
        item and acvp_files.parse(Path("f.json"), json.dumps(item)) for item in (prompt, results)
    )
    return acvp_files.cases(*parsed)


def test_a_prompt_is_answered_as_the_outside_implementation_does(kemsoc, tmp_path):
    prompt, results = vector_sets()
    version = {"acvVersion": "1.0"}
    text = json.dumps([version, prompt], indent=1).replace("\n", "\r\n")
    (tmp_path / "request").write_bytes(text.encode("utf-16"))
    assert json.loads(kemsoc("kat", "ml-kem", "request").stdout) == [version, results]

    result = kemsoc("kat", "ml-kem-768", "request", "--out", "response.json")
    assert "Left out: 8" in result.stderr
    response = json.loads((tmp_path / "response.json").read_text())[1]
    assert response["testGroups"] == results["testGroups"][-1:]


def test_key_generation_takes_d_and_then_z(kemsoc, tmp_path):
    d, z = bytes(range(32)), bytes(range(32, 64))
    ek, dk = ML_KEM_768.key_derive(d + z)
    test = {"tcId": 1, "z": z.hex(), "d": d.hex(), "ek": ek.hex(), "dk": dk.hex()}
    group = {"tgId": 1, "parameterSet": "ML-KEM-768", "tests": [test]}
    (tmp_path / "both.json").write_text(json.dumps({"mode": "keyGen", "testGroups": [group]}))
    assert "1 test reproduced" in kemsoc("kat", "ml-kem-768", "both.json").stdout


def seed_keys(*layouts):
    """A set of revision FIPS203-tr1, with a test for each way to give the key, and its answers."""
    seed = bytes(range(64))
    ek, dk = ML_KEM_512.key_derive(seed)
    k, c = ML_KEM_512._encaps_internal(ek, bytes(32))
    values = {"seed": seed, "d": seed[:32], "z": seed[32:], "dk": dk}
    # The rejection key of a wrong ciphertext shows that z is used too.
    pairs = ((c, k), (flipped(c, 3), ML_KEM_512.decaps(dk, flipped(c, 3))))
    tests = [
        {name: values[name].hex() for name in layout.split()} | {"c": ct.hex(), "k": ss.hex()}
        for layout in layouts
        for ct, ss in pairs
    ]
    group = {"tgId": 1, "parameterSet": "ML-KEM-512", "function": "decapsulation"}
    group |= {"keyFormat": "seed", "tests": [{"tcId": i, **test} for i, test in enumerate(tests)]}
    return {"mode": "encapDecap", "revision": "FIPS203-tr1", "testGroups": [group]}


def test_decapsulation_keys_may_be_seeds(kemsoc, tmp_path):
    (tmp_path / "seeds.json").write_text(json.dumps(seed_keys("d z", "seed")))
    assert "4 tests reproduced" in kemsoc("kat", "ml-kem", "seeds.json").stdout


@pytest.mark.parametrize(
    ("layout", "stated", "used"),
    [
        ("d z seed dk", "seed", "seed"),
        ("d z dk", "expanded", "dk"),
        ("d z dk", "none", "dk"),
        ("seed", "none", "seed"),
    ],
)
def test_the_stated_format_of_a_key_is_the_one_used(layout, stated, used):
    vectors = seed_keys(layout)
    vectors["testGroups"][0]["keyFormat"] = stated
    assert set(cases_of(vectors)[0].given) == {used, "c"}


@pytest.mark.parametrize(
    ("layout", "change", "message"),
    [
        ("d", {}, "field z is missing"),
        ("dk", {}, "field d is missing"),
        ("seed", {"seed": "00" * 32}, "field seed has 32 bytes, but ml-kem-512 needs 64"),
        ("seed", {"z": "00" * 32}, "field z disagrees with field seed"),
        ("seed", {"keyFormat": "pem"}, "keyFormat must be seed or expanded"),
        ("d z", {"d": "d: " + "00" * 32}, "field d is not a string of pairs"),
    ],
)
def test_bad_seeds_are_refused(layout, change, message):
    vectors = seed_keys(layout)
    vectors["testGroups"][0]["tests"][0] |= change
    with pytest.raises(UsageError, match=f"tcId 0: {message}"):
        cases_of(vectors)


def test_wrong_results_are_named_and_nothing_is_written(kemsoc, tmp_path):
    prompt, results = vector_sets()
    results["testGroups"][2]["tests"][0]["k"] = "00" * 32
    results["testGroups"][3]["tests"][1]["testPassed"] = True
    (tmp_path / "prompt.json").write_text(json.dumps(prompt))
    (tmp_path / "results.json").write_text(json.dumps(results))
    for arguments in (["prompt.json", "--expected", "results.json"], ["results.json"]):
        result = kemsoc("kat", "ml-kem-512", *arguments, "--out", "response.json")
        assert result.returncode == 1
        assert "tgId 3, tcId 30, field k: byte 0 is 00 in the file" in result.stderr
        assert "tcId 41, field testPassed: true in the file and false" in result.stderr
        assert not (tmp_path / "response.json").exists()


@pytest.mark.parametrize("mode", ["keyGen", "encapDecap"])
def test_nists_vectors(kemsoc, mode):
    results = vector_path(f"acvp/ML-KEM-{mode}-FIPS203/expectedResults.json")
    if not results:
        pytest.skip("NIST's ACVP files do not lie beside the checkout")
    result = kemsoc("kat", "ml-kem", results.with_name("prompt.json"))
    assert json.loads(result.stdout) == json.loads(results.read_text())


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda p, r: p.update(algorithm="SLH-DSA"), "is for 'SLH-DSA'"),
        (lambda p, r: p.update(algorithm="ML-DSA"), "unknown parameterSet 'ml-kem-512'"),
        (lambda p, r: p.update(testGroups=[]), "testGroups is missing or empty"),
        (lambda p, r: p["testGroups"][0].update(parameterSet="ML-KEM-1"), "unknown parameterSet"),
        (lambda p, r: p["testGroups"][0].update(function="sign"), "tgId 1: unknown function"),
        (lambda p, r: p["testGroups"][2].pop("dk"), "tcId 30: field dk is missing"),
        (lambda p, r: p["testGroups"][0]["tests"][0].update(m="AB"), "m has 1 bytes, but"),
        (lambda p, r: p["testGroups"][0]["tests"][0].update(m="xy"), "m is not a string of pairs"),
        (lambda p, r: p["testGroups"][3]["tests"][1].update(tcId=40), "tcId 40 is there twice"),
        (lambda p, r: p["testGroups"].pop(), "tcId 60 is not in"),
        (lambda p, r: r["testGroups"].pop(0), "tcId 10: field c is missing"),
        (lambda p, r: r.update(vsId=8), "differ in vsId"),
    ],
)
def test_bad_sets_are_refused_by_place(spoil, message):
    prompt, results = vector_sets()
    spoil(prompt, results)
    with pytest.raises(UsageError, match=message):
        cases_of(prompt, results)


def test_a_file_with_some_answers_does_not_pass_for_checked():
    prompt, results = vector_sets()
    prompt["testGroups"][1]["tests"][0] |= results["testGroups"][1]["tests"][0]
    with pytest.raises(UsageError, match="tcId 10 has no answer"):
        cases_of(prompt)


@pytest.mark.parametrize(
    "text", ['{"testGroups": [', '{"a":' * 100_000, '{"a": 1' + "0" * 5000 + "}"], ids=len
)
def test_broken_json_is_bad_input(text):
    with pytest.raises(UsageError, match=r"not valid JSON|too large"):
        acvp_files.parse(Path("f.json"), text)


@pytest.mark.parametrize("name", OUTSIDE)
def test_seeded_exchanges_with_kyber_py_agree_both_ways(name):
    scheme, outside, soc, rng = SCHEMES[name], OUTSIDE[name], design(), random.Random(name)
    image = job_firmware(soc, scheme)

    def run(operation, **inputs):
        return run_job(soc, scheme, Job([operation], inputs), image).outputs

    for _ in range(4):
        ours = run("keygen", keygen_coins=rng.randbytes(64))
        ss, ct = outside._encaps_internal(ours["pk"], rng.randbytes(32))
        assert run("decaps", sk=ours["sk"], ct=ct)["decapsulated"] == ss

        ek, dk = outside.key_derive(rng.randbytes(64))
        sent = run("encaps", pk=ek, encaps_coins=rng.randbytes(32))
        assert outside.decaps(dk, sent["ct"]) == sent["ss"]


@pytest.mark.parametrize("coupling", ["si", "sw"])
def test_invalid_keys_are_refused_by_name_with_no_output(kemsoc, tmp_path, coupling):
    ek, dk = ML_KEM_768.key_derive(bytes(64))
    _, ct = ML_KEM_768._encaps_internal(ek, bytes(32))
    inputs = {"high": with_coefficient(ek, 300, Q), "stale": flipped(dk, 2336), "ct": ct}
    inputs |= {"long": ek + b"\0", "sk": dk, "short": ct[:-1]}
    for name, data in inputs.items():
        (tmp_path / name).write_bytes(data)
    for arguments, message in (
        ("encaps --pk high --ct out", "public key high is not valid for ml-kem-768: a coefficient"),
        ("encaps --pk long --ct out", "public key long has 1185 bytes"),
        ("decaps --sk stale --ct ct", "secret key stale is not valid for ml-kem-768: its stored"),
        ("decaps --sk sk --ct short", "ciphertext short has 1087 bytes"),
    ):
        result = kemsoc(*arguments.split(), "ml-kem-768", "--ss", "ss", "--coupling", coupling)
        assert (result.returncode, message in result.stderr) == (2, True), result.stderr
        assert {path.name for path in tmp_path.iterdir()} == set(inputs)
