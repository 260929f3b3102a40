"""Timelines agree with the counted cycles, and name the right reason for each wait."""

import csv
import io
import json
from collections import Counter, defaultdict
from dataclasses import replace
from itertools import pairwise

import pytest

from kemsoc.bench.measuring import measure
from kemsoc.firmware.catalogue import SCHEMES
from kemsoc.host import profiling
from kemsoc.sim.analysis.profile import ACTIVITIES
from kemsoc.sim.timeline import chrome_trace
from kemsoc.sim.timeline.recording import Request
from kemsoc.soc.design import design
from running.on_soc import CHECKOUT, ENGINE_COUPLINGS, case, kemsoc, run_firmware

MULTIPLY = CHECKOUT / "examples" / "multiply.c"


def read(text):
    """The spans by process and track. It fails if two spans of a thread overlap."""
    events = json.loads(text)["traceEvents"]
    names = {
        (event["name"], event.get("tid", event["pid"])): event["args"].get("name")
        for event in events
        if event["ph"] == "M"
    }
    processes = defaultdict(lambda: defaultdict(list))
    for event in (event for event in events if event["ph"] == "X"):
        assert event["dur"] > 0
        track = names["thread_name", event["tid"]]
        processes[names["process_name", event["pid"]]][track].append(event)
    for spans in (spans for tracks in processes.values() for spans in tracks.values()):
        assert all(end(earlier) <= later["ts"] for earlier, later in pairwise(spans))
    return processes


def end(span):
    return span["ts"] + span["dur"]


def cycles_in(spans):
    return {cycle for span in spans for cycle in range(span["ts"], end(span))}


def check_against(record, tracks):
    assert cycles_in(tracks["CPU"]) == set(range(record["cycles"]))
    split = Counter()
    for span in tracks["CPU"]:
        split[span["name"]] += span["dur"]
    assert split == Counter({name: record[f"{name}_cycles"] for name in ACTIVITIES})
    units = [name for name, spans in tracks.items() if spans[0]["cat"] == "command"]
    worked = {
        unit: len(cycles_in(tracks[unit]) - cycles_in(tracks.get(f"{unit} waits", [])))
        for unit in units
        if unit != "wiper"
    }
    assert {unit: cycles for unit, cycles in worked.items() if cycles} == record["unit_cycles"]
    for unit, cycles in worked.items():
        assert sum(span["args"]["working_cycles"] for span in tracks[unit]) == cycles


@pytest.mark.parametrize("coupling", [case(c, quick=c == "si-mem") for c in ENGINE_COUPLINGS])
def test_bench_writes_each_call_and_changes_no_figure(tmp_path, coupling):
    arguments = ("bench", "ml-kem-768", "--coupling", coupling, "--json")
    records = json.loads(kemsoc(*arguments, "--timeline", tmp_path / "t.json").stdout)
    assert records == json.loads(kemsoc(*arguments).stdout)
    calls = read((tmp_path / "t.json").read_text())
    assert list(calls) == [f"ml-kem-768 {r['operation']} on {coupling}/full" for r in records]
    for record, tracks in zip(records, calls.values(), strict=True):
        check_against(record, tracks)
    # With k = 3, FIPS 203 has an encapsulation sample k^2 entries and 2k + 1 noise polynomials.
    encaps = list(calls.values())[1]
    sampled = Counter(span["name"] for span in encaps["sampler"])
    assert sampled == {"sample_uniform": 9, "sample_binomial": 7}
    assert ("mover" in encaps) == design(coupling).has_mover


def test_unit_cycles_are_json_in_csv():
    done = kemsoc("bench", "ml-kem-768", "--coupling", "si-mem", "--csv")
    for row in csv.DictReader(io.StringIO(done.stdout)):
        assert json.loads(row["unit_cycles"])[row["floor_by"]] == int(row["floor_cycles"])


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "chosen"),
    [
        *((name, design()) for name in ("ml-dsa-65", "sntrup761", "hqc-1", "frodokem640shake")),
        ("ntruhps2048677", design("dma")),
        ("ml-kem-768", design("si", config="small")),
        ("ml-kem-768", design("si", "hash")),
        ("x25519", design()),
    ],
)
def test_other_units_agree_with_their_counts(name, chosen):
    subject = replace(measure.our_subject(chosen, SCHEMES[name]), timeline=Request(of_calls=True))
    calls = measure.sample(subject, 0)
    for record in measure.records(subject, [calls]):
        recording = calls[record["operation"]].recording
        check_against(record, read(chrome_trace.as_json({"call": recording}))["call"])


