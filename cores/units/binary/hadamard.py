"""The Hadamard transform of a stream, and the search for its peak."""

from migen import Cat, If, Mux, Signal

from kemsoc.cores.base import Core, Value

_LAYERS = 7
# The steps from a block's last sample to the end of the search for its peak.
LATENCY = (1 << _LAYERS) + _LAYERS


class PeakFinder(Core):
    """For each block of 128 samples, finds the entry of its Hadamard transform that is largest.

    It moves only while `steps` is high, and then takes the signed `sample` with the number `index`.
    A block's result needs LATENCY further steps, with any samples. `has_peak` then pulses, and
    `peak` is the entry's number with its sign on top. The first of equal magnitudes wins.

    Each layer has one delay line, which holds the first half of the layer's inputs until the
    second comes, and then their differences while the sums go on.
    """

    def __init__(self, steps: Value, sample: Signal, index: Signal) -> None:
        for layer in range(_LAYERS):
            bit = _LAYERS - 1 - layer
            is_second_half = self.wire("layer_index", _LAYERS, index - layer)[bit]
            sample = self._layer(steps, Cat(sample, sample[-1]), is_second_half, 1 << bit)

        is_negative = self.register("is_negative", 1, sample[-1], when=steps)
        size = self.register("size", len(sample), Mux(sample[-1], -sample, sample), when=steps)
        entry = self.wire("entry", _LAYERS, index - _LAYERS)
        largest, self.peak = Signal.like(size), Signal(_LAYERS + 1)
        self.sync += If(
            steps & ((entry == 0) | (size > largest)),
            largest.eq(size),
            self.peak.eq(Cat(entry, is_negative)),
        )
        self.has_peak = self.register("has_peak", 1, steps & (entry == (1 << _LAYERS) - 1))

    def _layer(self, steps: Value, sample: Value, is_second_half: Value, half: int) -> Signal:
        bits = len(sample)
        line = Signal(bits * half, name="line")
        oldest = line[:bits]
        entering = self.wire("entering", bits, Mux(is_second_half, oldest - sample, sample))
        self.sync += If(steps, line.eq(Cat(line[bits:], entering) if half > 1 else entering))
        return self.register("layer", bits, oldest + Mux(is_second_half, sample, 0), when=steps)
