"""Random bytes turned into candidates for the positions of a sparse polynomial."""

from litex.gen import FSM, NextState, NextValue
from litex.soc.interconnect import stream
from migen import Array, Cat, If, Mux, Signal

from kemsoc.cores.base import COEFFICIENT_BITS, Core, FunctionalUnit, split
from kemsoc.cores.control.command import Command
from kemsoc.cores.streams.gearbox import BYTES_LAYOUT
from kemsoc.isa.rows import binary

_REJECTED_BITS = 24
# A number's top 10 bits are less than any degree, so the division needs no steps for them.
_DIVISION_STEPS = _REJECTED_BITS - (binary.DEGREE.minimum.bit_length() - 1)


class Candidates(Core):
    """Makes a candidate at `source` from each number in the bytes of `sink`.

    While `rejects` is high, a number t has 3 bytes and gives t mod degree, in 20 cycles. Its
    `counts` is low if t is too large or lacks a byte. Otherwise the i-th number has 4 bytes and
    gives i + floor(t (degree - i) / 2^32), in 7 cycles. Both streams may stall.
    """

    def __init__(self, unit: FunctionalUnit, command: Command, rejects: Signal) -> None:
        self.sink = sink = stream.Endpoint(BYTES_LAYOUT)
        self.source = source = stream.Endpoint([("position", COEFFICIENT_BITS), ("counts", 1)])
        self.fsm = fsm = FSM()

        # A candidate is `lowest` plus a `value` below `span`.
        lowest = Signal(binary.POSITIONS.bits, name="lowest")
        span = Signal(COEFFICIENT_BITS, name="span")
        value = Signal(COEFFICIENT_BITS, name="value")
        number, column, gathered = Signal(32, name="number"), Signal(2), Signal(2)
        is_whole, is_last = Signal(name="is_whole"), Signal(name="is_last")
        completes = self.wire("completes", 1, gathered == Mux(rejects, 2, 3))
        ends = self.wire("ends", 1, sink.last & (self.wire("taken", 3, column + 1) == sink.size))
        fsm.act(
            "GATHER",
            sink.ready.eq((column == 3) | ends),
            If(
                sink.valid,
                NextValue(number, Cat(number[8:], Array(split(sink.data, 8))[column])),
                NextValue(column, Mux(ends, 0, column + 1)),
                NextValue(gathered, gathered + 1),
                [NextValue(is_whole, completes), NextValue(is_last, ends)],
                If(completes | ends, NextValue(gathered, 0), NextState("BEGIN")),
            ),
        )

        short = number[-_REJECTED_BITS:]
        rest, steps = Signal(_DIVISION_STEPS, name="rest"), Signal(max=_DIVISION_STEPS)
        low = self.register("low", 32, number[:COEFFICIENT_BITS] * span)
        high = self.register("high", 32, number[COEFFICIENT_BITS:] * span)
        fsm.act(
            "BEGIN",
            NextValue(Cat(rest, value), short),
            NextValue(steps, _DIVISION_STEPS - 1),
            If(rejects, NextState("DIVIDE")).Else(NextState("SCALE")),
        )
        scaled = self.wire("scaled", 32, high + low[COEFFICIENT_BITS:])
        fsm.act("SCALE", NextValue(value, scaled[COEFFICIENT_BITS:]), NextState("OFFER"))

        doubled = Cat(rest[-1], value)
        trial = self.wire("trial", len(doubled) + 1, doubled - span)
        fsm.act(
            "DIVIDE",
            NextValue(value, Mux(trial[-1], doubled, trial)),
            [NextValue(rest, rest << 1), NextValue(steps, steps - 1)],
            If(steps == 0, NextState("CHECK")),
        )
        # t counts if the next multiple of `degree` above it is at most 2^24.
        run_start = self.register("run_start", _REJECTED_BITS, short - value)
        run_end = self.wire("run_end", _REJECTED_BITS + 1, run_start + span)
        fsm.act("CHECK", NextState("OFFER"))

        offers = Signal(name="offers")
        fsm.act("OFFER", If(~source.valid, offers.eq(1), NextState("GATHER")))
        self.sync += [
            If(source.ready, source.valid.eq(0)),
            If(
                offers,
                [source.valid.eq(1), source.last.eq(is_last), source.position.eq(lowest + value)],
                source.counts.eq(is_whole & (run_end <= 1 << _REJECTED_BITS)),
                If(~rejects, lowest.eq(lowest + 1), span.eq(span - 1)),
            ),
            If(unit.start, lowest.eq(0), span.eq(command[binary.DEGREE])),
        ]
