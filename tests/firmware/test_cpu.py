"""The traps of the VexRiscv core and its compiler."""

import struct

import pytest

from kemsoc.firmware import native
from kemsoc.firmware.catalogue import SCHEMES
from kemsoc.firmware.kinds.kem import workload as kem
from kemsoc.firmware.toolchain import build, source_tree
from kemsoc.firmware.toolchain.recipe import Recipe
from kemsoc.isa import disassembler, limits, table
from kemsoc.isa.encoding import Flow
from kemsoc.sim.job import Job, run_job
from kemsoc.sim.runner import Options
from kemsoc.sim.simulators import RAM_BYTES
from kemsoc.soc.design import design
from running.on_soc import case, numbers, run_firmware


def test_each_instruction_reaches_the_engine_once():
    run = run_firmware("cpu/issue_once.c", log_commands=True)
    [[issued, interrupts, traps]] = numbers(run)
    numbered = {table.BY_NAME[name].function_id for name in ("status", "sync")}
    serials = [item.rs1 for item in run.commands if item.function_id in numbered and item.rs1]
    assert serials == list(range(1, 6001))
    assert (issued, traps) == (6000, 1200)
    assert interrupts > 1000


@pytest.mark.parametrize("coupling", ["si", case("mmio", quick=False)])
def test_the_command_stream_is_the_same_at_every_optimisation_level(coupling):
    scheme, chosen = SCHEMES["ntruhps2048509"], design(coupling)
    record = kem.exchange(scheme, native.kat_seed(0))
    inputs = {"pk": record["pk"], "sk": record["sk"], "encaps_coins": bytes(range(127)) * 19}
    streams = set()
    for flags in (["-O0"], ["-Os"], ["-O2"], ["-O3"], ["-O2", "-flto"]):
        recipe = Recipe(
            chosen, [scheme], source_tree.app_sources("job"), RAM_BYTES, optimisation=flags
        )
        job = Job(["encaps", "decaps"], inputs)
        outcome = run_job(chosen, scheme, job, build.build(recipe), Options(log_commands=True))
        assert outcome.outputs["ss"] == outcome.outputs["decapsulated"]
        commands = outcome.run.commands
        assert any(table.lookup(item.function_id).flow is Flow.QUEUED for item in commands)
        # How often the library polls depends on how fast the CPU gets there.
        polls = [table.BY_NAME[name] for name in limits.WAITS]
        streams.add(tuple(c[2:] for c in commands if table.lookup(c.function_id) not in polls))
    assert len(streams) == 1


def test_the_cycle_counter_is_not_torn_at_2_to_the_32():
    readings = struct.iter_unpack("<3Q", run_firmware("cpu/counter.c", coupling="sw").read("rows"))
    rows = [(below, *row) for below, row in enumerate(readings, start=1)]
    for below, first, second, _ in rows:
        assert 0 <= first - (2**32 - below) < 200
        assert 0 < second - first < 200
    assert {first >> 32 for _, first, _, _ in rows} == {0, 1}
    # An empty function costs its call, one cache miss and its return, wherever the carry falls.
    assert len({measured for *_, measured in rows}) == 1
    assert 13 < rows[0][3] < 32


def test_assembler_macros():
    run = run_firmware("cpu/macros.S", log_commands=True)
    assert [disassembler.describe(*item[2:5]) for item in run.commands[-6:-1]] == [
        "ring n=101 q=2048",
        "scale_add d=p3 a=p1 factor=-2 b=p15 modulus=three",
        "identify property=3",
        "hash_init function=sha3_224",
        "sync",
    ]
