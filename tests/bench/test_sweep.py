"""`kemsoc sweep`. Stand-ins replace the simulator, Yosys and nextpnr, but for the slow tests."""

import csv
import itertools
import json
from xml.etree import ElementTree

import pytest

from kemsoc.bench.papers import quoted_cores
from kemsoc.bench.records import cached_runs
from kemsoc.bench.sweep import hardware, plot, points, totals
from kemsoc.bench.sweep.hardware import Target
from kemsoc.boards.flows import ecp5
from kemsoc.firmware.catalogue import SCHEMES
from kemsoc.host import cli
from kemsoc.soc.design import design
from kemsoc.support import tools
from kemsoc.support.errors import RunError
from outside.figure_faults import faults
from running.on_soc import kemsoc

GRID = ("--lanes", "8,16", "--couplings", "si", "dma")
DRAW = plot.files
ZCU102 = Target("xilinx_zcu102", 100_000_000, False)


@pytest.fixture
def simulated(monkeypatch):
    """The labels of the runs so far. Nothing that a stand-in makes may reach the cache."""
    labels = []

    def perform(run, _known, ram_latency):
        labels.append((run.scheme.name, run.design.coupling, run.design.lanes))
        counts = (48_000 // run.design.lanes + ram_latency, 1000, 3000, 7000)
        cycles = dict(zip(run.scheme.operations, counts, strict=False))
        return [{"operation": name, "cycles": n, "kind": "measured"} for name, n in cycles.items()]

    monkeypatch.setattr(cached_runs, "perform", perform)
    monkeypatch.setattr(cached_runs, "kept", lambda digest, work: [work()[0] | {"digest": digest}])
    monkeypatch.setattr(plot, "files", lambda *_: {})  # drawing is slow
    return labels


@pytest.fixture
def quick(simulated, monkeypatch):
    def area_and_clock(point):
        if point.design.lanes == 24:
            raise RunError("it does not fit")
        area = {"luts": 1000 * point.design.lanes, "flip_flops": 1, "dsps": 10, "block_rams": 1}
        return area | {"area_kind": "estimated", "clock_mhz": 50, "clock_kind": "assumed"}

    monkeypatch.setattr(hardware, "area_and_clock", area_and_clock)
    return simulated


def sweep(folder, *options, status=0):
    assert cli.main(["sweep", "--output-dir", str(folder), *options]) == status
    return json.loads((folder / "sweep.json").read_text())


def test_rows_table_and_plot(quick, tmp_path, capsys, monkeypatch):
    monkeypatch.setattr(plot, "files", DRAW)
    schemes = ("--schemes", "ntruhrss701", "ml-kem-768")
    rows = sweep(tmp_path, *GRID, "sw", *schemes)
    assert [(row["coupling"], row["lanes"]) for row in rows] == [
        *[("si", 8), ("si", 16), ("dma", 8), ("dma", 16), ("sw", 0)],
        *[("si", 0), ("dma", 0), ("sw", 0)],  # ML-KEM has no use for lanes
    ]
    figures = [rows[0][name] for name in ("cycles", "time_us", "lut_ms", "dsp_ms")]
    assert figures == [10_000, 200, 1600, 2]
    assert "area estimated, clock assumed" in capsys.readouterr().out
    table = list(csv.DictReader((tmp_path / "sweep.csv").read_text().splitlines()))
    assert [float(row["lut_ms"]) for row in table] == [row["lut_ms"] for row in rows]
    words = " ".join(
        "".join(ElementTree.parse(tmp_path / "sweep.svg").getroot().itertext()).split()
    )
    assert "ml-kem-768" in words and "assumed, 50 MHz" in words
    assert "left out" in words and "Xing and Li" not in words
    for name in ("ntruhrss701-front", "ml-kem-768-product"):
        assert (tmp_path / f"{name}.pdf").read_bytes().startswith(b"%PDF")

    sweep(tmp_path, "--couplings", "si", "--lanes", "24", status=1)
    left = sorted(path.name for path in tmp_path.glob("*.[ps][dv][fg]"))
    assert left == ["ml-kem-768-front.pdf", "ml-kem-768-product.pdf"]


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ("ml-kem-768 --lanes 8 16 --butterflies 2 8", ["full medium 0 2", "full medium 0 8"]),
        ("ntruhrss701 --lanes 8 16 --butterflies 2 8", ["full medium 8 0", "full medium 16 0"]),
        ("ntruhrss701 --config small,medium", ["full small 8 0", "full medium 32 0"]),
        ("ml-dsa-44 --offload mul full", ["mul medium 0 4", "full medium 0 4"]),
        ("hqc-1 --config small wide --lanes 8 16", ["full small 0 0", "full wide 0 0"]),
        ("x25519 --offload hash mul", ["hash medium 0 0"]),
        ("rsa-512 --offload mul full --lanes 8", ["full medium 8 0"]),
        ("ees401ep1 --lanes 16 --couplings sw", ["full medium 16 0", "none medium 0 0"]),
    ],
)
def test_each_build_of_a_scheme_is_measured_once(quick, tmp_path, options, expected):
    rows = sweep(tmp_path, "--couplings", "si", "--schemes", *options.split())
    names = ("offload", "config", "lanes", "butterflies")
    assert [" ".join(str(row[name]) for name in names) for row in rows] == expected
    assert len(quick) == len(expected)


