"""Test firmware on the simulated SoC, and the command line as a user runs it."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from kemsoc.firmware.catalogue import SCHEMES
from kemsoc.firmware.fitting import equipped
from kemsoc.firmware.toolchain import build, compiler
from kemsoc.firmware.toolchain.recipe import Recipe
from kemsoc.sim import runner
from kemsoc.sim.simulators import RAM_BYTES
from kemsoc.soc.design import COUPLINGS, OFFLOADS, design
from session import preloaded_kemsoc

CHECKOUT = Path(__file__).resolve().parents[3]
FIRMWARE = CHECKOUT / "tests" / "programs"
ENGINE_COUPLINGS = [coupling for coupling in COUPLINGS if coupling != "sw"]
DESIGNS = [design("sw"), *(design(c, level) for c in ENGINE_COUPLINGS for level in OFFLOADS)]


def case(*values, quick):
    """One set of a test's parameters, left to `./kemsoc test --all` unless it is `quick`."""
    return pytest.param(*values, marks=() if quick else pytest.mark.slow)


def label(value):
    return getattr(value, "label", None) or getattr(value, "name", None)


def run_firmware(*names, coupling="si", defines=(), scheme="ntruhrss701", **options):
    """Build files of tests/programs, with warnings as errors, and run them to a good end."""
    chosen = equipped(design(coupling), SCHEMES[scheme])
    flags = [*compiler.STRICT, *(f"-D{define}" for define in defines)]
    sources = [FIRMWARE / name for name in names]
    image = build.build(Recipe(chosen, [SCHEMES[scheme]], sources, RAM_BYTES, flags))
    return runner.simulate(chosen, image, runner.Options(**options)).checked()


def numbers(run):
    return [[int(word) for word in line.split()] for line in run.console.splitlines()]


def copy_of_the_checkout(folder):
    """Without tests, hidden files and build products."""
    unwanted = shutil.ignore_patterns(".*", "__pycache__", "*.egg-info", "build", "dist", "tests")
    return Path(shutil.copytree(CHECKOUT, folder, ignore=unwanted))


def scratch_kemsoc(folder):
    """A copy to edit, and the environment in which `kemsoc` runs from it."""
    copy, package = copy_of_the_checkout(folder / "copy"), folder / "path" / "kemsoc"
    package.mkdir(parents=True)
    for part in copy.glob("*/__init__.py"):
        (package / part.parent.name.removesuffix("-ext")).symlink_to(part.parent)
    return copy, os.environ | {"PYTHONPATH": str(package.parent)}


def command(*arguments):
    return [str(Path(sys.executable).with_name("kemsoc")), *map(str, arguments)]


def run_kemsoc(*arguments, **options):
    """`options` are those of `subprocess.run`."""
    if preloaded_kemsoc.can_run(**options):
        return preloaded_kemsoc.run(command(*arguments), **options)
    return subprocess.run(command(*arguments), capture_output=True, text=True, **options)


def kemsoc(*arguments, status=0, **options):
    done = run_kemsoc(*arguments, **options)
    assert "Traceback" not in done.stderr, done.stderr
    assert done.returncode == status, done.stderr
    return done
