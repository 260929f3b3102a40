"""FrodoKEM on the simulated SoC.

A real set takes minutes wherever software hashes, so two tiny sets cover the couplings and levels.
"""

import functools
import random
from dataclasses import replace

import pytest

from kemsoc.firmware.catalogue import OPERATIONS, SCHEMES
from kemsoc.firmware.fitting import equipped
from kemsoc.firmware.schemes.frodo.family import UNITS, frodo
from kemsoc.isa.choices import Unit
from kemsoc.sim.job import Job, run_job
from kemsoc.soc.design import design
from reference import frodo as model
from running.measured import stack
from running.on_soc import DESIGNS, case, label
from samples.damage import flipped

TINY = {
    name: replace(frodo(p.n, p.d, p.b, p.table[:-1]), folder=SCHEMES["frodokem640shake"].folder)
    for name, p in model.TINY.items()
}
RAGGED, EVEN = TINY
slow = functools.partial(pytest.param, marks=pytest.mark.slow)
# One simulator with an engine serves the default tests. The test of paths covers software.
EVERY_DESIGN = [d if d.label in ("si/hash", "si/full") else slow(d) for d in DESIGNS]


@functools.cache
def tiny_record(name, seed):
    p, generator = model.TINY[name], random.Random(seed)
    coins = {f"{op}_coins": generator.randbytes(TINY[name].coin_bytes(op)) for op in OPERATIONS[:2]}
    pk, sk = model.keypair(p, coins["keygen_coins"])
    ct, ss = model.encaps(p, pk, coins["encaps_coins"])
    return coins, {"pk": pk, "sk": sk, "ct": ct, "ss": ss, "decapsulated": ss}


def check_tiny(chosen, name, offset=0):
    coins, expected = tiny_record(name, 0)
    assert run_job(chosen, TINY[name], Job(inputs=coins, offset=offset)).outputs == expected


@pytest.mark.parametrize("chosen", EVERY_DESIGN, ids=label)
@pytest.mark.parametrize(("name", "offset"), [(RAGGED, 1), slow(EVEN, 0)])
def test_a_tiny_set_matches_the_model(chosen, name, offset):
    check_tiny(chosen, name, offset)


def test_decapsulation_with_only_the_products_offloaded():
    """It encapsulates again. At `mul`, a whole exchange would hash the matrix three times."""
    record = tiny_record(RAGGED, 0)[1]
    job = Job(["decaps"], {"sk": record["sk"], "ct": record["ct"]}, offset=1)
    assert run_job(design("si", "mul"), TINY[RAGGED], job).outputs["decapsulated"] == record["ss"]


@pytest.mark.slow
@pytest.mark.parametrize(
    "chosen",
    [
        design(config="small"),
        replace(design(lanes=48), units=UNITS | {Unit.MULTIPLIER}),
        design("zynq-sw"),
        design("zynq", "hash"),
        design("zynq"),
    ],
    ids=lambda chosen: f"{chosen.label}-{chosen.lanes}",
)
def test_other_lanes_and_the_a53(chosen):
    check_tiny(chosen, RAGGED)


@pytest.mark.parametrize("chosen", [design(), slow(design("si", "hash"))], ids=label)
def test_a_change_in_any_row_gives_the_exact_rejection_key(chosen):
    p, record = model.TINY[RAGGED], tiny_record(RAGGED, 0)[1]
    row = p.n * p.d // 8
    for place in (*range(row - 1, 8 * row, row), 0, 8 * row, -1):
        ct = flipped(record["ct"], place)
        outcome = run_job(chosen, TINY[RAGGED], Job(["decaps"], {"sk": record["sk"], "ct": ct}))
        assert outcome.outputs["decapsulated"] == model.decaps(p, record["sk"], ct)
        assert outcome.outputs["decapsulated"] == model.rejection_key(p, record["sk"], ct)


def run_pair(chosen, operation):
    """Different keys and coins. The second ciphertext is rejected."""
    for seed in (0, 1):
        coins, record = tiny_record(RAGGED, seed)
        ct = flipped(record["ct"], -1) if seed else record["ct"]
        inputs = coins | {"pk": record["pk"], "sk": record["sk"], "ct": ct}
        outcome = run_job(chosen, TINY[RAGGED], Job([operation], inputs, offset=1))
        expected = record | {"decapsulated": model.decaps(model.TINY[RAGGED], record["sk"], ct)}
        assert outcome.outputs.items() <= expected.items()
        yield outcome


# Decapsulation encapsulates again, which software takes long to do.
QUICK_PATHS = {"si/full": OPERATIONS, "sw": ("keygen", "decaps")}


@pytest.mark.parametrize(
    ("chosen", "operation"),
    [
        case(chosen, operation, quick=operation in QUICK_PATHS.get(chosen.label, ()))
        for chosen in DESIGNS
        for operation in OPERATIONS
    ],
    ids=label,
)
def test_same_path_and_same_stack(chosen, operation):
    first, second = run_pair(chosen, operation)
    assert first.outputs != second.outputs
    assert first.calls[operation].profile.fingerprint == second.calls[operation].profile.fingerprint
    assert stack(first.run) == stack(second.run)


def test_only_the_largest_set_needs_longer_registers():
    designs = [equipped(design(), SCHEMES[name]) for name in model.PARAMETERS]
    assert [(d.units, d.capacity) for d in designs] == [(UNITS, n) for n in (1024, 1024, 2048)]
