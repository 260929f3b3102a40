"""Round5 on the host: the model, the error correction, the products and the rejection."""

import math
import random

import pytest

from kemsoc.firmware import known_answers
from kemsoc.firmware.catalogue import SCHEMES
from kemsoc.firmware.kinds.kem import workload as kem
from reference import round5 as model
from reference.drbg import Drbg, kat_seed
from running import soft_library
from running.on_soc import case
from running.soft_library import Buffer
from samples.damage import flipped
from samples.round5_ciphertexts import CORRECTING, damaged_ciphertexts, exchanges_with_errors

NAMES = pytest.mark.parametrize("name", model.SETS)
XE5_BLOCK_BYTES = 4 * (18 + 11 + 11 + 32)


@NAMES
def test_the_model_gives_the_known_answers(name):
    p, scheme = model.SETS[name], SCHEMES[name]
    for count in range(5):
        generator = Drbg(kat_seed(count))
        pk, sk = p.keypair(b"".join(generator.generate(p.kappa) for _ in range(3)))
        ct, ss = p.encaps(pk, generator.generate(p.kappa))
        answers = {"pk": pk, "sk": sk, "ct": ct, "ss": ss}
        known_answers.check(scheme, count, answers, "the model")
        assert p.decaps(sk, ct) == ss


@NAMES
def test_rejection_hashes_y_and_the_received_ciphertext(name):
    p, scheme = model.SETS[name], SCHEMES[name]
    record = known_answers.verified_answer(scheme)
    sk, ct = record["sk"], record["ct"]
    for bad in [*damaged_ciphertexts(p, ct), bytes(len(ct)), b"\xff" * len(ct)]:
        assert kem.decapsulate(scheme, sk, bad) == p.decaps(sk, bad) == p.rejection_key(sk, bad)


@NAMES
def test_any_bytes_are_a_public_key(name):
    p, scheme, seed = model.SETS[name], SCHEMES[name], kat_seed(0)
    for pk in (b"\xff" * scheme.sizes["pk"], random.Random(0).randbytes(scheme.sizes["pk"])):
        assert kem.encapsulate(scheme, pk, seed) == p.encaps(pk, Drbg(seed).generate(p.kappa))


@pytest.mark.parametrize("name", CORRECTING)
def test_decapsulation_corrects_up_to_five_errors(name):
    for sk, ct, ss in exchanges_with_errors(model.SETS[name], range(1, 6)):
        assert kem.decapsulate(SCHEMES[name], sk, ct) == ss


@pytest.mark.parametrize("kappa", [case(kappa, quick=kappa == 16) for kappa in model.REGISTERS])
def test_the_code_with_planted_errors(kappa):
    soft, draw = soft_library.load(), random.Random(kappa)
    code = Buffer(bytes([kappa, *model.REGISTERS[kappa]]))

    def block(start):
        return Buffer(start + soft_library.filler(XE5_BLOCK_BYTES - len(start)), offset=4)

    def corrected(word, errors):
        received = [bit ^ (place in errors) for place, bit in enumerate(word)]
        room = block(model.pack(received, 1))
        soft.xe5_correct(room, code)
        assert room.read()[:kappa] == model.xe5_decode(kappa, received)
        return room.read()[:kappa]

    for bit in range(8 * kappa):
        message = draw.randbytes(kappa)
        word, room = model.xe5_encode(message), block(message)
        soft.xe5_encode(room, code)
        assert room.read().startswith(model.pack(word, 1))
        # The worst places are a bit's own registers: five may not flip it, and six must.
        taps = draw.sample(model.taps(kappa, bit), 6)
        assert corrected(word, {bit, *taps[:4]}) == corrected(word, set(taps[:5])) == message
        assert corrected(word, set(taps)) == flipped(message, *divmod(bit, 8))
        assert corrected(word, set(draw.sample(range(len(word)), bit % 6))) == message
        corrected(word, set(draw.sample(range(len(word)), bit)))


@pytest.mark.parametrize("leaf", [8, 10, 12, 14, 15, 19])
def test_fitted_products_and_their_short_forms(leaf):
    soft, draw = soft_library.load(), random.Random(leaf)
    for n, q in ((16 * leaf + 1, 2), (64 * leaf - 5, 1024), (64 * leaf, 8192)):
        a, b = ([draw.randint(-32768, 32767) for _ in range(n)] for _ in range(2))
        whole = soft_library.cyclic_product(a, b, q)
        short = [x if i < 16 * leaf or i == n - 1 else 0 for i, x in enumerate(whole)]
        for head_only, expected in enumerate((whole, short)):
            d, scratch = soft.output(n), Buffer(1092 * leaf, offset=4)
            product = getattr(soft, f"soft_mul_leaf_{leaf}")
            product(d, soft.poly(a), soft.poly(b), n, q, head_only, scratch)
            assert d.values() == expected


@NAMES
def test_the_candidates_fall_short_less_often_than_a_key_is_guessed(name):
    p = model.SETS[name]
    hit = [(p.n - taken) * (65536 // p.n) / 65536 for taken in range(p.h)]
    chances = [1.0] + [0.0] * (p.h - 1)  # of each number of hits below h
    for _ in range(SCHEMES[name].defines["R5_CANDIDATES"]):
        moved = [chance * rate for chance, rate in zip(chances, hit, strict=True)]
        chances = [
            c - out + into for c, out, into in zip(chances, moved, [0, *moved], strict=False)
        ]
    assert -8 * p.kappa - 2 < math.log2(sum(chances)) < -8 * p.kappa
