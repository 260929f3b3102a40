"""Bit reversal and repetition codes, as emitted Verilog."""

import itertools

import pytest

from benches.engine_bench import NTT
from benches.engine_lockstep import Lockstep


@pytest.mark.parametrize("n", [64, 128, 512, 1024])
def test_reversal_and_repetition(n):
    both = Lockstep()
    both.ring(n=n, q=2)
    both.fill_randomly(1)
    both.reverse(d=2, a=1)
    both.show(2)
    for period_bits in range(3, n.bit_length()):
        both.repeat(d=2, a=1, period_bits=period_bits)
        both.show(2)
    both.check(NTT[4])


@pytest.mark.parametrize("n", [64, 512, 1024])
def test_tallies_on_both_sides_of_the_threshold_and_beyond_16_bits(n):
    both = Lockstep()
    for period_bits, (centre, lowest, highest) in itertools.product(
        range(3, n.bit_length()), [(6144, 0, 12288), (16383, -32768, 32767), (1, 0, 2), (0, -2, 0)]
    ):
        both.ring(n=n, q=2)
        both.fill_randomly(1, lowest, highest)
        first_sum = sum(
            abs(x % 65536 - centre) for x in both.model.registers[1][:: 1 << period_bits]
        )
        for threshold in (min(first_sum, 65535), min(first_sum + 1, 65535)):
            both.ring(n=n, q=2)
            both.tally(d=2, a=1, period_bits=period_bits, centre=centre, threshold=threshold)
            both.ring(n=1 << period_bits, q=2)
            both.show(2)
    both.check(NTT[4])
