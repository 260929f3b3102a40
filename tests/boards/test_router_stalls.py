"""A router that stalls is replaced, and never hangs a build."""

import itertools
import json

import pytest

from kemsoc.boards.flows import ecp5
from kemsoc.boards.flows.stall_watch import StallWatch
from kemsoc.support import tools
from kemsoc.support.errors import RunError

# As nextpnr prints them, with {} for the work that is left.
PROGRESS = {
    "router1": "Info:      71000 |     4529      66470 |  297   703 | {:9}|  3.61  65.32|\n",
    "router2": "Info:     iter=21 wires=686781 overused={} overuse=44 tmgfail=0 archfail=NA\n",
}
PLACING = "Info: iter=331 steplen=0.783180 a=167.777130 penalty=[0.23, 0.23, 0.23, 0.23]\n"


def verdicts(log, lines):
    """Each line comes eight minutes after the one before it."""
    now = 0
    watch = StallWatch(log, lambda: now)
    found = [watch.check()]
    for count in range(1, len(lines) + 1):
        now += 480
        log.write_text("".join(lines[:count]))
        found.append(watch.check())
    return found


@pytest.mark.parametrize("router", PROGRESS)
def test_only_fifteen_minutes_without_a_new_low_are_a_stall(tmp_path, router):
    def lines(*figures):
        return [PLACING] * 3 + [PROGRESS[router].format(figure) for figure in figures]

    assert not any(verdicts(tmp_path / "slow", lines(900, 950, 899, 899, 5, 0) + ["\n"] * 3))
    assert verdicts(tmp_path / "swings", lines(900, 950, 901))[-2:] == [False, True]
    assert verdicts(tmp_path / "silent", lines(900) + [""] * 2)[-2:] == [False, True]


def test_late_nets_are_no_stall_while_the_routing_keeps_becoming_legal(tmp_path):
    late = "Info:     iter=75 wires=693533 overused={} overuse=0 tmgfail=48 archfail=NA\n"
    legal, overused = late.format(0), late.format(3)
    assert not any(verdicts(tmp_path / "late", [legal] * 3 + [legal + overused] * 3))
    assert verdicts(tmp_path / "congested", [legal] + [overused] * 2)[-2:] == [False, True]


@pytest.fixture
def netlist(tmp_path):
    (tmp_path / "top.lpf").write_text('BLOCK ASYNCPATHS;\nFREQUENCY PORT "clk25" 25.0 MHz;')
    return ecp5.Netlist(tmp_path, "top", {})


@pytest.fixture
def route(tmp_path, netlist, monkeypatch):
    def route_where(*stalling):
        def nextpnr(command, until, **_):
            router = command[command.index("--router") + 1]
            assert not until(), "an earlier log was taken for this run's"
            if router in stalling:
                (tmp_path / "nextpnr.log").write_text(PROGRESS[router].format(7))
                assert any(until() for _ in range(5))
            else:
                (tmp_path / "nextpnr.json").write_text(json.dumps({"fmax": {}}))

        monkeypatch.setattr(tools, "run", nextpnr)
        steps = []
        return ecp5.place_and_route(netlist, "LFE5U-25F-6BG381C", 0, steps.append), steps

    ticks = itertools.count(step=400)
    monkeypatch.setattr(ecp5, "StallWatch", lambda log: StallWatch(log, lambda: next(ticks)))
    monkeypatch.setattr(ecp5, "_plan", lambda *_: None)
    return route_where


def test_the_second_router_runs_only_after_a_stall(route):
    assert route() == ({"fmax": {}, "router": "router1"}, [])
    assert route("router1") == (
        {"fmax": {}, "router": "router2"},
        ["nextpnr's router1 has stalled"],
    )


def test_two_stalls_end_the_build_with_advice(route):
    with pytest.raises(RunError, match=r"does not route.*fewer --schemes or --lanes"):
        route("router1", "router2")


@pytest.fixture
def attempts(tmp_path, netlist, monkeypatch):
    """Build where router1 stalls and the seeds give `megahertz`; return what nextpnr was asked."""

    def build_with(megahertz, router=None):
        asked = []

        def nextpnr(command, *_):
            seed = int(command[command.index("--seed") + 1]) if "--seed" in command else 0
            asked.append((seed, command[command.index("--router") + 1], "--tmg-ripup" in command))
            constraints = (tmp_path / command[command.index("--lpf") + 1]).read_text()
            goal = 2 * float(constraints.split()[-2])
            assert goal == (51.5 if "router2" in command else 50)
            cells = ("TRELLIS_COMB", "TRELLIS_FF", "MULT18X18D", "DP16KD")
            report = {
                "fmax": {"clk": {"achieved": megahertz[seed], "constraint": goal}},
                "utilization": {cell: {"used": 1} for cell in cells},
            }
            for name in ("nextpnr.json", "planned.json", "top.config"):
                (tmp_path / name).write_text(json.dumps(report))
            return "router2" in command

        monkeypatch.setattr(ecp5, "_run_nextpnr", nextpnr)
        part = "LFE5U-25F-6BG381C"
        return ecp5.route(netlist, part, {"area_method": ""}, None, router, print), asked

    monkeypatch.setattr(tools, "run", lambda *_, **__: "")
    monkeypatch.setattr(ecp5, "_plan", lambda *_: None)
    return build_with


def test_a_near_miss_earns_every_seed_but_not_for_a_router_that_stalled(attempts):
    report, asked = attempts([49, 40, 51])
    assert asked == [(0, "router1", False), *((seed, "router2", True) for seed in range(3))]
    assert (report["seed"], report["nextpnr_router"], report["routed_mhz"]) == (2, "router2", 51)


def test_a_chosen_router_is_the_only_one(attempts):
    assert attempts([51], "router2")[1] == [(0, "router2", True)]
    with pytest.raises(RunError, match="nextpnr's router1 made no progress"):
        attempts([51], "router1")


def test_a_wide_miss_is_final(attempts):
    with pytest.raises(RunError, match=r"routes at 44\.0 MHz, not 50\.0"):
        attempts([44, 51])
