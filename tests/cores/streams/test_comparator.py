"""The comparator, as emitted Verilog."""

import pytest

from benches.engine_bench import FULL
from benches.engine_lockstep import Lockstep
from kemsoc.isa.choices import Format, Port
from kemsoc.isa.model.formats import encode


@pytest.mark.parametrize("name", ["store", "merge"])
def test_any_changed_byte_steers_later_selections_only(name):
    both = Lockstep()
    for length in (1, 8, 21):
        for changed in range(-1, length):
            both.wipe()
            both.ring(n=500, q=2)
            for register in (0, 1):
                both.fill_randomly(register, 0, 255)
            good = encode(both.model.registers[0], Format.BITS, 8, length)
            bad = bytes(byte ^ (i == changed) << i % 8 for i, byte in enumerate(good))
            both.select(d=2, a=0, b=1)
            for d, payload in ((3, bad), (4, good)):
                common = {"a": 0, "port": Port.COMPARE, "length": length, "payload": payload}
                if name == "store":
                    both.store(format=Format.BITS, width=8, count=500, **common)
                else:
                    both.merge(d=5, digits=1, bytes=1, groups=30, **common)
                both.select(d=d, a=0, b=1)
            assert both.model.flag == (changed >= 0)
            for register in (2, 3, 4):
                both.show(register)
    both.check(FULL)
