"""Options that were given, but change nothing in the builds that were chosen.

They are not errors, because a script may pass the same options for every coupling and scheme.
"""

from collections.abc import Collection, Iterator, Sequence

from kemsoc.firmware.fitting import LANE_UNITS, units_needed
from kemsoc.firmware.kinds.agreement.kind import AGREEMENT
from kemsoc.firmware.kinds.modexp.kind import MODEXP
from kemsoc.firmware.scheme import Scheme
from kemsoc.isa.choices import Unit
from kemsoc.soc.design import Design

_NO_ENGINE = "software has no engine"


def reasons(
    given: Collection[str],
    designs: Sequence[Design],
    schemes: Sequence[Scheme],
    *,
    sizes_ram: bool = False,
    own_firmware: bool = False,
) -> dict[str, str]:
    """For each of the `given` options that changes nothing, the reason why.

    `sizes_ram` says that the configuration sets the size of the RAM, as on a board. With
    `own_firmware`, the user's code may use every unit of the designs.
    """
    engines = [design for design in designs if design.has_engine]
    units = frozenset[Unit]().union(
        *(d.units if own_firmware else units_needed(schemes, d.offload) for d in engines)
    )
    names = ", ".join(scheme.name for scheme in schemes)

    def idle() -> Iterator[tuple[str, str]]:
        if not engines:
            for option in ("offload", "lanes", "butterflies", "all_units"):
                yield option, _NO_ENGINE
            if not sizes_ram:
                yield "config", _NO_ENGINE
        if engines and not units & LANE_UNITS:
            yield "lanes", f"the engine for {names} has no multiplier lanes"
        if engines and Unit.NTT not in units:
            yield "butterflies", f"the engine for {names} has no NTT unit"
        if engines and all(scheme.kind is MODEXP for scheme in schemes):
            yield "offload", "RSA's products are in the engine at every level"
        elif engines and all(scheme.kind is AGREEMENT for scheme in schemes):
            yield "offload", f"the arithmetic of {names} is in the engine at every level"
        if len(engines) == len(designs):
            yield "baseline", "it is for software, and here the engine multiplies"
        elif not any(map(_has_schoolbook_products, schemes)):
            yield "baseline", f"the software of {names} has only one way to multiply"
        if not any(design.has_drivers for design in designs):
            yield "driver", "it is for the coupling zynq"
        if all(design.is_zynq for design in designs):
            yield "ram_latency", "the Zynq's memory has a time model of its own"
        if not any(design.is_zynq for design in designs):
            yield "calibration", "it is for the couplings zynq and zynq-sw"

    return {option: reason for option, reason in idle() if option in given}


def _has_schoolbook_products(scheme: Scheme) -> bool:
    return Unit.MULTIPLIER in scheme.units
