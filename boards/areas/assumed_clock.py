"""The rule by which a Xilinx clock is assumed, since no design has been through Vivado."""

from enum import StrEnum

# The share of a period that logic may take. The rest is left for wires, which Yosys does not know.
LOGIC_SHARE = 0.75
STEP_MHZ = 25


class Verdict(StrEnum):
    POSSIBLE = "possible"
    UNLIKELY = "unlikely"
    RULED_OUT = "ruled out"


def share_of_period(path_ns: float, clock_mhz: float) -> float:
    return path_ns * clock_mhz / 1000


def verdict(path_ns: float, clock_mhz: float) -> Verdict:
    share = share_of_period(path_ns, clock_mhz)
    if share > 1:
        return Verdict.RULED_OUT
    return Verdict.UNLIKELY if share > LOGIC_SHARE else Verdict.POSSIBLE


def highest_mhz(path_ns: float) -> int:
    """The highest possible clock, rounded down to a multiple of STEP_MHZ unless that gives 0."""
    limit = int(1000 * LOGIC_SHARE / path_ns)
    return limit - limit % STEP_MHZ or limit
