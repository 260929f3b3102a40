"""The Verilated SoC, built once for each piece of hardware."""

import functools
import pickle
import shutil
import sys
from dataclasses import replace
from enum import Enum
from importlib import metadata
from pathlib import Path

from kemsoc import cores, isa, soc
from kemsoc.sim import probe_files, verilator
from kemsoc.sim.visible_state import with_stoppable_clock, with_visible_state
from kemsoc.soc.design import Design, design
from kemsoc.support import cache, tools

# More than any board has, with the same timing.
RAM_BYTES = 1 << 20

_HERE = Path(__file__).parent
_GATEWARE_PACKAGES = ("litex", "migen", "pythondata-cpu-vexriscv")


class Variant(Enum):
    """Verilator options; the slower builds exist only once they are asked for."""

    FAST = ()
    TRACING = ("--trace-fst",)
    DEBUGGABLE = ("-Wno-PINMISSING",)


@functools.cache
def gateware_digest() -> str:
    """Changes whenever the generated Verilog may."""
    sources = [
        path
        for package in (isa, cores, soc)
        for path in sorted(Path(package.__path__[0]).rglob("*.py"))
        # The instruction set's Python model shapes no Verilog.
        if not path.is_relative_to(Path(isa.__path__[0], "model"))
    ]
    return cache.digest(*sources, *(metadata.version(name) for name in _GATEWARE_PACKAGES))


def hardware_of(wanted: Design) -> Design:
    """The design less what only firmware cares about, so that equal hardware is built once."""
    return replace(wanted, offload="full") if wanted.has_engine else design("sw")


def sources(wanted: Design, variant: Variant = Variant.FAST) -> Path:
    """A folder with the generated Verilog and the harness."""
    hardware, is_debuggable = hardware_of(wanted), variant is Variant.DEBUGGABLE

    def generate(folder: Path) -> None:
        shutil.copytree(_HERE / "harness", folder, dirs_exist_ok=True)
        if is_debuggable:
            shutil.copytree(_HERE / "debug/harness", folder, dirs_exist_ok=True)
        request = pickle.dumps((hardware, is_debuggable))
        command = [sys.executable, "-P", "-m", "kemsoc.sim.top", request.hex()]
        tools.run(command, what="generating the gateware", cwd=folder)

    return cache.cached(
        "gateware", _key(hardware, variant if is_debuggable else Variant.FAST), generate
    )


def simulator(wanted: Design, variant: Variant = Variant.FAST) -> Path:
    hardware = hardware_of(wanted)

    def build(folder: Path) -> None:
        with cache.plain_workdir() as workdir:
            hidden = shutil.ignore_patterns(".*")
            shutil.copytree(sources(hardware, variant), workdir, ignore=hidden, dirs_exist_ok=True)
            for name, edit in (("soc.v", with_visible_state), ("Cfu.v", with_stoppable_clock)):
                if (path := workdir / name).exists():
                    path.write_text(edit(path.read_text()))
            verilator.compile_program(workdir, "soc", folder / "simulator", variant.value)
            shutil.copy(workdir / probe_files.UNITS_FILE, folder)

    return cache.cached("simulator", _key(hardware, variant), build) / "simulator"


def is_built(wanted: Design, variant: Variant = Variant.FAST) -> bool:
    return cache.is_cached("simulator", _key(hardware_of(wanted), variant))


@functools.cache
def _key(hardware: Design, variant: Variant) -> str:
    recipe = ["harness", "top.py", "probe_files.py", "simulators.py", "verilator.py"]
    recipe += ["visible_state.py"]
    recipe += ["debug/harness"] * (variant is Variant.DEBUGGABLE)
    return cache.digest(
        gateware_digest(),
        *(_HERE / name for name in recipe),
        f"{hardware.coupling} {hardware.engine_key}",
        variant.name,
        verilator.tool_versions(),
    )
