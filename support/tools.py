"""Finding, running and stopping outside programs."""

import contextlib
import functools
import os
import re
import shutil
import signal
import subprocess
import sys
import sysconfig
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path

from kemsoc.support import disk_space
from kemsoc.support.errors import DiskFullError, RunError, ToolError

# A toolchain of either width builds RV32 if it has that multilib.
RISCV_TRIPLES = (
    "riscv64-unknown-elf",
    "riscv32-unknown-elf",
    "riscv-none-elf",
    "riscv64-elf",
    "riscv32-elf",
    "riscv64-none-elf",
    "riscv32-none-elf",
    "riscv-none-embed",
)
AARCH64_TRIPLES = ("aarch64-linux-gnu", "aarch64-none-elf", "aarch64-elf")

# What Python's extras bring, with a command that installs each.
_EXTRAS = {
    **dict.fromkeys(("ruff", "mypy", "pytest", "clang-format"), ("test", "dev")),
    "matplotlib": ("report", "report"),
    "unicorn": ("compare --coupling zynq", "zynq"),
    "distributed": ("sweep --scheduler", "cluster"),
}
# Verilator compresses traces with these, each from a Debian package. 5.006 needs only the first.
_TRACE_HEADERS = {"zlib.h": "zlib1g-dev", "lz4.h": "liblz4-dev"}

_EXCERPT_LINES = 20
_EXCERPT_COLUMNS = 300
_ERROR_LINE = re.compile(
    r"(?<![\w-])(error|fatal)(:|\[|-[A-Z]| \d)|%Warning|undefined reference|overflowed|not fit",
    re.IGNORECASE,
)

# No lock guards these, so that a signal handler may call `stop_children`. `run` registers its
# child and then reads the flag; `stop_children` sets the flag and then reads the register.
_children: set[subprocess.Popen[bytes]] = set()
_stopped = False


def remedy(name: str) -> str:
    """How to get the program or optional package `name`."""
    extra = ("build", "fpga") if name.startswith("yowasp-") else _EXTRAS.get(name)
    if extra:
        return "`./kemsoc {}` installs it, as part of the Python extra `{}`".format(*extra)
    if name == "vivado":
        return "install AMD Vivado and source its settings64.sh"
    if name.startswith("riscv"):
        return "install the Debian package gcc-riscv64-unknown-elf"
    if name.startswith("aarch64"):
        return "install the Debian package gcc-aarch64-linux-gnu"
    if name.startswith("qemu"):
        return "install the Debian package qemu-system-arm"
    if name == "cargo":
        return "install the Debian package cargo, or cargo-web on Debian 12, whose cargo is too old"
    packages = {"tclsh": "tcl", "cc": "gcc", "c++": "g++", "sta": "opensta", **_TRACE_HEADERS}
    return f"install the Debian package {packages.get(name, name)}"


def require(name: str) -> str:
    """The path of a program."""
    path = _find(name)
    if path is None:
        raise RunError(f"{name} was not found" + ("" if os.sep in name else f": {remedy(name)}"))
    return path


def riscv_tool(name: str) -> str:
    """The path of "gcc", "objdump" or another program of the first RISC-V toolchain found."""
    triple = next((triple for triple in RISCV_TRIPLES if _find(f"{triple}-gcc")), RISCV_TRIPLES[0])
    return require(f"{triple}-{name}")


def aarch64_tool(name: str) -> str:
    """As `riscv_tool`, for the Zynq's Cortex-A53."""
    found = (triple for triple in AARCH64_TRIPLES if _find(f"{triple}-gcc"))
    return require(f"{next(found, AARCH64_TRIPLES[0])}-{name}")


@functools.cache
def version(name: str) -> str:
    """The first line that a program prints about its version."""
    flag = "-version" if Path(name).name == "vivado" else "--version"
    return run([name, flag], what=f"asking {name} for its version").strip().partition("\n")[0]


def run(
    command: Sequence[str],
    *,
    what: str,
    cwd: Path | None = None,
    env: Mapping[str, str] | None = None,
    timeout: float | None = None,
    warn: Callable[[str], None] | None = None,
    until: Callable[[], bool] | None = None,
) -> str:
    """Run a program and return its standard output.

    `what` starts the error message: "compiling the firmware". `env` adds to the environment.
    `warn` hears what a program that succeeds writes to standard error. `until` is asked every
    second, and ends the program early, with no output, once it is true.
    """
    ended = _execute(command, what, cwd, env, timeout=timeout, until=until)
    if ended is None:
        return ""
    output, errors = _text(ended.stdout), _text(ended.stderr)
    _check(ended, what, cwd, output)
    if warn and errors.strip():
        warn(errors.rstrip())
    return output


def pipe(
    command: Sequence[str],
    data: bytes,
    *,
    what: str,
    cwd: Path | None = None,
    env: Mapping[str, str] | None = None,
) -> bytes:
    """As `run`, with `data` as standard input. The output may be secret, so no error quotes it."""
    ended = _execute(command, what, cwd, env, data=data)
    assert ended is not None
    _check(ended, what, cwd, output="")
    return ended.stdout


