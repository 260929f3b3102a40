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
def test_any_failure_fails_the_run_but_stops_nothing(monkeypatch, failing):
    commands = []

    def run(command, **options):
        commands.append([Path(command[0]).name, *command[1:]])
        return subprocess.CompletedProcess(command, int(commands[-1][0] == failing))

    monkeypatch.setattr(subprocess, "run", run)
    monkeypatch.setattr(testing, "_c_sources", lambda: ["a.c"])
    assert testing.run_checks(True, ["-x"]) == (1 if failing else 0)
    assert [name for name, *_ in commands] == ["ruff", "ruff", "mypy", "clang-format", "pytest"]
    assert commands[-1] == ["pytest", "-n", "2", "-m", "", "-x"]
