"""No option of any command is dropped in silence."""

import argparse

import pytest

from kemsoc.host import cli
from kemsoc.support import cache
from kemsoc.support.errors import RunError
from running.on_soc import CHECKOUT

MULTIPLY = str(CHECKOUT / "examples" / "multiply.c")
_, COMMANDS = cli.parsers()


def two_values(action):
    if action.choices:
        return list(action.choices)[:2]
    for pair in (("1", "2"), ("1:2", "1:3"), ("1048576", "2097152")):
        try:
            if not action.type or all(map(action.type, pair)):
                return pair
        except argparse.ArgumentTypeError:
            continue
    raise AssertionError(f"no values are known for {action.dest}")


@pytest.mark.parametrize("command", COMMANDS)
def test_a_repeated_option_adds_up_or_is_refused(command, capsys, monkeypatch):
    parser = COMMANDS[command]
    for action in parser._actions:
        monkeypatch.setattr(action, "required", False)
    for action in parser._actions:
        if not action.option_strings or action.nargs == 0:
            continue
        name, (first, second) = action.option_strings[0], two_values(action)
        assert parser.parse_args([name, first, name, first]).given == {action.dest}
        try:
            kept = getattr(parser.parse_args([name, first, name, second]), action.dest)
        except SystemExit:
            assert f"{name}: takes one value" in capsys.readouterr().err
        else:
            assert list(map(str, kept)) == [first, second]


@pytest.fixture
def idle(monkeypatch, capsys, tmp_path):
    """Run a command up to its first build, and return the options that it called idle."""

    def stop(*_):
        raise RunError("stopped before building")

    def run(line):
        assert cli.main([MULTIPLY if word == "FILE" else word for word in line.split()]) == 1
        errors = capsys.readouterr().err
        assert "stopped before building" in errors
        return " ".join(row.split()[0] for row in errors.splitlines() if "changes nothing" in row)

    monkeypatch.setattr(cache, "cached", stop)
    monkeypatch.setattr("kemsoc.firmware.toolchain.build.build_afresh", stop)
    monkeypatch.setattr("kemsoc.boards.exporting.export.write", stop)
    monkeypatch.setattr("kemsoc.bench.sweep.workers.run_here", stop)
    monkeypatch.chdir(tmp_path)
    return run


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("bench ml-kem-768", ""),
        ("bench ml-kem-768 --lanes 16 --config small", "--lanes"),
        ("bench ml-kem-768 saber --lanes 16", ""),
        ("bench frodokem640shake --lanes 16", ""),
        ("bench saber --lanes 16 --config small", ""),
        ("bench saber --butterflies 8", "--butterflies"),
        ("compare ml-kem-768 --butterflies 8", ""),
        ("sweep --schemes ml-kem-768 --butterflies 2 8", ""),
        ("export --schemes saber --butterflies 2", "--butterflies"),
        ("bench saber --coupling sw --offload mul --lanes 8", "--offload --lanes"),
        ("bench saber --coupling sw --config small --baseline schoolbook", "--config"),
        ("bench saber --coupling sw --config small --port sim", ""),
        ("bench ml-kem-768 --coupling sw --baseline schoolbook", "--baseline"),
        ("bench saber --baseline schoolbook --driver vendor", "--baseline --driver"),
        ("bench saber --coupling zynq --driver vendor", ""),
        ("bench rsa-512 --offload mul --lanes 16", "--offload"),
        ("compare --baseline schoolbook --lanes 16 --offload mul", ""),
        ("compare ml-kem-768 --lanes 16 --driver vendor", "--lanes --driver"),
        ("compare saber --coupling sw --offload mul", "--offload"),
        ("leak ml-kem-768 --lanes 16", "--lanes"),
        ("run FILE --coupling sw --all-units", "--all-units"),
        ("run FILE --scheme ml-kem-768 --all-units --lanes 16", ""),
        ("run FILE -O0 -Os", "-O0"),
        ("run FILE -O0", ""),
        ("export --lanes 16", "--lanes"),
        ("sweep --schemes ml-kem-768 --lanes 8 16", "--lanes"),
        ("sweep --schemes ntruhrss701 ml-kem-768 --lanes 8 16 32 --couplings sw dma si", ""),
        ("serve ml-kem-768 --lanes 16 --config small", "--lanes"),
        ("build --board radiona_ulx3s --schemes ml-kem-768 --lanes 16", "--lanes"),
        ("modexp --modulus f1 --exponent 0b --base 7 --offload mul", "--offload"),
        ("keygen ml-kem-768 --pk pk --sk sk --lanes 16", "--lanes"),
        ("keygen ml-kem-768 --pk pk --sk sk --driver vendor --port sim", "--driver"),
    ],
)
def test_an_option_without_effect_is_named(idle, line, expected):
    assert idle(line) == expected
