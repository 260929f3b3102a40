"""Which schemes meet which designs in the default tests. `./kemsoc test --all` takes the rest."""

from dataclasses import replace

import pytest

from kemsoc.firmware.catalogue import SCHEMES
from kemsoc.soc.design import CAPACITIES
from on_soc import DESIGNS, case, label

_LARGEST_FIRST = sorted(SCHEMES.values(), key=lambda scheme: -sum(scheme.sizes.values()))
# Sets that share their sources differ only in constants, so the smallest stands for them all.
ONE_OF_EACH_SOURCE = list({(s.family, s.sources): s.name for s in _LARGEST_FIRST}.values())
# The same, and the sets whose constants select other code in a shared source.
REPRESENTATIVES = sorted(
    {*ONE_OF_EACH_SOURCE, "ntruhrss701", "kyber512-r1", "kyber512-r2", "r5nd-1cca-0d"}
)
FULL_DESIGNS = [chosen for chosen in DESIGNS if chosen.offload == "full"]


def shared(chosen, name):
    """SVES gets the longest registers, so that one simulator serves all its sets.

    The sets of FrodoKEM and Round5 that need them are left to `--all`, and have simulators of their
    own.
    """
    if chosen.has_engine and SCHEMES[name].family == "sves":
        return replace(chosen, capacity=CAPACITIES[-1])
    return chosen


def on_designs(quick, names=SCHEMES, designs=DESIGNS):
    """Parametrise a test by `chosen` and `name`. `quick` has the default names by design label."""
    assert all(name in SCHEMES for listed in quick.values() for name in listed)
    assert set(quick) <= {chosen.label for chosen in designs}
    return pytest.mark.parametrize(
        ("chosen", "name"),
        [
            case(shared(chosen, name), name, quick=name in quick.get(chosen.label, ()))
            for name in names
            for chosen in designs
            # Hashing FrodoKEM's matrix on the CPU takes minutes. Its own tests use tiny sets.
            if SCHEMES[name].family != "frodo" or chosen.offload == "full"
        ],
        ids=label,
    )


def on_sets(names, quick=REPRESENTATIVES):
    """Parametrise a test by `name`."""
    return pytest.mark.parametrize("name", [case(name, quick=name in quick) for name in names])
