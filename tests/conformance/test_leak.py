"""Secrets steer nothing: runs that differ only in their secrets take the same path."""

import json
import random
from types import SimpleNamespace

import pytest

from kemsoc.bench.measuring import leaks
from kemsoc.bench.measuring.subject import Subject
from kemsoc.firmware import known_answers
from kemsoc.firmware.catalogue import KEMS, SCHEMES
from kemsoc.firmware.toolchain import build, compiler, source_tree
from kemsoc.firmware.toolchain.recipe import Recipe
from kemsoc.sim.job import Job, run_job
from kemsoc.sim.simulators import RAM_BYTES
from kemsoc.soc.design import design
from kemsoc.support.errors import RunError
from kemsoc.support.parallel import Observer
from running.measured import footprint, measured
from running.on_soc import FIRMWARE, kemsoc
from session.coverage_plan import on_designs, on_sets, shared

PLANTED = FIRMWARE / "schemes/planted_leaks.c"
HPS = "ntruhps2048509"
# The list of docs/security.md.
FORCED = {
    "ml_kem": ["keygen"],
    "kyber": ["keygen"],
    "newhope": ["keygen"],
    "x_wing": ["keygen", "decaps"],
}


# Nothing public steers these either, so all their records take one path.
ONE_PATH = [
    name
    for name, s in KEMS.items()
    if s.family in ("ntru", "ntru_prime", "ntru_encrypt", "saber", "hqc")
]


@on_designs(
    {
        "sw": [HPS, "lightsaber"],
        "si/hash": ["lightsaber"],
        "si/full": [HPS, "ntruhrss701", "ntruhrss701-r1", "sntrup653", "ntrulpr653", "lightsaber"],
        "mmio/full": [HPS],
        "dma/full": [HPS],
        "si-mem/full": [HPS],
    },
    ONE_PATH,
)
def test_two_records_take_one_path(chosen, name):
    """The first run is that of test_alignment.py."""
    first, second = (measured(chosen, name, count, offset=1) for count in (1, 2))
    assert footprint(first) == footprint(second)
    for call in first.values():
        assert call.profile.cycles == call.cycles, "the simulator and the CPU's counter disagree"


@pytest.mark.slow
@pytest.mark.parametrize("name", ONE_PATH)
def test_every_record_takes_one_path(name):
    first, *others = (footprint(measured(design(), name, count)) for count in range(5))
    assert others == [first] * 4


def test_a_planted_leak_changes_the_footprint():
    scheme, chosen = KEMS[HPS], design()
    sources = [FIRMWARE / "schemes/own_coins.c", source_tree.app_sources("job")[0]]
    image = build.build(Recipe(chosen, [scheme], sources, RAM_BYTES, ["-DLEAK"]))
    pk = known_answers.verified_answer(scheme)["pk"]
    first, second = (
        run_job(chosen, scheme, Job(["encaps"], {"pk": pk, "encaps_coins": coins}), image)
        for coins in (random.Random(n).randbytes(sum(scheme.draws["encaps"])) for n in (0, 1))
    )
    assert first.calls["encaps"].profile.fingerprint != second.calls["encaps"].profile.fingerprint


@pytest.mark.parametrize(
    ("kind", "what"),
    [
        ("BRANCH", "the way that a branch goes"),
        ("LOOKUP", "the address of a load or store"),
        ("ENGINE_REGISTER", "an address in the engine's registers"),
    ],
)
def test_a_planted_leak_is_named(kind, what):
    scheme, chosen = KEMS[HPS], design()
    sources, flags = [PLANTED, source_tree.app_sources("job")[0]], [*compiler.STRICT, f"-D{kind}"]
    image = build.build(Recipe(chosen, [scheme], sources, RAM_BYTES, flags))
    found = leaks.of_operation(Subject(chosen, scheme, image), "decaps", 1)
    [leaking] = [finding for finding in found if finding.verdict == "leak"]
    assert (leaking.varied, leaking.difference.what) == ("another secret key", what)
    assert leaking.difference.place.startswith("leak (")


@on_sets(
    [name for name, scheme in SCHEMES.items() if scheme.family not in ("modexp", "ml_dsa")],
    quick=["ml-kem-512", "ees401ep1"],
)
def test_only_what_a_scheme_forces_differs(name):
    """tests/schemes/test_ml_dsa_rtl.py has ML-DSA, whose verdicts differ from row to row."""
    scheme = SCHEMES[name]
    found = leaks.examine([scheme], shared(design(), name), 1, Observer())
    assert {finding.operation for finding in found} == set(scheme.operations)
    differing = {finding.operation for finding in found if finding.verdict != "same"}
    assert differing == set(FORCED.get(scheme.family, ()))


@on_sets([name for name, scheme in SCHEMES.items() if scheme.family == "modexp"])
def test_only_the_exponent_shows_and_not_in_the_fixed_window(name):
    records = json.loads(kemsoc("leak", name, "--json").stdout)
    found = {(r["operation"], r["varied"]): r["verdict"] for r in records}
    assert found == {
        **{(method, "another modulus and base"): "same" for method in SCHEMES[name].operations},
        **{(method, "another exponent"): "forced" for method in ("l2r", "r2l", "sliding")},
        ("fixed", "another exponent"): "same",
    }


def test_a_scheme_that_always_draws_again_is_refused_and_does_not_hang(monkeypatch):
    monkeypatch.setattr(leaks, "_run", lambda *_: SimpleNamespace(calls=["refused", "kept"]))
    subject = Subject(design(), KEMS["sntrup653"], None)
    with pytest.raises(RunError, match="sntrup653 keygen draws again with nearly every seed"):
        leaks.of_operation(subject, "keygen", 1)


def test_the_floor_is_the_multiplier_s_time():
    n, lanes = KEMS[HPS].n, design().lanes
    _, encaps, _ = json.loads(kemsoc("bench", HPS, "--json").stdout)
    product = (n + 9) * -(-n // lanes) + n // 4
    assert encaps["floor_by"] == "multiplier"
    assert encaps["floor_cycles"] == pytest.approx(product, rel=0.01)
    assert encaps["floor_cycles"] < encaps["cycles"]
