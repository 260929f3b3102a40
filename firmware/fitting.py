"""Fits an engine to schemes: which units they need of it, and how long its registers must be."""

from collections.abc import Collection, Iterable
from dataclasses import replace

from kemsoc.firmware.catalogue import all_schemes
from kemsoc.firmware.scheme import Scheme
from kemsoc.isa.choices import CORE_UNITS, HASH_UNITS, Unit
from kemsoc.soc.design import CAPACITIES, HALF_CAPACITY, Design
from kemsoc.support.errors import UsageError

_NTT_UNITS = frozenset({Unit.NTT, Unit.SAMPLER, Unit.REORDER})
_PRIME_UNITS = frozenset({Unit.PRIME_RING, Unit.PRIME_INVERTER, Unit.RADIX, Unit.AES})
_ENCRYPT_UNITS = CORE_UNITS | {Unit.SHA512, Unit.COMPARATOR, Unit.EXTRA_FORMATS, Unit.ROUNDING}
_PRODUCT_UNITS = frozenset({Unit.MULTIPLIER, Unit.PRIME_RING, Unit.NTT, Unit.REORDER})
_PRODUCT_UNITS |= {Unit.MONTGOMERY, Unit.NEGACYCLIC, Unit.MATRIX, Unit.LONG_PRIME}
_PRODUCT_UNITS |= {Unit.BINARY_RING, Unit.PSEUDO_MERSENNE}

# The units whose size and speed follow the number of lanes.
LANE_UNITS = frozenset({Unit.MULTIPLIER, Unit.MATRIX, Unit.MONTGOMERY, Unit.PLACER})

# Simulators are slow to build, so related schemes share one. Each takes the first that will do,
# and failing that one with just the units of its family.
_SIMULATED_UNITS = (
    CORE_UNITS,
    _ENCRYPT_UNITS | {Unit.PLACER},
    (_ENCRYPT_UNITS | _PRIME_UNITS) - {Unit.KECCAK},
    _ENCRYPT_UNITS | _PRIME_UNITS | {Unit.SHA256},
    _NTT_UNITS | {Unit.KECCAK, Unit.COMPARATOR, Unit.PSEUDO_MERSENNE},
)


def units_needed(schemes: Iterable[Scheme], offload: str) -> frozenset[Unit]:
    """The optional units that these schemes use at an offload level."""
    offered = {
        "mul": _PRODUCT_UNITS,
        "hash": _PRODUCT_UNITS.union(HASH_UNITS, [Unit.MGF1_SHA256]),
        "full": frozenset(Unit),
    }.get(offload, frozenset())
    return frozenset(unit for scheme in schemes for unit in scheme.units if unit in offered)


def lanes_of(design: Design, schemes: Iterable[Scheme]) -> int:
    """The design's lanes, or 0 if these schemes use no unit that has lanes."""
    return design.lanes if units_needed(schemes, design.offload) & LANE_UNITS else 0


def butterflies_of(design: Design, schemes: Iterable[Scheme]) -> int:
    """The design's butterflies, or 0 if these schemes use no NTT unit."""
    return design.butterflies if Unit.NTT in units_needed(schemes, design.offload) else 0


def unit_sizes(design: Design, schemes: Collection[Scheme]) -> dict[str, int]:
    """The fields of a record that say how wide the engine is."""
    return {"lanes": lanes_of(design, schemes), "butterflies": butterflies_of(design, schemes)}


def capacity_needed(schemes: Iterable[Scheme]) -> int:
    longest = max(schemes, key=lambda scheme: scheme.n)
    if longest.n > CAPACITIES[-1]:
        raise UsageError(
            f"{longest.name} needs engine registers of {longest.n:,} coefficients, and the "
            f"longest that a build can have hold {CAPACITIES[-1]:,}"
        )
    return next(capacity for capacity in CAPACITIES if longest.n <= capacity)


def with_units(design: Design, units: frozenset[Unit], schemes: Collection[Scheme]) -> Design:
    """The design with these units, and with registers as long as they and the schemes need."""
    fits_half = all(scheme.n <= HALF_CAPACITY for scheme in schemes) and not units & LANE_UNITS
    is_halved = fits_half and Unit.LONG_PRIME in units
    capacity = HALF_CAPACITY if is_halved else capacity_needed(schemes)
    return replace(design, units=units, capacity=capacity)


def tailored(design: Design, schemes: Collection[Scheme]) -> Design:
    """The design with the units and registers that these schemes need, and no more."""
    return with_units(design, units_needed(schemes, design.offload), schemes)


def equipped(design: Design, scheme: Scheme) -> Design:
    """The design to simulate a scheme on. Units that were chosen on purpose stay as they are."""
    if not design.has_engine:
        return design
    if scheme.n > design.capacity:
        design = replace(design, capacity=capacity_needed([scheme]))
    if design.units != CORE_UNITS:
        return design
    shared = (units for units in _SIMULATED_UNITS if scheme.units <= units)
    kin = (other.units for other in all_schemes().values() if other.folder == scheme.folder)
    fitted = with_units(design, next(shared, scheme.units.union(*kin)), [scheme])
    return fitted if design.capacity == CAPACITIES[0] else replace(design, units=fitted.units)
