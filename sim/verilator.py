"""Compile Verilog and a C++ driver into one program."""

import re
import shutil
from collections.abc import Sequence
from pathlib import Path

from kemsoc.support import cache, tools
from kemsoc.support.parallel import core_count

# Migen writes <= in combinational blocks and leaves widths to the language's rules.
_TOLERATED = ("COMBDLY", "INITIALDLY", "WIDTH", "CASEINCOMPLETE", "TIMESCALEMOD", "UNSIGNED")


def tool_versions() -> str:
    return f"{tools.version('verilator')} {tools.version('g++')}"


def compile_program(workdir: Path, top: str, output: Path, options: Sequence[str] = ()) -> None:
    """Build all sources in `workdir`, whose path make must accept, with `top` as class Vtop.

    The program is cached by its sources, so an edit that leaves the Verilog alone costs little.
    """
    key = cache.digest(Path(__file__), tool_versions(), top, *options, *_contents(workdir))
    built = cache.cached("verilated", key, lambda folder: _compile(workdir, top, folder, options))
    shutil.copy(built / "program", output)


def _contents(workdir: Path) -> list[str]:
    """Each file's name and text, less the comment lines, where LiteX writes the date."""
    return [
        part
        for path in sorted(workdir.iterdir())
        if path.is_file()
        for part in (path.name, re.sub(r"(?m)^\s*//.*$", "", path.read_text()))
    ]


def _compile(workdir: Path, top: str, folder: Path, options: Sequence[str]) -> None:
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
    make = [tools.require("make"), "-f", "Vtop.mk", f"-j{core_count()}", "OBJCACHE="]
    make += ["OPT_FAST=-O2", "OPT_SLOW=-O0", "OPT_GLOBAL=-O0"]
    tools.run(make, what="compiling the simulator", cwd=workdir / "obj_dir")
    shutil.move(workdir / "obj_dir" / "program", folder)
