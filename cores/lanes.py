"""The multiplier's lanes."""

from migen import If, Mux, Signal

from kemsoc.cores.base import COEFFICIENT_BITS, ROW_BITS, ROW_COEFFICIENTS, Core, split
from kemsoc.cores.remainder import SUM_BITS


class Lanes(Core):
    """A window of coefficients that shifts past one multiply-accumulator per lane.

    preload    shift the window up by a row, taking in `row`
    step       add window * `broadcast` to the sums, and shift `entering` into the window
    drain      shift the sums down by a row; `lowest_sums` is the row that leaves
    clear      zero the sums
    fold       a step adds `entering` to what moves from lane 0 to lane 1

    The sums hold a step two cycles after it. They are reduced only on their way out.
    `exact` makes them signed 32-bit numbers; otherwise they wrap modulo 2^16.
    """

    def __init__(self, count: int, exact: bool) -> None:
        self.preload = Signal()
        self.row = Signal(ROW_BITS)
        self.step = Signal()
        self.entering = Signal(COEFFICIENT_BITS)
        self.broadcast = Signal((COEFFICIENT_BITS, exact))
        self.fold = Signal()
        self.drain = Signal()
        self.clear = Signal()

        # One signal per lane, updated under one If: wide signals simulate far more slowly.
        sum_bits = SUM_BITS if exact else COEFFICIENT_BITS
        shapes = {"window": (COEFFICIENT_BITS, exact), "product": sum_bits, "sum": sum_bits}
        window, products, sums = (
            [Signal(shape, name_override=f"lane{i}_{name}") for i in range(count)]
            for name, shape in shapes.items()
        )
        folded = window[0] + Mux(self.fold, self.entering, 0) if exact else window[0]

        def assign(targets: list[Signal], values: list[Signal]) -> list[Signal]:
            return [target.eq(value) for target, value in zip(targets, values, strict=False)]

        self.adding = self.delay("adding", self.step)
        self.sync += [
            If(self.preload, assign(window, split(self.row) + window)).Elif(
                self.step, assign(window, [self.entering, folded, *window[1:]])
            ),
            If(self.step, assign(products, [entry * self.broadcast for entry in window])),
            If(self.clear, [total.eq(0) for total in sums])
            .Elif(self.adding, assign(sums, [s + p for s, p in zip(sums, products, strict=True)]))
            .Elif(self.drain, assign(sums, sums[ROW_COEFFICIENTS:])),
        ]
        self.lowest_sums = sums[:ROW_COEFFICIENTS]
