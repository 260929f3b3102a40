"""The last step of a Montgomery product: carries, and the subtraction of the modulus."""

from migen import Cat, If, Mux, Signal

from kemsoc.cores.base import COEFFICIENT_BITS, Core, Value
from kemsoc.cores.storage.registers import RowPort


class Subtracter(Core):
    """Resolves the carries of t, then writes t - m or, if that is negative, t. It is constant-time.

    start           input: begin
    reading, row    outputs: select a row of `total` (t, with 18-bit limbs) and of `modulus` (m)
    done            output: the last row is being written

    A first pass over the rows finds the sign of t - m, and a second writes the result. Each takes a
    cycle a row and 2 more. `write` may stall, and the multiplier drives its address.
    """

    def __init__(
        self, total: list[Signal], modulus: list[Signal], last_row: Value, write: RowPort
    ) -> None:
        self.start = Signal()
        self.reading = reading = Signal()
        self.row = row = Signal(len(last_row))

        advances = self.wire("advances", 1, ~write.valid | write.ready)
        subtracts, is_second_pass = Signal(), Signal()
        ends = self.wire("ends", 1, reading & (row == last_row))
        added, added_last, spread, spread_last, writing_last = (
            Signal(name=name)
            for name in ("added", "added_last", "spread", "spread_last", "writing_last")
        )

        # Add the complement of m limb by limb, and then move each limb's top bits into the next.
        complements = [
            self.wire("complement", COEFFICIENT_BITS, Mux(subtracts, ~limb, 0)) for limb in modulus
        ]
        sums = [
            self.register("sum", len(limb), limb + complement, when=advances & reading)
            for limb, complement in zip(total, complements, strict=True)
        ]
        tops = [limb[COEFFICIENT_BITS:] for limb in sums]
        top_before = Signal(len(tops[0]))
        limbs = [
            self.register(
                "limb", COEFFICIENT_BITS + 1, limb[:COEFFICIENT_BITS] + top, when=advances & added
            )
            for limb, top in zip(sums, [top_before, *tops], strict=False)
        ]

        # Every carry is now a single bit. Carry lookahead avoids a chain as long as the row.
        carry_in = Signal()
        carry, results = carry_in, []
        for limb in limbs:
            low = limb[:COEFFICIENT_BITS]
            results.append(self.wire("result", COEFFICIENT_BITS, low + carry))
            carry = self.wire("carry", 1, limb[-1] | (carry & (low == 0xFFFF)))

        def begin_pass(subtracting: Value) -> list[Value]:
            return [
                reading.eq(1),
                subtracts.eq(subtracting),
                carry_in.eq(subtracting),
                top_before.eq(0),
            ]

        reaches_modulus = self.wire("reaches_modulus", 1, carry | (top_before != 0))
        self.sync += [
            If(
                advances,
                If(reading, row.eq(Mux(ends, 0, row + 1)), reading.eq(~ends)),
                Cat(added, added_last).eq(Cat(reading, ends)),
                Cat(spread, spread_last).eq(Cat(added, added_last)),
                If(added, top_before.eq(tops[-1])),
                If(spread, carry_in.eq(carry), write.data.eq(Cat(*results))),
                write.valid.eq(spread & is_second_pass),
                writing_last.eq(spread_last),
                If(
                    spread_last & ~is_second_pass,
                    is_second_pass.eq(1),
                    *begin_pass(reaches_modulus),
                ),
            ),
            If(self.start, is_second_pass.eq(0), *begin_pass(1)),
        ]
        self.done = self.wire("done", 1, write.granted & writing_last)
