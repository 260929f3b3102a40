"""What every test session sets up."""

import pytest

import remembered_runs

pytest.register_assert_rewrite("measured")


@pytest.fixture(scope="session", autouse=True)
def runs_are_remembered(tmp_path_factory, request):
    base = tmp_path_factory.getbasetemp()
    # Under xdist, each worker's folder lies in the session's.
    folder = (base.parent if hasattr(request.config, "workerinput") else base) / "runs"
    folder.mkdir(exist_ok=True)
    remembered_runs.keep_in(folder)
