"""The datapath of `merge`, which joins digits into numbers."""

from litex.gen import FSM, NextState, NextValue
from litex.soc.interconnect import stream
from migen import Array, Cat, Constant, If, Signal

from kemsoc.cores.base import COEFFICIENT_BITS, Core, Value, split
from kemsoc.cores.streams.serialisers import BYTE_LAYOUT, COEFFICIENT_LAYOUT
from kemsoc.cores.units.codecs.groups import MOST_BYTES, MOST_DIGITS, Groups


class Merger(Core):
    """Joins the digits of each group into a number, by Horner's rule.

    sink       input stream: the digits, lowest first
    bytes      output stream: the number's low `groups.size` bytes
    heads      output stream: its head, which is the 16 bits above those bytes
    next       output: pulses as a group ends

    A group takes 2 * digits + bytes + 2 cycles. Every stream may stall.
    """

    def __init__(self, groups: Groups, enable: Value) -> None:
        self.sink = sink = stream.Endpoint(COEFFICIENT_LAYOUT)
        self.bytes = stream.Endpoint(BYTE_LAYOUT)
        self.heads = heads = stream.Endpoint(COEFFICIENT_LAYOUT)
        self.next = Signal()

        place = Signal(4)
        byte, low_byte = Signal(8), Signal(8)
        clear, step = Signal(), Signal()
        is_last_digit = self.wire("following", len(place), place + 1) == groups.digits

        def count_digits(then: str) -> Value:
            return If(is_last_digit, NextValue(place, 0), NextState(then)).Else(
                NextValue(place, place + 1)
            )

        self.fsm = fsm = FSM()
        fsm.act(
            "COLLECT",
            clear.eq(1),
            sink.ready.eq(enable & groups.pending),
            If(sink.valid & sink.ready, count_digits("MULTIPLY")),
        )
        fsm.act("MULTIPLY", step.eq(1), count_digits("BYTES"))
        fsm.act(
            "BYTES",
            NextValue(low_byte, byte),
            self.bytes.valid.eq(place != groups.size),
            If(self.bytes.ready | ~self.bytes.valid, NextValue(place, place + 1)),
            If(~self.bytes.valid, NextState("HEAD")),
        )
        fsm.act(
            "HEAD",
            heads.valid.eq(1),
            If(heads.ready, self.next.eq(1), NextValue(place, 0), NextState("COLLECT")),
        )

        # The highest digit arrives last, and is needed first.
        stack = Signal(COEFFICIENT_BITS * MOST_DIGITS)
        self.sync += If(sink.valid & sink.ready, stack.eq(Cat(sink.data, stack)))
        carry = self.wire("digit", COEFFICIENT_BITS, Array(split(stack))[place[:3]])

        # Each limb runs a cycle behind the one below it, and is complete before its bytes are due.
        number = []
        for _ in range(8 * MOST_BYTES // COEFFICIENT_BITS):
            total = Signal(2 * COEFFICIENT_BITS, name="limb")
            limb = total[:COEFFICIENT_BITS]
            self.sync += If(clear, total.eq(0)).Elif(step, total.eq(limb * groups.radix + carry))
            carry = total[COEFFICIENT_BITS:]
            clear, step = self.delay("clear", clear), self.delay("step", step)
            number += split(limb, 8)
        self.comb += [
            byte.eq(Array([*number, Constant(0, 8)])[place]),
            self.bytes.data.eq(byte),
            heads.data.eq(Cat(low_byte, byte)),
        ]
