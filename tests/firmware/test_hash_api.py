"""library/sha3.h and library/sha2.h against hashlib, in software and on the engine."""

import hashlib
import random

import pytest

from kemsoc.isa.choices import Unit
from kemsoc.soc.design import design
from running.library_steps import BAD_CONTEXT, CANARY, FUNCTIONS, Action, Script, digest
from running.measured import LONGEST_BLOCK
from running.on_soc import case, label

MESSAGE = random.Random(0).randbytes(70_000)
SHAKES = ("shake_128", "shake_256")


def block_of(name):
    return hashlib.new(name).block_size


def add_split(script, name, cut, length):
    """Two contexts take turns on two messages."""
    messages = MESSAGE[:length], MESSAGE[1 : 1 + length]
    for slot in (0, 1):
        script.add(Action.INIT, name, slot)
    for part in (slice(cut), slice(cut, length)):
        for slot, message in enumerate(messages):
            script.add(Action.UPDATE, name, slot, message[part])
    for slot, message in enumerate(messages):
        script.finish(name, slot, message)


def add_every_length(script, name, lengths):
    """One context grows, and a copy of it is finished at each length."""
    script.add(Action.INIT, name)
    for before, length in zip([0, *lengths], lengths, strict=False):
        script.add(Action.UPDATE, name, 0, MESSAGE[before:length])
        script.add(Action.COPY)
        script.finish(name, 2, MESSAGE[:length])
        script.add(Action.WHOLE, name, 0, MESSAGE[:length], digest(name, MESSAGE[:length]))


def add_squeezes(script, name, cuts):
    expected = digest(name, b"abc", 3 * block_of(name) + 1)
    for cut in cuts:
        script.add(Action.INIT, name)
        script.add(Action.UPDATE, name, 0, b"abc")
        for part in (expected[:cut], expected[cut:-1], expected[-1:]):
            script.add(Action.SQUEEZE, name, gives=part)


def edges(name):
    """The lengths at which the padding or the number of blocks changes."""
    block = block_of(name)
    field = 0 if name in FUNCTIONS[:6] else block // 8
    return sorted({0, 1, block - field - 1, block - field, block - 1, block, 2 * block + 1})


@pytest.mark.parametrize(
    ("name", "everywhere"),
    [case(name, True, quick=name == "sha256") for name in FUNCTIONS]
    + [(name, False) for name in FUNCTIONS],
)
def test_all_lengths_to_two_blocks_and_one_split_everywhere_in_software(name, everywhere):
    longest = 2 * block_of(name) + 1
    for length in range(longest + 1) if everywhere else edges(name):
        script = Script()
        for cut in range(length + 1):
            add_split(script, name, cut, length)
        script.on_host()
    add_every_length(script := Script(), name, range(longest + 1))
    if name in SHAKES:
        add_squeezes(script, name, range(longest + 1))
    script.on_host()


@pytest.mark.parametrize("name", [case(name, quick=False) for name in FUNCTIONS])
def test_every_length_and_every_split_on_the_engine(name):
    script, longest = Script(), 2 * block_of(name) + 1
    add_every_length(script, name, range(longest + 1))
    script.on_soc(design())
    # In two runs, because the messages of all cuts would not fit the program's buffer.
    for first in (0, 1):
        script = Script()
        for cut in range(first, longest + 1, 2):
            add_split(script, name, cut, longest)
        script.on_soc(design())


@pytest.mark.parametrize(
    "chosen",
    [
        design(),
        *(case(design(c), quick=False) for c in ("si-mem", "mmio", "dma", "zynq")),
        case(design(offload="hash", config="small"), quick=False),
    ],
    ids=label,
)
def test_the_ends_of_blocks_on_the_engine(chosen):
    script = Script()
    for name in FUNCTIONS:
        add_every_length(script, name, edges(name))
        add_split(script, name, 3, 3 * block_of(name) - 1)
    add_squeezes(script, "shake_256", (0, 1, 136, 137, 272))
    script.on_soc(chosen)
    assert script.run.history.beyond(frozenset(Unit) - {Unit.HASH_STATE})
    assert chosen.is_zynq or script.run.whole.longest_block.cycles < LONGEST_BLOCK


def test_more_bytes_than_one_instruction_takes():
    script = Script(is_aligned=True)
    script.add(Action.INIT, "sha512")
    script.add(Action.UPDATE, "sha512", 0, MESSAGE)
    script.finish("sha512", 0, MESSAGE)
    script.add(Action.WHOLE, "shake_128", 0, b"abc", digest("shake_128", b"abc", len(MESSAGE)))
    script.on_soc(design())


@pytest.mark.parametrize("place", ["host", "engine"])
def test_a_context_that_does_not_suit_is_refused_and_nothing_is_written(place):
    script, refused = Script(), {"gives": 64 * CANARY, "status": BAD_CONTEXT}
    for name in ("sha3_256", "sha256", "sha384"):
        script.add(Action.INIT, name)
        script.finish(name, 0, b"")
        script.add(Action.UPDATE, name, 0, b"after the end", status=BAD_CONTEXT)
        script.add(Action.FINAL, name, **refused)
    script.add(Action.INIT, "sha3_256")
    script.add(Action.SQUEEZE, **refused)
    script.add(Action.WHOLE, "sha3_256", **refused)
    script.add(Action.INIT, "shake_128")
    script.add(Action.FINAL, **refused)
    script.finish("shake_128", 0, b"")
    script.add(Action.UPDATE, "shake_128", 0, b"too late", status=BAD_CONTEXT)
    script.on_host() if place == "host" else script.on_soc(design())


@pytest.mark.slow
def test_a_buffer_that_the_mover_refuses_fails_the_call_and_erases_the_context():
    script, outside = Script(), {"data": MESSAGE[:300], "shift": 1 << 28, "status": -1}
    script.add(Action.WHOLE, "sha256", gives=bytes(32), **outside)
    script.add(Action.INIT, "sha256")
    script.add(Action.UPDATE, "sha256", **outside | {"data": MESSAGE[:256]})
    script.add(Action.FINAL, "sha256", gives=32 * CANARY, status=BAD_CONTEXT)
    script.on_soc(design("si-mem"))


@pytest.mark.parametrize(
    ("chosen", "hashes"),
    [
        (design(), None),
        (design("sw"), None),
        (design(), frozenset()),
        case(design("dma"), None, quick=False),
    ],
    ids=["engine", "sw", "no units", "dma"],
)
def test_no_message_is_left_behind_or_changes_a_duration(chosen, hashes):
    def outcomes(message):
        script = Script()
        for name in ("shake_256", "sha256", "sha384"):
            script.add(Action.INIT, name)
            script.add(Action.UPDATE, name, 0, message[:9])
            script.add(Action.UPDATE, name, 0, message[9:])
            script.finish(name, 0, message)
            script.add(Action.WHOLE, name, 0, message[:40], digest(name, message[:40]))
        return script.on_soc(chosen, hashes, looks_for_residue=True)

    assert outcomes(MESSAGE[:150]) == outcomes(MESSAGE[150:300])
