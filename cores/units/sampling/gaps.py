"""Closing the gaps that rejected candidates leave."""

from functools import reduce
from operator import or_

from migen import Cat, If, Mux, Signal

from kemsoc.cores.base import FunctionalUnit, Value
from kemsoc.cores.bits import ONES_IN_NIBBLE
from kemsoc.cores.streams.pipeline import Stages


def close_gaps(
    unit: FunctionalUnit, advances: Value, values: list[Signal], fits: list[Signal]
) -> tuple[Signal, Signal]:
    """Gather the accepted values in groups of one to a lane, with logic that is added to `unit`.

    `fits` says a stage early whether each value is accepted. Return the current group, and whether
    it is whole. The values that overflow a group wait in `spare`, and begin the next.
    """
    lanes, bits, stage = len(values), len(values[0]), Stages(unit, advances)
    if lanes == 1:
        return values[0], stage.flag("accepted", fits[0], 1, clears=unit.start)
    place_bits = lanes.bit_length() - 1
    fill = Signal(place_bits)

    def count(name: str, flags: list[Signal]) -> Signal:
        fours = [Cat(flags[at : at + 4]) for at in range(0, len(flags), 4)]
        ones = [unit.lookup("ones", 4, ONES_IN_NIBBLE, four) for four in fours]
        return unit.wire(name, place_bits + 1, sum(ones, fill))

    places = [stage("place", place_bits, count("rank", fits[:k])) for k in range(lanes)]
    accepted = [stage("accepted", 1, flag) for flag in fits]
    is_spare = [stage("is_spare", 1, fill > column) for column in range(lanes)]
    total = count("total", fits)
    overflows = stage("overflows", 1, total[-1])
    unit.sync += [If(advances, fill.eq(total)), If(unit.start, Cat(fill, overflows).eq(0))]

    group = []
    for column in range(lanes):
        offers = zip(accepted, places, values, strict=True)
        picks = (Mux(is_in & (place == column), value, 0) for is_in, place, value in offers)
        new = unit.wire("new", bits, reduce(or_, picks))
        is_replaced = advances & (overflows | ~is_spare[column])
        spare = unit.register("spare", bits, new, when=is_replaced)
        group.append(Mux(is_spare[column], spare, new))
    return unit.wire("group", lanes * bits, Cat(*group)), overflows
