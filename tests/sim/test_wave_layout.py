"""The layout that `run --trace` writes for GTKWave."""

import re

import pytest
import pywellen

from running.on_soc import case, kemsoc

PROGRAM = "int main(void) { for (volatile int i = 999; i; i--) {} }"
CPU_GROUPS = {"CPU", "CPU buses"}
ENGINE_GROUPS = {"command port", "dispatcher", "mover", "hash", "sampler", "ntt", "packer"}


def traced(folder, coupling):
    (folder / "count.c").write_text(PROGRAM)
    design = ("--coupling", coupling, *("--scheme", "ml-kem-768") * (coupling != "sw"))
    return kemsoc("run", "count.c", *design, "--trace-window", "2000:2500", cwd=folder)


# A simulator that can trace an engine takes three times as long to build.
@pytest.mark.parametrize("coupling", ["sw", case("si-mem", quick=False)])
def test_each_signal_of_the_layout_is_in_the_trace(tmp_path, coupling):
    traced(tmp_path, coupling)
    present = {
        signal.full_name + f"[{signal.bitwidth - 1}:0]" * (signal.bitwidth > 1)
        for signal in pywellen.Waveform(str(tmp_path / "trace.fst")).all_vars()
    }
    layout = (tmp_path / "trace.gtkw").read_text()
    groups = dict(re.findall(r"(?ms)^-([^\n]+)\n(.*?)^-\1$", layout))
    assert groups.keys() >= (CPU_GROUPS if coupling == "sw" else CPU_GROUPS | ENGINE_GROUPS)
    for title, rows in groups.items():
        signals = {row for row in rows.splitlines() if not row.startswith("@")}
        assert signals and signals <= present, title


def test_a_layout_that_the_user_has_saved_stays(tmp_path):
    saved = "[*] GTKWave Analyzer\nTOP.clock\n"
    (tmp_path / "trace.gtkw").write_text(saved)
    assert "trace.gtkw stays" in traced(tmp_path, "sw").stderr
    assert (tmp_path / "trace.gtkw").read_text() == saved
