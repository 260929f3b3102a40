"""./kemsoc on a pretend machine, whose PATH holds a fake apt, sudo and Python."""

import shutil
import subprocess
from pathlib import Path

import pytest

from kemsoc.support.tools import RISCV_TRIPLES

ROOT = Path(__file__).resolve().parents[2]
REAL = ["bash", "chmod", "cp", "env", "flock", "mkdir", "readlink", "rm", "sleep", "true"]
PACKAGES = "verilator gcc-riscv64-unknown-elf g++ make zlib1g-dev python3-venv"

# Each fake logs what it was asked. $APT_HOOK and $PIP_HOOK run in the middle of an installation.
FAKES = {
    "id": 'echo "${USER_ID:-0}"',
    "sudo": 'echo sudo >>"$LOG"; exec "$@"',
    "dpkg": 'echo "dpkg $*" >>"$LOG"',
    "apt-get": r"""
        echo "apt chatter"
        [[ $* == *install* ]] || exit 0
        echo "apt ${@:7}" >>"$LOG"
        [[ $6 == --no-install-recommends ]] || exit 1
        for package in "${@:7}"; do
            case $package in
                gcc-riscv*) package=riscv64-unknown-elf-gcc ;;
                gcc-aarch64*) package=aarch64-linux-gnu-gcc ;;
                qemu*) package=qemu-system-aarch64 ;;
                tcl) package=tclsh ;;
                opensta) package=sta ;;
                cargo-web) package=cargo ;;
            esac
            echo '#!/bin/sh' >"$PATH/$package"
            chmod +x "$PATH/$package"
        done
        eval "$APT_HOOK"
    """,
    "python3": r"""
        case "$*" in
            *"-m venv"*)
                echo venv >>"$LOG"
                mkdir -p "$4/bin" && cp "$0" "$4/bin/python" && : >"$4/pyvenv.cfg" ;;
            *"-m pip"*)
                echo "pip chatter"
                echo "pip ${@: -1}" >>"$LOG"
                cp "$PATH/installed-command" "${0%/*}/kemsoc"
                eval "$PIP_HOOK" ;;
            *) [[ -e $PATH/python3-venv ]] && echo "$0" ;;
        esac
    """,
    "installed-command": 'printf "<%s>" "$PWD" "$@"; exit "${STATUS:-0}"',
}


class Machine:
    def __init__(self, folder):
        self.folder, self.bin, self.log = folder, folder / "bin", folder / "log"
        self.script = folder / "a checkout" / "kemsoc"
        self.bin.mkdir()
        self.script.parent.mkdir()
        for name in ("kemsoc", "requirements.txt", "pyproject.toml"):
            shutil.copy(ROOT / name, self.script.parent)
        for name in REAL:
            (self.bin / name).symlink_to(shutil.which(name))
        for name, body in FAKES.items():
            self.add(name, body)

    def add(self, name, body=""):
        (self.bin / name).write_text(f"#!{shutil.which('bash')}\n{body}\n")
        (self.bin / name).chmod(0o755)

    def start(self, *arguments, **variables):
        return subprocess.Popen(
            [self.script, *arguments],
            cwd=self.folder,
            env={"PATH": str(self.bin), "LOG": str(self.log), **variables},
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
            start_new_session=True,  # a hook's `kill 0` must reach only the script
        )

    def run(self, *arguments, status=0, **variables):
        """Run the script to its end and return the steps that it took."""
        self.log.write_text("")
        process = self.start(*arguments, **variables)
        self.output, self.errors = process.communicate()
        assert process.returncode == status, self.errors
        return self.log.read_text().splitlines()


@pytest.fixture
def bare(tmp_path):
    return Machine(tmp_path)


@pytest.fixture
def ready(bare):
    bare.run("compare")
    return bare


def test_first_run_installs_and_says_so_and_the_second_is_silent(bare):
    assert bare.run("run", "my file.c", "") == [f"apt {PACKAGES}", "venv", "pip ."]
    assert bare.output == f"<{bare.folder}><run><my file.c><>"
    assert bare.errors.startswith(f"kemsoc: missing: {PACKAGES}\n")
    assert bare.run("compare", STATUS="2", status=2) == []
    assert bare.errors == ""


def test_extras_are_installed_only_for_their_commands(ready):
    assert ready.run("run", "test", "build") == []
    assert ready.run("build") == ["pip .[fpga]"]
    assert ready.run("test", "--all") == [
        "apt tcl gcc-aarch64-linux-gnu qemu-system-arm gdb-multiarch yosys",
        "pip .[fpga,dev,zynq]",
    ]
    assert ready.run("bench", "--peer") in (["apt cargo"], ["apt cargo-web"])
    assert ready.run("build") + ready.run("test") + ready.run("bench", "--peer") == []


