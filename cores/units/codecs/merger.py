"""The datapath of `merge`, which joins digits into numbers."""

from litex.soc.interconnect import stream
from migen import Array, Cat, Constant, If, Mux, Signal

from kemsoc.cores.base import COEFFICIENT_BITS, Core, Value, split
from kemsoc.cores.streams.serialisers import BYTE_LAYOUT, COEFFICIENT_LAYOUT
from kemsoc.cores.units.codecs.groups import MOST_BYTES, MOST_DIGITS, Groups


class Merger(Core):
    """Joins the digits of each group into a number, by Horner's rule.

    sink       input stream: the digits, lowest first
    bytes      output stream: the number's low `groups.size` bytes
    heads      output stream: its head, which is the 16 bits above those bytes
    next       output: pulses when a group has been taken
    busy       output: a group that has been taken has not left yet

    Three groups are under way at once: one is collected, one multiplied out and one sent. A group
    therefore takes a cycle for each digit, or one for each byte and one for the head, whichever
    is more. Every stream may stall.
    """

    def __init__(self, groups: Groups, enable: Value) -> None:
        self.sink = sink = stream.Endpoint(COEFFICIENT_LAYOUT)
        self.bytes = stream.Endpoint(BYTE_LAYOUT)
        self.heads = heads = stream.Endpoint(COEFFICIENT_LAYOUT)
        self.next = Signal()

        # The cycles in which a group moves on to be multiplied out, and to be sent.
        begins, finishes = Signal(), Signal()

        # Collect the digits on a stack, because the highest arrives last and is needed first.
        stack = Signal(COEFFICIENT_BITS * MOST_DIGITS)
        count, is_full = Signal.like(groups.digits), Signal()
        counted = self.wire("counted", len(count), count + 1)
        takes = self.wire("takes", 1, sink.valid & sink.ready)
        self.comb += [
            sink.ready.eq(enable & groups.pending & (~is_full | begins)),
            self.next.eq(takes & (counted == groups.digits)),
        ]
        self.sync += [
            If(takes, stack.eq(Cat(sink.data, stack)), count.eq(Mux(self.next, 0, counted))),
            is_full.eq(self.next | (is_full & ~begins)),
        ]
        stacked_digits = self.register("stacked_digits", len(count), counted, when=takes)
        stacked_size = self.register("stacked_size", len(groups.size), groups.size, when=takes)

        # Take a step for each digit. The last one waits until the previous number has been sent.
        digits, steps_left = Signal.like(stack), Signal.like(count)
        size = self.register("size", len(stacked_size), stacked_size, when=begins)
        is_sent = self.wire("is_sent", 1, ~self.bytes.valid & (~heads.valid | heads.ready))
        steps = self.wire("steps", 1, (steps_left > 1) | finishes)
        self.comb += [
            finishes.eq((steps_left == 1) & is_sent),
            begins.eq(is_full & ((steps_left == 0) | finishes)),
        ]
        self.sync += If(begins, digits.eq(stack), steps_left.eq(stacked_digits)).Elif(
            steps, digits.eq(digits[COEFFICIENT_BITS:]), steps_left.eq(steps_left - 1)
        )
        number = self._horner(groups.radix, digits[:COEFFICIENT_BITS], steps, finishes)

        self._send(number, size, finishes)
        self.busy = self.wire(
            "merger_busy", 1, is_full | (steps_left != 0) | self.bytes.valid | heads.valid
        )

    def _horner(self, radix: Value, digit: Value, steps: Value, finishes: Value) -> list[Value]:
        """Each step makes a number `radix` times itself plus `digit`. Return the finished bytes.

        The number is cut into limbs, and each limb runs a cycle behind the one below it. Sending
        starts at the lowest byte, so it never overtakes them.
        """
        number, carry = [], digit
        for _ in range(8 * MOST_BYTES // COEFFICIENT_BITS):
            limb = Signal(COEFFICIENT_BITS)
            low, high = split(self.wire("total", 2 * COEFFICIENT_BITS, limb * radix + carry))
            self.sync += If(steps, limb.eq(Mux(finishes, 0, low)))
            number += split(self.register("finished", COEFFICIENT_BITS, low, when=finishes), 8)
            carry = self.register("carry", COEFFICIENT_BITS, high, when=steps)
            steps, finishes = self.delay("steps", steps), self.delay("finishes", finishes)
        return number

    def _send(self, number: list[Value], size: Signal, finishes: Signal) -> None:
        """Send the low `size` bytes of `number`, and then its head."""
        place, bytes_left = Signal.like(size), Signal.like(size)
        padded = [*number, Constant(0, 8), Constant(0, 8)]
        self.comb += [
            self.bytes.data.eq(Array(padded[:-1])[place]),
            self.heads.data.eq(
                Cat(self.bytes.data, self.wire("above", 8, Array(padded[1:])[place]))
            ),
        ]

        def go_on(left: Value) -> list[Value]:
            has_bytes = self.wire("has_bytes", 1, left != 0)
            return [
                bytes_left.eq(left),
                self.bytes.valid.eq(has_bytes),
                self.heads.valid.eq(~has_bytes),
            ]

        one_fewer = self.wire("one_fewer", len(size), bytes_left - 1)
        self.sync += [
            If(self.heads.ready, self.heads.valid.eq(0)),
            If(self.bytes.valid & self.bytes.ready, place.eq(place + 1), go_on(one_fewer)),
            If(finishes, place.eq(0), go_on(size)),
        ]
