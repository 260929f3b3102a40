"""FrodoKEM: the model against outside answers, and the host build against the model."""

import random

import pytest

from kemsoc.firmware import known_answers
from kemsoc.firmware.catalogue import SCHEMES
from kemsoc.firmware.kinds.kem import workload as kem
from reference import frodo as model
from reference.drbg import Drbg, kat_seed
from samples.damage import flipped
from session.coverage_plan import on_sets

EVERY_SET = pytest.mark.parametrize("name", model.PARAMETERS)


@on_sets(model.PARAMETERS)
def test_the_model_gives_the_known_answers(name):
    p, generator = model.PARAMETERS[name], Drbg(kat_seed(1))
    pk, sk = model.keypair(p, generator.generate(16 * p.b + 16))
    ct, ss = model.encaps(p, pk, generator.generate(8 * p.b))
    known_answers.check(SCHEMES[name], 1, {"pk": pk, "sk": sk, "ct": ct, "ss": ss}, "the model")
    assert model.decaps(p, sk, ct) == ss


@EVERY_SET
def test_a_change_in_any_row_gives_the_exact_rejection_key(name):
    p, record = model.PARAMETERS[name], known_answers.verified_answer(SCHEMES[name])
    row = p.n * p.d // 8
    # The lowest bit of each row's last entry, which changes no message bit, and both ends.
    for place in (*range(row - 1, 8 * row, row), 0, -1):
        ct = flipped(record["ct"], place)
        expected = model.rejection_key(p, record["sk"], ct)
        assert kem.decapsulate_with_status(SCHEMES[name], record["sk"], ct) == (0, expected)


@on_sets(model.PARAMETERS)
def test_any_bytes_serve_as_keys_and_ciphertext(name):
    p, scheme, generator = model.PARAMETERS[name], SCHEMES[name], random.Random(name)
    pk, sk, ct = (generator.randbytes(scheme.sizes[field]) for field in ("pk", "sk", "ct"))
    m = Drbg(kat_seed(0)).generate(8 * p.b)
    assert kem.encapsulate(scheme, pk, kat_seed(0)) == model.encaps(p, pk, m)
    assert kem.decapsulate(scheme, sk, ct) == model.decaps(p, sk, ct)
