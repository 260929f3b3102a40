"""`./kemsoc test` runs every check and fails if any does."""

import subprocess
from pathlib import Path

import pytest

from kemsoc.host import testing
from kemsoc.support.errors import UsageError


def test_outside_a_checkout_is_a_usage_error(tmp_path, monkeypatch):
    monkeypatch.setattr(testing, "_CHECKOUT", tmp_path)
    with pytest.raises(UsageError, match="in a checkout"):
        testing.run_checks(everything=False)


@pytest.mark.parametrize("failing", [None, "ruff", "mypy", "clang-format", "pytest"])
def test_any_failure_fails_the_run_but_stops_nothing(monkeypatch, capsys, failing):
    commands = []

    def run(command, **options):
        name = Path(command[0]).name
        commands.append([name, *command[1:]])
        return subprocess.CompletedProcess(command, int(name == failing), f"what {name} said")

    monkeypatch.setattr(subprocess, "run", run)
    monkeypatch.setattr(testing, "_c_sources", lambda: ["a.c"])
    assert testing.run_checks(True, ["-x"]) == (1 if failing else 0)
    commands.sort()
    assert [name for name, *_ in commands] == ["clang-format", "mypy", "pytest", "ruff", "ruff"]
    assert commands[2][-3:] == ["-m", "", "-x"]
    assert "what mypy said" in capsys.readouterr().out
