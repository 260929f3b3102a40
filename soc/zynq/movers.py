"""The two halves of the DMA: bursts on AXI4 at one end, and 64-bit words at the other."""

from litex.soc.interconnect import stream
from migen import Cat, If, Mux, Signal

from kemsoc.cores.base import Core, Value
from kemsoc.soc.zynq.memory_map import DMA_LENGTH_BITS

# The longest burst of an HP port. Bursts end on multiples of it, so none crosses 4 KiB.
BURST = 16
COUNT_BITS = DMA_LENGTH_BITS - 2
WORD_LAYOUT = [("data", 64)]


class Realigner(Core):
    """Join each word to the one before it, and drop the first `dropped` bytes of the pair.

    `start` begins a run of `steps` joins. The first join yields a word only if `at_once` is 1.
    After `inputs` words have come from `sink`, zeros take their place. No data stays in the
    registers after a run, or after `stop`.
    """

    def __init__(
        self, start: Value, stop: Value, inputs: Value, steps: Value, dropped: Value, at_once: int
    ) -> None:
        self.sink = sink = stream.Endpoint(WORD_LAYOUT)
        self.source = source = stream.Endpoint(WORD_LAYOUT)

        inputs_left, steps_left = Signal(COUNT_BITS), Signal(COUNT_BITS)
        previous, primed = Signal(64), Signal()
        shift = self.register("shift", 7, Cat(0, 0, 0, dropped), when=start)
        has_input = self.wire("has_input", 1, inputs_left != 0)
        can_step = self.wire("can_step", 1, (steps_left != 0) & (~source.valid | source.ready))
        word = self.wire("word", 64, Mux(has_input, sink.data, 0))
        joined = self.wire("joined", 128, Cat(previous, word) >> shift)
        self.busy = self.wire("realigning", 1, (steps_left != 0) | source.valid)
        self.comb += sink.ready.eq(can_step & has_input)
        self.sync += [
            If(source.ready | ~source.valid, source.valid.eq(0), source.data.eq(0)),
            If(steps_left == 0, previous.eq(0)),
            If(
                can_step & (sink.valid | ~has_input),
                previous.eq(word),
                primed.eq(1),
                source.valid.eq(primed),
                source.data.eq(joined[:64]),
                steps_left.eq(steps_left - 1),
                inputs_left.eq(inputs_left - has_input),
            ),
            If(start, inputs_left.eq(inputs), steps_left.eq(steps), primed.eq(at_once)),
            If(stop, steps_left.eq(0), source.valid.eq(0)),
        ]


class Mover(Core):
    """One transfer, at any byte address and length.

    start, address, length    inputs; `busy` is high from the next cycle
    abort                     input: start no more bursts, and finish those under way
    error                     an error response of the bus, for one cycle
    starved                   high while the transfer waits for the memory
    """

    def __init__(self) -> None:
        self.start = Signal()
        self.address = Signal(32)
        self.length = Signal(DMA_LENGTH_BITS)
        self.abort = Signal()
        self.busy = Signal()
        self.error = Signal(2)
        self.starved = Signal()

        wide = DMA_LENGTH_BITS + 1
        self._offset = self.address[:3]
        self._end = self.wire("end", wide, self._offset + self.length)
        self._beats = self.wire("beats", wide, self._end + 7)[3:]
        self._words = self.wire("words", wide, self.length + 7)[3:]

    def _plan_bursts(self, channel: Value, wanted: Value) -> tuple[Signal, Signal, Signal]:
        """Drive an address channel. Return `opens`, that burst's beats, and the beats left."""
        place, left = Signal(29), Signal(COUNT_BITS)
        room = self.wire("room", 5, BURST - place[:4])
        beats = self.wire("burst_beats", 5, Mux(left < room, left, room))
        opens = self.wire("opens", 1, wanted & (left != 0) & ~channel.valid & ~self.abort)
        self.sync += [
            If(channel.ready, channel.valid.eq(0)),
            If(
                opens,
                channel.valid.eq(1),
                channel.addr.eq(Cat(0, 0, 0, place)),
                channel.len.eq(beats - 1),
                place.eq(place + beats),
                left.eq(left - beats),
            ),
            If(self.start, place.eq(self.address[3:]), left.eq(self._beats)),
            If(self.abort, left.eq(0)),
        ]
        return opens, beats, left


class Reader(Mover):
    """From memory to `source`. Bursts are requested ahead, so latency is paid only once."""

    def __init__(self, ar: Value, r: Value) -> None:
        super().__init__()
        steps = self.wire("steps", COUNT_BITS, self._words + 1)
        self.realigner = realigner = Realigner(
            self.start, self.abort, self._beats, steps, self._offset, at_once=0
        )
        self.source = realigner.source

        opens, beats, left = self._plan_bursts(ar, 1)
        arrives = self.wire("arrives", 1, r.valid & r.ready)
        awaited = Signal(COUNT_BITS)
        self.sync += awaited.eq(awaited + Mux(opens, beats, 0) - arrives)
        self.comb += [
            realigner.sink.valid.eq(r.valid & ~r.resp[1]),
            realigner.sink.data.eq(r.data),
            r.ready.eq(realigner.sink.ready | self.abort),
            self.error.eq(Mux(arrives & r.resp[1], r.resp, 0)),
            self.starved.eq((awaited != 0) & ~r.valid & ~(ar.valid & ar.ready)),
            self.busy.eq((left != 0) | (awaited != 0) | realigner.busy),
        ]


class Writer(Mover):
    """From `sink` to memory. A burst opens only once its first word is there.

    An aborted transfer still takes all its words, which would otherwise go to the next one.
    """

    def __init__(self, aw: Value, w: Value, b: Value) -> None:
        super().__init__()
        dropped = self.wire("dropped", 4, 8 - self._offset)
        self.realigner = realigner = Realigner(
            self.start, 0, self._words, self._beats, dropped, at_once=1
        )
        self.sink, words = realigner.sink, realigner.source

        burst_left, unanswered = Signal(5), Signal(COUNT_BITS)
        in_burst = self.wire("in_burst", 1, burst_left != 0)
        opens, beats, left = self._plan_bursts(aw, words.valid & ~in_burst)
        is_last_burst = self.register("is_last_burst", 1, left == beats, when=opens)
        first_bytes, last_bytes = Signal(8), Signal(8)
        spare = self.wire("spare", 3, 0 - self._end[:3])
        self.sync += [
            If(opens, burst_left.eq(beats)),
            If(w.valid & w.ready, burst_left.eq(burst_left - 1), first_bytes.eq(0xFF)),
            If(self.start, first_bytes.eq(0xFF << self._offset), last_bytes.eq(0xFF >> spare)),
            unanswered.eq(unanswered + opens - b.valid),
        ]
        self.comb += [
            w.valid.eq(words.valid & in_burst),
            w.data.eq(words.data),
            w.strb.eq(first_bytes & Mux(is_last_burst & w.last, last_bytes, 0xFF)),
            w.last.eq(burst_left == 1),
            words.ready.eq(Mux(in_burst, w.ready, self.abort)),
            b.ready.eq(1),
            self.error.eq(Mux(b.valid & b.resp[1], b.resp, 0)),
            self.starved.eq((unanswered != 0) & ~b.valid & Mux(in_burst, ~w.ready, 1)),
            self.busy.eq(realigner.busy | (unanswered != 0)),
        ]
