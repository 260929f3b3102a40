"""Digests of the sources that a result is built from.

Nothing is compiled and no Verilog is generated, so all the digests take a second or two. They are
cautious: an edit may change a digest though it leaves the firmware and the Verilog as they were.
"""

import ast
import functools
import re
from collections.abc import Iterable
from importlib import metadata
from pathlib import Path

from kemsoc import cores, firmware, isa, soc
from kemsoc.bench.records import plan
from kemsoc.boards.areas import area, parts
from kemsoc.firmware import family
from kemsoc.firmware.scheme import Scheme
from kemsoc.firmware.toolchain import cpus, libc
from kemsoc.sim import simulators
from kemsoc.soc.design import Design
from kemsoc.support import cache

_FIRMWARE, _ISA, _CORES, _SOC = (Path(part.__path__[0]) for part in (firmware, isa, cores, soc))
_SIM = Path(simulators.__file__).parent
_SUFFIXES = {".py", ".c", ".h", ".S", ".inc", ".ld", ".cpp", ".hpp", ".v", ".j2"}
_GATEWARE_PACKAGES = ("litex", "migen", "pythondata-cpu-vexriscv")
_ZYNQ_FOLDERS = {"zynq", cpus.A53.name}
# Strings are matched too, so that a // or /* inside one is not taken for a comment.
_STRING_OR_COMMENT = re.compile(r'("(?:\\.|[^"\\\n])*")|//.*|/\*(?s:.*?)\*/')


def of_run(run: plan.Run, *programs: Path) -> str:
    """`programs` are further C files that the run compiles."""
    design = run.design
    return cache.digest(
        run.label,
        design.engine_key,
        _of_gateware(design.has_engine, design.is_zynq),
        _of_firmware(design, run.scheme),
        _of_files(programs),
    )


def of_part(part: parts.Part) -> str:
    design = part.design
    return cache.digest(
        repr((part.kind, design.coupling, design.engine_key)),
        _of_gateware(design.has_engine, is_zynq=False),
        _of_files([Path(parts.__file__)]),
        area.SYNTHESIS,
    )


@functools.cache
def _of_gateware(has_engine: bool, is_zynq: bool) -> str:
    paths = [*_files(_SOC, is_zynq), *(_files(_SIM / "zynq" / "harness", True) * is_zynq)]
    if has_engine:
        # The instruction set's Python model shapes no Verilog.
        paths += [path for path in _files(_ISA) if not path.is_relative_to(_ISA / "model")]
        paths += _files(_CORES)
    return cache.digest(_of_files(paths), *map(metadata.version, _GATEWARE_PACKAGES))


def _of_firmware(design: Design, scheme: Scheme) -> str:
    return cache.digest(
        _of_common_firmware(design.has_engine, design.is_zynq),
        _of_files([*_files(scheme.folder), *family.borrowed_headers(scheme.folder)]),
        cpus.compiler_version(cpus.target_of(design)),
        libc.version(),
    )


@functools.cache
def _of_common_firmware(has_engine: bool, is_zynq: bool) -> str:
    def is_compiled(path: Path) -> bool:
        is_a_family = path.parent.parent == _FIRMWARE / "schemes"
        return not is_a_family and (has_engine or not path.is_relative_to(_FIRMWARE / "links"))

    return _of_files(filter(is_compiled, _files(_FIRMWARE, is_zynq)))


def _files(folder: Path, is_zynq: bool = False) -> list[Path]:
    return [
        path
        for path in sorted(folder.rglob("*"))
        if path.suffix in _SUFFIXES
        and (is_zynq or _ZYNQ_FOLDERS.isdisjoint(path.relative_to(folder).parts))
    ]


def _of_files(paths: Iterable[Path]) -> str:
    return cache.digest(*map(_of_file, paths))


@functools.cache
def _of_file(path: Path) -> str:
    return cache.digest(path.name, code_of(path.read_text("utf-8"), path.suffix))


def code_of(text: str, suffix: str) -> str:
    """A source without its comments, docstrings and blank lines."""
    if suffix == ".py":
        tree = ast.parse(text)
        for node in ast.walk(tree):
            if isinstance(node, ast.Module | ast.ClassDef | ast.FunctionDef):
                node.body = node.body[ast.get_docstring(node) is not None :]
        text = ast.unparse(tree)
    else:
        text = _STRING_OR_COMMENT.sub(lambda match: match[1] or " ", text)
    return "\n".join(filter(None, map(str.rstrip, text.splitlines())))
