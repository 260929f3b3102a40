"""Exit statuses, and the names offered for a wrong one."""

import pytest

from kemsoc.support.errors import RunError, UsageError, choose

SCHEMES = ["ntruhps2048509", "ntruhps2048677", "ntruhrss701", "saber"]


def test_exit_statuses():
    assert (RunError.exit_status, UsageError.exit_status) == (1, 2)


def test_known_name_is_returned():
    assert choose("scheme", "saber", iter(SCHEMES)) == "saber"


@pytest.mark.parametrize(
    ("name", "offered"),
    [
        ("NTRU-HRSS-701", ["ntruhrss701"]),
        ("ntruhps", SCHEMES[:2]),
        ("677", ["ntruhps2048677"]),
        ("sabre", ["saber"]),
        ("xyz", SCHEMES),
        ("", SCHEMES),
    ],
)
def test_unknown_name_lists_the_near_ones(name, offered):
    with pytest.raises(UsageError, match=f"unknown scheme '{name}'") as caught:
        choose("scheme", name, SCHEMES)
    assert [scheme for scheme in SCHEMES if scheme in str(caught.value)] == offered
