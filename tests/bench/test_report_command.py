"""`kemsoc report`: what it keeps, what it imports and what it refuses."""

import json
import os
import signal
import subprocess
import sys
from dataclasses import replace

import pytest

from kemsoc.bench.measuring import measure
from kemsoc.bench.records import (
    cached_runs,
    coupling_study,
    imported_results,
    plan,
    provenance,
    report_steps,
    store,
)
from kemsoc.bench.report import plots
from kemsoc.firmware import native
from kemsoc.firmware.catalogue import SCHEMES
from kemsoc.firmware.fitting import equipped
from kemsoc.firmware.toolchain.image import Image
from kemsoc.host import cli
from kemsoc.sim import simulators
from kemsoc.soc.design import design
from kemsoc.support import cache
from kemsoc.support.errors import RunError
from kemsoc.support.parallel import Observer
from running.measured import measured
from running.on_soc import kemsoc
from samples import made_up_results as made_up
from samples.made_up_results import PEER, ROUTE

SCHEME = SCHEMES["ntruhps2048509"]
# Its runs are the shortest.
QUICK = SCHEMES["ml-kem-512"]
# The command, with a plan whose first runs are short and need no simulator of their own.
SHORT_PLAN = """
import sys
from kemsoc.bench.records import plan
from kemsoc.host import cli
from kemsoc.soc.design import design
designs = design("si"), design("dma"), design("si", "hash"), design("sw")
plan.runs = lambda schemes: [plan.Run(scheme, item) for scheme in schemes for item in designs]
sys.exit(cli.main())
"""


@pytest.fixture
def kept_runs(tmp_path, monkeypatch):
    """A cache with no finished runs, which shares all that is slow to build."""
    private = tmp_path / "cache"
    private.mkdir()
    # After one run, the cache has every kind of entry that a run needs.
    measured(design(), QUICK.name)
    native.kat_seed(0)
    for kind in cache.cache_root().iterdir():
        if kind.is_dir() and kind.name != "results":
            (private / kind.name).symlink_to(kind)
    monkeypatch.setenv("KEMSOC_CACHE", str(private))
    return lambda: {path: path.stat().st_ino for path in private.glob("results/*/records.json")}


def test_an_interrupted_report_keeps_its_finished_runs(kept_runs, tmp_path):
    def interrupt_after(count):
        arguments = [sys.executable, "-P", "-c", SHORT_PLAN, "report", QUICK.name, "--jobs", "1"]
        arguments += ["--output-dir", tmp_path / "out"]
        with subprocess.Popen(arguments, stderr=subprocess.PIPE, text=True) as process:
            next(line for line in process.stderr if f"[{count}/" in line)
            process.send_signal(signal.SIGTERM)
            assert process.stderr.read().endswith("kemsoc: interrupted\n")
        assert process.returncode == 128 + signal.SIGTERM
        return kept_runs()

    first, second = interrupt_after(1), interrupt_after(2)
    assert len(first) >= 1
    assert len(second) >= 2
    assert first.items() <= second.items()
    assert list((tmp_path / "out").iterdir()) == []


def test_a_finished_run_is_not_repeated(kept_runs, monkeypatch):
    run = plan.Run(QUICK, design("si"))
    records = cached_runs.perform(run, {})
    monkeypatch.delattr(measure, "sample")
    assert cached_runs.perform(run, {}) == records
    assert len(kept_runs()) == 1
    assert {"commit", "compiler", "flags", "simulator", "digest"} <= records[0].keys()


def test_the_study_runs_the_same_code_at_other_addresses(kept_runs, monkeypatch):
    monkeypatch.setattr(coupling_study, "CODE_GAPS", coupling_study.CODE_GAPS[:2])
    run = plan.Run(QUICK, equipped(design(), QUICK))
    encaps, decaps = coupling_study.perform(run, {})
    usual = measured(design(), QUICK.name)
    for record in (encaps, decaps):
        first, shifted = record["cycles"]
        assert first == pytest.approx(usual[record["operation"]].cycles, rel=0.02)
        assert shifted == pytest.approx(first, rel=0.1)
    assert any(len(set(record["cycles"])) == 2 for record in (encaps, decaps))


