"""Stopping an idle engine's clock changes nothing but the simulator's speed."""

import re

import pytest

from benches.verilog_text import clocked_names, modules
from kemsoc.firmware.catalogue import SCHEMES
from kemsoc.firmware.fitting import equipped
from kemsoc.sim import simulators
from kemsoc.sim.job import Job, run_job
from kemsoc.sim.runner import Options
from kemsoc.soc.design import design
from running.measured import coins
from running.on_soc import DESIGNS, case, label

SCHEME = SCHEMES["ml-kem-512"]


def keygen(chosen, **options):
    job = Job(["keygen"], {"keygen_coins": coins(SCHEME, 0)["keygen_coins"]})
    return run_job(chosen, SCHEME, job, options=Options(log_commands=True, **options)).run


@pytest.mark.parametrize(
    "chosen",
    [case(d, quick=d.label in ("si/hash", "dma/full")) for d in DESIGNS if d.has_engine],
    ids=label,
)
def test_a_run_is_the_same_with_a_clock_that_never_stops(chosen):
    stopping, running = keygen(chosen), keygen(chosen, inspect=True)
    assert running.skipped_engine_cycles == 0 < stopping.skipped_engine_cycles
    for part in ("cycles", "ram", "commands", "whole", "calls"):
        assert getattr(stopping, part) == getattr(running, part), part


def test_the_harness_sees_all_that_a_clock_edge_writes():
    verilog = (simulators.sources(equipped(design(), SCHEME)) / "Cfu.v").read_text()
    written = {f"TOP.soc.Cfu.{name}" for name in clocked_names(verilog)}
    assert "TOP.soc.Cfu.registers.bank0" in written
    assert written <= keygen(design(), inspect=True).state.keys()


def test_the_engine_has_no_input_that_the_harness_overlooks():
    """The payload counts only with cmd_valid, and rsp_ready with rsp_valid, and ram_dat_r with
    ram_ack. The RAM's bounds are constants."""
    verilog = (simulators.sources(equipped(design("dma"), SCHEME)) / "Cfu.v").read_text()
    inputs = re.findall(r"(?m)^\s*input .* (?!cmd_payload_)(\w+),?$", modules(verilog)["Cfu"])
    assert set(inputs) == {
        *("clk", "reset", "cmd_valid", "rsp_ready"),
        *("ram_ack", "ram_dat_r", "ram_first", "ram_end"),
    }
