"""Schemes in the Zynq's co-simulation, the same firmware on QEMU, and the commands."""

import csv
import functools
import io
import json
import re
from dataclasses import replace
from itertools import product

import pytest

from kemsoc.bench.measuring import measure
from kemsoc.boards.programs.self_test import self_test_firmware
from kemsoc.firmware import native
from kemsoc.firmware.catalogue import KEMS, OPERATIONS
from kemsoc.isa.choices import Unit
from kemsoc.sim.job import Job, run_job
from kemsoc.sim.runner import Options
from kemsoc.sim.zynq import timing
from kemsoc.sim.zynq.runner import Conditions, simulate
from kemsoc.soc.design import design
from kemsoc.soc.zynq.memory_map import RAM_BYTES
from kemsoc.support import tools
from running.on_soc import CHECKOUT, case, kemsoc, label
from running.on_zynq import HRSS

# The smallest set of each scheme's source: a family can have several.
FAMILIES = {
    (scheme.family, tuple(scheme.sources)): scheme
    for scheme in sorted(KEMS.values(), key=lambda scheme: (-scheme.n, -scheme.sizes["pk"]))
}.values()
BELOW_FULL = [design("zynq-sw"), design("zynq", "mul"), design("zynq", "hash", driver="vendor")]
OTHER_DESIGNS = [
    design("zynq-sw", baseline="schoolbook"),
    design("zynq", "mul", driver="vendor"),
    design("zynq", "hash"),
    design("zynq", driver="vendor"),
]
SOME_DESIGNS = [design("zynq-sw"), design("zynq"), design("zynq", "mul", driver="vendor")]


@functools.cache
def counted_run(chosen, count=0):
    return run_job(chosen, HRSS, Job(seed=native.kat_seed(count)))


def check_known_answer(chosen, scheme):
    subject = measure.our_subject(chosen, scheme)
    assert list(measure.sample(subject, 0)) == list(OPERATIONS)


@pytest.mark.slow
@pytest.mark.parametrize("chosen", [design("zynq-sw"), design("zynq")], ids=label)
def test_known_answer_of_each_family(chosen):
    """In one self-test, which is cheaper to build than a program each."""
    # FrodoKEM streams megabytes, and is left to the slow test below.
    schemes = [scheme for scheme in FAMILIES if scheme.family != "frodo"]
    image = self_test_firmware(chosen, schemes, RAM_BYTES)
    run = simulate(replace(chosen, units=frozenset(Unit)), image, Options(cycle_limit=10**9))
    verdicts = [line.partition(";")[0] for line in run.checked().console.splitlines()[1:]]
    assert verdicts == [*(f"{scheme.name}: correct" for scheme in schemes), "self-test passed"]


@pytest.mark.parametrize(
    ("chosen", "name"),
    [(design("zynq-sw"), "ml-kem-512"), (design("zynq"), "ntruhps2048509")],
    ids=label,
)
def test_known_answer_of_another_scheme(chosen, name):
    """`compare` checks NTRU-HRSS through each driver, below."""
    check_known_answer(chosen, KEMS[name])


@pytest.mark.slow
@pytest.mark.parametrize(
    ("chosen", "scheme"),
    [
        *((design("zynq"), scheme) for scheme in KEMS.values()),
        *product(BELOW_FULL, FAMILIES),
        *product(OTHER_DESIGNS, [HRSS, KEMS["ml-kem-512"]]),
    ],
    ids=label,
)
def test_known_answer_of_every_scheme_and_on_every_design(chosen, scheme):
    # One engine for all, since each takes long to build.
    check_known_answer(replace(chosen, units=frozenset(Unit)), scheme)


@pytest.mark.parametrize("offset", [1, 7])
def test_misaligned_buffers_a_slow_memory_and_another_clock_change_no_answer(offset):
    job = Job(seed=native.kat_seed(0))
    conditions = Conditions(engine_mhz=331, jitter=offset)
    outcome = run_job(design("zynq"), HRSS, replace(job, offset=offset), conditions=conditions)
    assert outcome.outputs == counted_run(design("zynq-sw")).outputs


@pytest.mark.parametrize("chosen", SOME_DESIGNS, ids=label)
def test_counts_branches_and_the_fifos_do_not_depend_on_secrets(chosen):
    first, second = counted_run(chosen), counted_run(chosen, 1)
    assert first.outputs["sk"] != second.outputs["sk"]
    for name in OPERATIONS:
        assert first.calls[name].profile == second.calls[name].profile
    assert first.run.state == second.run.state
    mmu_and_caches = 1 << 0 | 1 << 2 | 1 << 12
    assert int(first.run.state["system_control"]) & mmu_and_caches == mmu_and_caches


@pytest.mark.parametrize("chosen", SOME_DESIGNS, ids=label)
@pytest.mark.parametrize(
    "parameters", [timing.NOMINAL, case(timing.HIGH, quick=False)], ids=["nominal", "high"]
)
def test_the_formula_brackets_a_run_in_which_everything_takes_its_time(chosen, parameters):
    job = Job(seed=native.kat_seed(0))
    counted = counted_run(chosen)
    timed = run_job(chosen, HRSS, job, conditions=Conditions(timed=parameters))
    for name in OPERATIONS:
        counts = counted.calls[name].profile.counts(counted.run.image)
        assert counts.instructions == counted.calls[name].cycles
        shortest = timing.microseconds(counts, replace(parameters, overlap=1))
        longest = timing.microseconds(counts, parameters)
        assert 0.999 * shortest <= timed.calls[name].cycles / parameters.cpu_mhz <= 1.01 * longest


