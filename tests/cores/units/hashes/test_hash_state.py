"""Saving, restoring and permuting a hash's state, as emitted Verilog."""

import hashlib
import random

import pytest

from benches.engine_bench import FULL, MEDIUM, SMALLEST, Program
from benches.engine_lockstep import Lockstep
from kemsoc.isa.choices import Cause, Hash
from kemsoc.isa.model import hashes
from kemsoc.isa.model.engine import EngineModel

# The bytes of a block and of the state. tests/firmware/ has the sponge of 64-bit words.
SHAPES = {
    Hash.SHA3_512: (72, 200),
    Hash.SHAKE128: (168, 200),
    Hash.SHA256: (64, 32),
    Hash.SHA512: (128, 64),
}
on_each_sponge = pytest.mark.parametrize("spec", [SMALLEST, FULL], ids=["words", "buffered"])


@pytest.mark.parametrize("function", SHAPES, ids=str)
def test_the_model_carries_a_hash_over_a_save_as_hashlib_computes_it(function):
    (block, size), model = SHAPES[function], EngineModel()
    message = random.Random(0).randbytes(3 * block - 5)
    model.hash_init(function)
    model.absorb(2 * block, message)
    state = model.hash_save(function, size)
    model.hash_init(function)
    model.absorb(2 * block, bytes(2 * block))
    model.hash_restore(function, size, state)
    model.absorb(block - 5, message[2 * block :])
    length = 400 if function is Hash.SHAKE128 else 32
    assert model.squeeze(length) == hashes.output(function, message, length)


@on_each_sponge
@pytest.mark.parametrize("stall_seed", [0, 3])
def test_states_of_every_length_between_blocks(spec, stall_seed):
    both = Lockstep(stall_seed, runs_ahead=bool(stall_seed))
    functions = list(SHAPES)[: 4 if spec is FULL else 2]
    for length in (*range(1, 10), 31, 32, 33, 63, 64, 65, 136, 168, *range(192, 201)):
        function, other = both.random.choice(functions), both.random.choice(functions)
        block, size = SHAPES[function]
        both.hash_init(function=function)
        both.hash_restore(function=other, length=length, payload=both.random.randbytes(length))
        both.hash_save(function=other, length=200)
        both.hash_restore(function=function, length=size, payload=both.random.randbytes(size))
        both.absorb(length=block, payload=both.random.randbytes(block))
        both.hash_save(function=function, length=length)
        both.hash_permute(function=Hash.SHAKE256)
        both.hash_save(function=Hash.SHAKE256, length=length)
        both.absorb(length=3, payload=b"abc")
        both.squeeze(length=40)
    both.check(spec, stall_seed)


@on_each_sponge
def test_a_sponge_goes_on_from_any_byte_after_another_use_of_keccak(spec):
    """The first run finds the states that the second gives back."""
    message = random.Random(1).randbytes(140)
    block = b"key\x1f".ljust(135, b"\0") + b"\x80"

    def run(states):
        program, found, borrowed, outputs = Program(), [], [], []

        def borrow():
            program.hash_save(function=Hash.SHAKE256, length=200)
            found.append(program.receive(200))
            if states:
                program.hash_restore(function=Hash.SHAKE256, length=len(block))
                program.send(block)
                program.hash_permute(function=Hash.SHAKE256)
                program.hash_save(function=Hash.SHAKE256, length=32)
                borrowed.append(program.receive(32))
                program.hash_restore(function=Hash.SHAKE256, length=200)
                program.send(states[len(found) - 1])

        for cut in range(len(message) + 1):
            program.hash_init(function=Hash.SHAKE256)
            for part in (message[:cut], message[cut:]):
                program.absorb(length=len(part))
                program.send(part)
                borrow()
            for length in (cut, 300 - cut):
                program.squeeze(length=length)
                outputs.append(program.receive(length))
                borrow()
        program.run(spec, stall_seed=bool(states))
        expected = hashlib.shake_256(message).digest(300) * (len(message) + 1)
        assert b"".join(output() for output in outputs) == expected
        return [state() for state in found], {output() for output in borrowed}

    states, _ = run(None)
    assert run(states) == (states, {hashlib.shake_256(b"key").digest(32)})


def test_a_hash_is_open_from_its_start_until_a_wipe_or_a_sampler_ends_it():
    program, answers = Program(), []
    for name, fields in (
        ("ring", {"n": 64, "q": 2}),
        ("hash_init", {"function": Hash.SHAKE128}),
        ("sample_uniform", {"d": 0, "width": 12, "largest": 3328, "length": 99}),
        ("hash_seed", {}),
        ("wipe", {}),
    ):
        getattr(program, name)(**fields)
        answers.append(program.hash_is_open())
    program.run(SMALLEST)
    assert [answer() for answer in answers] == [0, 1, 0, 1, 0]


@pytest.mark.parametrize(
    ("spec", "fields", "cause"),
    [
        (MEDIUM, {"length": 8}, Cause.UNKNOWN_INSTRUCTION),
        (SMALLEST, {"length": 8, "function": Hash.SHA256}, Cause.BAD_OPERAND),
        (FULL, {"length": 8, "function": Hash.AES256_CTR}, Cause.BAD_OPERAND),
        (FULL, {"length": 201}, Cause.BAD_OPERAND),
    ],
)
def test_what_a_build_cannot_save_is_refused(spec, fields, cause):
    program = Program()
    program.hash_save(**fields)
    program.run(spec, expect=cause)