def test_the_operations_are_chosen_without_measuring_again(quick, tmp_path):
    options = ("--couplings", "si", "--lanes", "8", "--schemes", "saber", "rsa-512")
    rows = sweep(tmp_path, *options) + sweep(
        tmp_path, *options, "--operations", "decaps,encaps,l2r"
    )
    assert [(row["operations"], row["cycles"]) for row in rows] == [
        *[("keygen+encaps+decaps", 10_000), ("fixed", 7000), ("encaps+decaps", 4000), ("l2r", 6000)]
    ]
    assert len(quick) == 2


def made_up_row(scheme, chosen, luts, cycles, mhz=100):
    figures = {"luts": luts, "dsps": 1, "clock_mhz": mhz, "cycles_kind": "measured"}
    figures |= {"keygen_cycles": cycles, "encaps_cycles": 0, "decaps_cycles": 0}
    row = points.failed(hardware.Point(scheme, chosen, ZCU102), "")
    return row | figures | {"status": "done", "area_kind": "estimated"}


def test_the_front_has_the_points_that_none_of_their_scheme_beats():
    # LUTs, cycles and MHz. The last has the most cycles, and the least time.
    figures = [(10, 900), (20, 500), (20, 600), (30, 500), (20, 500), (40, 1000, 400)]
    rows = [made_up_row("saber", design(), *point) for point in figures]
    rows += [made_up_row("firesaber", design(), 99, 9999)]
    rows += [made_up_row("saber", design(), 1, 1) | {"status": "failed"}]
    on_front = [row["pareto"] for row in totals.completed(rows, [])]
    assert on_front == [True, True, False, False, True, True, True, None]


def test_a_crowded_plot_is_legible_and_has_the_published_designs():
    couplings, levels = ("mmio", "dma", "si", "si-mem"), {"mul": 30, "hash": 9, "full": 1}
    sizes = [("small", 8), ("medium", 16), ("medium", 32), ("wide", 128)]
    rows = [made_up_row("sntrup761", design("sw"), 2500, 20_000_000)] + [
        made_up_row(
            "sntrup761",
            design(coupling, level, config, lanes),
            4000 + 15_000 // levels[level] + 90 * lanes + 300 * couplings.index(coupling),
            200_000 * levels[level] + 8_000_000 // lanes - 3000 * couplings.index(coupling),
        )
        for coupling, level, (config, lanes) in itertools.product(couplings, levels, sizes)
    ]
    draw = plot.drawing(totals.completed(rows, []), ZCU102)
    assert faults(draw) == []


def test_a_published_design_takes_the_times_that_its_authors_give():
    fast, small = quoted_cores.of_scheme("sntrup761", quoted_cores.ULTRASCALE)
    assert (fast.luts, round(fast.time_us(["keygen"]), 1)) == (40_060, 224.7)
    assert (small.luts, round(small.time_us(["keygen"]))) == (9_154, 2208)
    assert [core.luts for core in quoted_cores.of_scheme("saber", quoted_cores.ARTIX)] == [23_686]
    assert {core.scheme for core in quoted_cores.CORES} <= SCHEMES.keys()


def test_a_signature_scheme_has_its_own_operations(quick, tmp_path, capsys):
    kem, signature = sweep(tmp_path, "--couplings", "si", "--schemes", "ml-kem-768", "ml-dsa-44")
    assert (kem["decaps_cycles"], signature["verify_cycles"]) == (3000, 3000)
    assert "decaps_cycles" not in signature
    assert "decaps, or keygen + sign (one attempt) + verify on" in capsys.readouterr().out


