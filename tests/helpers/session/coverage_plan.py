"""Which schemes meet which designs, in the default tests and in `./kemsoc test --all`.

A scheme's source names no coupling, and a link names no scheme. So the tests need not try every
set on every design, as the report does with one known answer each.
"""

from dataclasses import replace
from itertools import cycle

import pytest

from kemsoc.firmware.catalogue import SCHEMES
from kemsoc.soc.design import CAPACITIES
from running.on_soc import DESIGNS, case, label

_LARGEST_FIRST = sorted(SCHEMES.values(), key=lambda scheme: -sum(scheme.sizes.values()))
# Sets that share their sources differ only in constants, so the smallest stands for them all.
ONE_OF_EACH_SOURCE = list({(s.family, s.sources): s.name for s in _LARGEST_FIRST}.values())
# The same, and the sets whose constants select other code in a shared source.
REPRESENTATIVES = sorted(
    {*ONE_OF_EACH_SOURCE, "ntruhrss701", "kyber512-r1", "kyber512-r2", "r5nd-1cca-0d"}
)
FULL_DESIGNS = [chosen for chosen in DESIGNS if chosen.offload == "full"]
# Software and the engine between them run all of a set's constants.
BOTH_ENDS = ("sw", "si/full")
_BELOW_FULL = [d.label for d in DESIGNS if d.coupling not in ("sw", "si") and d.offload != "full"]
# The sources take turns at those designs, so that each design meets several.
_TURNS = dict(zip(REPRESENTATIVES, cycle(_BELOW_FULL)))


def meets(chosen, name, every_set_on=BOTH_ENDS):
    """Whether `--all` tries this set on this design. `every_set_on` has labels of designs."""
    if chosen.label in every_set_on:
        return True
    if chosen.label in _BELOW_FULL:
        return _TURNS.get(name) == chosen.label
    return name in REPRESENTATIVES


def shared(chosen, name):
    """SVES gets the longest registers, so that one simulator serves all its sets.

    The sets of FrodoKEM and Round5 that need them are left to `--all`, and have simulators of their
    own.
    """
    if chosen.has_engine and SCHEMES[name].family == "sves":
        return replace(chosen, capacity=CAPACITIES[-1])
    return chosen


def on_designs(quick, names=SCHEMES, designs=DESIGNS, every_set_on=BOTH_ENDS):
    """Parametrise a test by `chosen` and `name`. `quick` has the default names by design label."""
    assert all(name in SCHEMES for listed in quick.values() for name in listed)
    assert set(quick) <= {chosen.label for chosen in designs}
    return pytest.mark.parametrize(
        ("chosen", "name"),
        [
            case(shared(chosen, name), name, quick=name in quick.get(chosen.label, ()))
            for name in names
            for chosen in designs
            if name in quick.get(chosen.label, ()) or meets(chosen, name, every_set_on)
            # Hashing FrodoKEM's matrix on the CPU takes minutes. Its own tests use tiny sets.
            if SCHEMES[name].family != "frodo" or chosen.offload == "full"
        ],
        ids=label,
    )


def on_sets(names, quick=REPRESENTATIVES):
    """Parametrise a test by `name`."""
    return pytest.mark.parametrize("name", [case(name, quick=name in quick) for name in names])
