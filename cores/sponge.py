"""SHA3, SHAKE and cSHAKE: byte streams, padding and blocks around Keccak."""

from litex.gen import FSM, NextState, NextValue
from litex.soc.interconnect import stream
from migen import Case, If, ResetInserter, Signal

from kemsoc.cores.base import Unit
from kemsoc.cores.command import Command
from kemsoc.cores.gearbox import BYTES_LAYOUT, BitReader, BitWriter, Trimmer
from kemsoc.cores.keccak import Keccak
from kemsoc.isa import table

_WIDEST_RATE_WORDS = max(rate for rate, _ in table.SPONGES.values()) // 4


class Sponge(Unit):
    """Absorb `sink` or squeeze into `source`, a word a cycle plus 24 cycles a block.

    A message may be cut at any byte across commands, and so may the output. Both ports may be
    kept waiting.
    """

    def __init__(self, command: Command) -> None:
        super().__init__()
        self.sink = sink = stream.Endpoint(BYTES_LAYOUT)
        self.keccak = keccak = Keccak(_WIDEST_RATE_WORDS)
        self.writer = writer = ResetInserter()(BitWriter(8))
        self.reader = reader = ResetInserter()(BitReader(8))
        self.trimmer = trimmer = Trimmer()
        self.source = trimmer.source
        self.fsm = fsm = ResetInserter()(FSM())

        # The reset is a cycle late because it reaches 1,600 flip-flops.
        begins = self.wire("begins", 1, self.start & command.is_("hash_init"))
        restart = self.delay("restart", begins)
        last_word, padding = Signal.like(keccak.position), Signal(8)
        self.sync += If(
            begins,
            Case(
                command[table.FUNCTION],
                {
                    int(function): [last_word.eq(rate // 4 - 1), padding.eq(first_byte)]
                    for function, (rate, first_byte) in table.SPONGES.items()
                },
            ),
        )

        receiving = Signal()
        self.sync += If(self.start & command.is_("absorb", "store"), receiving.eq(1)).Elif(
            sink.valid & sink.ready & sink.last, receiving.eq(0)
        )
        self.comb += [
            [part.eq(restart) for part in (keccak.clear, writer.reset, reader.reset, fsm.reset)],
            self.busy.eq(restart | receiving | trimmer.busy),
            trimmer.start.eq(self.start & command.is_("squeeze", "load", "sort_load")),
            trimmer.length.eq(command[table.LENGTH]),
            reader.step.eq(trimmer.size),
            reader.sink.data.eq(keccak.data_out),
            reader.source.connect(trimmer.sink),
            keccak.data_in.eq(writer.source.data),
            writer.source.ready.eq(~keccak.running),
        ]

        word_arrives = self.wire("word_arrives", 1, writer.source.valid & ~keccak.running)
        next_word = If(
            keccak.position == last_word, keccak.permute.eq(1), NextValue(keccak.position, 0)
        ).Else(NextValue(keccak.position, keccak.position + 1))
        fsm.act(
            "ABSORB",
            sink.connect(writer.sink, omit={"last"}),
            If(word_arrives, keccak.mix.eq(1), next_word),
            If(trimmer.busy & ~writer.source.valid, NextState("PAD")),
        )
        # A whole word pushes out the bytes that the writer still holds, with the padding behind.
        fsm.act(
            "PAD",
            writer.sink.valid.eq(1),
            writer.sink.data.eq(padding),
            writer.sink.size.eq(4),
            NextState("FIRST_PADDING"),
        )
        fsm.act(
            "FIRST_PADDING",
            If(
                word_arrives,
                keccak.mix.eq(1),
                NextValue(keccak.position, last_word),
                NextState("LAST_PADDING"),
            ),
        )
        fsm.act(
            "LAST_PADDING",
            keccak.data_in.eq(0x80 << 24),
            keccak.mix.eq(1),
            keccak.permute.eq(1),
            NextValue(keccak.position, 0),
            NextState("SQUEEZE"),
        )
        fsm.act(
            "SQUEEZE",
            reader.sink.valid.eq(~keccak.running),
            If(~keccak.running & reader.sink.ready, next_word),
        )
