"""Round 3 NTRU Prime on the native build, against known answers and the integer model."""

import hashlib
import random

import pytest

from kemsoc.firmware import known_answers
from kemsoc.firmware.catalogue import SCHEMES
from kemsoc.firmware.kinds.kem import workload as kem
from kemsoc.firmware.rings import radix
from reference import ntru_prime as model
from reference.drbg import Drbg, kat_seed
from session.coverage_plan import on_sets

every_scheme = pytest.mark.parametrize("name", model.PARAMETERS)


def rejection_key(name, sk, ct):
    s = model.PARAMETERS[name]
    rho = sk[-64:-32] if s.taus else hashlib.sha512(b"\3" + sk[-32 - s.small_bytes : -32]).digest()
    return hashlib.sha512(b"\0" + rho[:32] + ct).digest()[:32]


@every_scheme
def test_the_model_decapsulates_the_known_answers(name):
    for count in [*range(5), *[70] * (name == "sntrup653")]:
        record = kem.exchange(SCHEMES[name], kat_seed(count))
        assert model.decaps(name, record["sk"], record["ct"]) == record["ss"]


@on_sets(model.PARAMETERS)
def test_a_change_to_any_ciphertext_byte_gives_the_rejection_key(name):
    scheme = SCHEMES[name]
    record = known_answers.verified_answer(scheme)
    for place in range(scheme.sizes["ct"]):
        ct = bytearray(record["ct"])
        ct[place] ^= 1 << place % 8
        expected = rejection_key(name, record["sk"], ct)
        assert kem.decapsulate_with_status(scheme, record["sk"], bytes(ct)) == (0, expected)
        if place % 200 == 0:
            assert model.decaps(name, record["sk"], bytes(ct)) == expected


@pytest.mark.parametrize("name", ["sntrup653", "sntrup761", "sntrup857"])
@pytest.mark.parametrize("excess", [-1, 0, 1])
def test_only_the_right_weight_is_accepted(name, excess):
    """The ciphertext is right in all else, and with no excess it is that of the default r."""
    s, record = model.PARAMETERS[name], known_answers.verified_answer(SCHEMES[name])
    r = ([1] * (s.w + excess) + [0] * s.p)[: s.p]
    ct, accepted = model.encaps_with(name, record["pk"], r)
    expected = rejection_key(name, record["sk"], ct) if excess else accepted
    assert kem.decapsulate(SCHEMES[name], record["sk"], ct) == expected
    assert model.decaps(name, record["sk"], ct) == expected


@every_scheme
def test_any_bytes_serve_as_keys_and_ciphertexts(name):
    scheme, generator = SCHEMES[name], random.Random(name)
    for make in (bytes, lambda size: b"\xff" * size, *[generator.randbytes] * 4):
        pk, sk, ct = (make(scheme.sizes[field]) for field in ("pk", "sk", "ct"))
        seed = generator.randbytes(48)
        coins = Drbg(seed).generate(model.coin_bytes(name))
        assert kem.encapsulate(scheme, pk, seed) == model.encaps(name, pk, coins)
        assert kem.decapsulate_with_status(scheme, sk, ct) == (0, model.decaps(name, sk, ct))


@pytest.mark.parametrize("count", [1, 2, 3, 64, 653, 761, 857])
@pytest.mark.parametrize("base", [2, 1531, 4591, 5167, 16383])
def test_the_passes_of_a_tree_encode_as_the_model_does(count, base):
    generator = random.Random(count * base)
    digits = [generator.randrange(base) for _ in range(count)]
    expected, encoded = model.tree_encode(digits, [base] * count), b""
    for step in radix.tree(count, base):
        assert step.digit_count == len(digits)
        groups = [digits[i : i + step.digits] for i in range(0, len(digits), step.digits)]
        numbers = [sum(d * step.radix**k for k, d in enumerate(group)) for group in groups]
        sizes = [step.shed] * (step.groups - 1) + [step.last_shed]
        digits, lows = zip(*map(divmod, numbers, (256**size for size in sizes)), strict=True)
        encoded += b"".join(low.to_bytes(n, "little") for low, n in zip(lows, sizes, strict=True))
    assert (encoded, digits) == (expected, (0,))
