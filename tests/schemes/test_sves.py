"""NTRUEncrypt SVES in the host build, against outside answers and the Python model."""

import io
import math
import random
from fractions import Fraction

import pytest

from kemsoc.firmware import known_answers, native
from kemsoc.firmware.catalogue import SCHEMES
from kemsoc.firmware.kinds.encryption import workload
from kemsoc.firmware.schemes.sves import family as sves
from kemsoc.isa.limits import MOST_SIFTED
from reference import sves as model
from reference.drbg import kat_seed
from samples import sves_forgeries as forgeries

EVERY_SET = pytest.mark.parametrize("name", model.SETS)
FAILED, INVALID_PUBLIC_KEY, INVALID_SECRET_KEY, TOO_LONG = -1, -4, -5, -6


def opened(name, sk, ct):
    """The message, or None once it is sure that a failure has written only zeros."""
    status, length, output = workload.decrypt(SCHEMES[name], sk, ct)
    assert status in (0, FAILED) and not any(output[length:]) and not (status and length)
    return None if status else output[:length]


def salts(name, rng):
    return [rng.randbytes(model.SETS[name].s) for _ in range(sves.ENCRYPT_ATTEMPTS)]


@pytest.mark.parametrize(
    ("name", "count"), [(n, count) for n in model.SETS for count in range(5)] + [("ees401ep1", 22)]
)
def test_known_answers_in_c_and_in_the_model(name, count):
    record = native.record(SCHEMES[name], count)
    known_answers.check(SCHEMES[name], count, record, "the native build")
    assert model.is_record(model.SETS[name], kat_seed(count), record)
    assert model.decrypt(model.SETS[name], record["sk"], record["ct"]) == (record["msg"], set())
    assert opened(name, record["sk"], record["ct"]) == record["msg"]


@EVERY_SET
def test_every_length_of_message(name):
    p, (pk, sk), rng = model.SETS[name], forgeries.keys(name), random.Random(name)
    for length in range(p.longest + 1):
        message, drawn = rng.choice([bytes, rng.randbytes])(length), salts(name, rng)
        status, ct, salt = workload.encrypt(SCHEMES[name], pk, message, drawn)
        expected = model.encrypt(p, pk, message, io.BytesIO(b"".join(drawn)).read)
        assert (status, ct, salt) == (0, *expected)
        assert opened(name, sk, ct) == message


@EVERY_SET
def test_each_check_rejects_by_itself(name):
    _, sk = forgeries.keys(name)
    for check, ct in forgeries.malformed(name):
        assert model.decrypt(model.SETS[name], sk, ct)[1] == {check}
        assert opened(name, sk, ct) is None, check


def test_the_weight_test_takes_d_of_each_digit_and_no_fewer():
    name = "ees401ep1"
    (pk, sk), later = forgeries.keys(name), salts(name, random.Random(0))[1:]
    for (_, surplus), (salt, ct) in forgeries.at_the_edge_of_the_weight_test().items():
        assert model.decrypt(model.SETS[name], sk, ct)[1] == ({"weight"} if surplus else set())
        assert opened(name, sk, ct) == (None if surplus else b"edge")
        _, made, taken = workload.encrypt(SCHEMES[name], pk, b"edge", [salt, *later])
        assert (made == ct) == (taken == salt) == (not surplus)


@EVERY_SET
def test_a_changed_bit_or_length_is_rejected(name):
    record = known_answers.verified_answer(SCHEMES[name])
    ct, sk = record["ct"], record["sk"]
    for bit in (*range(0, 8 * len(ct), 97), *range(8 * len(ct) - 8, 8 * len(ct))):
        changed = (int.from_bytes(ct) ^ 1 << (8 * len(ct) - 1 - bit)).to_bytes(len(ct))
        assert opened(name, sk, changed) is None
    assert [opened(name, sk, other) for other in (b"", ct[:-1], ct + b"\0")] == [None] * 3


@EVERY_SET
def test_any_bytes_behind_a_header_are_handled(name):
    scheme, rng = SCHEMES[name], random.Random(name)
    for fill in (rng.randbytes, bytes, lambda length: b"\xff" * length):
        sk = sves.key_header(scheme, "sk") + fill(scheme.sizes["sk"] - 5)
        assert opened(name, sk, fill(scheme.sizes["ct"] - 1) + b"\0") is None


@EVERY_SET
def test_bad_input_has_its_status(name):
    scheme, record = SCHEMES[name], known_answers.verified_answer(SCHEMES[name])
    drawn, longest = salts(name, random.Random(0)), scheme.sizes["msg"]
    for length in (longest + 1, 256, 256 + longest):
        assert workload.encrypt(scheme, record["pk"], bytes(length), drawn)[:2] == (TOO_LONG, b"")
    for place in range(5):
        pk, sk = bytearray(record["pk"]), bytearray(record["sk"])
        pk[place] ^= 3
        sk[place] ^= 3
        assert workload.encrypt(scheme, bytes(pk), b"", drawn)[:2] == (INVALID_PUBLIC_KEY, b"")
        refused = workload.decrypt(scheme, bytes(sk), record["ct"])
        assert refused == (INVALID_SECRET_KEY, 0, bytes(longest))


def test_a_key_under_which_no_salt_passes_ends_the_retries():
    pk, message = forgeries.without_balance()
    drawn = salts("ees401ep1", random.Random(0))
    result = workload.encrypt(SCHEMES["ees401ep1"], pk, message, drawn)
    assert result == (INVALID_PUBLIC_KEY, b"", drawn[-1])


def chances_of_too_few(p, wanted, candidates):
    """With one candidate fewer, and with all."""
    hit, found, chances = 2**p.index_bits // p.n / 2**p.index_bits, [1.0] + [0.0] * wanted, []
    for _ in range(candidates):
        for have in reversed(range(wanted)):
            moved = found[have] * hit * (p.n - have)
            found[have], found[have + 1] = found[have] - moved, found[have + 1] + moved
        chances.append(sum(found[:wanted]))
    return chances[-2:]


@EVERY_SET
def test_the_fixed_counts_fall_short_as_rarely_as_the_docs_say(name):
    p = sves.PARAMETERS[name]
    fewer, enough = chances_of_too_few(p, 2 * p.d, p.candidates)
    assert enough < 2**-128 <= fewer
    short_g = chances_of_too_few(p, 2 * p.d_g + 1, p.g_candidates)[1]
    assert short_g < (2**-22 if name == "ees1499ep1" else 2**-128)
    assert short_g**sves.KEYGEN_ATTEMPTS < 2**-128

    spare = p.mask_bytes - math.ceil(p.n / 5)
    ways = (
        math.comb(p.mask_bytes, drops) * 13**drops * 243 ** (p.mask_bytes - drops)
        for drops in range(spare + 1, p.mask_bytes + 1)
    )
    assert spare <= MOST_SIFTED and Fraction(sum(ways), 256**p.mask_bytes) < Fraction(1, 2**128)

    rare = sum(math.comb(p.n, k) * Fraction(2 ** (p.n - k), 3**p.n) for k in range(p.d))
    assert 3 * rare < (0.04 if name == "ees401ep1" else 2**-128)
    assert (3 * rare) ** sves.ENCRYPT_ATTEMPTS < 2**-128
