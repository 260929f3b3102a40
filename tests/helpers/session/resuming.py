"""A pytest plugin that notes each slow test that passes, so that `--resume` can leave it out.

A pass counts only while the product, the tests' shared code and the test's own file are unchanged.
"""

import functools
from pathlib import Path

import pytest

from kemsoc.sim import verilator
from kemsoc.support import cache, checkout

_SHARED_BY_ALL = (
    *("support", "isa-ext", "cores", "soc", "firmware", "sim", "boards", "bench", "host", "api"),
    *("examples", "tests/helpers", "tests/programs", "tests/reference", "requirements.txt"),
)


class Journal:
    def __init__(self, config):
        sources = cache.digest(*(checkout.ROOT / name for name in _SHARED_BY_ALL))
        self._path = config.cache.mkdir("passed") / cache.digest(sources, verilator.tool_versions())
        self._root, self._is_worker = config.rootpath, hasattr(config, "workerinput")
        self._failed = set()

    def _line(self, test):
        return cache.digest(_file_digest(self._root / test.partition("::")[0]), test)

    @pytest.hookimpl(trylast=True)
    def pytest_collection_modifyitems(self, config, items):
        if config.getoption("resume") and self._path.exists():
            passed = set(self._path.read_text().split())
            done = {item for item in items if self._line(item.nodeid) in passed}
            config.hook.pytest_deselected(items=list(done))
            items[:] = [item for item in items if item not in done]

    def pytest_runtest_logreport(self, report):
        """Under xdist, the controller gets every worker's reports, and alone writes the file."""
        if self._is_worker or "slow" not in report.keywords:
            return
        if not report.passed:
            self._failed.add(report.nodeid)
        elif report.when == "teardown" and report.nodeid not in self._failed:
            with self._path.open("a") as journal:
                print(self._line(report.nodeid), file=journal)


@functools.cache
def _file_digest(path: Path):
    return cache.digest(path)


def pytest_addoption(parser):
    text = "leave out the slow tests that have passed with these sources"
    parser.addoption("--resume", action="store_true", help=text)


def pytest_configure(config):
    if config.getoption("markexpr") != "not slow":
        config.pluginmanager.register(Journal(config))
