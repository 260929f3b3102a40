"""A Reed-Solomon encoder and decoder that work on one byte a cycle."""

from litex.gen import FSM, NextState, NextValue
from migen import Cat, If, Mux, Signal

from kemsoc.cores.base import Core, EngineSpec, FunctionalUnit, Value
from kemsoc.cores.control.command import Command
from kemsoc.cores.control.wiper import Wiper
from kemsoc.cores.declaration import Declaration
from kemsoc.cores.storage.registers import RowPort
from kemsoc.cores.storage.wiped_memory import Eraser, WipedMemory
from kemsoc.cores.units.binary import field
from kemsoc.cores.units.binary.items import ByteWriter, ItemReader
from kemsoc.isa import fields
from kemsoc.isa.choices import Unit
from kemsoc.isa.rows import binary

_ENTRIES = 128
# An inverse is the power 254: the product of this many repeated squares.
_SQUARES = 7


class Sweeper(Core):
    """Holds two rows of bytes, delta and theta, and sweeps them while `wanted` is high.

    begins, ends         outputs: pulse three cycles before the first beat; a cycle after the last
    valid, beat          outputs: the beats count from 0 to `last_beat`, and `is_last` marks that
    ahead, behind        outputs: delta[beat], or 0 in the last beat; and theta[beat - 1]
    delta, theta         inputs: with `rewrites`, the new entries at beat - 1
    lowest               output: delta[0]
    """

    def __init__(self, last_beat: Signal, wiper: Wiper) -> None:
        self.wanted, self.rewrites = Signal(), Signal()
        self.delta, self.theta = Signal(8), Signal(8)
        self.rows = rows = WipedMemory("reed_solomon", 16, _ENTRIES, Eraser(wiper, _ENTRIES))

        address, running, reading = (
            rows.read_address,
            Signal(name="running"),
            Signal(name="reading"),
        )
        self.begins = self.wire("begins", 1, self.wanted & ~running)
        reads_last = self.wire("reads_last", 1, reading & (address == last_beat))
        has_last = self.delay("has_last", reads_last)
        self.is_last = self.delay("is_last", has_last)
        self.ends = self.delay("ends", self.is_last)
        self.sync += [
            If(reading, address.eq(address + 1), reading.eq(~reads_last)),
            If(self.ends, running.eq(0)),
            If(self.begins, running.eq(1), reading.eq(1), address.eq(0)),
        ]

        self.valid, self.beat = self.delay("valid", reading, 2), self.delay("beat", address, 2)
        self.ahead = self.register("ahead", 8, Mux(has_last, 0, rows.word[:8]))
        self.behind = self.delay("behind", rows.word[8:], 2)
        self.sync += [
            rows.writes.eq(self.valid & self.rewrites & (self.beat != 0)),
            rows.write_address.eq(self.beat - 1),
            rows.data.eq(Cat(self.delta, self.theta)),
        ]
        writes_lowest = rows.writes & (rows.write_address == 0)
        self.lowest = self.register("lowest", 8, rows.data[:8], when=writes_lowest)


