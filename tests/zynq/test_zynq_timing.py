"""The time model, the calibration program and its file."""

import json
from dataclasses import asdict, replace

import pytest

from kemsoc.boards.zynq_design.zynq import calibration_firmware
from kemsoc.host.formats.calibration_files import read_calibration
from kemsoc.sim.zynq import timing
from kemsoc.sim.zynq.runner import Conditions, simulate
from kemsoc.soc.design import design
from kemsoc.support.errors import UsageError
from running.on_soc import kemsoc
from running.on_zynq import BOARD, CALIBRATION, HRSS

COUNTS = timing.Counts(1000, 200, 10, 20, 30, 5, 2, 1, 64, 64, 100, 4000)


def read(tmp_path, text, encoding="utf-8"):
    (tmp_path / "board.txt").write_bytes(text.encode(encoding))
    return read_calibration(tmp_path / "board.txt")


def test_a_sum_worked_out_separately():
    setup = 0.16 + 1.7 + 1.8 + 0.75 + 0.3
    expected = {"transfer": 0.72 + 0.5, "setup": setup, "waiting": 16, "software": 0.8}
    assert timing.by_activity(COUNTS, BOARD) == pytest.approx(expected)
    # All of it hides but the 30 handshakes of 20 ns.
    assert timing.by_activity(COUNTS, replace(BOARD, overlap=1))["setup"] == pytest.approx(0.6)


def test_break_even():
    time = timing.microseconds(COUNTS, BOARD)
    assert timing.break_even(COUNTS, "register_read_ns", time + 1, BOARD) == pytest.approx(270)
    assert timing.break_even(COUNTS, "engine_mhz", time - 8, BOARD) == pytest.approx(500)
    assert timing.break_even(COUNTS, "barrier_ns", time - 1, BOARD) is None


def test_every_parameter_has_a_source():
    assert list(timing.SOURCES) == list(asdict(timing.NOMINAL))


@pytest.mark.parametrize("board", [BOARD, replace(timing.HIGH, dma_read_latency_ns=510)])
def test_the_calibration_program_finds_the_parameters_of_a_simulated_board(tmp_path, board):
    image = calibration_firmware([HRSS])
    run = simulate(design("zynq"), image, conditions=Conditions(timed=board)).checked()
    found = read(tmp_path, f"Zynq MP First Stage Boot Loader\n\x1b[0m{run.console}xsdb% ")
    for parameters in (found.low, found.nominal, found.high):
        assert asdict(replace(parameters, overlap=0)) == pytest.approx(asdict(board), rel=0.01)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_file_as_an_editor_saves_it(tmp_path, encoding):
    text = CALIBRATION.replace("= 170", "=\t1.7e2  # by µs").replace("\n", "\r\n\r\n").rstrip()
    assert read(tmp_path, text, encoding).nominal == BOARD


def test_a_spread_becomes_the_range_and_the_last_output_counts(tmp_path):
    text = CALIBRATION.replace("170", "150 170 400").replace("250", "240 250 260")
    found = read(tmp_path, f"# kemsoc calibration\ncpu_mhz = 1\n# kemsoc calibration\n{text}# end")
    assert found.low == replace(BOARD, register_read_ns=150, engine_mhz=260, overlap=1)
    assert found.high == replace(BOARD, register_read_ns=400, engine_mhz=240)


@pytest.mark.parametrize("line", CALIBRATION.splitlines())
def test_a_missing_or_absurd_value_names_its_field(tmp_path, line):
    name = line.split()[0]
    with pytest.raises(UsageError, match=f"has no value for {name}$"):
        read(tmp_path, CALIBRATION.replace(line, ""))
    for value in ("", "-1", "1e9", "1e999", "nan", "inf", "1,5", "200 ns", "1 2", "fast"):
        with pytest.raises(UsageError, match=rf"line \d+: field {name} "):
            read(tmp_path, CALIBRATION.replace(line, f"{name} = {value}"))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (CALIBRATION + "barrier_ns = 3", "line 11: field barrier_ns is given twice"),
        (CALIBRATION.replace("cpu_mhz", "cpu_hz"), "did you mean cpu_mhz"),
        (CALIBRATION.replace("170", "300 200 100"), "register_read_ns must go from the least"),
        ("# kemsoc calibration\n" + CALIBRATION[:-2], "cut short, at 'dma_write_latency_ns = 12'"),
        ("{}", "line 1: expected `field = value`"),
        ("", "no value for cpu_mhz, bus_mhz"),
    ],
)
def test_other_bad_files(tmp_path, text, message):
    with pytest.raises(UsageError, match=message):
        read(tmp_path, text)


def test_bench_uses_the_file_and_the_counts_stay(tmp_path):
    arguments = ("bench", HRSS.name, "--coupling", "zynq", "--json")
    (path := tmp_path / "board.txt").write_text(CALIBRATION)
    assumed = json.loads(kemsoc(*arguments).stdout)
    calibrated = json.loads(kemsoc(*arguments, "--calibration", path).stdout)
    for before, after in zip(assumed, calibrated, strict=True):
        counts = timing.Counts.from_record(before)
        assert timing.Counts.from_record(after) == counts
        assert after["calibrated"]
        assert after["microseconds"] == round(timing.microseconds(counts, BOARD), 3)

    path.write_text(CALIBRATION.replace("0.8", "80"))
    assert "cycles_per_instruction" in kemsoc(*arguments, "--calibration", path, status=2).stderr
