"""The examples of a new instruction and of one's own SoC, by the steps of docs/extending.md."""

import os
import runpy
import shlex
import shutil
import subprocess
import sys
from importlib import resources

import pyslang
import pytest

from kemsoc.isa import table
from running.on_soc import CHECKOUT, copy_of_the_checkout, kemsoc, scratch_kemsoc

EXAMPLES = CHECKOUT / "examples"
PATCH = EXAMPLES / "new_instruction" / "pointwise.patch"
PROGRAM = PATCH.with_suffix(".c")
USERS_FUNCT7 = range(120, 128)


def apply_patch(copy):
    subprocess.run(["git", "init", "--quiet"], cwd=copy, check=True)
    subprocess.run(["git", "apply", "--unidiff-zero", PATCH], cwd=copy, check=True)


@pytest.fixture(autouse=True)
def outside_any_repository(monkeypatch):
    """A Git hook that runs the tests sets these."""
    for name in ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE"):
        monkeypatch.delenv(name, raising=False)


def test_the_table_leaves_the_users_function_ids_free():
    assert [row.name for row in table.INSTRUCTIONS if row.funct7 in USERS_FUNCT7] == []


@pytest.mark.slow
def test_the_new_instruction_runs_in_a_patched_copy(tmp_path):
    assert "engine_pointwise" in kemsoc("run", PROGRAM, status=2).stderr
    copy, env = scratch_kemsoc(tmp_path)
    apply_patch(copy)
    output = kemsoc("run", PROGRAM, "--config", "small", "--profile", env=env).stdout
    assert "all 101 products are right" in output
    assert "pointwise d=p2 a=p0 b=p1 modulus=q" in output


def test_the_patch_survives_edits_on_every_side_of_it(tmp_path):
    copy = copy_of_the_checkout(tmp_path / "copy")
    paths = copy / "isa-ext/rows/vector.py", copy / "cores/units/ring/vector.py"
    for path in paths:
        path.write_text(path.read_text().replace("\n", "\n# edited\n"))
    apply_patch(copy)
    assert [path.read_text().count('"pointwise"') for path in paths] == [1, 1]


def test_own_soc_elaborates_with_the_engine_on_the_cpus_port(tmp_path):
    command = [sys.executable, EXAMPLES / "own_soc.py", "soc", "--no-compile-software"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    gateware, engine = tmp_path / "soc" / "gateware", tmp_path / "soc" / "engine" / "Cfu.v"
    assert str(engine) in (gateware / "own_soc.ys").read_text()

    core = resources.files("pythondata_cpu_vexriscv") / "verilog" / "VexRiscv_FullCfu.v"
    compilation = pyslang.ast.Compilation()
    for source in (gateware / "own_soc.v", engine, core):
        compilation.addSyntaxTree(pyslang.syntax.SyntaxTree.fromFile(str(source)))
    tops = {top.name for top in compilation.getRoot().topInstances}
    assert "own_soc" in tops and not tops & {"Cfu", "VexRiscv"}


@pytest.mark.slow
def test_own_soc_builds_its_bios_whatever_python_the_path_has(tmp_path):
    other = tmp_path / "bin" / "python3"
    other.parent.mkdir()
    other.write_text(f'#!/bin/sh\nexec {shlex.quote(sys.executable)} -S "$@"\n')
    other.chmod(0o755)
    env = os.environ | {"PATH": os.pathsep.join([str(other.parent), *os.get_exec_path()])}
    command = [sys.executable, EXAMPLES / "own_soc.py", "soc"]
    done = subprocess.run(command, cwd=tmp_path, env=env, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert b"LiteX" in (tmp_path / "soc/software/bios/bios.bin").read_bytes()


@pytest.mark.parametrize(
    ("missing", "options", "message"),
    [
        ("pythondata_software_picolibc", [], "pip install pythondata-software-picolibc"),
        ("pythondata_software_compiler_rt", ["--no-compile-software"], "compiler-rt was not found"),
        ("meson", [], "pip install meson"),
        ("ninja", [], "pip install ninja"),
        ("make", [], "make was not found"),
        ("-gcc", [], "a RISC-V GCC was not found"),
        ("nextpnr-ecp5", ["--build"], "nextpnr-ecp5 was not found"),
    ],
)
def test_own_soc_names_what_litex_would_lack(tmp_path, monkeypatch, missing, options, message):
    monkeypatch.setitem(sys.modules, missing, None)
    monkeypatch.setattr(shutil, "which", lambda name: None if name.endswith(missing) else name)
    monkeypatch.setattr(sys, "argv", ["own_soc.py", str(tmp_path / "soc"), *options])
    # The example sets these, and this has them put back.
    monkeypatch.setenv("PATH", os.environ["PATH"])
    monkeypatch.setenv("PYTHON", "")
    with pytest.raises(SystemExit, match=message) as ending:
        runpy.run_path(EXAMPLES / "own_soc.py", run_name="__main__")
    assert "\n" not in ending.value.code
    assert not (tmp_path / "soc").exists()
