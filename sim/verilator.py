"""Compile Verilog and a C++ driver into one program."""

import os
import shutil
from collections.abc import Sequence
from pathlib import Path

from kemsoc.support import tools

# Migen writes <= in combinational blocks and leaves widths to the language's rules.
_TOLERATED = ("COMBDLY", "INITIALDLY", "WIDTH", "CASEINCOMPLETE", "TIMESCALEMOD", "UNSIGNED")


def tool_versions() -> str:
    return f"{tools.version('verilator')} {tools.version('g++')}"


def compile_program(workdir: Path, top: str, output: Path, options: Sequence[str] = ()) -> None:
    """Build all sources in `workdir`, whose path make must accept, with `top` as class Vtop."""
    sources = [
        path.name for suffix in ("vlt", "v", "cpp") for path in sorted(workdir.glob(f"*.{suffix}"))
    ]
    command = [
        tools.require("verilator"),
        *("--cc", "--exe", "--prefix", "Vtop", "--top-module", top, "-o", "program"),
        *("-O3", "--x-assign", "fast", "--x-initial", "fast", "--no-timing"),
        *("--output-split", "40000", "--output-split-cfuncs", "2000"),
        *("-CFLAGS", "-std=c++17", "-Wno-fatal"),
        *(f"-Wno-{warning}" for warning in _TOLERATED),
        *options,
        *sources,
    ]
    tools.run(command, what="Verilator", cwd=workdir)
    tools.require("g++")
    make = [tools.require("make"), "-f", "Vtop.mk", f"-j{os.cpu_count() or 1}", "OBJCACHE="]
    make += ["OPT_FAST=-O2", "OPT_SLOW=-O0", "OPT_GLOBAL=-O0"]
    tools.run(make, what="compiling the simulator", cwd=workdir / "obj_dir")
    shutil.move(workdir / "obj_dir" / "program", output)
