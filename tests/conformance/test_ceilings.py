"""Fresh `full` runs against the ceilings of ceilings.toml, and against the README's table."""

import tomllib
from pathlib import Path

import pytest

from kemsoc.bench.measuring import measure
from kemsoc.bench.records import plan
from kemsoc.bench.report import current
from kemsoc.firmware.catalogue import SCHEMES
from kemsoc.firmware.toolchain import cpus
from kemsoc.soc.design import design
from running.measured import measured
from running.on_soc import case
from session.coverage_plan import shared

_TABLE = tomllib.loads(Path(__file__).with_name("ceilings.toml").read_text("utf-8"))
RIVALS = _TABLE.pop("rivals")
CEILINGS = {
    (coupling, config, name): cycles
    for coupling, configs in _TABLE.items()
    for config, schemes in configs.items()
    for name, cycles in schemes.items()
}
# These take a time that depends on the message, and count 4 has the longest.
COUNTS = {"sves": (0, 4)}
# These take millions of cycles, and RSA-1024 tests the same source by default.
SLOW_SETS = ("rsa-1536", "rsa-2048")
# Other tests have built the simulators that these need.
QUICK_RIVALS = {
    "mmio": ("ntruhps2048509", "ntruhrss701"),
    "dma": ("ntruhps2048509", "ntruhrss701", "ml-kem-768", "newhope1024cca"),
}
# The sets that are also compared at `wide`, by the start of their names.
WIDE_RIVALS = ("ntruhps", "ntruhrss701", "ml-kem-1024", "ml-dsa-87", "saber", "sntrup761")


def cycles(coupling, config, name, count=0):
    chosen = shared(design(coupling, config=config), name)
    return {operation: call.cycles for operation, call in measured(chosen, name, count).items()}


@pytest.mark.parametrize(
    ("coupling", "config", "name"),
    [
        case(coupling, config, name, quick=config != "wide" and name not in SLOW_SETS)
        for coupling, config, name in CEILINGS
    ],
)
def test_a_run_is_within_its_ceilings(coupling, config, name):
    for count in COUNTS.get(SCHEMES[name].family, [0]):
        taken = cycles(coupling, config, name, count)
        for operation, ceiling in CEILINGS[coupling, config, name].items():
            assert taken[operation] <= ceiling, operation


@pytest.mark.parametrize(
    ("coupling", "config", "name"),
    [
        case(coupling, config, name, quick=config == "medium" and name in QUICK_RIVALS[coupling])
        for coupling in RIVALS
        for name, scheme in SCHEMES.items()
        for config in ["medium", *["wide"] * name.startswith(WIDE_RIVALS)]
        if config == "medium" or not name.endswith("-r1")
    ],
)
def test_the_bus_couplings_are_fair_rivals(coupling, config, name):
    twin, factor = RIVALS[coupling]["of"], RIVALS[coupling]["factor"]
    ours = cycles(twin, config, name)
    for operation, theirs in cycles(coupling, config, name).items():
        assert theirs <= factor * ours[operation], operation


def test_the_report_plans_every_run_that_has_a_ceiling():
    planned = {
        (run.design.coupling, run.design.config, run.scheme.name)
        for run in plan.runs(SCHEMES.values())
        if run.design.offload == "full"
    }
    assert set(CEILINGS) <= planned


def test_the_readmes_table_is_current():
    shown, compiler = current.block_in(current.README.read_text("utf-8")), cpus.compiler_version()
    assert shown.startswith(current.opening("")[:-4]), "run ./kemsoc report --readme"
    if not shown.startswith(current.opening(compiler)):
        pytest.skip("the table was measured with another compiler")
    fresh = [
        record
        for scheme, chosen in current.RUNS
        for record in measure.records(
            measure.our_subject(chosen, scheme), [measured(chosen, scheme.name)]
        )
    ]
    assert shown == current.block(fresh, compiler), "run ./kemsoc report --readme"
