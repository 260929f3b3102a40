"""The schemes, and what they need of the engine."""

from collections.abc import Iterable

from kemsoc.firmware.families import ntru
from kemsoc.firmware.scheme import Scheme
from kemsoc.isa.table import Unit
from kemsoc.support.errors import choose

OPERATIONS = ("keygen", "encaps", "decaps")
SEED_BYTES = 48

SCHEMES = {scheme.name: scheme for family in (ntru,) for scheme in family.SCHEMES}
DEFAULT_SCHEME = "ntruhrss701"


def find_scheme(name: str) -> Scheme:
    return SCHEMES[choose("scheme", name, SCHEMES)]


def find_schemes(names: Iterable[str]) -> list[Scheme]:
    return [find_scheme(name) for name in dict.fromkeys(names)]


def units_needed(schemes: Iterable[Scheme], offload: str) -> frozenset[Unit]:
    """The optional units that these schemes use at an offload level."""
    offered = {
        "mul": {Unit.MULTIPLIER},
        "hash": {Unit.MULTIPLIER, Unit.KECCAK},
        "full": set(Unit),
    }.get(offload, set())
    return frozenset(unit for scheme in schemes for unit in scheme.units if unit in offered)
