"""Multiplication of a stream by a secret power of x, with addresses that do not depend on it."""

from migen import Cat, If, Mux, Signal

from kemsoc.cores.base import Core, Value
from kemsoc.cores.storage.wiped_memory import Eraser, WipedMemory

# A delay line of fewer words is made of flip-flops, because a memory needs addresses and a cycle
# to read.
_SHORTEST_MEMORY = 4
_STAGES_A_CYCLE = 3


class Shifter(Core):
    """Delays a frame of words by `amount` bits, and fills its start with zeros.

    This is a logarithmic shifter. Stage k is a delay line of 2^k bits that takes every word, and
    bit k of `amount` chooses only whether the stage passes on the line's input or its output.

    A frame is a run of cycles in which `valid` is high, `time` counts from 0 and `amount` stays the
    same. `shifted` follows `latency` cycles later, and what falls beyond the frame is lost. Between
    frames, `valid`, `time` and `word` must be zero for at least a cycle. It never stalls.
    """

    def __init__(
        self, word: Signal, valid: Signal, time: Signal, amount: Signal, eraser: Eraser
    ) -> None:
        self.latency = 0
        for stage in range(len(amount)):
            distance = 1 << stage
            words = distance // len(word)
            if words < _SHORTEST_MEMORY:
                delayed = self._by_flip_flops(word, valid, distance)
            else:
                delayed = self._by_memory(word, valid, time, words, eraser)
            word = self.wire(f"stage{stage}", len(word), Mux(amount[stage], delayed, word))
            if 2 * words >= _SHORTEST_MEMORY or (stage + 1) % _STAGES_A_CYCLE == 0:
                word = self.delay(f"word{stage}", word)
                valid = self.delay(f"valid{stage}", valid)
                time = self.delay(f"time{stage}", time)
                amount = self.delay(f"amount{stage}", amount)
                self.latency += 1
        self.shifted = word

    def _by_flip_flops(self, word: Signal, valid: Signal, distance: int) -> Value:
        line = Signal(distance, name=f"line_of_{distance}")
        joined = self.wire("joined", distance + len(word), Cat(line, word))
        self.sync += If(valid, line.eq(joined[len(word) :])).Else(line.eq(0))
        return joined[: len(word)]

    def _by_memory(
        self, word: Signal, valid: Signal, time: Signal, words: int, eraser: Eraser
    ) -> Value:
        line = WipedMemory(f"line_of_{words * len(word)}", len(word), words, eraser)
        self.submodules += line
        self.comb += [
            line.writes.eq(valid),
            line.write_address.eq(time),
            line.data.eq(word),
            line.read_address.eq(time + 1),
        ]
        return Mux(time[len(line.read_address) :] != 0, line.word, 0)
