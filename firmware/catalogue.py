"""The schemes, and what they need of the engine."""

from collections.abc import Iterable
from dataclasses import replace

from kemsoc.firmware.families import kyber, newhope, ntru, ntru_encrypt, ntru_prime
from kemsoc.firmware.scheme import Scheme
from kemsoc.isa.table import CORE_UNITS, HASH_UNITS, Unit
from kemsoc.soc.design import Design
from kemsoc.support.errors import choose

OPERATIONS = ("keygen", "encaps", "decaps")
SEED_BYTES = 48

_FAMILIES = (ntru, ntru_prime, ntru_encrypt, kyber, newhope)
SCHEMES = {scheme.name: scheme for family in _FAMILIES for scheme in family.SCHEMES}
DEFAULT_SCHEME = "ntruhrss701"

_NTT_UNITS = frozenset({Unit.NTT, Unit.SAMPLER, Unit.REORDER})
_PRODUCT_UNITS = frozenset({Unit.MULTIPLIER, Unit.PRIME_RING, Unit.NTT, Unit.REORDER})

# Simulators are slow to build, so related schemes share one. Each takes the first that will do.
_SIMULATED_UNITS = (
    CORE_UNITS,
    CORE_UNITS | {Unit.SHA512, Unit.COMPARATOR, Unit.EXTRA_FORMATS, Unit.ROUNDING},
    frozenset(Unit) - _NTT_UNITS - {Unit.KECCAK, Unit.SHA256},
    frozenset(Unit) - _NTT_UNITS,
    _NTT_UNITS | {Unit.KECCAK, Unit.COMPARATOR},
    frozenset(Unit),
)


def find_scheme(name: str) -> Scheme:
    return SCHEMES[choose("scheme", name, SCHEMES)]


def find_schemes(names: Iterable[str]) -> list[Scheme]:
    return [find_scheme(name) for name in dict.fromkeys(names)]


def units_needed(schemes: Iterable[Scheme], offload: str) -> frozenset[Unit]:
    """The optional units that these schemes use at an offload level."""
    offered = {
        "mul": _PRODUCT_UNITS,
        "hash": _PRODUCT_UNITS.union(HASH_UNITS),
        "full": frozenset(Unit),
    }.get(offload, frozenset())
    return frozenset(unit for scheme in schemes for unit in scheme.units if unit in offered)


def equipped(design: Design, scheme: Scheme) -> Design:
    """The design to simulate a scheme on. Units that were chosen on purpose stay as they are."""
    if not design.has_engine or design.units != CORE_UNITS:
        return design
    return replace(design, units=next(units for units in _SIMULATED_UNITS if scheme.units <= units))
