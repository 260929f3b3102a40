"""What a result was made from: the commit, the tools and their flags."""

import functools
import re
from importlib import metadata
from pathlib import Path

from kemsoc.boards import digests
from kemsoc.firmware.toolchain import compiler, cpus
from kemsoc.support import cache, checkout, tools
from kemsoc.support.checkout import commit

CHECKOUT = checkout.ROOT


def of_simulation(target: cpus.Target = cpus.VEXRISCV) -> dict[str, str | None]:
    emulator = f", Unicorn {metadata.version('unicorn')}" if target is cpus.A53 else ""
    return {
        "commit": commit(),
        "compiler": cpus.compiler_version(target),
        "flags": " ".join((*target.flags, *compiler.OPTIMISATION, *compiler.CODE_FLAGS)),
        "simulator": tools.version("verilator") + emulator,
    }


def of_peer(implementation: str) -> dict[str, str | None]:
    """The flags are ours, with the optimisation level that the implementation's name gives."""
    stamp = of_simulation()
    if level := re.search(r" -O\w", implementation):
        stamp["flags"] = re.sub(r" -O\w", level[0], str(stamp["flags"]))
    return stamp


@functools.cache
def sources_digest(folder: Path, pattern: str = "[!.]*") -> str:
    """A digest of the Verilog and C++ in a folder."""
    paths = [path for path in sorted(folder.glob(pattern)) if path.is_file()]
    return cache.digest(*(part for path in paths for part in (path.name, digests.of_file(path))))
