"""The multiplier's lanes."""

from collections.abc import Sequence

from migen import Cat, If, Mux, Signal

from kemsoc.cores.base import COEFFICIENT_BITS, ROW_BITS, ROW_COEFFICIENTS, Core, Value, split
from kemsoc.cores.units.ring.remainder import SUM_BITS


class MatrixMode:
    """The matrix unit's controls of `width` groups of 8 lanes, each with its own factor.

    preload, row, drain, clear    inputs, as in `Lanes`
    load           input: copy `columns` into the window
    step           input: add window * `factors` to the sums, without shifting the window
    replaces       input: a step's products replace the sums
    adds_columns   input, with `replaces`: add `columns`, as it is in the cycle after the step
    sums           output: each group's 8 sums, modulo 2^16
    """

    def __init__(self, width: int, sums: list[Signal]) -> None:
        self.preload = Signal()
        self.row = Signal(ROW_BITS)
        self.load = Signal()
        self.columns = Signal(width * ROW_BITS)
        self.step = Signal()
        self.factors = Signal(width * COEFFICIENT_BITS)
        self.replaces = Signal()
        self.adds_columns = Signal()
        self.drain = Signal()
        self.clear = Signal()
        self.sums = [
            Cat(total[:COEFFICIENT_BITS] for total in sums[first : first + ROW_COEFFICIENTS])
            for first in range(0, width * ROW_COEFFICIENTS, ROW_COEFFICIENTS)
        ]


class Lanes(Core):
    """`count` multiply-accumulators, fed by a shift register of coefficients: the window.

    preload    input: shift the window up by a row, taking in `row`
    step       input: add window * `broadcast` to the sums, and shift `entering` into the window
    drain      input: shift the sums' low 16 bits down by a row; `lowest_sums` is what leaves
    drain_top  input: shift their high 16 bits down by one lane; `lowest_top` is what leaves
    clear      input: zero the sums
    fold       input: a step adds `entering` to the coefficient that moves from lane 0 to lane 1

    A step reaches the sums two cycles later, and nothing stalls. The sums are not reduced here.
    With `exact` they are signed 32-bit numbers, and otherwise they wrap modulo 2^16. The multiplier
    reads 32-bit sums one a cycle, so the high halves shift by one lane only, which eases routing.

    A `matrix_width` adds `matrix`, a second set of controls for use while the multiplier is idle.

    With a `second_set`, the lanes from that one upward take `second_broadcast`. While the input
    `is_split` is high, their window is also fed like that of the first lanes, and not from them.
    """

    def __init__(self, count: int, exact: bool, matrix_width: int = 0, second_set: int = 0) -> None:
        self.preload = Signal()
        self.row = Signal(ROW_BITS)
        self.step = Signal()
        self.entering = Signal(COEFFICIENT_BITS)
        self.broadcast = Signal((COEFFICIENT_BITS, exact))
        self.fold = Signal()
        self.drain = Signal()
        self.drain_top = Signal()
        self.clear = Signal()

        # One signal per lane, updated under one If: wide signals simulate far more slowly.
        sum_bits = SUM_BITS if exact else COEFFICIENT_BITS
        shapes = {"window": (COEFFICIENT_BITS, exact), "product": sum_bits, "sum": sum_bits}
        window, products, sums = (
            [Signal(shape, name_override=f"lane{i}_{name}") for i in range(count)]
            for name, shape in shapes.items()
        )
        folded = window[0] + Mux(self.fold, self.entering, 0) if exact else window[0]

        def assign(targets: Sequence[Value], values: Sequence[Value]) -> list[Signal]:
            return [target.eq(value) for target, value in zip(targets, values, strict=False)]

        preload, row, step, drain, clear = self.preload, self.row, self.step, self.drain, self.clear
        factors, addends = [self.broadcast] * count, list(sums)
        if matrix_width:
            self.matrix = matrix = MatrixMode(matrix_width, sums)
            preload, row = preload | matrix.preload, Mux(matrix.preload, matrix.row, row)
            row = self.wire("preloaded", ROW_BITS, row)
            step, drain, clear = step | matrix.step, drain | matrix.drain, clear | matrix.clear
            grouped = matrix_width * ROW_COEFFICIENTS
            factors[:grouped], addends[:grouped] = self._grouped_operands(sums)

        preloaded, stepped = split(row) + window, [self.entering, folded, *window[1:]]
        if second_set:
            self.is_split = Signal()
            self.second_broadcast = Signal((COEFFICIENT_BITS, exact))
            factors[second_set:] = [self.second_broadcast] * (count - second_set)
            for sources, width in ((preloaded, ROW_COEFFICIENTS), (stepped, 1)):
                for lane in range(width):
                    own = second_set + lane
                    sources[own] = Mux(self.is_split, sources[lane], sources[own])

        self.sums = sums
        self.lowest_sums = sums[:ROW_COEFFICIENTS]
        draining = [If(drain, assign(sums, sums[ROW_COEFFICIENTS:]))]
        if exact:
            lows, tops = zip(*map(split, sums), strict=True)
            draining = [
                If(drain, assign(lows, lows[ROW_COEFFICIENTS:])),
                If(self.drain_top, assign(tops, tops[1:])),
            ]
            self.lowest_sums = [self.wire("low", len(low), low) for low in lows[:ROW_COEFFICIENTS]]
            self.lowest_top = self.wire("top", len(tops[0]), tops[0])

        self.adding = self.delay("adding", step)
        self.sync += [
            If(preload, assign(window, preloaded)).Elif(self.step, assign(window, stepped)),
            If(step, assign(products, [w * f for w, f in zip(window, factors, strict=True)])),
            If(clear, [total.eq(0) for total in sums])
            .Elif(
                self.adding, assign(sums, [s + p for s, p in zip(addends, products, strict=True)])
            )
            .Else(draining),
        ]
        if matrix_width:
            self.sync += If(matrix.load, assign(window, split(matrix.columns)))

    def _grouped_operands(self, sums: list[Signal]) -> tuple[list[Value], list[Value]]:
        """The factor and the addend of each lane that has a matrix mode."""
        matrix, factors, addends = self.matrix, [], []
        for own in split(matrix.factors):
            factor = Signal((COEFFICIENT_BITS, self.broadcast.signed), name="group_factor")
            self.comb += factor.eq(Mux(matrix.step, own, self.broadcast))
            factors += [factor] * ROW_COEFFICIENTS
        for entry, total in zip(split(matrix.columns), sums, strict=False):
            low = Mux(matrix.replaces, Mux(matrix.adds_columns, entry, 0), total[: len(entry)])
            addends.append(self.wire("addend", len(total), Cat(low, *split(total)[1:])))
        return factors, addends
