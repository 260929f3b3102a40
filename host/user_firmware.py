"""The options for a user's own firmware, and the simulator that `run` gives it."""

import argparse
from collections.abc import Collection, Sequence
from pathlib import Path

from kemsoc.boards.programs import memory
from kemsoc.firmware.fitting import equipped, units_needed, with_units
from kemsoc.firmware.scheme import Scheme
from kemsoc.firmware.toolchain import library
from kemsoc.firmware.toolchain.compiler import Warn
from kemsoc.firmware.toolchain.image import Image
from kemsoc.firmware.toolchain.program import Program
from kemsoc.host import options as shared
from kemsoc.host.terminal import progress
from kemsoc.isa.choices import Unit
from kemsoc.sim import machines
from kemsoc.sim.analysis.history import History
from kemsoc.soc.design import Design
from kemsoc.support.errors import UsageError

OPTIMISATIONS = tuple("0123sg")
# The simulator has no clock frequency, so firmware is told that of the ECP5 boards.
_NOMINAL_HZ = 50_000_000


def add_options(parser: argparse.ArgumentParser) -> None:
    for letter, text in (("D", "define a macro"), ("I", "add a folder of headers")):
        parser.add_argument(f"-{letter}", action="append", default=[], help=text)
    text = "optimisation (default: 2)"
    parser.add_argument("-O", action="append", choices=OPTIMISATIONS, default=["2"], help=text)
    add_hashes(parser, "those that the firmware calls, unless the level is mul")


def add_hashes(parser: argparse.ArgumentParser, default: str) -> None:
    names = f"{', '.join(library.HASHES)}; or {library.NO_HASHES}"
    text = f"the library's hashes that run on the engine: {names} (default: {default})"
    parser.add_argument("--hashes", nargs="+", metavar="HASH", help=text)


def add_board_options(parser: argparse.ArgumentParser) -> None:
    text = "your own C or assembly, in place of the self-test and the serial protocol"
    parser.add_argument("--firmware", nargs="+", type=Path, metavar="FILE.c", help=text)
    add_options(parser)


def chosen_hashes(options: argparse.Namespace, design: Design) -> frozenset[str] | None:
    return library.chosen_hashes(shared.names(options.hashes), design) if options.hashes else None


def chosen_program(options: argparse.Namespace, design: Design, sources: Sequence[Path]) -> Program:
    *overridden, level = options.O
    for earlier in sorted(set(overridden) - {level}):
        progress.say(f"-O{earlier} changes nothing: as in GCC, the last one counts, -O{level}")
    if options.hashes and not design.has_engine:
        progress.say("--hashes changes nothing: software has no engine")
    folders = [Path(folder) for folder in options.I]
    return Program(sources, flags(level, options.D, folders), chosen_hashes(options, design))


def program_for_board(options: argparse.Namespace, design: Design) -> Program | None:
    if options.firmware:
        return chosen_program(options, design, options.firmware)
    for option in ("-D", "-I", "-O", "--hashes"):
        if option.lstrip("-") in options.given:
            raise UsageError(f"{option} is for your own program, and goes with --firmware")
    return None


def flags(optimisation: str, defines: Sequence[str], folders: Sequence[Path]) -> list[str]:
    macros = (word for macro in defines for word in ("-D", macro))
    includes = [f"-I{folder.absolute()}" for folder in folders]
    # Without the last flag, GCC would silently ignore a misspelt folder.
    return [f"-O{optimisation}", *macros, *includes, "-Wmissing-include-dirs"]


def build_image(design: Design, schemes: Sequence[Scheme], program: Program, warn: Warn) -> Image:
    if not program.sources:
        raise UsageError("name the firmware to run, as in `kemsoc run examples/multiply.c`")
    image = program.image(design, schemes, machines.ram_bytes(design), _NOMINAL_HZ, warn)
    for scheme in schemes:
        memory.check_simulated(design, scheme, image)
    return image


def simulated_design(
    design: Design, schemes: Sequence[Scheme], all_units: bool, hashes: Collection[str] = ()
) -> Design:
    """The design to simulate. It reuses one scheme's simulator if that has the units of all."""
    if not design.has_engine:
        return design
    needed = frozenset(Unit) if all_units else units_needed(schemes, "full")
    usual = (equipped(design, scheme).units for scheme in schemes)
    units = next((each for each in usual if needed <= each), needed)
    # Programs that call any of the hashes share a simulator with all of them.
    return with_units(design, units | library.units_of(library.HASHES if hashes else ()), schemes)


def check_units(schemes: Sequence[Scheme], hashes: Collection[str], history: History) -> None:
    """Raise if a call of the library used a unit that a board's engine would lack."""
    calls = history.of_calls()
    units = units_needed(schemes, history.design.offload) | library.units_of(hashes)
    if len(schemes) == 1 and not hashes:
        machines.check_units(schemes[0], calls)
    elif use := calls.beyond(units):
        raise UsageError(f"a scheme issues {use}, which the `units` of all the schemes leave out")
