"""The prime inverter's arithmetic: Montgomery products modulo an odd q < 2^14, with R = 2^16."""

from migen import Cat, If, Mux, Signal

from kemsoc.cores.base import COEFFICIENT_BITS, Core, Value

LATENCY = 4
DSPS_A_LANE = 4


class MontgomeryLanes(Core):
    """Each lane computes (y_weight * y - x_weight * x) / R modulo q, and never stalls.

    valid       input: start a computation; `results` and `done` follow LATENCY cycles later
    restart     input: begin to compute 1 / q modulo R, which then takes 16 cycles of `prepare`
    shift       input: move `results` down by one lane, taking in `entering`

    The weights must stay unchanged meanwhile. Each cycle has one product of each computation.

    If the operands lie strictly between -q and q, so do the results. A result that is a multiple of
    q is therefore exactly 0.
    """

    def __init__(self, count: int, q: Value) -> None:
        self.x, self.y, self.results = (
            [Signal(COEFFICIENT_BITS, name=f"{name}{lane}") for lane in range(count)]
            for name in ("x", "y", "result")
        )
        self.x_weight = Signal(COEFFICIENT_BITS)
        self.y_weight = Signal(COEFFICIENT_BITS)
        self.valid = Signal()
        self.restart = Signal()
        self.prepare = Signal()
        self.shift = Signal()
        self.entering = Signal(COEFFICIENT_BITS)

        # Divide 1 by q from the lowest bit upward.
        inverse, rest = Signal(COEFFICIENT_BITS), Signal(COEFFICIENT_BITS)
        even = self.wire("even", COEFFICIENT_BITS, rest - Mux(rest[0], q, 0))
        self.sync += If(self.restart, rest.eq(1)).Elif(
            self.prepare, rest.eq(even[1:]), inverse.eq(Cat(inverse[1:], rest[0]))
        )

        weighted = self.delay("weighted", self.valid)
        combined = self.delay("combined", weighted)
        matched = self.delay("matched", combined)
        self.done = self.delay("done", matched)
        x_weight, y_weight = self.signed(self.x_weight), self.signed(self.y_weight)
        signed_q = self.signed(Cat(q, 0))
        above = [*self.results[1:], self.entering]
        for x, y, result, shifted in zip(self.x, self.y, self.results, above, strict=True):
            y_term = self.register("y_term", 32, y_weight * self.signed(y), when=self.valid)
            late_x = self.register("late_x", COEFFICIENT_BITS, x, when=self.valid)
            combination = self.signed(y_term) - x_weight * self.signed(late_x)
            total = self.register("total", 32, combination, when=weighted)
            # This multiple of q has the total's low half, so only the high halves differ.
            factor = self.register("factor", 16, total[:16] * inverse, when=combined)
            high = self.register("high", 16, total[16:], when=combined)
            multiple = self.wire("multiple", 32, self.signed(factor) * signed_q)
            self.sync += If(self.shift, result.eq(shifted)).Elif(
                matched, result.eq(high - multiple[16:])
            )
