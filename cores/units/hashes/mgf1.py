"""Counter-mode hashing: MGF1 (RFC 8017) of a digest."""

from litex.gen import FSM, NextState, NextValue
from migen import Array, Constant, If, Mux, ResetInserter, Signal

from kemsoc.cores.base import Value
from kemsoc.cores.units.hashes.hash_function import HashFunction
from kemsoc.cores.units.hashes.sha2 import BLOCK_WORDS, Sha2, swap_bytes


class Mgf1(HashFunction):
    """Wraps a hash H, so that it can also expand its digest Z into H(Z, 0), H(Z, 1), ...

    expands      input: give that expansion; otherwise this core behaves as H itself
    in_blocks    input: the message is a count k and then padded blocks, and Z is the chaining value
                 after k blocks. The rest are hashed too, so that no duration depends on k.

    Both inputs must be steady from `restart` on. H is SHA-1 or SHA-256, and a digest of output
    takes 91 or 81 cycles.
    """

    def __init__(self, inner: Sha2, expands: Value, in_blocks: Value) -> None:
        super().__init__()
        sink, source = self.sink, self.source
        self.inner = inner
        self.fsm = fsm = ResetInserter()(FSM())
        chain = inner.compressor.chain

        seed = [Signal(32, name="seed") for _ in chain]
        keeps = Signal()
        self.sync += If(self.restart, [word.eq(0) for word in seed]).Elif(
            keeps, [word.eq(link) for word, link in zip(seed, chain, strict=True)]
        )

        seeded, again = Signal(), Signal()
        self.comb += [
            self.padding.eq(inner.padding),
            fsm.reset.eq(self.restart),
            inner.restart.eq(self.restart | again),
            inner.tail.eq(Mux(seeded, 0, self.tail)),
        ]

        blocks_left, counter = Signal(32), Signal(32)
        place = Signal(max=BLOCK_WORDS)
        next_digest = [NextValue(again, 1), NextValue(place, 0), NextState("RESTART")]
        fsm.act(
            "MESSAGE",
            If(
                in_blocks,
                sink.ready.eq(1),
                NextValue(blocks_left, sink.data),
                If(sink.valid, If(sink.last, next_digest).Else(NextState("BLOCK"))),
            ).Else(
                sink.connect(inner.sink),
                If(~expands, inner.source.connect(source)).Elif(
                    inner.source.valid, keeps.eq(1), next_digest
                ),
            ),
        )
        fsm.act(
            "BLOCK",
            sink.connect(inner.sink, omit={"last"}),
            If(
                sink.valid & sink.ready,
                NextValue(place, place + 1),
                If(sink.last, next_digest).Elif(place == BLOCK_WORDS - 1, NextState("SETTLE")),
            ),
        )
        fsm.act(
            "SETTLE",
            If(
                inner.compressor.idle,
                If(blocks_left != 0, keeps.eq(1), NextValue(blocks_left, blocks_left - 1)),
                NextState("BLOCK"),
            ),
        )

        words = [*map(swap_bytes, [*seed, counter]), Constant(0x80, 32)]
        fsm.act("RESTART", NextValue(again, 0), NextValue(seeded, 1), NextState("SEED"))
        fsm.act(
            "SEED",
            inner.sink.valid.eq(1),
            inner.sink.data.eq(Array(words)[place]),
            inner.sink.last.eq(place == len(words) - 1),
            If(
                inner.sink.ready,
                NextValue(place, place + 1),
                If(inner.sink.last, NextValue(place, 0), NextState("DIGEST")),
            ),
        )
        fsm.act(
            "DIGEST",
            inner.source.connect(source),
            If(
                source.valid & source.ready,
                NextValue(place, place + 1),
                If(place == len(chain) - 1, NextValue(counter, counter + 1), next_digest),
            ),
        )
