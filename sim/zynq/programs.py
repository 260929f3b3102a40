"""The co-simulator, and the Verilated logic that it loads. Each is built once.

`python -m kemsoc.sim.zynq.programs` reads a pickled design and writes its Verilog into the current
folder, in a process of its own because LiteX keeps global state.
"""

import functools
import importlib.util
import pickle
import shutil
import sys
from importlib import metadata
from pathlib import Path

from kemsoc.firmware.toolchain.generated import write_files
from kemsoc.sim import verilator
from kemsoc.sim.engine import library as engines
from kemsoc.sim.gateware import gateware_digest
from kemsoc.soc.cfu import engine_spec
from kemsoc.soc.design import Design
from kemsoc.soc.zynq.top import MODULE, zynq_verilog
from kemsoc.support import cache, tools
from kemsoc.support.errors import RunError

_HARNESS = Path(__file__).parent / "harness"
_COMMON = Path(verilator.__file__).parent / "harness"
_COMMON_HEADERS = [_COMMON / name for name in ("history.hpp", "options.hpp", "streams.hpp")]
_LIBRARY_SOURCES = [_HARNESS / name for name in ("library.cpp", "pins.hpp", "signals.vlt")]
_LIBRARY_SOURCES += [_COMMON / "history.hpp"]


def unicorn_folder() -> Path:
    """The Python package, which also holds the C library and its headers."""
    found = importlib.util.find_spec("unicorn")
    if found is None or found.origin is None:
        raise RunError(f"unicorn is not installed: {tools.remedy('unicorn')}")
    return Path(found.origin).parent


def cosimulator() -> Path:
    """Run it with Unicorn's `lib` folder in LD_LIBRARY_PATH."""
    unicorn = unicorn_folder()

    def build(folder: Path) -> None:
        command = ["g++", "-std=c++17", "-O2", "-Wall", "-Wextra", str(_HARNESS / "main.cpp")]
        command += [f"-I{_COMMON}", f"-I{unicorn / 'include'}"]
        command += [str(unicorn / "lib" / "libunicorn.so.2"), "-ldl", "-o", "cosimulator"]
        tools.run(command, what="compiling the co-simulator", cwd=folder)

    versions = metadata.version("unicorn"), tools.version("g++")
    key = cache.digest(Path(__file__), _HARNESS, *_COMMON_HEADERS, *versions)
    return cache.cached("cosimulator", key, build) / "cosimulator"


def sources(design: Design) -> Path:
    """A folder with the generated Verilog, if the design has an engine, and the harness."""

    def generate(folder: Path) -> None:
        shutil.copytree(_HARNESS, folder, dirs_exist_ok=True)
        if design.has_engine:
            command = [sys.executable, "-P", "-m", __name__, pickle.dumps(design).hex()]
            tools.run(command, what="generating the gateware", cwd=folder)

    key = cache.digest(_gateware_key(design), _HARNESS, design.coupling)
    return cache.cached("gateware", key, generate)


def logic(design: Design) -> Path:
    def build(folder: Path) -> None:
        with cache.plain_workdir() as workdir:
            for source in (*_LIBRARY_SOURCES, sources(design) / f"{MODULE}.v"):
                shutil.copy(source, workdir)
            engines.put_stand_in(workdir)
            verilator.compile_library(workdir, MODULE, "logic_evaluate", folder / "logic.so")
        shutil.copy(engines.library(engine_spec(design)), folder)

    return cache.cached("logic", _key(design), build) / "logic.so"


def is_built(design: Design) -> bool:
    return cache.is_cached("logic", _key(design))


@functools.cache
def _gateware_key(design: Design) -> str:
    return cache.digest(gateware_digest(), Path(__file__), design.engine_key)


def _key(design: Design) -> str:
    recipe = (*engines.RECIPE, *_LIBRARY_SOURCES)
    return cache.digest(_gateware_key(design), *recipe, verilator.tool_versions())


if __name__ == "__main__":
    write_files(Path.cwd(), zynq_verilog(pickle.loads(bytes.fromhex(sys.argv[1]))))
