"""The high and low parts of a residue."""

from migen import Cat, Mux, Signal

from kemsoc.cores.base import Core, Value
from kemsoc.cores.streams.pipeline import Stages
from kemsoc.isa.rows.residues import HIGH_BITS

# A stage adds half a step, a stage finds each bit of the quotient, and the last subtracts the half.
STAGES = HIGH_BITS + 2


def high_and_low(
    core: Core, value: Value, step: Signal, levels: Signal, stage: Stages
) -> tuple[Signal, Signal]:
    """The parts that `round_high` defines, STAGES later. The low one is in two's complement.

    The division is a restoring one with a stage for each bit, so it takes the same time for all.
    """
    half = core.register("half_below", len(step) - 1, core.wire("below", len(step), step - 1)[1:])
    dividend = stage("dividend", len(value) + 1, value + half)

    # The bits of the dividend leave `rest` at the top, as those of the quotient enter below.
    remainder, rest = dividend[HIGH_BITS:], dividend[:HIGH_BITS]
    for _ in range(HIGH_BITS):
        doubled = Cat(rest[-1], remainder)
        trial = core.wire("trial", len(step) + 2, doubled - step)
        bits = min(len(doubled), len(step))
        remainder = stage("remainder", bits, Mux(trial[-1], doubled, trial))
        rest = stage("rest", HIGH_BITS, Cat(~trial[-1], rest[:-1]))

    wraps = core.wire("wraps", 1, rest == levels)
    # An extra place at the bottom borrows the 1 that a wrap takes from the low part.
    lowered = core.wire("lowered", len(step) + 2, Cat(0, remainder) - Cat(wraps, half))
    return stage("high", HIGH_BITS, Mux(wraps, 0, rest)), stage("low", len(step) + 1, lowered[1:])
