"""`kemsoc leak`, and the floor that `bench` shows."""

import json
from types import SimpleNamespace

import pytest

from kemsoc.bench.measuring import leaks
from kemsoc.bench.measuring.subject import Subject
from kemsoc.bench.workloads import trials
from kemsoc.firmware.catalogue import KEMS, SCHEMES
from kemsoc.firmware.toolchain import build
from kemsoc.sim.job import Job
from kemsoc.sim.simulators import RAM_BYTES
from kemsoc.soc.design import design
from kemsoc.support.errors import RunError
from on_soc import FIRMWARE, case, kemsoc

PLANTED = FIRMWARE / "planted_leaks.c"
QUICK = ("ml-kem-512", "ntruhps2048509", "ees401ep1", "rsa-512")
# The list of docs/security.md.
FORCED = {
    "kyber": ["keygen"],
    "newhope": ["keygen"],
    "ntru_encrypt": ["keygen", "encaps", "decaps"],
}


def records(name):
    return json.loads(kemsoc("leak", name, "--json").stdout)


@pytest.mark.parametrize(
    ("kind", "what"),
    [
        ("BRANCH", "the way that a branch goes"),
        ("LOOKUP", "the address of a load or store"),
        ("ENGINE_REGISTER", "an address in the engine's registers"),
    ],
)
def test_a_planted_leak_is_named(kind, what):
    scheme, chosen = KEMS["ntruhps2048509"], design()
    sources, flags = [PLANTED, build.app_sources("job")[0]], [*build.STRICT, f"-D{kind}"]
    image = build.build(build.Recipe(chosen, [scheme], sources, RAM_BYTES, flags))
    found = leaks.of_operation(Subject(chosen, scheme, image), "decaps", 1)
    [leaking] = [finding for finding in found if finding.verdict == "leak"]
    assert (leaking.varied, leaking.difference.what) == ("another secret key", what)
    assert leaking.difference.place.startswith("leak (")


def cases(schemes):
    return [case(s.name, quick=s.name in QUICK) for s in schemes]


@pytest.mark.parametrize("name", cases(s for s in SCHEMES.values() if s.family != "modexp"))
def test_only_what_a_scheme_forces_differs(name):
    found = records(name)
    assert {record["operation"] for record in found} == set(SCHEMES[name].operations)
    differing = {record["operation"] for record in found if record["verdict"] != "same"}
    assert differing == set(FORCED.get(SCHEMES[name].family, ()))


@pytest.mark.parametrize("name", cases(s for s in SCHEMES.values() if s.family == "modexp"))
def test_only_the_exponent_shows_and_not_in_the_fixed_window(name):
    found = {(r["operation"], r["varied"]): r["verdict"] for r in records(name)}
    assert found == {
        **{(method, "another modulus and base"): "same" for method in SCHEMES[name].operations},
        **{(method, "another exponent"): "forced" for method in ("l2r", "r2l", "sliding")},
        ("fixed", "another exponent"): "same",
    }


def test_a_scheme_that_always_draws_again_is_refused_and_does_not_hang():
    def retried(*_):
        return SimpleNamespace(run=SimpleNamespace(calls=["refused", "kept"]))

    subject = Subject(design(), KEMS["sntrup653"], None)
    with pytest.raises(RunError, match="sntrup653 keygen draws again with nearly every seed"):
        trials.with_other_seeds(retried, subject, Job(["keygen"]), 1)


def test_the_floor_is_the_multiplier_s_time():
    n, lanes = KEMS["ntruhps2048509"].n, design().lanes
    _, encaps, _ = json.loads(kemsoc("bench", "ntruhps2048509", "--json").stdout)
    product = (n + 9) * -(-n // lanes) + n // 4
    assert encaps["floor_by"] == "multiplier"
    assert encaps["floor_cycles"] == pytest.approx(product, rel=0.01)
    assert encaps["floor_cycles"] < encaps["cycles"]
