"""SHA3, SHAKE and cSHAKE: padding and blocks around Keccak."""

from litex.gen import FSM, NextState, NextValue
from litex.soc.interconnect import stream
from migen import Case, If, ResetInserter, Signal

from kemsoc.cores.base import Value
from kemsoc.cores.streams.gearbox import DOUBLE_WORD_LAYOUT
from kemsoc.cores.units.hashes.hash_function import HashFunction
from kemsoc.cores.units.hashes.keccak import Keccak
from kemsoc.isa import table

_WIDEST_RATE_WORDS = max(rate for rate, _ in table.SPONGES.values()) // 4


class WordSponge(HashFunction):
    """The sponge construction. It absorbs or squeezes a word a cycle, plus 24 cycles a block.

    While `begins` is high, `function` selects the rate and the padding.

    `has_lanes` adds the 64-bit stream `lanes` for the matrix unit. It replaces `source` while the
    input `by_lanes` is high, which must be so from the first word of output.
    """

    def __init__(self, function: Value, begins: Value, has_lanes: bool = False) -> None:
        super().__init__()
        sink, source = self.sink, self.source
        self.keccak = keccak = Keccak(_WIDEST_RATE_WORDS, has_lanes)
        self.fsm = fsm = ResetInserter()(FSM())

        last_word = Signal.like(keccak.position)
        shapes = {
            int(member): [last_word.eq(rate // 4 - 1), self.padding.eq(first_byte)]
            for member, (rate, first_byte) in table.SPONGES.items()
        }
        self.sync += If(begins, Case(function, shapes))
        self.comb += [
            keccak.clear.eq(self.restart),
            fsm.reset.eq(self.restart),
            keccak.data_in.eq(sink.data),
            sink.ready.eq(~keccak.running),
            source.data.eq(keccak.data_out),
        ]

        next_word = If(
            keccak.position == last_word, keccak.permute.eq(1), NextValue(keccak.position, 0)
        ).Else(NextValue(keccak.position, keccak.position + 1))
        fsm.act(
            "ABSORB",
            If(
                sink.valid & sink.ready,
                keccak.mix.eq(1),
                If(sink.last, NextValue(keccak.position, last_word), NextState("PAD")).Else(
                    next_word
                ),
            ),
        )
        fsm.act(
            "PAD",
            keccak.data_in.eq(0x80 << 24),
            keccak.mix.eq(1),
            keccak.permute.eq(1),
            NextValue(keccak.position, 0),
            NextState("SQUEEZE"),
        )
        fsm.act(
            "SQUEEZE",
            source.valid.eq(~keccak.running),
            If(source.valid & source.ready, next_word),
        )
        if has_lanes:
            self.by_lanes = Signal()
            self.lanes = lanes = stream.Endpoint(DOUBLE_WORD_LAYOUT)
            self.comb += lanes.data.eq(keccak.lane_out)
            next_lane = If(
                keccak.position[1:] == last_word[1:],
                keccak.permute.eq(1),
                NextValue(keccak.position, 0),
            ).Else(NextValue(keccak.position, keccak.position + 2))
            fsm.act(
                "SQUEEZE",
                If(self.by_lanes, source.valid.eq(0), lanes.valid.eq(~keccak.running)),
                If(lanes.valid & lanes.ready, next_lane),
            )
