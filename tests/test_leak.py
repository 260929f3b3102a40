"""`kemsoc leak`, and the floor that `bench` shows."""

import json

import pytest

from kemsoc.bench import leaks
from kemsoc.bench.subject import Subject
from kemsoc.firmware import build
from kemsoc.firmware.catalogue import KEMS
from kemsoc.sim.model import RAM_BYTES
from kemsoc.soc.design import design
from on_soc import FIRMWARE, kemsoc

PLANTED = FIRMWARE / "planted_leaks.c"


def verdicts(*arguments):
    records = json.loads(kemsoc("leak", *arguments, "--json").stdout)
    return {(r["operation"], r["verdict"]) for r in records}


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


@pytest.mark.parametrize(
    "name",
    [
        pytest.param(
            name, marks=() if name in ("ml-kem-512", "ntruhps2048509") else pytest.mark.slow
        )
        for name in KEMS
    ],
)
def test_only_what_a_scheme_forces_differs(name):
    found = verdicts(name)
    assert {operation for operation, verdict in found if verdict != "same"} == set(
        KEMS[name].forced_leaks
    )


def test_the_floor_is_the_multiplier_s_time():
    n, lanes = KEMS["ntruhps2048509"].n, design().lanes
    _, encaps, _ = json.loads(kemsoc("bench", "ntruhps2048509", "--json").stdout)
    product = (n + 9) * -(-n // lanes) + n // 4
    assert encaps["floor_by"] == "multiplier"
    assert encaps["floor_cycles"] == pytest.approx(product, rel=0.01)
    assert encaps["floor_cycles"] < encaps["cycles"]
