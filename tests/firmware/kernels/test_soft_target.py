"""What the RV32 build of the software kernels promises: no division, no state, little stack."""

import re
import subprocess
from pathlib import Path

import pytest

from kemsoc.firmware.toolchain.objects import compiled_kernels
from running.soft_library import DRBG_SOURCES, KERNEL_SOURCES

TARGET = ["-march=rv32im", "-misa-spec=2.2", "-mabi=ilp32", "-ffreestanding"]

# The firmware wipes a fixed depth of stack after each call.
STACK_LIMIT = 768
KARATSUBA_DEPTH = 5


def tool(name: str, *arguments: str | Path, folder: Path) -> str:
    command = [f"riscv64-unknown-elf-{name}", *map(str, arguments)]
    return subprocess.run(command, cwd=folder, check=True, stdout=subprocess.PIPE, text=True).stdout


@pytest.fixture(scope="module")
def build(tmp_path_factory: pytest.TempPathFactory) -> Path:
    folder = tmp_path_factory.mktemp("soft_target")
    objects = [entry / "kernel0.o" for entry in compiled_kernels(KERNEL_SOURCES + DRBG_SOURCES)]
    tool("gcc", *TARGET, "-nostdlib", "-r", "-o", "all", *objects, folder=folder)
    # objdump takes far longer on the unlinked sections.
    linking = "-Wl,--entry=0,--unresolved-symbols=ignore-all"
    tool("gcc", *TARGET, "-nostdlib", linking, "-o", "linked", "all", folder=folder)
    return folder


def test_no_division(build: Path) -> None:
    mnemonics = set(re.findall(r"\t([a-z]+)\t", tool("objdump", "-d", "linked", folder=build)))
    assert "mul" in mnemonics
    assert not mnemonics & {"div", "divu", "rem", "remu"}


def test_no_state_and_no_library(build: Path) -> None:
    _, data, bss = tool("size", "all", folder=build).splitlines()[1].split()[:3]
    assert (data, bss) == ("0", "0")
    assert set(tool("nm", "-uj", "all", folder=build).split()) <= {"memcpy", "memset"}


def test_stack_depth() -> None:
    graph = "".join(
        (entry / "kernel0.ci").read_text() for entry in compiled_kernels(KERNEL_SOURCES)
    )
    assert "dynamic" not in graph
    frames = {name: int(size) for name, size in re.findall(r'title: "(.+?)".*n(\d+) bytes', graph)}
    calls = set(re.findall(r'sourcename: "(.+?)" targetname: "(.+?)"', graph))
    calls |= {("__indirect_call", name) for name in frames if ":inner_" in name}

    def depth(function: str) -> int:
        callees = {callee for caller, callee in calls if caller == function}
        own = frames.get(function, 0) * (KARATSUBA_DEPTH if function in callees else 1)
        return own + max(map(depth, callees - {function}), default=0)

    assert 200 < max(map(depth, frames)) < STACK_LIMIT
