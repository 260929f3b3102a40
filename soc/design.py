"""What a build chooses: a coupling, an offload level and a configuration."""

from dataclasses import dataclass

from kemsoc.isa.table import CORE_UNITS, Unit
from kemsoc.support.errors import UsageError, choose

COUPLINGS = {
    "sw": "no engine",
    "mmio": "loads and stores to bus registers",
    "dma": "commands as mmio, payloads by a burst bus master",
    "si": "custom instructions",
}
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

CAPACITY = 1024
LANE_STEP = 8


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
    """

    coupling: str
    offload: str
    config: str
    lanes: int
    units: frozenset[Unit] = CORE_UNITS
    baseline: str = TUNED

    @property
    def has_engine(self) -> bool:
        return self.coupling != "sw"

    @property
    def label(self) -> str:
        if self.has_engine:
            return f"{self.coupling}/{self.offload}"
        return self.coupling if self.baseline == TUNED else f"{self.coupling}/{self.baseline}"


def design(
    coupling: str = "si",
    offload: str | None = None,
    config: str = "medium",
    lanes: int | None = None,
    baseline: str = TUNED,
) -> Design:
    choose("coupling", coupling, COUPLINGS)
    choose("configuration", config, CONFIGURATIONS)
    choose("baseline", baseline, BASELINES)
    if lanes is None:
        lanes = CONFIGURATIONS[config].lanes
    elif lanes % LANE_STEP or not LANE_STEP <= lanes <= CAPACITY:
        raise UsageError(
            f"lanes must be a multiple of {LANE_STEP} from {LANE_STEP} to {CAPACITY}, not {lanes}"
        )
    if coupling == "sw":
        if offload not in (None, NO_OFFLOAD):
            choose("offload level", offload, OFFLOADS)
        offload = NO_OFFLOAD
    else:
        offload = choose("offload level", offload or "full", OFFLOADS)
    return Design(coupling, offload, config, lanes, baseline=baseline)
