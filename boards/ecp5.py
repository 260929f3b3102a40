"""From a project to an ECP5 bitstream, with Yosys and nextpnr."""

import json
import re
from collections.abc import Callable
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

    announce("placing and routing")
    command = [nextpnr, f"--{size}k", "--package", f"CABGA{pins}", "--speed", speed]
    command += ["--json", f"{name}.json", "--lpf", f"{name}.lpf", "--textcfg", f"{name}.config"]
    command += ["--placer", _PLACER, *(() if seed is None else ("--seed", str(seed)))]
    command += ["--timing-allow-fail", "--report", "nextpnr.json", "-q", "-l", "nextpnr.log"]
    try:
        tools.run(command, what="nextpnr", cwd=folder)
    except RunError:
        _explain_overflow(folder / "nextpnr.log")
        raise
    report = read_report(json.loads((folder / "nextpnr.json").read_text()))

    announce("packing the bitstream")
    command = [ecppack, "--compress", f"{name}.config", "--bit", f"{name}.bit"]
    tools.run(command, what="ecppack", cwd=folder)
    for intermediate in (f"{name}.json", f"{name}.config", "nextpnr.json"):
        (folder / intermediate).unlink()
    return report


def read_report(nextpnr: dict[str, Any]) -> dict[str, Any]:
    slowest = min(nextpnr["fmax"].values(), key=lambda c: c["achieved"] / c["constraint"])
    if slowest["achieved"] < slowest["constraint"]:
        raise RunError(
            f"timing is not met: the design routes at {slowest['achieved']:.1f} MHz, not "
            f"{slowest['constraint']:.1f}; lower --sys-clk-freq or try another --nextpnr-seed"
        )
    report = {name: nextpnr["utilization"][cell]["used"] for cell, name in _RESOURCES.items()}
    return report | {"routed_mhz": round(slowest["achieved"], 2)}


def _explain_overflow(log: Path) -> None:
    text = log.read_text(errors="replace") if log.exists() else ""
    for cell, used, available in re.findall(r"(\w+):\s+(\d+)/\s*(\d+)\s+\d+%", text):
        if int(used) > int(available):
            raise RunError(
                f"the design does not fit: it needs {used} {_RESOURCES.get(cell, cell)} and the "
                f"FPGA has {available}; choose fewer --lanes or a smaller --config"
            )