def test_help_installs_none_of_a_commands_tools(ready):
    assert ready.run("report", "--help") == []
    assert ready.run("bench", "--peer", "--coupling", "zynq", "-h") == []
    assert ready.run("--help", "test") == []


def test_dask_comes_only_with_a_scheduler(ready):
    assert ready.run("sweep") == ["pip .[fpga,report]"]
    assert ready.run("sweep", "--scheduler=tcp://x:1") == ["pip .[fpga,report,cluster]"]


def test_only_a_report_that_measures_needs_the_asic_tools_and_dask_needs_a_scheduler(ready):
    drawing = ready.run("report", "--stored")
    assert drawing == ["apt gcc-aarch64-linux-gnu", "pip .[fpga,report,zynq]"]
    [measuring] = ready.run("report")
    assert measuring.startswith("apt opensta cargo")
    assert ready.run("report", "--scheduler", "x") == ["pip .[fpga,report,cluster,zynq]"]


@pytest.mark.parametrize("option", [("--coupling", "zynq-sw"), ("--coupling=si,zynq",)])
def test_the_zynq_tools_come_only_with_its_couplings(ready, option):
    assert ready.run("run", "zynq.c", "--coupling", "si") == []
    assert ready.run("compare", *option) == ["apt gcc-aarch64-linux-gnu", "pip .[zynq]"]
    assert ready.run("compare", *option) == []


@pytest.mark.parametrize("triple", RISCV_TRIPLES)
def test_any_usual_riscv_toolchain_will_do(bare, triple):
    bare.add(f"{triple}-gcc")
    assert "riscv" not in bare.run("compare")[0]


def test_sudo_is_used_when_not_root(bare):
    assert bare.run("compare", USER_ID="1000")[-4:] == ["sudo", f"apt {PACKAGES}", "venv", "pip ."]


@pytest.mark.parametrize("refusing", [False, True])
def test_without_root_the_command_to_run_is_given(bare, refusing):
    (bare.bin / "sudo").unlink()
    if refusing:
        bare.add("sudo", "exit 1")
    assert bare.run("compare", USER_ID="1000", status=1) == []
    assert f"apt-get install --no-install-recommends {PACKAGES}" in bare.errors


def test_without_apt_the_tools_are_named_and_the_doctor_still_runs(bare):
    (bare.bin / "apt-get").unlink()
    assert bare.run("compare", status=1) == []
    assert PACKAGES in bare.errors
    assert "no apt" in bare.errors
    bare.add("python3-venv")
    assert bare.run("doctor") == ["venv", "pip ."]


def test_failed_apt_is_reported(bare):
    assert bare.run("compare", APT_HOOK="exit 100", status=1) == [f"apt {PACKAGES}"]
    assert "apt could not install" in bare.errors


def test_changed_pins_reinstall(ready):
    ready.run("build")
    ready.script.with_name("requirements.txt").write_text("rich==1\n")
    assert ready.run("compare") == ["pip ."]
    assert ready.run("build") == ["pip .[fpga]"]


def test_moved_checkout_gets_a_new_environment(ready):
    ready.run("build")
    ready.script = ready.script.parent.rename(ready.folder / "moved") / "kemsoc"
    assert ready.run("compare") == ["venv", "pip ."]
    assert ready.run("build") == ["pip .[fpga]"]


def test_link_to_the_script_finds_the_checkout(ready):
    link = ready.folder / "link"
    link.symlink_to("a checkout/kemsoc")
    ready.script = link
    assert ready.run("compare") == []


def test_killed_pip_is_not_trusted(ready):
    ready.run("build", PIP_HOOK="kill -KILL 0", status=-9)
    assert ready.run("compare") == ["venv", "pip ."]


def test_killed_apt_is_finished(bare):
    bare.run("compare", APT_HOOK="kill -KILL 0", status=-9)
    assert bare.run("compare") == ["dpkg --configure -a", f"apt {PACKAGES}", "venv", "pip ."]
    assert bare.run("compare") == []


def test_failed_extra_leaves_the_rest_usable(ready):
    ready.run("build", PIP_HOOK="exit 1", status=1)
    assert "pip could not install" in ready.errors
    assert ready.run("compare") == []
    assert ready.run("build") == ["pip .[fpga]"]


def test_two_at_once_set_up_once(bare):
    processes = [bare.start("compare", PIP_HOOK="sleep 0.3") for _ in range(2)]
    assert [process.communicate()[0] for process in processes] == [f"<{bare.folder}><compare>"] * 2
    assert bare.log.read_text().splitlines() == [f"apt {PACKAGES}", "venv", "pip ."]


def test_someone_elses_environment_is_left_alone(bare):
    settings = bare.script.parent / ".venv/pyvenv.cfg"
    settings.parent.mkdir()
    settings.touch()
    assert bare.run("compare", status=1) == []
    assert "was not made by this script" in bare.errors
    assert settings.exists()