def test_run_names_each_command_and_what_it_waited_for(tmp_path):
    done = kemsoc("run", MULTIPLY, "--timeline", tmp_path / "t.json")
    [(title, tracks)] = read((tmp_path / "t.json").read_text()).items()
    assert title == "multiply.c on si/full"
    assert f"ended after {end(tracks['CPU functions'][-1]):,} cycles" in done.stderr
    assert {"main", "copy_to_engine"} <= {span["name"] for span in tracks["CPU functions"]}

    (_, load), [product], [store] = (tracks[unit] for unit in ("unpacker", "multiplier", "packer"))
    assert product["args"]["instruction"] == "multiply d=p2 a=p0 b=p1 modulus=q"
    assert end(load) < product["ts"] and end(product) < store["ts"]
    # That of docs/architecture.md, for 101 coefficients on 32 lanes.
    assert product["dur"] == pytest.approx((101 + 9) * 4 + 101 / 4, rel=0.1)
    assert "payload" in {span["name"] for span in tracks["unpacker waits"]}
    before_store = [span for span in tracks["packer waits"] if end(span) <= store["ts"]]
    reasons = [(span["name"], span["args"].get("held_by")) for span in before_store]
    assert reasons[0] == ("CPU", None)
    assert reasons[-2:] == [("register p2", "multiply #3"), ("dispatcher", None)]
    assert cycles_in(before_store) == set(range(store["ts"]))


def test_a_failed_run_still_leaves_its_timeline(tmp_path):
    kemsoc("run", MULTIPLY, "--timeline", tmp_path / "t.json", "--max-cycles", 3000, status=1)
    [tracks] = read((tmp_path / "t.json").read_text()).values()
    assert end(tracks["CPU"][-1]) == 3000


def test_refused_orders_and_wipes_leave_the_later_spans_right():
    run = run_firmware("links/mover_faults.c", coupling="si-mem", timeline=Request(of_calls=False))
    tracks = read(chrome_trace.as_json({"run": run.recordings[0]}))["run"]
    assert len(tracks["wiper"]) > 9
    # The program ends with 16 rounds of a load, a send of 4 bytes and a store.
    for track, name, ending in (
        ("mover", "send", "size=0x00000004"),
        ("unpacker", "load", "length=4"),
    ):
        last = [span["args"]["instruction"].split() for span in tracks[track][-16:]]
        assert {(words[0], words[-1]) for words in last} == {(name, ending)}


@pytest.mark.parametrize("changes", [1, 400, 500])
def test_a_timeline_stops_at_its_limit_and_says_so(tmp_path, changes):
    subject = measure.our_subject(design("si-mem"), SCHEMES["ml-kem-768"])
    call = measure.sample(replace(subject, timeline=Request(True, changes)), 0)["encaps"]
    warnings = []
    profiling.write_timeline(tmp_path / "t.json", {"encaps": call.recording}, warnings.append)
    [(title, tracks)] = read((tmp_path / "t.json").read_text()).items()
    cut = call.recording.cycles
    assert cut < call.cycles and title == f"encaps, cut at cycle {cut:,}"
    assert f"stops at cycle {cut:,}" in warnings[0]
    assert max(end(spans[-1]) for spans in tracks.values()) == cut


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["bench", "ml-kem-768", "--port", "sim"], "--timeline needs the simulator"),
        (["bench", "ml-kem-768", "--coupling", "zynq"], "and zynq has none"),
        (["run", MULTIPLY, "--gdb"], "--gdb disturbs the cycles"),
        (["run", MULTIPLY, "--trace", "t.json"], "the same file"),
    ],
)
def test_refusals(tmp_path, arguments, message):
    assert message in kemsoc(*arguments, "--timeline", "t.json", cwd=tmp_path, status=2).stderr
    assert not list(tmp_path.iterdir())


def test_a_source_file_is_not_taken_for_the_timeline(tmp_path):
    done = kemsoc("run", "--timeline", "main.c", MULTIPLY, cwd=tmp_path, status=2)
    assert "the name of a source file" in done.stderr
