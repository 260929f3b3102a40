"""Round 1 NTRU Prime and NTRU-HRSS on the native build. Their rejection is explicit."""

import random

import pytest

from kemsoc.firmware import known_answers
from kemsoc.firmware.catalogue import SCHEMES
from kemsoc.firmware.kinds.kem import workload as kem
from reference import ntru_round1 as model
from reference.drbg import Drbg, kat_seed

REJECTED = -1, bytes(32)

every_scheme = pytest.mark.parametrize("name", model.NAMES)


def decapsulate(name, sk, ct):
    return kem.decapsulate_with_status(SCHEMES[name], sk, bytes(ct))


@every_scheme
def test_the_model_decapsulates_the_known_answers(name):
    for count in range(5):
        record = kem.exchange(SCHEMES[name], kat_seed(count))
        assert model.decaps(name, record["sk"], record["ct"]) == record["ss"]


@every_scheme
def test_a_change_to_any_ciphertext_byte_is_rejected(name):
    record = known_answers.verified_answer(SCHEMES[name])
    for place in range(len(record["ct"])):
        ct = bytearray(record["ct"])
        ct[place] ^= 1 << place % 8
        assert decapsulate(name, record["sk"], ct) == REJECTED
        if place % 200 == 0:
            assert model.decaps(name, record["sk"], bytes(ct)) is None


@pytest.mark.parametrize(("name", "place"), [(model.SNTRUP, 1046), (model.HRSS, 1137)])
def test_bits_that_decoding_ignores_are_checked(name, place):
    record = known_answers.verified_answer(SCHEMES[name])
    ct = bytearray(record["ct"])
    if name == model.HRSS:
        ct[place] |= 0x80
    else:
        last_group = int.from_bytes(ct[place - 2 :], "little")
        ct[place - 2 :] = (last_group + 1536**2).to_bytes(3, "little")
    assert decapsulate(name, record["sk"], ct) == REJECTED


@pytest.mark.parametrize("weight", [285, 286, 287])
def test_only_the_right_weight_is_accepted(weight):
    record = known_answers.verified_answer(SCHEMES[model.SNTRUP])
    ct, ss = model.encaps_with(model.SNTRUP, record["pk"], ([-1] * weight + [0] * 761)[:761])
    assert decapsulate(model.SNTRUP, record["sk"], ct) == ((0, ss) if weight == 286 else REJECTED)


@every_scheme
def test_any_bytes_serve_as_keys_and_ciphertexts(name):
    scheme, generator = SCHEMES[name], random.Random(name)
    for make in (bytes, lambda size: b"\xff" * size, *[generator.randbytes] * 4):
        pk, sk, ct = (make(scheme.sizes[field]) for field in ("pk", "sk", "ct"))
        seed = generator.randbytes(48)
        coins = Drbg(seed).generate(model.coin_bytes(name))
        assert kem.encapsulate(scheme, pk, seed) == model.encaps(name, pk, coins)
        assert model.decaps(name, sk, ct) is None
        assert decapsulate(name, sk, ct) == REJECTED
