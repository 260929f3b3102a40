"""`test --all --resume` repeats all but the slow tests that have passed."""

import os
import re
import subprocess
import sys

from running.on_soc import CHECKOUT

TESTS = """
import pytest
def test_quick(): pass
@pytest.mark.slow
def test_passes(): pass
@pytest.mark.slow
def test_fails(): assert False
@pytest.mark.slow
def test_skips(): pytest.skip("a tool is missing")
"""


def test_only_a_pass_of_the_same_file_is_left_out(tmp_path):
    def ran(*options):
        command = [sys.executable, "-m", "pytest", "-v", "-p", "session.resuming", "-m", ""]
        command += options
        env = os.environ | {"PYTHONPATH": str(CHECKOUT / "tests/helpers")}
        env |= {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1", "PYTEST_ADDOPTS": ""}
        done = subprocess.run(command, cwd=tmp_path, env=env, capture_output=True, text=True)
        return re.findall(r"(?m)^test_some.py::test_(\w+) ", done.stdout)

    (tmp_path / "test_some.py").write_text(TESTS)
    assert ran() == ["quick", "passes", "fails", "skips"]
    assert ran("--resume") == ["quick", "fails", "skips"]
    (tmp_path / "test_some.py").write_text(TESTS + "# edited\n")
    assert ran("--resume") == ["quick", "passes", "fails", "skips"]
