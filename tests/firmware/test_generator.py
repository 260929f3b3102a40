"""library/generator.h against a model on hashlib."""

import random

import pytest
from kyber_py.ml_kem import ML_KEM_512

from kemsoc.soc.design import design
from running.library_steps import RANDOM_FAILED, SCHEME, Action, GeneratorModel, Script, digest
from running.measured import LONGEST_BLOCK
from running.on_soc import case, label

REQUESTS_PER_SEED, SEED_BYTES = 1024, 64
ENTROPY = random.Random(0).randbytes(4 * SEED_BYTES)


def seeded(entropy=ENTROPY, is_aligned=False):
    script, model = Script(is_aligned), GeneratorModel()
    script.add(Action.SEED, data=entropy)
    model.mix(entropy)
    return script, model


def add_body(script, model, name, message, drawn):
    first, second = model.take(drawn), model.take(drawn)
    hashed = digest(name, message + first, 300).ljust(300, b"\0")
    return script.add(Action.BODY, name, data=message, gives=hashed + first + second)


def add_keygen(script, model):
    return script.add(Action.KEYGEN, gives=b"".join(ML_KEM_512.key_derive(model.take(64))))


def run(script, place):
    return script.on_host() if place == "host" else script.on_soc(design())


on_both = pytest.mark.parametrize("place", ["host", "engine"])


@on_both
def test_requests_of_any_length_and_a_further_seed(place):
    script, model = seeded()
    for length in (0, 1, 31, 64, 103, 104, 105, 240, 241, 1000):
        script.add(Action.RANDOM, gives=model.take(length))
    script.add(Action.SEED, data=ENTROPY[7:])
    model.mix(ENTROPY[7:])
    script.add(Action.RANDOM, gives=model.take(32))
    run(script, place)


@on_both
def test_without_a_seed_it_gives_zeros_and_a_status(place):
    script, model, refused = (
        Script(),
        GeneratorModel(),
        {"gives": bytes(9), "status": RANDOM_FAILED},
    )
    script.add(Action.RANDOM, **refused)
    script.add(Action.STARVE, data=bytes(2))
    script.add(Action.SEED, data=ENTROPY, status=RANDOM_FAILED)
    script.add(Action.RANDOM, **refused)
    model.mix(ENTROPY)
    script.add(Action.RANDOM, gives=model.take(9))
    script.add(Action.FORGET)
    script.add(Action.RANDOM, **refused)
    if place == "engine":
        keys = bytes(SCHEME.sizes["pk"] + SCHEME.sizes["sk"])
        script.add(Action.KEYGEN, gives=keys, status=RANDOM_FAILED)
    script.add(Action.SEED, data=ENTROPY)
    (model := GeneratorModel()).mix(ENTROPY)
    script.add(Action.RANDOM, gives=model.take(9))
    run(script, place)


def test_it_reseeds_by_itself_and_stops_while_that_fails():
    script, model = seeded()
    for seed in (1, 2):
        for _ in range(REQUESTS_PER_SEED):
            script.add(Action.RANDOM, gives=model.take(3))
        script.add(Action.STARVE, data=bytes(1))
        script.add(Action.RANDOM, gives=bytes(3), status=RANDOM_FAILED)
        model.mix(ENTROPY[seed * SEED_BYTES :])
    script.add(Action.RANDOM, gives=model.take(3))
    script.on_host()


@pytest.mark.parametrize(
    "chosen",
    [
        design(),
        *(case(design(c), quick=False) for c in ("si-mem", "mmio", "dma", "zynq")),
        case(design(offload="hash", config="small"), quick=False),
    ],
    ids=label,
)
def test_inside_calls_that_have_a_hash_open_and_among_open_contexts(chosen):
    script, model = seeded()
    script.add(Action.INIT, "sha256")
    script.add(Action.UPDATE, "sha256", 0, ENTROPY[:100])
    for length, drawn in ((0, 1), (5, 64), (136, 104), (167, 105), (168, 240), (171, 400)):
        for name in ("shake_128", "sha512"):
            add_body(script, model, name, ENTROPY[:length], drawn)
    add_keygen(script, model)
    # The seed that is due after a failure is taken inside the call, with a hash open or none.
    for has_hash in (True, False):
        script.add(Action.STARVE, data=bytes(1))
        script.add(Action.SEED, data=ENTROPY[9:], status=RANDOM_FAILED)
        model.mix(ENTROPY[9:])
        add_body(script, model, "shake_256", b"abc", 32) if has_hash else add_keygen(script, model)
    script.add(Action.RANDOM, gives=model.take(32))
    script.finish("sha256", 0, ENTROPY[:100])
    script.on_soc(chosen)
    assert chosen.is_zynq or script.run.whole.longest_block.cycles < LONGEST_BLOCK


def test_an_intrusion_fails_the_request_and_makes_a_seed_due_and_a_busy_hash_is_unchanged():
    script, model = Script(), GeneratorModel()
    script.add(Action.INIT, "sha256")
    script.add(Action.STARVE, data=bytes(1))
    script.add(Action.SEED, data=ENTROPY, status=RANDOM_FAILED)
    script.add(Action.MEDDLE)
    keys = bytes(SCHEME.sizes["pk"] + SCHEME.sizes["sk"])
    script.add(Action.KEYGEN, gives=keys, status=RANDOM_FAILED)
    model.mix(ENTROPY)
    model.take(64)
    model.mix(ENTROPY[SEED_BYTES:])
    script.add(Action.RANDOM, gives=model.take(32))
    script.finish("sha256", 0, b"")
    script.on_soc(design())


def test_64_bytes_take_under_1000_cycles():
    script, model = seeded(is_aligned=True)
    step = script.add(Action.RANDOM, gives=model.take(64))
    assert script.on_soc(design())[step].cycles < 1000


@pytest.mark.parametrize(
    ("chosen", "hashes"),
    [(design(), None), (design(), frozenset()), case(design("dma"), None, quick=False)],
    ids=["engine", "no units", "dma"],
)
def test_no_seed_key_or_output_is_left_behind_or_changes_a_duration(chosen, hashes):
    def outcomes(entropy):
        script, model = seeded(entropy)
        script.add(Action.RANDOM, gives=model.take(70))
        add_body(script, model, "shake_256", b"abc", 70)
        script.add(Action.BODY, "sha224", gives=bytes(300) + model.take(70) + model.take(70))
        return script.on_soc(chosen, hashes, looks_for_residue=True)

    assert outcomes(ENTROPY) == outcomes(ENTROPY[::-1])
