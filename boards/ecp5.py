"""From a project to an ECP5 bitstream, with Yosys and nextpnr."""

import json
import re
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from kemsoc.support import tools
from kemsoc.support.errors import RunError

_RESOURCES = {
    "TRELLIS_COMB": "luts",
    "TRELLIS_FF": "flip_flops",
    "MULT18X18D": "multipliers",
    "DP16KD": "block_rams",
}
# Keccak's wiring congests with the default placer and with wide LUTs, which makes routing crawl.
SYNTHESIS_OPTIONS = {"nowidelut": True}
_PLACER = "static"
_SEEDS = range(3)
# Another placement can gain about this much, so a wider miss is final.
_NEAR_MISS = 0.9


def implement(
    folder: Path, name: str, part: str, seed: int | None, announce: Callable[[str], None]
) -> dict[str, Any]:
    """Make `name`.bit, and return the routed area and clock. A missed clock is an error.

    All paths are relative, because the YoWASP tools see only the folder that they run in.
    """
    yosys, nextpnr, ecppack = (
        tools.require(f"yowasp-{tool}") for tool in ("yosys", "nextpnr-ecp5", "ecppack")
    )
    match = re.fullmatch(r"LFE5U-(\d+)F-(\d)BG(\d+)C", part)
    assert match, part
    size, speed, pins = match.groups()

    announce("synthesis")
    tools.run([yosys, "-q", "-l", "yosys.log", f"{name}.ys"], what="Yosys", cwd=folder)

    command = [nextpnr, f"--{size}k", "--package", f"CABGA{pins}", "--speed", speed, "-q"]
    command += ["--json", "planned.json", "--lpf", f"{name}.lpf", "--placer", _PLACER]
    command += ["--timing-allow-fail", "--textcfg", f"{name}.config", "--report", "nextpnr.json"]
    for attempt in _SEEDS if seed is None else [seed]:
        announce(f"placing and routing with seed {attempt}")
        _plan(folder, name, f"LFE5U-{size}F", attempt)
        _run_nextpnr([*command, *_seed_option(attempt)], folder / "nextpnr.log")
        routed = json.loads((folder / "nextpnr.json").read_text())
        clock = _slowest_clock(routed)
        if not _NEAR_MISS <= clock["achieved"] / clock["constraint"] < 1:
            break
    report = read_report(routed) | {"seed": attempt}

    announce("packing the bitstream")
    command = [ecppack, "--compress", f"{name}.config", "--bit", f"{name}.bit"]
    tools.run(command, what="ecppack", cwd=folder)
    for intermediate in (f"{name}.json", "planned.json", f"{name}.config", "nextpnr.json"):
        (folder / intermediate).unlink()
    return report


def read_report(nextpnr: dict[str, Any]) -> dict[str, Any]:
    slowest = _slowest_clock(nextpnr)
    if slowest["achieved"] < slowest["constraint"]:
        raise RunError(
            f"timing is not met: the design routes at {slowest['achieved']:.1f} MHz, not "
            f"{slowest['constraint']:.1f}; lower --sys-clk-freq or try another --nextpnr-seed"
        )
    report = {name: nextpnr["utilization"][cell]["used"] for cell, name in _RESOURCES.items()}
    return report | {"routed_mhz": round(slowest["achieved"], 2)}


def _seed_option(seed: int) -> list[str]:
    """0 stands for nextpnr's own default."""
    return ["--seed", str(seed)] if seed else []


def _slowest_clock(nextpnr: dict[str, Any]) -> dict[str, float]:
    clocks: list[dict[str, float]] = list(nextpnr["fmax"].values())
    return min(clocks, key=lambda clock: clock["achieved"] / clock["constraint"])


def _plan(folder: Path, name: str, device: str, seed: int) -> None:
    # Imported late: only those who route have installed NumPy and SciPy.
    from kemsoc.boards import ecp5_floorplan

    netlist = json.loads((folder / f"{name}.json").read_text())
    ecp5_floorplan.pin_blocks(netlist["modules"][name], device, seed)
    (folder / "planned.json").write_text(json.dumps(netlist))


def _run_nextpnr(command: Sequence[str], log: Path) -> None:
    try:
        tools.run([*command, "-l", log.name], what="nextpnr", cwd=log.parent)
    except RunError:
        for cell, used, available in re.findall(r"(\w+):\s+(\d+)/\s*(\d+)\s+\d+%", _text(log)):
            if int(used) > int(available):
                raise RunError(
                    f"the design does not fit: it needs {used} {_RESOURCES.get(cell, cell)} and "
                    f"the FPGA has {available}; choose fewer --lanes or a smaller --config"
                ) from None
        raise


def _text(log: Path) -> str:
    return log.read_text(errors="replace") if log.exists() else ""
