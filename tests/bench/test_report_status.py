"""`kemsoc report --status`, and the snapshot that an update leaves."""

import json
import shutil

import pytest

from kemsoc.bench.records import (
    imported_results,
    provenance,
    report_steps,
    snapshot,
    source_digests,
    staleness,
    store,
)
from kemsoc.bench.records.snapshot import Snapshot
from kemsoc.bench.records.staleness import State
from kemsoc.bench.report import writing
from kemsoc.boards import digests
from kemsoc.firmware.catalogue import SCHEMES
from kemsoc.host import cli
from kemsoc.support import cache
from kemsoc.support.errors import RunError
from samples.made_up_results import ROUTE

SABER, NTRU = SCHEMES["saber"], SCHEMES["ntruhps2048509"]


def current_records(schemes):
    stored = {kind: [] for kind in store.KEYS}
    for step in report_steps.steps(schemes):
        stored[step.kind].append(step.fields | {"source_digest": step.source_digest()})
    return stored


@pytest.fixture
def edit(monkeypatch):
    """Makes one source file look changed."""

    def forget():
        source_digests._of_gateware.cache_clear()
        source_digests._of_common_firmware.cache_clear()

    def change(name):
        changed, of_file = provenance.CHECKOUT / name, source_digests._of_file
        assert changed.is_file()
        monkeypatch.setattr(source_digests, "_of_file", lambda p: of_file(p) + "!" * (p == changed))
        forget()

    yield change
    forget()


@pytest.mark.parametrize(
    ("name", "is_affected"),
    [
        ("firmware/schemes/saber/family.py", lambda v: v.subject == "saber"),
        ("firmware/schemes/kyber/family.py", lambda v: False),
        ("firmware/ops/wipe.c", lambda v: "areas" not in v.kind),
        ("firmware/links/link.h", lambda v: "areas" not in v.kind and v.label != "sw"),
        ("cores/engine.py", lambda v: not v.label.endswith(("sw", "VexRiscv"))),
        ("soc/vexriscv.py", lambda v: True),
        ("soc/zynq/top.py", lambda v: False),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_edit_makes_just_what_it_is_part_of_stale(edit, name, is_affected):
    stored = current_records([SABER, NTRU])
    edit(name)
    verdicts = staleness.verdicts(stored, [SABER, NTRU])
    assert len(verdicts) > 20
    assert [
        v for v in verdicts if v.state != (State.STALE if is_affected(v) else State.CURRENT)
    ] == []


def test_a_comment_is_no_edit():
    assert source_digests.code_of('"""Why."""\n\nx = 1  # one\n', ".py") == source_digests.code_of(
        "x = 1", ".py"
    )
    assert source_digests.code_of("// Why.\nint x; /* one\n two */\n", ".c") == "int x;"
    assert source_digests.code_of('puts("a // b");', ".c") == 'puts("a // b");'


@pytest.fixture
def results_folder(tmp_path, monkeypatch):
    shutil.copytree(store.FOLDER, tmp_path / "results")
    monkeypatch.setattr(store, "FOLDER", tmp_path / "results")
    monkeypatch.setattr("signal.signal", lambda *_: None)
    (store.FOLDER / snapshot.FILE_NAME).write_text(Snapshot("abc123").as_json())
    return store.FOLDER


def test_the_status_names_what_is_stale_or_missing(results_folder, monkeypatch, capsys):
    stored = current_records([NTRU])
    del stored["cycles"][0]
    stored["cycles"][-1]["source_digest"] = "other"
    del stored["cycles"][-2]["source_digest"]
    route = next(route for route in store.load("routes") if NTRU.name in route["schemes"])
    stored["routes"] = [{name: value for name, value in route.items() if name != "digest"}]
    for kind, records in stored.items():
        (results_folder / f"{kind}.json").write_text(store.as_json(records))
    monkeypatch.delattr(cache, "cached")  # nothing may be built

    assert cli.main(["report", "--status", NTRU.name]) == 0
    output = capsys.readouterr().out
    assert output.startswith(
        "The committed results are a snapshot of commit abc123.\n\n"
        "Runs: 10 current, 2 stale, 1 missing\n"
        "  stale: ntruhps2048509 on si/full at medium, si-mem/full at medium\n"
        "  missing: ntruhps2048509 on sw\n\n"
        "Transfers: 4 current, 0 stale, 0 missing\n"
    )
    assert "Routes: 0 current, 1 stale, 0 missing\n  stale: ntruhps2048509" in output


def test_the_status_knows_the_coupling_study(edit):
    scheme = SCHEMES["ntruhrss701-r1"]
    stored = current_records([scheme])
    edit("bench/records/coupling_study.py")
    stale = [v for v in staleness.verdicts(stored, [scheme]) if v.state is not State.CURRENT]
    assert [(v.kind, v.state) for v in stale] == [("couplings", State.STALE)] * 8


def test_an_imported_route_is_current_while_its_digest_is(tmp_path):
    report = ROUTE | {"baudrate": 115200, "ram_bytes": 48 * 1024}
    path = tmp_path / "report.json"
    path.write_text(json.dumps(report | {"route_digest": digests.route_digest(report)}))
    [route] = imported_results.read(path)["routes"]
    stored = current_records([NTRU]) | {"routes": [route, route | {"seed": route["seed"] + 1}]}
    states = [v.state for v in staleness.verdicts(stored, [NTRU]) if v.kind == "routes"]
    assert states == [State.CURRENT, State.STALE]


@pytest.mark.parametrize(
    ("arguments", "failures", "expected"),
    [
        ([], [], Snapshot("def456")),
        ([], [report_steps.Failure("a run", "its cause")], Snapshot("abc123", "def456")),
        (["saber"], [], Snapshot("abc123", "def456")),
        (["--stored"], [], Snapshot("abc123")),
        (["--only", "cycles"], [], Snapshot("abc123", "def456")),
        (["--only", "couplings"], [], Snapshot("abc123", "def456")),
    ],
)
def test_only_a_whole_update_makes_a_new_snapshot(
    results_folder, monkeypatch, arguments, failures, expected
):
    written = {}
    monkeypatch.setattr(provenance, "commit", lambda: "def456")
    monkeypatch.setattr(report_steps, "collect", lambda *_: ({}, failures))
    monkeypatch.setattr(writing, "documents", lambda *_: {})
    monkeypatch.setattr(writing, "write", lambda texts, _folder: written.update(texts))
    assert cli.main(["report", "--update", *arguments]) == len(failures)
    assert written[results_folder / snapshot.FILE_NAME] == expected.as_json()
    assert all(expected.phrase in written[page] for page in writing.DOCS_PAGES)


def test_a_damaged_snapshot_is_named(results_folder):
    (results_folder / snapshot.FILE_NAME).write_text(json.dumps({"format": 1}))
    with pytest.raises(RunError, match=r"snapshot\.json are not in format 1"):
        snapshot.load()
