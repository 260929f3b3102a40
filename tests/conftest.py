"""What every test session sets up."""

import gc
import sys

import pytest
from hypothesis import settings

from session import remembered_runs

pytest_plugins = ["session.resuming"]
pytest.register_assert_rewrite("running.measured")
# The tests make millions of small objects and few cycles. At Python's usual pace, looking for
# those takes a fifth of a worker's time.
gc.set_threshold(100_000)


def pytest_configure(config):
    """A property test tries more examples whenever the slow tests run."""
    is_default = config.getoption("markexpr") == "not slow"
    settings.register_profile("kemsoc", max_examples=30 if is_default else 100)
    settings.load_profile("kemsoc")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems():
    """Hypothesis now reads every module, and this stand-in of LiteX's sleeps when it is read."""
    sys.modules.pop("litex.soc.interconnect.stream_sim", None)


def pytest_collection_finish():
    """The modules and the tests live to the end, so no later collection need visit them."""
    gc.freeze()


def pytest_unconfigure():
    """pyslang reports every object of its own that is left at the exit."""
    gc.unfreeze()


@pytest.fixture(scope="session", autouse=True)
def runs_are_remembered(tmp_path_factory, request):
    base = tmp_path_factory.getbasetemp()
    # Under xdist, each worker's folder lies in the session's.
    folder = (base.parent if hasattr(request.config, "workerinput") else base) / "runs"
    folder.mkdir(exist_ok=True)
    remembered_runs.keep_in(folder)