@pytest.fixture(scope="module")
def software_self_test():
    chosen = design("zynq-sw")
    return simulate(chosen, self_test_firmware(chosen, [HRSS], RAM_BYTES), Options()).checked()


@pytest.mark.parametrize("machine", ["secure=on", "virtualization=on", "secure=off"])
def test_qemu_boots_the_same_elf_and_counts_the_same_instructions(
    software_self_test, tmp_path, machine
):
    """From EL3, EL2 and EL1. With -icount shift=0, QEMU's cycle counter counts instructions."""
    run = software_self_test
    (tmp_path / "firmware.elf").write_bytes(run.image.elf)
    uart = tmp_path / "uart.txt"
    command = ["qemu-system-aarch64", "-M", f"xlnx-zcu102,{machine}", "-m", "2G", "-nic", "none"]
    command += ["-icount", "shift=0", "-display", "none", "-serial", "file:uart.txt"]
    command += ["-audiodev", "none,id=mute"]
    seconds = iter(range(120))

    def is_over():
        text = uart.read_text() if uart.exists() else ""
        return bool(re.search(r"(?i)(self-test|trap).*\n", text)) or next(seconds, None) is None

    tools.run([*command, "-kernel", "firmware.elf"], what="QEMU", cwd=tmp_path, until=is_over)
    assert uart.read_text() == run.console
    counts = [call.events.instructions for call in run.calls]
    assert run.console.splitlines()[1:] == [
        "ntruhrss701: correct; cycles: keygen {}, encaps {}, decaps {}".format(*counts),
        "self-test passed",
    ]


def test_compare_gives_records_from_which_time_can_be_worked_out_again():
    arguments = ("compare", HRSS.name, "--coupling", "zynq", "--offload", "mul")
    arguments += ("--driver", "tuned,vendor")
    records = json.loads(kemsoc(*arguments, "--json").stdout)
    assert [r["driver"] for r in records[::3]] == ["none", "tuned", "vendor"]
    for record, software in zip(records, 3 * records[:3], strict=True):
        counts = timing.Counts.from_record(record)
        assert (record["kind"], record["calibrated"]) == ("modelled", False)
        assert record["microseconds"] == pytest.approx(timing.microseconds(counts), abs=0.001)
        assert record["cycles"] == pytest.approx(1200 * record["microseconds"], abs=4)
        assert record["min_microseconds"] < record["microseconds"] < record["max_microseconds"]
        assert record["baseline_cycles"] == software["cycles"]
    # Encapsulation is one product: two operands of 701 16-bit coefficients, and the result.
    assert (records[4]["dma_sent_bytes"], records[4]["dma_received_bytes"]) == (2804, 1402)
    for tuned, vendor in zip(records[3:6], records[6:], strict=True):
        assert all(tuned[f"{k}microseconds"] < vendor[f"{k}microseconds"] for k in ("", "max_"))
    assert "modelled, with assumed parameters" in kemsoc(*arguments).stdout


def test_both_cpus_in_one_table_keep_their_own_baselines():
    """test_commands.py makes the same run of software, which is the long one."""
    arguments = ("compare", "ntruhps2048509", "--coupling", "sw,zynq", "--offload", "full")
    rows = list(csv.DictReader(io.StringIO(kemsoc(*arguments, "--csv").stdout)))
    assert [(row["kind"], row["driver"]) for row in rows[::3]] == [
        ("measured", ""),
        ("modelled", "none"),
        ("modelled", "tuned"),
    ]
    assert rows[6]["baseline_cycles"] == rows[3]["cycles"]
    assert "on the Zynq" in kemsoc(*arguments).stdout


def test_keys_cross_between_the_zynq_and_software(tmp_path):
    def operate(name, coupling, *fields):
        paths = [item for field in fields for item in (f"--{field[:2]}", tmp_path / field)]
        return kemsoc(name, HRSS.name, "--coupling", coupling, *paths)

    operate("keygen", "zynq", "pk", "sk")
    operate("encaps", "zynq-sw", "pk", "ct", "ss1")
    assert "instructions" in operate("decaps", "zynq", "sk", "ct", "ss2").stderr
    assert (tmp_path / "ss1").read_bytes() == (tmp_path / "ss2").read_bytes()


def test_kat_answers_on_one_design_and_checks_on_another(tmp_path):
    request, answers = tmp_path / "a.req", tmp_path / "a.rsp"
    request.write_text(f"count = 0\nseed = {native.kat_seed(0).hex()}\n")
    kemsoc("kat", HRSS.name, request, "--coupling", "zynq-sw", "--out", answers)
    done = kemsoc("kat", HRSS.name, answers, "--coupling", "zynq", "--driver", "vendor")
    assert "1 record reproduced on zynq/full/vendor" in done.stdout


@pytest.mark.parametrize("example", ["exchange.c", "multiply.c"])
def test_the_examples_run(example):
    done = kemsoc("run", CHECKOUT / "examples" / example, "--coupling", "zynq")
    assert "warning" not in done.stderr
    assert re.search(r"ended after [\d,]+ instructions", done.stderr)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("run", "a.c", "--coupling", "zynq", "--profile"), "zynq has none"),
        (("bench", HRSS.name, "--coupling", "zynq-sw", "--peer"), "not on zynq-sw"),
        (("bench", HRSS.name, "--coupling", "zynq", "--driver", "vendr"), "did you mean vendor"),
    ],
)
def test_bad_usage(arguments, message, tmp_path):
    assert message in kemsoc(*arguments, status=2, cwd=tmp_path).stderr
    assert not list(tmp_path.iterdir())
