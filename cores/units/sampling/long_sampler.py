"""The LONG_SAMPLER unit: uniform, short and sparse polynomials modulo the long p, from the hash."""

from litex.soc.interconnect import stream
from migen import Cat, Constant, If, Mux, Signal

from kemsoc.cores.base import (
    COEFFICIENT_BITS,
    LONG_COEFFICIENT_BITS,
    EngineSpec,
    FunctionalUnit,
    Value,
    split,
)
from kemsoc.cores.bits import sign_extended
from kemsoc.cores.control.command import Command
from kemsoc.cores.control.wiper import Wiper
from kemsoc.cores.declaration import Declaration, Site
from kemsoc.cores.storage.registers import RowPort
from kemsoc.cores.streams.gearbox import bytes_layout
from kemsoc.cores.streams.long_rows import LongWriter, latched_p
from kemsoc.cores.streams.pipeline import Stages
from kemsoc.cores.units.hashes import widths
from kemsoc.cores.units.sampling.ball import DIGIT_BITS, Ball
from kemsoc.cores.units.sampling.gaps import close_gaps
from kemsoc.isa.choices import Unit
from kemsoc.isa.limits import LONG_P_BITS
from kemsoc.isa.rows.residues import ETA, LONG_CANDIDATE_BITS, SHORT_CANDIDATE_BITS

_NIBBLES, _ETAS = range(1 << SHORT_CANDIDATE_BITS), range(1 << ETA.bits)
# By eta and candidate: the short number in two's complement, and whether it is accepted.
_SHORT = [(eta - b % (2 * eta + 1)) % 16 for eta in _ETAS for b in _NIBBLES]
_IS_KEPT = [int(b < 16 - 16 % (2 * eta + 1)) for eta in _ETAS for b in _NIBBLES]


def _lanes(spec: EngineSpec) -> int:
    """Half the sampler's lanes, because a long candidate takes two places in the hash's stream."""
    return widths.candidates(spec) // 2


def _step(command: Command) -> Value:
    """The bits that the hash must give in a cycle, divided by widths.candidates."""
    byte = 8 // widths.candidates(command.spec)
    short = Mux(command.is_("sample_short"), SHORT_CANDIDATE_BITS // 2, byte)
    return Mux(command.is_("sample_long"), LONG_CANDIDATE_BITS // 2, short)


class LongSampler(FunctionalUnit):
    """Fills a register with uniform residues, short numbers or a ball.

    sink         input stream: a candidate for each of the 1, 2 or 4 lanes, or a byte for the ball
    write        the register port
    satisfied    output: no more bytes are needed, so the hash must stop at once

    Missing bytes read as zeros. Whether a candidate is accepted steers the pipeline, and its value
    does not. The latency is four cycles, and both ports may stall.
    """

    def __init__(self, spec: EngineSpec, command: Command, wiper: Wiper) -> None:
        super().__init__()
        lanes = _lanes(spec)
        self.sink = sink = stream.Endpoint(bytes_layout(widths.candidates(spec) * COEFFICIENT_BITS))
        self.write = RowPort(spec, "long_sampler_write", long=True)
        self.writer = writer = LongWriter(self.start, command, self.write, lanes)
        self.ball = ball = Ball(self.start & command.is_("sample_ball"), command, wiper, lanes)

        receiving = Signal()
        advances = self.wire("advances", 1, writer.sink.ready & writer.wants)
        self._stage = stage = Stages(self, advances)
        self._p = latched_p(self, command)
        self._is_long = self.latch("is_long", command.is_("sample_long"))
        is_ball = self.latch("is_ball", command.is_("sample_ball"))
        # The ball's digits go the way of short candidates, with an eta of 1.
        self._eta = self.latch("eta", Mux(command.is_("sample_ball"), 1, command[ETA]))

        data = self.wire("data", lanes * LONG_CANDIDATE_BITS, Mux(receiving, sink.data, 0))
        has_data = self.wire("has_data", 1, sink.valid | ~receiving)
        held = stage.flag("held", Mux(is_ball, ball.source.valid, has_data), 1, self.start)
        values, fits = [], []
        for field, nibble, digit in zip(
            split(data, LONG_CANDIDATE_BITS),
            split(data, SHORT_CANDIDATE_BITS),
            split(ball.source.data, DIGIT_BITS),
            strict=False,
        ):
            value, is_kept = self._judge(field, Mux(is_ball, Cat(~digit[0], digit[1]), nibble))
            values.append(value)
            fits.append(stage.flag("fits", held & is_kept, 1, self.start))
        group, is_whole = close_gaps(self, advances, values, fits)

        padding = Constant(0, LONG_COEFFICIENT_BITS - LONG_P_BITS)
        self.satisfied = self.wire("satisfied", 1, receiving & (~writer.wants | ball.is_giving))
        self.comb += [
            self.busy.eq(receiving | writer.busy),
            sink.ready.eq(receiving & Mux(is_ball, ball.sink.ready, advances)),
            ball.sink.valid.eq(has_data),
            ball.sink.data.eq(data),
            ball.source.ready.eq(advances),
            writer.sink.valid.eq(is_whole),
            writer.sink.data.eq(Cat(Cat(each, padding) for each in split(group, LONG_P_BITS))),
        ]
        self.sync += If(self.start, receiving.eq(1)).Elif(
            (sink.valid & sink.ready & sink.last) | self.satisfied, receiving.eq(0)
        )

    def _judge(self, field: Value, nibble: Value) -> tuple[Signal, Value]:
        """One lane: its residue three stages later, and after one whether that is accepted."""
        stage, is_long = self._stage, self._is_long
        candidate = stage("candidate", LONG_P_BITS, field)
        entry = Cat(stage("nibble", SHORT_CANDIDATE_BITS, nibble), self._eta)
        short = self.lookup("short", 4, _SHORT, entry)
        extended = sign_extended(short, LONG_P_BITS)
        number = stage("number", LONG_P_BITS, Mux(is_long, candidate, extended))
        is_negative = stage("is_negative", 1, ~is_long & short[-1])
        lift = self.wire("lift", LONG_P_BITS, Mux(is_negative, self._p, 0))
        is_kept = Mux(is_long, candidate < self._p, self.lookup("is_kept", 1, _IS_KEPT, entry))
        return stage("value", LONG_P_BITS, number + lift), is_kept


def _build(site: Site) -> LongSampler:
    sampler = LongSampler(site.spec, site.command, site.wiper)
    if running_hash := site.units.get("hash"):
        sampler.comb += [
            If(sampler.satisfied, running_hash.stops.eq(1)),
            running_hash.long_step.eq(_step(site.command)),
        ]
    return sampler


UNIT = Declaration("long_sampler", _build, (Unit.LONG_SAMPLER,), streams=True)
