"""The committed results are current, and the docs show them."""

import json
import re

import pytest

from kemsoc.bench import areas, measure, plan, runs, store, transfers
from kemsoc.bench.report import floors, writing
from kemsoc.bench.report.results import Results
from kemsoc.boards import area
from kemsoc.firmware import build
from kemsoc.firmware.catalogue import SCHEMES
from kemsoc.soc.design import design
from on_soc import CHECKOUT, kemsoc

ADVICE = "run ./kemsoc report --update"
SAMPLE = [
    ("ntruhrss701", design("si", "full")),
    ("ntruhps2048677", design("dma", "full")),
    pytest.param("ntruhps2048509", design("sw"), marks=pytest.mark.slow),
    ("ntruhps2048509", design("mmio", "hash")),
    pytest.param("ntruhrss701-r1", design("si", "mul"), marks=pytest.mark.slow),
    ("sntrup761", design("si", "full")),
    ("ml-kem-768", design("si", "full")),
    ("ml-kem-768", design("sw")),
    ("ntruhrss701-r1", design("zynq-sw")),
    # The report measures this on an engine without the units that are idle at its level.
    pytest.param("sntrup653", design("dma", "mul"), marks=pytest.mark.slow),
]


def committed(kind, **fields):
    wanted = {"baseline": "tuned", **fields}.items()
    return {r["operation"]: r for r in store.load(kind) if wanted <= r.items()}


def records_of(name, chosen):
    fields = {key: getattr(chosen, key) for key in ("coupling", "offload", "config", "baseline")}
    driver = {"driver": chosen.driver} if chosen.coupling == "zynq" else {}
    return committed("cycles", scheme=name, **fields, **driver)


def skip_for_another_compiler(record, target=build.VEXRISCV):
    if record["compiler"] != build.compiler_version(target):
        pytest.skip("the results were measured with another compiler")


def wording(text):
    """Without the plots' geometry, whose rounding may depend on the machine."""
    return re.findall(r">([^<>]+)</text>", text) or re.sub(r"base64,[^\"]*", "", text)


def test_the_docs_and_the_report_match_the_results():
    texts = writing.for_checkout(Results(store.load_all()))
    assert all("<!-- report " in texts[page] for page in writing.DOCS_PAGES)
    stale = [
        path.name
        for path, text in texts.items()
        if wording(path.read_text("utf-8")) != wording(text)
    ]
    assert stale == [], f"{ADVICE} --stored"
    assert set(writing.DOCS_FOLDER.iterdir()) <= set(texts)


def test_the_results_cover_the_plan():
    results = Results(store.load_all())
    assert (results.schemes, results.gaps()) == (list(SCHEMES), []), ADVICE


def test_the_results_have_every_floor_that_the_report_shows():
    rows = floors.against_cycles(Results(store.load_all())).rows
    assert len(rows) == 3 * len(plan.FLOOR_SCHEMES) * len(plan.FLOOR_CONFIGS), ADVICE


@pytest.mark.parametrize(("name", "chosen"), SAMPLE, ids=lambda x: getattr(x, "label", x))
def test_a_sample_of_the_results_is_current(name, chosen):
    records = records_of(name, chosen)
    skip_for_another_compiler(records["keygen"], build.target_of(chosen))
    subject = measure.our_subject(chosen, SCHEMES[name])
    for fresh in measure.records(subject, [measure.sample(subject, 0)]):
        if not runs.keeps_floor(chosen):
            fresh = {name: value for name, value in fresh.items() if not name.startswith("floor_")}
        assert fresh.items() <= records[fresh["operation"]].items(), ADVICE


@pytest.mark.parametrize("coupling", ["si", "dma"])
def test_the_transfers_are_current(coupling):
    records = [record for record in store.load("transfers") if record["coupling"] == coupling]
    skip_for_another_compiler(records[0])
    fresh, old = (
        {(r["direction"], r["caches"]): r["cycles"] for r in found}
        for found in (transfers.perform(coupling, {}), records)
    )
    assert fresh == old, ADVICE


def test_a_sample_of_the_areas_is_of_the_present_verilog():
    digests = {record["part"]: record["digest"] for record in store.load("areas")}
    parts = {areas.label(part): part for part in areas.plan([SCHEMES["ntruhrss701"]])}
    for label in ("system for dma", "engine with multiplier, inverter, keccak"):
        assert areas.digest_of(parts[label]) == digests[label], ADVICE


@pytest.mark.slow
def test_an_area_synthesised_afresh_is_the_committed_one():
    part = next(p for p in areas.plan([SCHEMES["ntruhrss701"]]) if p.kind == "engine")
    record = next(r for r in store.load("areas") if r["part"] == areas.label(part))
    assert areas.digest_of(part) == record["digest"], ADVICE
    # Yosys's mapping to LUTs follows the order of the Verilog's blocks, which the digest ignores.
    expected = {name: record[name] for name in area.RESOURCES}
    expected["luts"] = pytest.approx(record["luts"], rel=0.01)
    assert area.resources(area.synthesise(part)) == expected


def assert_fair_baseline(theirs, ours):
    inverts = theirs["operation"] == "keygen" and theirs["scheme"].startswith(("ntruh", "sntrup"))
    factor = 5 if inverts else 1
    assert factor * ours["cycles"] <= theirs["cycles"], theirs


def test_our_software_beats_the_committed_peer():
    assert len(store.load("peer")) >= 12
    for theirs in store.load("peer"):
        ours = committed("cycles", scheme=theirs["scheme"], coupling="sw")
        assert_fair_baseline(theirs, ours[theirs["operation"]])


@pytest.mark.slow
def test_our_software_beats_the_peer_built_afresh():
    records = json.loads(
        kemsoc("bench", "ntruhps2048509", "--coupling", "sw", "--peer", "--json").stdout
    )
    assert [r["implementation"].split()[0] for r in records] == ["kemsoc"] * 3 + ["pqclean"] * 3
    for ours, theirs in zip(records[:3], records[3:], strict=True):
        assert_fair_baseline(theirs, ours)


def test_links_in_the_docs_lead_somewhere():
    pages = [CHECKOUT / "README.md", *(CHECKOUT / "docs").rglob("*.md")]
    links = [(p, link) for p in pages for link in re.findall(r"\]\(([^)#:]+)[)#]", p.read_text())]
    assert links
    assert [link for page, link in links if not (page.parent / link).exists()] == []
