"""The runs that the report needs.

Every scheme runs in software, and on each rival coupling at each offload level, so a new scheme
needs no entry here. Two tables list the exceptions: schemes with fewer runs, and with more.
"""

from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

from kemsoc.bench.papers import quoted
from kemsoc.firmware.catalogue import SCHEMES, find_scheme
from kemsoc.firmware.fitting import units_needed
from kemsoc.firmware.kinds.encryption.kind import ENCRYPTION
from kemsoc.firmware.scheme import Scheme
from kemsoc.isa.choices import Unit
from kemsoc.soc.design import BASELINES, CAPACITIES, DRIVERS, Design, design

# The four ways in which one VexRiscv reaches one engine.
RIVALS = ("mmio", "dma", "si", "si-mem")
# Wide simulators are slow to build, and MMIO is only the control.
WIDE_RIVALS = ("dma", "si", "si-mem")
# For these, on SI at `full`, the report compares the cycles with their lower bound (the floor).
FLOOR_SCHEMES = ("ml-kem-1024", "ntruhrss701", "sntrup761", "saber")
FLOOR_CONFIGS = ("medium", "wide")


class Run(NamedTuple):
    scheme: Scheme
    design: Design

    def __reduce__(self) -> tuple[Callable[[str, Design], "Run"], tuple[str, Design]]:
        """A scheme goes to another process by its name, because its kind must stay one object."""
        return _named_run, (self.scheme.name, self.design)

    @property
    def label(self) -> str:
        size = f" at {self.design.config}" if self.design.has_engine else ""
        return f"{self.scheme.name} on {self.design.label}{size}"

    @property
    def fields(self) -> dict[str, str]:
        """The fields and values that identify this run's records."""
        names = ["coupling", "offload", "config", "baseline"]
        names += ["driver"] * self.design.has_drivers
        return {"scheme": self.scheme.name} | {name: getattr(self.design, name) for name in names}


def _named_run(name: str, chosen: Design) -> Run:
    return Run(find_scheme(name), chosen)


def _grid(couplings: Sequence[str], *levels: str, config: str = "medium") -> list[Design]:
    return [design(coupling, level, config) for level in levels for coupling in couplings]


def _family(name: str) -> list[str]:
    return [scheme.name for scheme in SCHEMES.values() if scheme.family == name]


def _with_units_of(level: str, scheme: Scheme, chosen: Design) -> Design:
    """Leave out the idle units. The cycles stay the same, and a long simulation ends sooner."""
    return replace(chosen, units=units_needed([scheme], level))


_USUAL_BELOW_FULL = _grid(RIVALS, "mul", "hash")
# The schemes that get other runs than `_USUAL_BELOW_FULL`.
_FEWER_BELOW_FULL: dict[str, Sequence[Design]] = {
    # RSA's three levels are one program on one engine.
    **dict.fromkeys(_family("modexp"), ()),
    # So are X25519's.
    "x25519": (),
    # At `mul`, software still hashes the whole matrix, and the smallest set takes five minutes to
    # simulate. The coupling carries a few percent of those cycles, so one run stands for all.
    **dict.fromkeys(_family("frodo"), _grid(RIVALS, "hash")),
    "frodokem640shake": [
        _with_units_of("mul", SCHEMES["frodokem640shake"], design("si", "mul")),
        *_grid(RIVALS, "hash"),
    ],
    # HQC's smallest set shows what the coupling changes.
    **dict.fromkeys(("hqc-3", "hqc-5"), _grid(["si"], "mul", "hash")),
    # Round5's other two sets show what the coupling changes.
    **dict.fromkeys(
        ("r5nd-3cca-0d", "r5nd-5cca-0d", "r5nd-1cca-5d", "r5nd-5cca-5d"),
        _grid(["si"], "mul", "hash"),
    ),
}

_FURTHER: list[tuple[Collection[str], list[Design]]] = [
    # What the widest engine can do.
    (
        (*quoted.FARAHMAND_CIRCUITS, "ntruhps2048677", "ntruhrss701", "sntrup761", "saber"),
        _grid(WIDE_RIVALS, "full", config="wide"),
    ),
    (["ml-kem-1024"], _grid(["si", "si-mem"], "full", config="wide")),
    (["ml-dsa-87", "hqc-1"], _grid(["si", "si-mem"], "full", config="wide")),
    ([*_family("sves"), "x25519"], _grid(["si"], "full", config="wide")),
    # The experiment of Farahmand et al., on both CPUs.
    (
        quoted.FARAHMAND_CIRCUITS,
        [
            design("sw", baseline="schoolbook"),
            *_grid(WIDE_RIVALS, "mul", config="wide"),
            *(design("zynq-sw", baseline=baseline) for baseline in BASELINES),
            *(
                design("zynq", level, "wide", driver=d)
                for level in ("mul", "full")
                for d in DRIVERS
            ),
        ],
    ),
    # The experiment of Nguyen et al.
    (quoted.NGUYEN_CIRCUITS, [design("zynq-sw"), design("zynq", "mul")]),
]


def runs(schemes: Sequence[Scheme]) -> list[Run]:
    """The KEMs of Farahmand et al. come first, so that a report cut short has the main answer."""
    ordered = sorted(schemes, key=lambda scheme: scheme.name not in quoted.FARAHMAND_CIRCUITS)
    return [Run(scheme, item) for scheme in ordered for item in _designs(scheme)]


def for_encryption(chosen: Design) -> Design:
    """Use the longest registers, so that all sets share a simulator. The cycles stay the same."""
    return replace(chosen, capacity=CAPACITIES[-1]) if chosen.has_engine else chosen


def _designs(scheme: Scheme) -> Iterable[Design]:
    below_full = _FEWER_BELOW_FULL.get(scheme.name, _USUAL_BELOW_FULL)
    if Unit.PRIME_INVERTER in scheme.units:
        # These runs are long, because they invert in software.
        below_full = [_with_units_of("hash", scheme, item) for item in below_full]
    further = (item for names, items in _FURTHER if scheme.name in names for item in items)
    every = [design("sw"), *below_full, *_grid(RIVALS, "full"), *further]
    return map(for_encryption, every) if scheme.kind is ENCRYPTION else every
