"""A wipe leaves nothing in the units that load, sample, round and store modulo a long p."""

import random

import pytest

from benches.engine_bench import SMALLEST, Program
from benches.long_residues import ROOT, P
from kemsoc.isa.choices import Hash

SHAPE = {"step": (P - 1) // 44, "levels": 44}


def state_in_mid_operation(seed, wipes):
    """The same commands on different data, with all four units at work when the program ends."""
    data, program = random.Random(seed), Program()
    program.ring(n=256, q=2)
    program.roots_long(root=ROOT, p=P)
    for d in (0, 1):
        program.load_long(d=d, width=22, length=704)
        program.send(data.randbytes(704))
    program.check_norm(a=0, norm=P // 4)
    program.make_hint(d=2, a=0, b=1, **SHAPE)
    program.hash_seed(function=Hash.SHAKE256, a=0, seed_length=32)
    program.sync()

    program.sample_ball(d=3, nonzeros=64, length=999)
    program.use_hint(d=2, a=0, b=1, **SHAPE)
    program.load_long(d=4, width=20, reflects=1, power=19, length=640)
    program.send(data.randbytes(64))
    program.store_long(a=1, width=24, length=768)
    program.idle(100)
    if wipes:
        program.wipe()
    return program.run(SMALLEST, inspect=True, expect=None).state


@pytest.mark.parametrize("wipes", [True, False])
def test_the_data_shows_in_each_unit_unless_there_was_a_wipe(wipes):
    first, second = (state_in_mid_operation(seed, wipes) for seed in (0, 1))
    differing = [name for name in first if first[name] != second[name]]
    if wipes:
        assert differing == []
    else:
        for part in ("long_sampler.ball", "long_unpacker.", "long_packer.", "rounder."):
            assert any(part in name for name in differing), part
