"""What a build chooses: a coupling, an offload level and a configuration."""

from dataclasses import dataclass

from kemsoc.isa.choices import CORE_UNITS, Unit
from kemsoc.soc import couplings
from kemsoc.soc.couplings.coupling import Cpu
from kemsoc.support.errors import UsageError, choose

_ALL = couplings.BY_NAME.values()
# Each coupling's summary by its name: those of the VexRiscv SoC, those of the Zynq, and both.
COUPLINGS = {item.name: item.summary for item in _ALL if item.cpu is Cpu.VEXRISCV}
ZYNQ_COUPLINGS = {item.name: item.summary for item in _ALL if item.cpu is Cpu.A53}
ALL_COUPLINGS = COUPLINGS | ZYNQ_COUPLINGS
DRIVERS = {name: text for item in _ALL if item.link for name, text in item.link.drivers.items()}
_SOFTWARE = {item.name for item in _ALL if item.link is None}
_WITH_DRIVERS = {item.name for item in _ALL if item.link and item.link.drivers}

OFFLOADS = {
    "mul": "polynomial products",
    "hash": "products and hashing",
    "full": "everything; the CPU only moves keys, ciphertexts and random bytes",
}
NO_OFFLOAD = "none"
TUNED = "tuned"
BASELINES = {
    TUNED: "our fastest products",
    "schoolbook": "the quadratic products of reference software",
}

# How many coefficients an engine register holds. A build takes the smallest that fits its schemes.
CAPACITIES = (1024, 2048)
# A long prime doubles the number of registers. They are halved in length where the schemes allow,
# because the wires of twice as many block RAMs congest an ECP5.
HALF_CAPACITY = CAPACITIES[0] // 2
LANE_STEP = 8
MOST_LANES = CAPACITIES[0]
BUTTERFLIES = (2, 4, 8)


@dataclass(frozen=True)
class Configuration:
    """One size of the engine and of main RAM. `EngineSpec` explains the engine's parameters."""

    lanes: int
    inverter_width: int
    butterflies: int
    ram_bytes: int
    made_for: str
    is_compact: bool = False
    is_widened: bool = False


CONFIGURATIONS = {
    "small": Configuration(8, 16, 2, 48 * 1024, "a small FPGA", is_compact=True),
    "medium": Configuration(32, 64, 4, 192 * 1024, "an ECP5-85F"),
    "wide": Configuration(768, 128, 8, 512 * 1024, "the ZCU102", is_widened=True),
}


@dataclass(frozen=True)
class Design:
    """The choices that define a build. Make one with `design`, which checks the names.

    `baseline` says how software multiplies polynomials. In a design with an engine, it describes
    the software that the design is compared with. `driver` chooses the driver of the Zynq's DMA.
    """

    coupling: str
    offload: str
    config: str
    lanes: int
    units: frozenset[Unit] = CORE_UNITS
    baseline: str = TUNED
    driver: str = TUNED
    capacity: int = CAPACITIES[0]
    butterflies: int = CONFIGURATIONS["medium"].butterflies

    @property
    def has_engine(self) -> bool:
        return self.coupling not in _SOFTWARE

    @property
    def has_mover(self) -> bool:
        return couplings.BY_NAME[self.coupling].has_mover

    @property
    def has_drivers(self) -> bool:
        """Whether `driver` chooses anything."""
        return self.coupling in _WITH_DRIVERS

    @property
    def is_zynq(self) -> bool:
        return self.coupling in ZYNQ_COUPLINGS

    @property
    def engine_key(self) -> str:
        """Every choice that shapes the engine, apart from the coupling, for a cache's key."""
        sizes = f"{self.config} {self.lanes} {self.butterflies} {self.capacity}"
        return f"{sizes} {sorted(self.units)}"

    @property
    def label(self) -> str:
        if self.has_engine:
            driver = "" if self.driver == TUNED else f"/{self.driver}"
            return f"{self.coupling}/{self.offload}{driver}"
        return self.coupling if self.baseline == TUNED else f"{self.coupling}/{self.baseline}"


def design(
    coupling: str = "si",
    offload: str | None = None,
    config: str = "medium",
    lanes: int | None = None,
    baseline: str = TUNED,
    driver: str = TUNED,
    butterflies: int | None = None,
) -> Design:
    choose("coupling", coupling, ALL_COUPLINGS)
    choose("configuration", config, CONFIGURATIONS)
    choose("baseline", baseline, BASELINES)
    choose("driver", driver, DRIVERS)
    if lanes is None:
        lanes = CONFIGURATIONS[config].lanes
    elif lanes % LANE_STEP or not LANE_STEP <= lanes <= MOST_LANES:
        raise UsageError(
            f"lanes must be a multiple of {LANE_STEP} from {LANE_STEP} to {MOST_LANES}, not {lanes}"
        )
    if butterflies is None:
        butterflies = CONFIGURATIONS[config].butterflies
    elif butterflies not in BUTTERFLIES:
        *fewer, most = map(str, BUTTERFLIES)
        raise UsageError(f"butterflies must be {', '.join(fewer)} or {most}, not {butterflies}")
    if coupling in _SOFTWARE:
        if offload not in (None, NO_OFFLOAD):
            choose("offload level", offload, OFFLOADS)
        offload = NO_OFFLOAD
    else:
        offload = choose("offload level", offload or "full", OFFLOADS)
    driver = driver if coupling in _WITH_DRIVERS else TUNED
    return Design(
        coupling, offload, config, lanes, baseline=baseline, driver=driver, butterflies=butterflies
    )
