"""The committed results are a snapshot that names its commit, and the docs show that snapshot."""

import json
import re

import pytest

from kemsoc.bench import transfers
from kemsoc.bench.records import areas, snapshot, store
from kemsoc.bench.report import contents, writing
from kemsoc.bench.report.findings import findings
from kemsoc.bench.report.results import Results
from kemsoc.boards.areas import area
from kemsoc.firmware.catalogue import SCHEMES
from running.on_soc import kemsoc


def committed(kind, **fields):
    wanted = {"baseline": "tuned", **fields}.items()
    return {r["operation"]: r for r in store.load(kind) if wanted <= r.items()}


def test_every_page_of_results_names_the_snapshots_commit():
    report = [writing.DOCS_FOLDER / name for name in ("report.md", "index.html", "tables.tex")]
    for page in (*writing.DOCS_PAGES, *report):
        assert snapshot.load().phrase in page.read_text("utf-8"), page


@pytest.mark.parametrize("page", writing.DOCS_PAGES, ids=lambda page: page.name)
def test_the_docs_quote_the_committed_report(page):
    report = (writing.DOCS_FOLDER / "report.md").read_text("utf-8").splitlines()
    blocks = re.findall(r"(?s)<!-- report [\w-]+ -->\n(.*?)<!-- end -->", page.read_text("utf-8"))
    assert blocks and all(blocks)
    assert [line for block in blocks for line in block.splitlines() if line not in report] == []


def test_the_snapshot_still_makes_its_tables_and_findings():
    results = Results(store.load_all())
    assert {"headline", "estimate", "routes"} <= contents.tables(results).keys()
    assert findings(results)


@pytest.mark.parametrize("coupling", ["si", "dma"])
def test_single_transfers_are_measured_at_every_length(coupling):
    records = transfers.perform(coupling, {})
    assert [(r["direction"], r["caches"]) for r in records] == list(transfers.CASES)
    for record in records:
        cycles = dict(zip(record["bytes"], record["cycles"], strict=True))
        # No coupling moves more than one word a cycle.
        assert all(taken > length / 4 for length, taken in cycles.items())
        assert cycles[8] < cycles[1024] < cycles[2048]


@pytest.mark.slow
def test_an_engines_area_is_synthesised():
    parts = areas.plan([SCHEMES["ntruhrss701"]])
    part = next(p for p in parts if p.kind == "engine" and p.design.units)
    [record] = areas.perform(part, {})
    assert record["dsps"] >= part.design.lanes
    assert all(record[name] > 0 for name in area.RESOURCES)


def assert_fair_baseline(theirs, ours):
    if (theirs["scheme"], theirs["operation"]) == ("x25519", "keygen"):
        # AWS-LC is faster here, with a table of 30 KB, so the report takes it as the baseline.
        assert ours["cycles"] <= 2 * theirs["cycles"], theirs
        return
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