def test_a_run_is_known_by_its_firmware_and_verilog(tmp_path, monkeypatch):
    subject = measure.our_subject(design("si"), SCHEME)
    digest = cached_runs.digest_of(subject)
    patched = Image(subject.image.elf)
    patched.memory = patched.memory[:-1] + bytes([patched.memory[-1] ^ 1])
    assert cached_runs.digest_of(replace(subject, image=patched)) != digest

    original = simulators.sources(subject.design)

    def with_verilog(name, addition):
        (folder := tmp_path / name).mkdir()
        for path in original.iterdir():
            (folder / path.name).write_text(path.read_text() + addition * (path.name == "Cfu.v"))
        monkeypatch.setattr(simulators, "sources", lambda *_: folder)
        return cached_runs.digest_of(subject)

    assert with_verilog("copy", "") == digest
    assert with_verilog("changed", "module other; endmodule\n") != digest


def test_comments_and_the_order_of_blocks_change_no_digest(tmp_path):
    def digest(name, *parts):
        (tmp_path / name).mkdir()
        (tmp_path / name / "a.v").write_text("".join(parts))
        return provenance.sources_digest(tmp_path / name)

    a, b, c = (f"always @(*) begin\n    {name} <= 0;\nend\n" for name in "abc")
    first = digest("first", "// Monday\n", a, b)
    assert digest("swapped", "// Friday\n", b, a) == first
    assert digest("other", "// Monday\n", a, c) != first


def test_a_committed_record_stands_in_for_its_run(kept_runs, monkeypatch):
    subject = measure.our_subject(design("si"), SCHEME)
    record = {"scheme": SCHEME.name, "cycles": 1, "digest": cached_runs.digest_of(subject)}
    step = next(s for s in report_steps.steps([SCHEME]) if "si/full" in s.label)
    fresh, failures = report_steps.collect([step], {"cycles": [record]}, Observer())
    stamped = record | {"source_digest": step.source_digest()}
    assert (fresh["cycles"], failures, kept_runs()) == ([stamped], [], {})


def test_a_failed_run_is_named_and_loses_no_other(tmp_path, monkeypatch, capsys):
    records = made_up.stored([SCHEME])["cycles"]

    def perform(run, _known):
        if run.design.label == "dma/hash":
            raise RunError("wrong ct")
        wanted = {"coupling": run.design.coupling, "offload": run.design.offload}
        return [r for r in records if wanted.items() <= r.items()]

    every_step = report_steps.steps
    monkeypatch.setattr(cached_runs, "perform", perform)
    monkeypatch.setattr(report_steps, "steps", lambda schemes: every_step(schemes)[:13])
    monkeypatch.setattr(plots, "PLOTS", {})  # they are slow, and the next test draws them
    monkeypatch.setattr(signal, "signal", lambda *_: None)
    assert cli.main(["report", SCHEME.name, "--output-dir", str(tmp_path)]) == 1
    errors = capsys.readouterr().err
    assert "1 of 13 runs failed" in errors
    assert f"{SCHEME.name} on dma/hash at medium: wrong ct" in errors
    assert len(json.loads((tmp_path / "cycles.json").read_text())["records"]) == 36
    assert f"| {SCHEME.name} on dma/hash at medium |" in (tmp_path / "report.md").read_text()