def test_it_resumes_and_keeps_failed_points(quick, tmp_path, capsys):
    options = ("--couplings", "si", "--lanes", "8", "24")
    rows = sweep(tmp_path, *options, status=1)
    assert [rows[1][name] for name in ("status", "error", "cycles", "lut_ms")] == [
        *("failed", "it does not fit", 6000, None)
    ]
    assert "with 24 lanes: it does not fit" in capsys.readouterr().err

    def repeated(*more):
        quick.clear()
        sweep(tmp_path, *options, *more, status=1)
        return sorted(lanes for *_, lanes in quick)

    assert repeated("16") == [16]
    assert repeated("--retry-failed") == [24]
    assert repeated("--sys-clk-freq", "40e6") == [8, 24]
    slowed, _ = sweep(tmp_path, *options, "--ram-latency", "10", status=1)
    assert (slowed["ram_latency"], slowed["cycles"]) == (10, rows[0]["cycles"] + 10)
    for path, damage in zip((tmp_path / "points").iterdir(), itertools.cycle(["", "[]", "{}"])):
        path.write_text(damage)
    assert repeated() == [8, 24]


def test_an_interrupted_point_is_not_a_failed_one(quick, tmp_path, monkeypatch):
    def interrupted(_point):
        tools.stop_children()
        raise RunError("Yosys was interrupted")

    monkeypatch.setattr(hardware, "area_and_clock", interrupted)
    assert cli.main(["sweep", "--output-dir", str(tmp_path), *GRID, "--jobs", "1"]) == 1
    assert list((tmp_path / "points").iterdir()) == []


def test_a_route_that_misses_its_goal_is_a_result_and_a_misfit_a_failure(
    simulated, tmp_path, monkeypatch
):
    used = {"TRELLIS_COMB": 9000, "TRELLIS_FF": 7000, "MULT18X18D": 16, "DP16KD": 50}
    report = {"fmax": {"sys": {"achieved": 40, "constraint": 50}}, "router": "router1"}
    report["utilization"] = {cell: {"used": count} for cell, count in used.items()}
    netlist = ecp5.Netlist(tmp_path, "top", {"modules": {"top": {"cells": {}}}})
    monkeypatch.setattr(ecp5, "synthesise", lambda *_: netlist)
    monkeypatch.setattr(ecp5, "place_and_route", lambda *_: report)
    options = ("--board", "colorlight_i5", "--config", "small", "--couplings", "si", "--route")
    fits, too_wide = sweep(tmp_path, *options, "--lanes", "8", "32", status=1)
    assert (fits["clock_mhz"], fits["clock_kind"], fits["area_kind"]) == (40, "routed", "routed")
    assert (fits["time_us"], fits["lut_ms"], fits["dsps"]) == (250, 2250, 16)
    assert "at least 36 DSPs" in too_wide["error"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (("--lanes", "12"), "multiple of 8"),
        (("--lanes", "8,x"), "whole numbers"),
        (("--couplings", "zynq"), "unknown coupling"),
        (("--board", "digilent_arty", "--route"), "needs an ECP5 board"),
        (("--config", "small", "hug"), "unknown configuration"),
        (("--offload", "mul,"), "unknown offload level"),
        (("--operations", "sign"), "unknown operation"),
        (("--schemes", "saber", "x25519", "--operations", "encaps"), "none of x25519's"),
    ],
)
def test_bad_options_are_named(quick, tmp_path, capsys, options, message):
    assert cli.main(["sweep", "--output-dir", str(tmp_path), *options]) == 2
    assert message in capsys.readouterr().err


@pytest.mark.slow
def test_more_lanes_take_more_dsps_and_less_time(tmp_path):
    options = ("--couplings", "si", "--offload", "mul", "--lanes", "8", "16", "--json")
    few, more = json.loads(kemsoc("sweep", *options, "--output-dir", tmp_path).stdout)
    assert more["dsps"] - few["dsps"] == 8
    assert more["time_us"] < few["time_us"]


@pytest.mark.slow
def test_a_routed_point_has_the_clock_of_the_router(tmp_path):
    options = ("--schemes", "ml-kem-512", "--couplings", "si", "--offload", "mul", "--route")
    options += ("--config", "small", "--json")
    [row] = json.loads(kemsoc("sweep", *options, "--output-dir", tmp_path).stdout)
    assert (row["area_kind"], row["clock_kind"]) == ("routed", "routed")
    # The goal is 50 MHz. The CPU alone takes 4 multipliers, and `small` has 48 KiB of RAM.
    assert row["clock_mhz"] > 50 and row["dsps"] > 4 and row["ram_bytes"] > 48 * 1024
    assert row["time_us"] == round(row["cycles"] / row["clock_mhz"], 2)