class ReedSolomon(FunctionalUnit):
    """Runs `reed_solomon_encode` and `reed_solomon_decode`, for a code that corrects t errors.

    Both are a fixed series of sweeps over 3t + 1 entries, which take 3t + 6 cycles each. Most
    compute delta[j] = gamma delta[j + 1] + beta theta[j]. That is a step of the reformulated
    inversionless Berlekamp-Massey algorithm of Sarwate and Shanbhag, whose names these are. With
    gamma = 1, it also multiplies by a linear factor, and does a step of long division.

    `read` and `write` may stall.
    """

    def __init__(self, spec: EngineSpec, command: Command, wiper: Wiper) -> None:
        super().__init__()
        self.read = RowPort(spec, "reed_solomon_read")
        self.write = RowPort(spec, "reed_solomon_write")
        self.reader, self.writer = ItemReader(self.read, 8), ByteWriter(self.write)
        self.fsm = fsm = FSM()
        self.busy_until(self.writer.done)

        encodes = self.latch("encodes", command.is_("reed_solomon_encode"))
        self._t = self.latch("t", command[binary.ERRORS])
        self._parities = parities = self.wire("parities", 7, Cat(0, self._t))
        last_beat = self.register("last_beat", 7, parities + self._t + 1)
        # The last byte of a: of the message to encode, or of the word to decode.
        symbols = self.latch("symbols", command[binary.SYMBOLS])
        self._last = self.register("last", 8, symbols - Mux(encodes, parities, 0) - 1)
        self.sweep = sweep = Sweeper(last_beat, wiper)

        self._index = Signal(8, name="index")
        # `point` is a power of the field's generator.
        self._gamma = Signal(8, name="gamma")
        self._beta = Signal(8, name="beta")
        self._point = Signal(8, name="point")
        self._scaled = field.product(self, self._gamma, sweep.ahead)
        self._stepped = self._scaled ^ field.product(self, self._beta, sweep.behind)
        self._point_doubled = field.doubled(self, self._point)
        self._ends_parities = self.wire("next_index", 8, self._index + 1) == parities
        self.comb += [
            self.reader.index.eq(self._index),
            self.read.register.eq(self.latch("a", command[fields.A])),
            self.write.register.eq(self.latch("d", command[fields.D])),
        ]

        fsm.act(
            "IDLE",
            If(
                self.start, NextValue(self._index, 0), NextValue(self._point, 1), NextState("CLEAR")
            ),
        )
        # Both rows become zeros, with a 1 at entry 2t to encode or 3t to decode.
        is_one = Mux(encodes, sweep.beat == Cat(1, self._t), sweep.is_last)
        self._rewrite(
            "CLEAR", is_one, is_one, If(encodes, NextState("GENERATE")).Else(NextState("RECEIVE"))
        )
        self._encode()
        self._solve()
        self._correct()

    def _rewrite(self, state: str, delta: Value, theta: Value, *at_end: Value) -> None:
        sweep = self.sweep
        self.fsm.act(
            state,
            [
                sweep.wanted.eq(1),
                sweep.rewrites.eq(1),
                sweep.delta.eq(delta),
                sweep.theta.eq(theta),
            ],
            If(sweep.ends, *at_end),
        )

    def _set_factors(self, gamma: Value, beta: Value) -> list[Value]:
        return [NextValue(self._gamma, gamma), NextValue(self._beta, beta)]

    def _fetch(self, state: str, *on_arrival: Value) -> None:
        """A state that fetches byte `index` of a."""
        self.fsm.act(state, self.reader.wants.eq(1), If(self.reader.arrives, *on_arrival))

    def _emit(self, state: str, byte: Value, is_last: Value, *when_taken: Value) -> None:
        sink = self.writer.sink
        self.fsm.act(
            state,
            [sink.valid.eq(1), sink.data.eq(byte), sink.last.eq(is_last)],
            If(sink.ready, *when_taken),
        )

    def _encode(self) -> None:
        """Here a polynomial's highest coefficient is in entry 0."""
        sweep, fsm, index, byte = self.sweep, self.fsm, self._index, self.reader.item

        # delta becomes the generator polynomial, one linear factor at a time.
        root = self._point_doubled
        fsm.act(
            "GENERATE", If(sweep.begins, self._set_factors(1, root), NextValue(self._point, root))
        )
        self._rewrite(
            "GENERATE",
            self._stepped,
            self._stepped,
            NextValue(index, index + 1),
            If(self._ends_parities, NextState("SET_DIVISOR")),
        )
        # theta takes it without its leading 1, and delta becomes the remainder of the message.
        self._rewrite(
            "SET_DIVISOR", 0, sweep.ahead, NextValue(index, self._last), NextState("TAKE")
        )
        self._fetch("TAKE", self._set_factors(1, sweep.lowest ^ byte), NextState("DIVIDE"))
        self._rewrite(
            "DIVIDE",
            self._stepped,
            sweep.behind,
            If(index == 0, NextValue(index, self._parities - 1), NextState("PICK")).Else(
                NextValue(index, index - 1), NextState("TAKE")
            ),
        )

        # The codeword is the remainder, lowest coefficient first, and then the message.
        fsm.act(
            "PICK",
            sweep.wanted.eq(1),
            If(sweep.valid & (sweep.beat == index), NextValue(self._gamma, sweep.ahead)),
            If(sweep.ends, NextState("EMIT_PARITY")),
        )
        self._emit(
            "EMIT_PARITY",
            self._gamma,
            0,
            If(index == 0, NextState("COPY")).Else(NextValue(index, index - 1), NextState("PICK")),
        )
        self._fetch("COPY", NextState("EMIT_COPY"))
        self._emit_message("EMIT_COPY", byte, "COPY")

    def _emit_message(self, state: str, byte: Value, again: str) -> None:
        is_last = self._index == self._last
        self._emit(
            state,
            byte,
            is_last,
            NextValue(self._index, self._index + 1),
            If(is_last, NextState("IDLE")).Else(NextState(again)),
        )

    def _solve(self) -> None:
        """Leave the evaluator in delta[0] to delta[t - 1], and the locator from delta[t] on."""
        sweep, fsm, index = self.sweep, self.fsm, self._index
        gamma, beta, point = self._gamma, self._beta, self._point
        self._power = field.product(self, beta, gamma)
        self._point_halved = field.halved(self, point)

        # Byte i adds itself times point^j to syndrome j, for j from 1 to 2t.
        self._fetch(
            "RECEIVE",
            self._set_factors(self.reader.item, point),
            NextValue(point, self._point_doubled),
            NextState("SYNDROMES"),
        )
        # The sign of `balance` says whether the locator's degree may grow in the next step.
        balance, swaps = Signal(8, name="balance"), Signal(name="swaps")
        syndrome = self.wire(
            "syndrome", 8, sweep.behind ^ Mux(sweep.beat <= self._parities, gamma, 0)
        )
        fsm.act("SYNDROMES", If(sweep.valid, NextValue(gamma, self._power)))
        self._rewrite(
            "SYNDROMES",
            syndrome,
            syndrome,
            If(
                index == self._last,
                [NextValue(index, 0), NextValue(balance, 0)],
                [NextValue(gamma, 1), NextValue(point, 1), NextState("SOLVE")],
            ).Else(NextValue(index, index + 1), NextState("RECEIVE")),
        )

        # These 2t steps also bring `index` and `point` to the message's first byte.
        fsm.act(
            "SOLVE",
            If(
                sweep.begins,
                NextValue(beta, sweep.lowest),
                NextValue(swaps, (sweep.lowest != 0) & ~balance[-1]),
            ),
        )
        self._rewrite(
            "SOLVE",
            self._stepped,
            Mux(swaps, sweep.ahead, sweep.behind),
            NextValue(gamma, Mux(swaps, beta, gamma)),
            NextValue(balance, Mux(swaps, ~balance, balance + 1)),
            [NextValue(index, index + 1), NextValue(point, self._point_halved)],
            If(self._ends_parities, NextState("EVALUATE")),
        )

    def _correct(self) -> None:
        """For each byte of the message, test whether `point` is a root, and apply Forney's formula.

        With z = point, the sweep sums delta[j] z^j over the evaluator, and over the locator's even
        and odd terms. The error is then z^(3t + 1) times the first sum, divided by the last.
        """
        sweep, fsm, gamma, beta = self.sweep, self.fsm, self._gamma, self._beta
        evaluator = Signal(8, name="evaluator")
        even = Signal(8, name="even")
        odd = Signal(8, name="odd")
        term = self._scaled
        fsm.act(
            "EVALUATE",
            sweep.wanted.eq(1),
            If(
                sweep.begins,
                self._set_factors(1, self._point),
                [NextValue(each, 0) for each in (evaluator, even, odd)],
                NextValue(self._point, self._point_halved),
            ),
            If(
                sweep.valid & ~sweep.is_last,
                NextValue(gamma, self._power),
                If(sweep.beat < self._t, NextValue(evaluator, evaluator ^ term))
                .Elif(sweep.beat[0] == self._t[0], NextValue(even, even ^ term))
                .Else(NextValue(odd, odd ^ term)),
            ),
            If(sweep.ends, NextValue(beta, evaluator), NextState("SCALE")),
        )
        squares = Signal(max=_SQUARES, name="squares")
        squared = field.square(self, self.wire("root", 8, Mux(fsm.ongoing("SCALE"), odd, beta)))
        multiply = self._set_factors(self._power, squared)
        fsm.act("SCALE", multiply, NextValue(squares, _SQUARES - 1), NextState("INVERT"))
        fsm.act(
            "INVERT",
            self._set_factors(self._power, squared),
            NextValue(squares, squares - 1),
            If(squares == 0, NextState("RECALL")),
        )
        self._fetch("RECALL", NextState("EMIT_CORRECTED"))
        corrected = self.reader.item ^ Mux(even == odd, gamma, 0)
        self._emit_message("EMIT_CORRECTED", corrected, "EVALUATE")


UNIT = Declaration(
    "reed_solomon",
    lambda site: ReedSolomon(site.spec, site.command, site.wiper),
    (Unit.BINARY_CODES,),
    streams=True,
)
