"""The two CPUs that firmware is compiled for."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from kemsoc.soc.design import Design
from kemsoc.soc.zynq import memory_map as zynq_map
from kemsoc.support import tools

# With GCC 12, rv32im_zicsr would select the 64-bit libgcc.
TARGET_FLAGS = ("-march=rv32im", "-misa-spec=2.2", "-mabi=ilp32")


@dataclass(frozen=True)
class Target:
    """A CPU. `name` is its folder under platforms/, and `tool` finds its gcc or ar.

    `machine` is its folder in picolibc, and `machine_sources` are the files that we take from it.
    """

    name: str
    tool: Callable[[str], str]
    flags: Sequence[str]
    machine: str
    machine_sources: Sequence[str]
    link_flags: Sequence[str] = ()


VEXRISCV = Target("vexriscv", tools.riscv_tool, TARGET_FLAGS, "riscv", ("memset.S", "setjmp.S"))
# The compiler may be one for Linux, whose defaults need a loader and a C library.
A53 = Target(
    "a53",
    tools.aarch64_tool,
    (
        *("-mcpu=cortex-a53", "-fno-pie", "-fno-stack-protector", "-U_FORTIFY_SOURCE"),
        *("-fno-asynchronous-unwind-tables", "-mno-outline-atomics", "-D_LIBC_LIMITS_H_"),
        "-DPLATFORM_A53",
    ),
    "aarch64",
    ("setjmp.S",),
    ("-static", "-no-pie", f"-Wl,--build-id=none,--defsym=stack_bytes={zynq_map.STACK_BYTES}"),
)


def target_of(design: Design) -> Target:
    return A53 if design.is_zynq else VEXRISCV


def compiler_version(target: Target = VEXRISCV) -> str:
    return tools.version(target.tool("gcc"))


def archive(folder: Path, name: str, objects: Sequence[str], target: Target = VEXRISCV) -> None:
    tools.run([target.tool("ar"), "rcsD", name, *objects], what="archiving", cwd=folder)
    for item in objects:
        (folder / item).unlink()
