"""What an FPGA holds, and whether a design fits."""

from collections.abc import Mapping
from typing import NamedTuple

from kemsoc.cores.base import COEFFICIENT_BITS, ROW_COEFFICIENTS
from kemsoc.cores.units.inversion.prime_inverter import lane_count
from kemsoc.cores.units.inversion.prime_lanes import DSPS_A_LANE
from kemsoc.cores.units.long_numbers import mersenne_multiplier
from kemsoc.cores.units.long_numbers.montgomery_multiplier import dsps_of
from kemsoc.cores.units.ntt import butterfly, long_butterfly
from kemsoc.isa.choices import Unit
from kemsoc.isa.rows import binary
from kemsoc.soc.cfu import engine_spec
from kemsoc.soc.design import Design
from kemsoc.support.errors import KemsocError, RunError, UsageError


class Capacity(NamedTuple):
    luts: int
    flip_flops: int
    dsps: int
    block_rams: int


# The ECP5's figures are nextpnr's, and the others are from AMD's data sheets. A key of _PARTS is
# the start of a part's name.
_ECP5_SIZES = {
    "25F": Capacity(24_288, 24_288, 28, 56),
    "45F": Capacity(43_848, 43_848, 72, 108),
    "85F": Capacity(83_640, 83_640, 156, 208),
}
_PARTS = {
    f"LFE5U{variant}-{size}": capacity
    for variant in ("", "M", "M5G")
    for size, capacity in _ECP5_SIZES.items()
} | {
    "xc7a100t": Capacity(63_400, 126_800, 240, 135),
    "xczu7ev": Capacity(230_400, 460_800, 1_728, 312),
    "xczu9eg": Capacity(274_080, 548_160, 2_520, 912),
}

TITLES = {"luts": "LUTs", "flip_flops": "flip-flops", "dsps": "DSPs", "block_rams": "block RAMs"}
_LESS_LOGIC = "choose fewer --schemes or --lanes, a lower --offload or a smaller --config"
_WAYS_OUT = {
    "luts": _LESS_LOGIC,
    "flip_flops": _LESS_LOGIC,
    "dsps": "choose fewer --lanes, --butterflies or --schemes, or a smaller --config",
    "block_rams": "choose a smaller --config or --integrated-main-ram-size, or fewer --schemes",
}
_ECP5_CPU_DSPS = 4
_ECP5_BLOCK_BITS = 18 * 1024


def available(part: str) -> dict[str, int]:
    """Empty for a part that is not listed: its own tools then say whether a design fits."""
    return next((size._asdict() for name, size in _PARTS.items() if part.startswith(name)), {})


def check(
    needs: Mapping[str, float], part: str, manner: str = "", error: type[KemsocError] = RunError
) -> None:
    """Raise if the FPGA is too small. `manner`, such as "at least ", precedes each need."""
    shortages = [
        f"it needs {manner}{needs[name]:,g} {TITLES[name]} and the FPGA has {most:,}; "
        + _WAYS_OUT[name]
        for name, most in available(part).items()
        if needs.get(name, 0) > most
    ]
    if shortages:
        raise error(f"the design does not fit the {part}: " + "\nAlso, ".join(shortages))


def check_before_synthesis(design: Design, ram_bytes: int, part: str) -> None:
    """Refuse a design that is certain not to fit, before minutes are spent on it.

    This counts the main RAM's blocks and, on an ECP5, the engine's block RAMs and DSPs. On other
    parts, Vivado can move the engine's products and memories into LUTs.
    """
    is_ecp5 = part.startswith("LFE5")
    # A block's parity bits do not count, because a memory of whole bytes cannot use them.
    needs = {"block_rams": -(-ram_bytes // (2048 if is_ecp5 else 4096))}
    if is_ecp5 and design.has_engine:
        needs["block_rams"] += -(-_engine_bits(design) // _ECP5_BLOCK_BITS)
        needs["dsps"] = _ECP5_CPU_DSPS + _engine_dsps(design)
    check(needs, part, "at least ", UsageError)


def _engine_bits(design: Design) -> int:
    """The bits of the registers, the panel and the binary ring. Other memories are small."""
    spec = engine_spec(design)
    panel = ROW_COEFFICIENTS * COEFFICIENT_BITS * spec.has(Unit.MATRIX)
    # The factor twice, the sum, and the shifter's delay lines.
    binary_ring = 4 * binary.MOST_BITS * spec.has(Unit.BINARY_RING, Unit.BINARY_CODES)
    return (spec.registers * spec.coefficient_bits + panel) * spec.capacity + binary_ring


def _engine_dsps(design: Design) -> int:
    """The DSPs of the units that can take many."""
    dsps = {Unit.MULTIPLIER: design.lanes, Unit.MONTGOMERY: dsps_of(design.lanes)}
    dsps[Unit.PRIME_INVERTER] = DSPS_A_LANE * lane_count(engine_spec(design))
    dsps[Unit.PSEUDO_MERSENNE] = mersenne_multiplier.DSPS
    each = long_butterfly.DSPS if Unit.LONG_PRIME in design.units else butterfly.DSPS
    dsps[Unit.NTT] = each * design.butterflies
    return sum(count for unit, count in dsps.items() if unit in design.units)
