"""What a build chooses: a coupling, an offload level and a configuration."""

from dataclasses import dataclass

from kemsoc.isa.table import CORE_UNITS, Unit
from kemsoc.support.errors import UsageError, choose

# Those of the VexRiscv SoC, whose cycles are measured.
COUPLINGS = {
    "sw": "no engine",
    "mmio": "loads and stores to bus registers",
    "dma": "commands as mmio, payloads by a burst bus master",
    "si": "custom instructions",
}
ZYNQ_COUPLINGS = {
    "zynq-sw": "a Zynq's Cortex-A53 with no engine; time is modelled",
    "zynq": "a Zynq's Cortex-A53, with AXI-Lite commands and an AXI DMA; time is modelled",
}
ALL_COUPLINGS = COUPLINGS | ZYNQ_COUPLINGS
_SOFTWARE = ("sw", "zynq-sw")
OFFLOADS = {
    "mul": "polynomial products",
    "hash": "products and hashing",
    "full": "everything; the CPU moves only keys, ciphertexts and coins",
}
NO_OFFLOAD = "none"
TUNED = "tuned"
BASELINES = {
    TUNED: "our fastest products",
    "schoolbook": "the quadratic products of reference software",
}
DRIVERS = {
    TUNED: "the fewest register accesses and barriers",
    "vendor": "the steps of AMD's polling example, for every transfer",
}

# Coefficients in a register. A build has the first that holds its schemes.
CAPACITIES = (1024, 2048)
LANE_STEP = 8
MOST_LANES = CAPACITIES[0]


@dataclass(frozen=True)
class Configuration:
    lanes: int
    inverter_width: int
    butterflies: int
    ram_bytes: int
    made_for: str


CONFIGURATIONS = {
    "small": Configuration(8, 16, 2, 48 * 1024, "a small FPGA"),
    "medium": Configuration(32, 64, 4, 192 * 1024, "an ECP5-85F"),
    "wide": Configuration(768, 64, 8, 512 * 1024, "the ZCU102"),
}


@dataclass(frozen=True)
class Design:
    """One point of comparison. Make it with `design`, which checks the names.

    `baseline` is how software multiplies: this design, or the one that it is compared with.
    `driver` runs the DMA of the coupling `zynq`.
    """

    coupling: str
    offload: str
    config: str
    lanes: int
    units: frozenset[Unit] = CORE_UNITS
    baseline: str = TUNED
    driver: str = TUNED
    capacity: int = CAPACITIES[0]

    @property
    def has_engine(self) -> bool:
        return self.coupling not in _SOFTWARE

    @property
    def is_zynq(self) -> bool:
        return self.coupling in ZYNQ_COUPLINGS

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
    if coupling in _SOFTWARE:
        if offload not in (None, NO_OFFLOAD):
            choose("offload level", offload, OFFLOADS)
        offload = NO_OFFLOAD
    else:
        offload = choose("offload level", offload or "full", OFFLOADS)
    driver = driver if coupling == "zynq" else TUNED
    return Design(coupling, offload, config, lanes, baseline=baseline, driver=driver)