def test_stored_results_and_imports_need_no_run(tmp_path):
    route, peer, folder = tmp_path / "report.json", tmp_path / "peer.json", tmp_path / "new" / "o t"
    route.write_text(json.dumps(ROUTE, indent=2).replace("\n", "\r\n"), "utf-16")
    peer.write_text(json.dumps([PEER | {"implementation": "kemsoc"}, PEER]), "utf-8-sig")
    arguments = ["--import", route, "--import", peer, "--output-dir", folder]
    no_cache = {"KEMSOC_CACHE": str(route / "nothing can be built here")}
    done = kemsoc("report", SCHEME.name, "--stored", *arguments, env=os.environ | no_cache)
    assert str(folder / "index.html") in done.stdout
    text = (folder / "report.md").read_text()
    assert "| router1 | 16 | 3 | 12,345 | 1 | 2 | 3 | 55.6 |" in text
    assert "7,654,321" in text
    content = json.loads((folder / "cycles.json").read_text())
    assert content["format"] == 1
    assert {record["scheme"] for record in content["records"]} == {SCHEME.name}
    stamp = next(
        r for r in json.loads((folder / "routes.json").read_text())["records"] if r["lanes"] == 16
    )
    assert (stamp["commit"], stamp["router"]) == (None, None)
    assert f"{route} does not name the commit" in done.stderr


@pytest.mark.parametrize(("kind", "tool"), [("routes", "router"), ("peer", "compiler")])
def test_an_import_keeps_the_commit_and_the_tools_that_made_it(tmp_path, kind, tool):
    path, stamp = tmp_path / "in.json", {"commit": "0123456789ab-dirty", tool: "an old one 0.1"}
    path.write_text(json.dumps(ROUTE | stamp if kind == "routes" else [PEER | stamp]))
    [record] = imported_results.read(path)[kind]
    assert stamp.items() <= record.items()


@pytest.mark.parametrize(
    ("content", "complaint"),
    [
        ("{", "is not JSON"),
        ("[" * 100_000, "is not JSON"),
        ([], "neither a build's report.json"),
        ({k: v for k, v in ROUTE.items() if k != "routed_mhz"}, "was not routed"),
        ({k: v for k, v in ROUTE.items() if k != "seed"}, "has no field 'seed'"),
        (ROUTE | {"routed_mhz": float("nan")}, "routed_mhz cannot be nan"),
        (ROUTE | {"schemes": ["=1+1"]}, "schemes cannot be"),
        (ROUTE | {"nextpnr_router": ["router2"]}, "nextpnr_router cannot be"),
        ([PEER | {"cycles": 0}], "cycles cannot be 0"),
        ([PEER | {"attempt_cycles": 1}], "has no field 'mean_cycles'"),
        (ROUTE | {"commit": "<b>"}, "commit cannot be"),
    ],
    ids=range(11),
)
def test_a_bad_import_is_named(tmp_path, content, complaint):
    path = tmp_path / "in.json"
    path.write_text(content if isinstance(content, str) else json.dumps(content))
    done = kemsoc("report", "--import", path, cwd=tmp_path, status=2)
    assert complaint in done.stderr
    assert list(tmp_path.iterdir()) == [path]


def test_bad_usage_is_refused_before_any_run(tmp_path):
    (tmp_path / "file").touch()
    for arguments, complaint in (
        (["ntruhrs701"], "did you mean ntruhrss701"),
        (["--output-dir", tmp_path / "file"], "cannot make the folder"),
        (["--jobs", 0], "from 1 to"),
        (["--update", "--output-dir", tmp_path], "not allowed with"),
        (["--update", "--calibration", tmp_path / "file"], "assumed parameters"),
        (["--calibration", tmp_path / "file"], "cpu_mhz"),
        (["--stored", "--scheduler", "x"], "--scheduler has no effect with --stored"),
        (["--status", "--stored"], "--stored has no effect with --status"),
        (["--only", "couplings", SCHEME.name], "nothing to measure for these schemes"),
        (["--readme", SCHEME.name], "naming a scheme has no effect with --readme"),
    ):
        assert complaint in kemsoc("report", *arguments, cwd=tmp_path, status=2).stderr


def test_results_of_another_format_are_refused(tmp_path, monkeypatch):
    (tmp_path / "peer.json").write_text('{"format": 2, "records": []}')
    monkeypatch.setattr(store, "FOLDER", tmp_path)
    with pytest.raises(RunError, match="not in format 1"):
        store.load("peer")
