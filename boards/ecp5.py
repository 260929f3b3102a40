"""From a project to an ECP5 bitstream, with Yosys and nextpnr."""

import json
import re
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from kemsoc.support import tools
from kemsoc.support.errors import RunError
from kemsoc.support.parallel import Observer, Task, run_tasks

_RESOURCES = {
    "TRELLIS_COMB": "luts",
    "TRELLIS_FF": "flip_flops",
    "MULT18X18D": "multipliers",
    "DP16KD": "block_rams",
}
# Keccak's wiring congests with the default placer and with wide LUTs, which makes routing crawl.
SYNTHESIS_OPTIONS = {"nowidelut": True}
_PLACER = "static"
_TRIAL_SEEDS = range(4)
_REFINEMENT_BEGINS = "Running simulated annealing"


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
    command += ["--json", f"{name}.json", "--lpf", f"{name}.lpf", "--placer", _PLACER]
    if seed is None:
        announce(f"trying {len(_TRIAL_SEEDS)} placements")
        seed = _best_seed(command, folder)

    announce(f"placing and routing with seed {seed}")
    command += [*_seed_option(seed), "--timing-allow-fail", "--textcfg", f"{name}.config"]
    _run_nextpnr([*command, "--report", "nextpnr.json"], folder / "nextpnr.log")
    report = read_report(json.loads((folder / "nextpnr.json").read_text())) | {"seed": seed}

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


def _seed_option(seed: int) -> list[str]:
    """0 stands for nextpnr's own default."""
    return ["--seed", str(seed)] if seed else []


def _best_seed(command: Sequence[str], folder: Path) -> int:
    """The seed with the shortest wiring, which shows early in a run.

    The length varies by a third with the seed, and routing stalls on the long ones.
    """

    def wire_length(seed: int) -> float:
        log = folder / f"trial{seed}.log"
        trial = [*command, *_seed_option(seed), "--no-route"]
        _run_nextpnr(trial, log, until=lambda: _REFINEMENT_BEGINS in _text(log))
        lengths = re.findall(r"HPWL after legalise: ([\d.]+)", _text(log))
        log.unlink()
        return float(lengths[-1])

    tasks = [Task(f"seed {seed}", partial(wire_length, seed)) for seed in _TRIAL_SEEDS]
    return min(zip(run_tasks("Placing", tasks, Observer()), _TRIAL_SEEDS, strict=True))[1]


def _run_nextpnr(
    command: Sequence[str], log: Path, until: Callable[[], bool] | None = None
) -> None:
    try:
        tools.run([*command, "-l", log.name], what="nextpnr", cwd=log.parent, until=until)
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