def _execute(
    command: Sequence[str],
    what: str,
    cwd: Path | None,
    env: Mapping[str, str] | None,
    *,
    data: bytes | None = None,
    timeout: float | None = None,
    until: Callable[[], bool] | None = None,
) -> subprocess.CompletedProcess[bytes] | None:
    """Run the program to its end. Return None if `until` ended it early."""
    refuse_if_stopped(what)
    program = command[0] if os.sep in str(command[0]) else require(command[0])
    try:
        process = subprocess.Popen(
            [program, *command[1:]],
            cwd=cwd,
            env={**os.environ, **(env or {})},
            stdin=subprocess.DEVNULL if data is None else subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            start_new_session=True,  # so that one signal reaches make and all its compilers
        )
    except OSError as error:
        raise RunError(f"{what} failed: {error.filename or program}: {error.strerror}") from None

    with process:
        try:
            _children.add(process)
            refuse_if_stopped(what)
            while until and not _ends_within(process, seconds=1):
                if until():
                    return None
            output, errors = process.communicate(data, timeout)
        except subprocess.TimeoutExpired:
            raise RunError(f"{what} did not finish in {timeout:g} seconds") from None
        finally:
            if process.returncode is None:
                _kill_tree(process)
            _children.discard(process)
    return subprocess.CompletedProcess(process.args, process.returncode, output, errors)


def _check(
    ended: subprocess.CompletedProcess[bytes], what: str, cwd: Path | None, output: str
) -> None:
    if ended.returncode == 0:
        return
    refuse_if_stopped(what)
    errors = _text(ended.stderr)
    if cause := disk_space.shortage(cwd, errors + output):
        raise DiskFullError(f"{what} failed: {cause}")
    for header in _TRACE_HEADERS:
        if re.search(rf"verilator.*error: '?{header}(: No such file|' file not found)", errors):
            raise RunError(f"{what} failed: Verilator's traces need {header}: {remedy(header)}")
    summary = f"{what} failed ({Path(ended.args[0]).name}: {_ending(ended.returncode)})"
    raise ToolError(f"{summary}\n{_excerpt(output, errors)}".rstrip(), ended.returncode)


def _text(output: bytes) -> str:
    return re.sub(r"\r\n?", "\n", output.decode(errors="replace"))


def stop_children() -> None:
    """Kill every process tree that `run` has under way, and make later calls refuse.

    Children have sessions of their own and miss the terminal's signals, so a program that calls
    `run` from threads must call this on SIGINT, SIGTERM and SIGHUP.
    """
    global _stopped
    _stopped = True
    for process in _children.copy():
        _kill_tree(process)


@contextlib.contextmanager
def children_stopped() -> Iterator[None]:
    """Call `stop_children`, and allow new programs again when the block ends."""
    global _stopped
    stop_children()
    try:
        yield
    finally:
        _stopped = False


def refuse_if_stopped(what: str) -> None:
    """Raise once `stop_children` has been called."""
    if _stopped:
        raise RunError(f"{what} was interrupted")


def _find(name: str) -> str | None:
    folders = os.get_exec_path()
    # The virtual environment holds the pinned tools, and is on PATH only when activated.
    if sys.prefix != sys.base_prefix:
        folders.insert(0, sysconfig.get_path("scripts"))
    path = shutil.which(name, path=os.pathsep.join(folders))
    return path and os.path.abspath(path)


def _ends_within(process: subprocess.Popen[bytes], seconds: float) -> bool:
    # Unlike wait, communicate drains the pipes, and keeps what it read for the next call.
    with contextlib.suppress(subprocess.TimeoutExpired):
        process.communicate(timeout=seconds)
    return process.returncode is not None


def _kill_tree(process: subprocess.Popen[bytes]) -> None:
    with contextlib.suppress(ProcessLookupError, PermissionError):
        os.killpg(process.pid, signal.SIGKILL)


def _ending(status: int) -> str:
    if status == -signal.SIGKILL:
        return "killed, perhaps for lack of memory"
    return f"exit status {status}" if status > 0 else f"{signal.strsignal(-status)}"


def _excerpt(output: str, errors: str) -> str:
    """The lines around the first error, which explains the later ones; failing that, the last."""
    streams = [[line for line in text.splitlines() if line.strip()] for text in (errors, output)]
    chosen = (streams[0] or streams[1])[-_EXCERPT_LINES:]
    for lines in streams:
        first = next((index for index, line in enumerate(lines) if _ERROR_LINE.search(line)), None)
        if first is not None:
            chosen = lines[max(first - 3, 0) :][:_EXCERPT_LINES]
            break
    return "\n".join(f"  {line[:_EXCERPT_COLUMNS]}" for line in chosen)
