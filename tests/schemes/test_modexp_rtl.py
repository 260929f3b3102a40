"""Exponentiation on the simulated SoC: answers, cycles and secrets."""

import random
from dataclasses import replace

import pytest

from kemsoc.boards.programs.memory import stack_bytes
from kemsoc.firmware.catalogue import SCHEMES
from kemsoc.firmware.kinds.modexp.kind import (
    BASE_OUT_OF_RANGE,
    EVEN_MODULUS,
    EXPONENT_OUT_OF_RANGE,
    METHODS,
    PREPARATION,
    UNSUPPORTED_SIZE,
)
from kemsoc.firmware.kinds.modexp.workload import Operands, known_operands
from kemsoc.sim.job import job_firmware, run_job
from kemsoc.soc.design import OFFLOADS, design
from running.measured import stack
from running.on_soc import label

RSA = SCHEMES["rsa-512"]


def slow(*values):
    return pytest.param(*values, marks=pytest.mark.slow)


QUICK = pytest.mark.parametrize("chosen", [design("sw"), design()], ids=label)
EVERY = pytest.mark.parametrize(
    "chosen",
    [
        design("sw"),
        design(),
        design("zynq-sw"),
        *(slow(design(c)) for c in ("mmio", "dma", "zynq")),
    ],
    ids=label,
)


def seeded(length, exponent_length, seed=0):
    generator = random.Random(seed)
    modulus = generator.getrandbits(8 * length) | 1 << (8 * length - 1) | 1
    base = generator.randrange(modulus).to_bytes(length)
    return Operands(modulus.to_bytes(length), base, generator.randbytes(exponent_length))


def check(chosen, operands, methods=METHODS, offset=0):
    outcome = run_job(chosen, RSA, operands.job(methods, offset))
    assert outcome.outputs == dict.fromkeys(methods, operands.expected()), vars(operands)
    return outcome


@EVERY
@pytest.mark.parametrize("offset", [0, 1, slow(2), slow(3)])
def test_a_size_for_each_alignment(chosen, offset):
    check(chosen, seeded(32 * (1 + offset), 5), offset=offset)


@pytest.mark.parametrize("length", range(32, 513, 32))
def test_every_size_on_the_engine(length):
    check(design(), seeded(length, 1, length), ["fixed"])


@pytest.mark.parametrize("config", [slow("small"), slow("wide")])
def test_the_other_configurations(config):
    for length in (32, 96, 288):
        check(design(config=config), seeded(length, min(length, 33)))


@QUICK
def test_edge_operands(chosen):
    top = 2**256
    for modulus, base, exponent in (
        (1, 0, 0),
        (3, 2, 255),
        (9, 3, 2),
        (top - 1, 0, 0),
        (top - 1, 0, 7),
        (top - 1, top - 2, 255),
        (top // 2 + 1, 1, 129),
        (top // 2 + 1, top // 2 - 1, 1),
    ):
        check(chosen, Operands.of(modulus, base, exponent, 32, 1))
    check(chosen, replace(seeded(32, 0), exponent=b""))


@QUICK
@pytest.mark.parametrize(
    ("operands", "refusal"),
    [
        (seeded(48, 1), UNSUPPORTED_SIZE),
        (seeded(544, 1), UNSUPPORTED_SIZE),
        (Operands.of(10, 3, 3, 32, 1), EVEN_MODULUS),
        (Operands.of(11, 11, 3, 32, 1), BASE_OUT_OF_RANGE),
        (seeded(32, 33), EXPONENT_OUT_OF_RANGE),
    ],
    ids=label,
)
def test_bad_input_is_refused_and_writes_nothing(chosen, operands, refusal):
    outcome = run_job(chosen, RSA, operands.job())
    assert (outcome.refusal, set(outcome.outputs.values())) == (refusal, {b""})


def test_the_levels_are_one_program():
    assert len({job_firmware(design("si", level), RSA).memory for level in OFFLOADS}) == 1


@EVERY
@pytest.mark.parametrize("shape", [(32, 4), (64, 9), slow((96, 65))], ids=str)
def test_the_fixed_window_takes_one_path_and_leaves_one_stack(chosen, shape):
    """The modulus is a secret too, as a prime of a key is."""
    zeros = replace(seeded(*shape, 2), base=bytes(shape[0]), exponent=bytes(shape[1]))
    first, *others = (
        check(chosen, p, ["fixed"]) for p in (seeded(*shape), seeded(*shape, 1), zeros)
    )
    for other in others:
        for name in (PREPARATION, "fixed"):
            assert first.calls[name].profile.fingerprint == other.calls[name].profile.fingerprint
        assert stack(first.run) == stack(other.run)


@QUICK
@pytest.mark.parametrize("methods", [[], ["l2r"], ["r2l"], ["sliding"]], ids=str)
def test_the_other_methods_show_the_exponent_but_not_the_base(chosen, methods):
    operands = seeded(64, 5)
    first, second = (
        check(chosen, replace(seeded(64, 5, seed), exponent=operands.exponent), methods)
        for seed in (0, 1)
    )
    assert stack(first.run) == stack(second.run)
    for method in methods:
        third = check(chosen, replace(operands, exponent=b"\xff" * 5), methods)
        paths = [outcome.calls[method].profile.fingerprint for outcome in (first, second, third)]
        assert paths[0] == paths[1] != paths[2]


@pytest.mark.parametrize("chosen", [slow(design("sw")), design()], ids=label)
def test_the_stack_that_a_board_sets_aside_suffices_for_the_largest_size(chosen):
    """A stack is a fixed part and a multiple of the size."""
    smaller, larger = (
        check(chosen, known_operands(RSA, 0) if length == 64 else seeded(length, 65), ["sliding"])
        .calls["sliding"]
        .profile.stack_bytes
        for length in (64, 96)
    )
    needed = smaller + (larger - smaller) * (512 - 64) // 32
    assert 0.5 < needed / stack_bytes(RSA, chosen.offload) <= 1
