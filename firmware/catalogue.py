"""The schemes, and what they need of the engine."""

from collections.abc import Collection, Iterable
from dataclasses import replace

from kemsoc.firmware.families import (
    frodo,
    kyber,
    newhope,
    ntru,
    ntru_encrypt,
    ntru_prime,
    round5,
    rsa,
    saber,
    sves,
)
from kemsoc.firmware.scheme import Kind, Scheme
from kemsoc.isa.table import CORE_UNITS, HASH_UNITS, Unit
from kemsoc.soc.design import CAPACITIES, Design
from kemsoc.support.errors import UsageError, choose

OPERATIONS = Kind.KEM.operations
SEED_BYTES = 48

_FAMILIES = (
    ntru,
    ntru_prime,
    ntru_encrypt,
    kyber,
    newhope,
    saber,
    round5,
    frodo,
    sves,
    rsa,
)
SCHEMES = {scheme.name: scheme for family in _FAMILIES for scheme in family.SCHEMES}
KEMS = {name: scheme for name, scheme in SCHEMES.items() if scheme.kind is Kind.KEM}
DEFAULT_SCHEME = "ntruhrss701"

_NTT_UNITS = frozenset({Unit.NTT, Unit.SAMPLER, Unit.REORDER})
_PRIME_UNITS = frozenset({Unit.PRIME_RING, Unit.PRIME_INVERTER, Unit.RADIX, Unit.AES})
_ENCRYPT_UNITS = CORE_UNITS | {Unit.SHA512, Unit.COMPARATOR, Unit.EXTRA_FORMATS, Unit.ROUNDING}
_PRODUCT_UNITS = frozenset({Unit.MULTIPLIER, Unit.PRIME_RING, Unit.NTT, Unit.REORDER})
_PRODUCT_UNITS |= {Unit.MONTGOMERY, Unit.NEGACYCLIC, Unit.MATRIX}

# Simulators are slow to build, so related schemes share one. Each takes the first that will do.
_SIMULATED_UNITS = (
    CORE_UNITS,
    _ENCRYPT_UNITS,
    (_ENCRYPT_UNITS | _PRIME_UNITS) - {Unit.KECCAK},
    _ENCRYPT_UNITS | _PRIME_UNITS | {Unit.SHA256},
    _NTT_UNITS | {Unit.KECCAK, Unit.COMPARATOR},
    round5.SCHEMES[0].units,
    sves.UNITS,
    frozenset({Unit.MONTGOMERY}),
    saber.UNITS,
    frodo.UNITS,
    frozenset(Unit),
)


def find_scheme(name: str, *kinds: Kind) -> Scheme:
    """It must be of one of `kinds`, if any are given."""
    scheme = SCHEMES[choose("scheme", name, SCHEMES)]
    if kinds and scheme.kind not in kinds:
        wanted = " or ".join(kind.phrase for kind in kinds)
        raise UsageError(f"{scheme.name} is {scheme.kind.phrase}, and this needs {wanted}")
    return scheme


def find_schemes(names: Iterable[str], *kinds: Kind) -> list[Scheme]:
    return [find_scheme(name, *kinds) for name in dict.fromkeys(names)]


def units_needed(schemes: Iterable[Scheme], offload: str) -> frozenset[Unit]:
    """The optional units that these schemes use at an offload level."""
    offered = {
        "mul": _PRODUCT_UNITS,
        "hash": _PRODUCT_UNITS.union(HASH_UNITS, [Unit.MGF1_SHA256]),
        "full": frozenset(Unit),
    }.get(offload, frozenset())
    return frozenset(unit for scheme in schemes for unit in scheme.units if unit in offered)


def capacity_needed(schemes: Iterable[Scheme]) -> int:
    longest = max(schemes, key=lambda scheme: scheme.n)
    if longest.n > CAPACITIES[-1]:
        raise UsageError(
            f"{longest.name} needs engine registers of {longest.n:,} coefficients, and the "
            f"longest that a build can have hold {CAPACITIES[-1]:,}"
        )
    return next(capacity for capacity in CAPACITIES if longest.n <= capacity)


def tailored(design: Design, schemes: Collection[Scheme]) -> Design:
    """With the units and registers that these schemes need, and no more."""
    units = units_needed(schemes, design.offload)
    return replace(design, units=units, capacity=capacity_needed(schemes))


def equipped(design: Design, scheme: Scheme) -> Design:
    """The design to simulate a scheme on. Units that were chosen on purpose stay as they are."""
    if not design.has_engine:
        return design
    design = replace(design, capacity=max(design.capacity, capacity_needed([scheme])))
    if design.units != CORE_UNITS:
        return design
    return replace(design, units=next(units for units in _SIMULATED_UNITS if scheme.units <= units))
