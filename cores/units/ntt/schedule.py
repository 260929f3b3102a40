"""The timing of the NTT unit's pipeline, and the pauses that follow from it.

A *word* is one coefficient for each butterfly, and a polynomial has `words` of them. A *pass* goes
once over a polynomial, and a *beat* is one cycle of a pass.
"""

from collections.abc import Sequence
from enum import Enum, auto

from kemsoc.cores.base import ROW_COEFFICIENTS, EngineSpec
from kemsoc.cores.storage.registers import READ_LATENCY
from kemsoc.cores.units.ntt import butterfly, reducers

# The stages of a beat, in cycles from the grant of its last register row.
ISSUED = 1
ARRIVED = READ_LATENCY  # its words of the registers are there
FETCHED = ARRIVED + 1 + reducers.LATENCY  # so are their residues, its scratch words and its roots
CHOOSING = FETCHED + 1  # each butterfly's operands are chosen
ENTERING = CHOOSING + 1
COMPUTED = ENTERING + butterfly.LATENCY
STORING = COMPUTED + 1

# The cycles from a beat to the first that can read its results from the scratch memory.
TURNAROUND = STORING + 2 - FETCHED

# A command can follow right behind one that writes its operand, if that one's last pass has this
# many beats. The rows that are read first have then been written, and the reader never catches up.
# A transform's first layer reads two words a beat, so it needs twice as many.
CHASING_BEATS = 32

# In their natural order, 16 beats of a layer need results that are only 8 cycles old. In these
# orders, found by exhaustive search, none is younger than 12. Neighbours in the forward order also
# read rows of different banks.
REORDERED_BEATS = 16
FORWARD_ORDER = (0, 1, 2, 3, 8, 9, 4, 6, 12, 5, 10, 11, 14, 7, 13, 15)
INVERSE_ORDER = (0, 2, 4, 1, 8, 5, 9, 3, 10, 11, 6, 7, 12, 13, 14, 15)


class Handover(Enum):
    """The ways in which one pass follows another of the same command."""

    FORWARD_LAYERS = auto()
    TO_LAST_LAYER = auto()
    TO_UNLOAD = auto()
    INVERSE_LAYERS = auto()
    TO_FINISH = auto()
    TO_PRODUCT = auto()


def word_is_row(butterflies: int) -> bool:
    """Whether a word is a whole row. A pass then has two read ports, and may reorder its words."""
    return butterflies == ROW_COEFFICIENTS


def reads_words(spec: EngineSpec) -> bool:
    """Whether each read of a register gives one word, and the rest of its row is dropped.

    That needs no row buffers and half the reducers, but a beat with two reads takes two cycles.
    """
    return spec.compact and not word_is_row(spec.butterflies)


def group_beats(spec: EngineSpec) -> int:
    """The beats that share their reads of the registers."""
    return 1 if reads_words(spec) else ROW_COEFFICIENTS // spec.butterflies


def pause(handover: Handover, butterflies: int, words: int) -> int:
    """The idle cycles between two passes, so that no beat reads a result before it is stored."""
    beats = words // 2
    if handover is Handover.TO_PRODUCT:
        # Either pass may take each four words backward.
        return max(0, TURNAROUND - (words - 3 * word_is_row(butterflies)))

    inverts = handover in (Handover.INVERSE_LAYERS, Handover.TO_FINISH)
    order: Sequence[int] = range(beats)
    if word_is_row(butterflies) and beats == REORDERED_BEATS:
        order = INVERSE_ORDER if inverts else FORWARD_ORDER

    def forward(beat: int) -> list[int]:
        return [beat // 2, (beat + beats) // 2]

    def inverse(beat: int) -> list[int]:
        return [2 * beat % beats, (2 * beat + 1) % beats]

    # For each cycle of the second pass, the beats of the first that it needs.
    repeats = 1 + word_is_row(butterflies)
    needs = {
        Handover.FORWARD_LAYERS: map(forward, order),
        Handover.TO_LAST_LAYER: (forward(cycle // repeats) for cycle in range(repeats * beats)),
        Handover.TO_UNLOAD: ([word // 2] for word in range(words)),
        Handover.INVERSE_LAYERS: map(inverse, order),
        Handover.TO_FINISH: map(inverse, range(words)),
    }[handover]
    issued = {beat: cycle for cycle, beat in enumerate(order)}
    ages = (beats + cycle - issued[beat] for cycle, each in enumerate(needs) for beat in each)
    return max(0, TURNAROUND - min(ages))
