"""A kind of scheme as one folder, of which the rest of kemsoc knows nothing."""

import re
from dataclasses import replace

import pytest

from kemsoc import api
from kemsoc.boards.programs.self_test import self_test_firmware
from kemsoc.firmware import family
from kemsoc.firmware.catalogue import find_scheme
from kemsoc.firmware.kinds.jobs import Job
from kemsoc.sim import machines
from kemsoc.sim.job import run_job
from kemsoc.soc.design import design
from kemsoc.support.errors import RunError
from toy_kind.kind import MASKING

SOFTWARE = design("sw")


@pytest.fixture
def toy(monkeypatch):
    monkeypatch.setenv(family.VARIABLE, str(MASKING.folder))
    return find_scheme("toy")


def test_its_job_runs_and_is_measured_and_checked_for_leaks(toy):
    job = Job(inputs={"key": b"\x20" * 8, "block": b"kemsoc" + b"x" * 44}, offset=3)
    assert run_job(SOFTWARE, toy, job).outputs == {"masked": b"KEMSOC" + b"X" * 44}
    [record] = api.bench("toy", coupling="sw")
    assert record["operation"] == "mask" and 50 * 4 < record["cycles"] < 50 * 40
    assert [record["verdict"] for record in api.leak("toy", coupling="sw")] == ["same"]


def test_a_write_beyond_a_buffer_is_named(toy):
    shorter = replace(toy, sizes={"key": 8, "block": 49})
    with pytest.raises(RunError, match="wrote where it must not, at masked"):
        run_job(SOFTWARE, shorter, Job(inputs={"key": b"\1" * 8}))


def test_a_board_tests_it(toy):
    console = machines.simulate(SOFTWARE, self_test_firmware(SOFTWARE, [toy])).checked().console
    assert re.search(r"\ntoy: correct; cycles: mask \d+\nself-test passed\n", console)
