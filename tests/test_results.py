"""The committed results are current, and the docs show them."""

import json
import re

import pytest

from kemsoc.bench import measure, publish, store
from kemsoc.firmware import build
from kemsoc.firmware.catalogue import SCHEMES
from kemsoc.soc.design import design
from on_soc import CHECKOUT, kemsoc

ADVICE = "measure again and run: python -m kemsoc.bench.publish FILE.json"


def committed(kind, **fields):
    wanted = {"baseline": "tuned", **fields}.items()
    return {r["operation"]: r for r in store.load(kind) if wanted <= r.items()}


@pytest.mark.parametrize("page", publish.PAGES, ids=lambda page: page.name)
def test_tables_match_the_results(page):
    assert "<!-- table" in page.read_text()
    assert publish.redraw(page.read_text()) == page.read_text(), ADVICE


@pytest.mark.parametrize(
    ("name", "coupling", "offload"),
    [
        ("ntruhrss701", "si", "full"),
        ("ntruhps2048677", "dma", "full"),
        ("ntruhps2048509", "sw", "none"),
    ],
)
def test_a_sample_of_the_results_is_current(name, coupling, offload):
    records = committed("cycles", scheme=name, coupling=coupling, offload=offload, config="medium")
    if records["keygen"]["compiler"] != build.compiler_version():
        pytest.skip("the results were measured with another compiler")
    calls = measure.sample(measure.our_subject(design(coupling, offload), SCHEMES[name]), 0)
    assert {op: call.cycles for op, call in calls.items()} == {
        op: record["cycles"] for op, record in records.items()
    }, ADVICE


def assert_fair_baseline(theirs, ours):
    factor = 5 if theirs["operation"] == "keygen" and "ntrulpr" not in theirs["scheme"] else 1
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
    pages = [CHECKOUT / "README.md", *(CHECKOUT / "docs").glob("*.md")]
    links = [(p, link) for p in pages for link in re.findall(r"\]\(([^)#:]+)[)#]", p.read_text())]
    assert links
    assert [link for page, link in links if not (page.parent / link).exists()] == []
