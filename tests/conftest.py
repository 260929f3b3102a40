"""What every test session sets up."""

import pytest

pytest.register_assert_rewrite("measured")

import measured  # noqa: E402


@pytest.fixture(scope="session", autouse=True)
def results_for_all_workers(tmp_path_factory, request):
    base = tmp_path_factory.getbasetemp()
    # Under xdist, each worker's folder lies in the session's.
    is_worker = hasattr(request.config, "workerinput")
    measured.folder = (base.parent if is_worker else base) / "measured"
    measured.folder.mkdir(exist_ok=True)
