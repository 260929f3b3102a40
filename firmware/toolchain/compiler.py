"""Running the cross compiler, and the options that every build gives it."""

import contextlib
import re
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from kemsoc.firmware.toolchain import libc
from kemsoc.firmware.toolchain.cpus import VEXRISCV, Target
from kemsoc.support import tools
from kemsoc.support.errors import ToolError, UsageError

SOURCES = Path(__file__).parents[1]

CODE_FLAGS = (
    *("-std=gnu11", "-g", "-ffreestanding", "-fbuiltin", "-ffunction-sections", "-fdata-sections"),
    # Without this, GCC turns short loops into calls of memcpy or memset, which miss the cache.
    "-fno-tree-loop-distribute-patterns",
)
OPTIMISATION = ("-O2",)
WARNINGS = ("-Wall", "-Wextra")
STRICT = (*WARNINGS, "-Werror")
# The library keeps its source lines for the profiler and GDB. Its variables would add half again
# to the time that it takes to compile.
LINES_ONLY = "-g1"

Warn = Callable[[str], None] | None

# These are faults of the computer, but GCC exits with the same status as for an error in the code.
_MACHINE_FAULT = re.compile(
    "No space left|quota exceeded|out of memory|memory exhausted|signal terminated|cannot execute"
)


def compile_sources(
    folder: Path,
    sources: Sequence[Path],
    flags: Sequence[str],
    tag: str,
    warn: Warn = None,
    target: Target = VEXRISCV,
) -> list[str]:
    """Compile inside `folder`, and return the names of the objects."""
    objects = []
    for number, source in enumerate(sources):
        objects.append(f"{tag}{number}.o")
        command = [target.tool("gcc"), *target.flags, *CODE_FLAGS, *flags]
        command += ["-I.", f"-I{SOURCES}", *libc.include_flags(target)]
        # The profiler recognises sources by their paths, so these must not depend on the checkout.
        command += [f"-fdebug-prefix-map={SOURCES}=firmware", f"-fdebug-prefix-map={folder}=."]
        # In later DWARF versions, an assembly function keeps its length from before the linker's
        # relaxation, and GDB then takes the next function for part of it.
        command += ["-gdwarf-3"] * (source.suffix.lower() == ".s")
        command += ["-c", str(source), "-o", objects[-1]]
        tools.run(command, what=f"compiling {source.name}", cwd=folder, warn=warn)
    return objects


@contextlib.contextmanager
def blaming_the_user(if_theirs: Callable[[], bool] = lambda: True) -> Iterator[None]:
    """Report a compiler error in the user's own code as a usage error."""
    try:
        yield
    except ToolError as error:
        if error.status == 1 and not _MACHINE_FAULT.search(str(error)) and if_theirs():
            raise UsageError(str(error)) from None
        raise
