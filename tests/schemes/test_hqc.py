"""HQC against its reference, on the paths that its known answers hardly reach."""

import functools
import itertools
import random

import pytest

from kemsoc.firmware import known_answers, native
from kemsoc.firmware.catalogue import SCHEMES
from kemsoc.firmware.kinds.kem import workload as kem
from kemsoc.firmware.scheme import Generator, Status
from kemsoc.sim.job import Job, run_job
from kemsoc.soc.design import design
from reference import hqc
from running.measured import decapsulate, footprint
from running.on_soc import kemsoc
from samples.damage import flipped
from session.coverage_plan import on_designs, on_sets

NAMES = list(hqc.PARAMETERS)
EVERY_SET = pytest.mark.parametrize("name", NAMES)
# That of ops/binary.h.
SPARE_CANDIDATES = 48


@EVERY_SET
def test_the_reference_gives_the_authors_answers(name):
    p = hqc.PARAMETERS[name]
    for count, digests in known_answers.digests(SCHEMES[name]).items():
        assert known_answers.digests_of(p.record(hqc.kat_seed(int(count)))) == digests


def test_the_generator_and_the_codes_match_the_published_check_values():
    assert native.kat_seed(0, Generator.SHAKE256).hex().startswith("9ef877fd")
    assert native.kat_seed(49, Generator.SHAKE256) == hqc.kat_seed(49)
    starts = [hqc.generator_polynomial(p.delta)[:3] for p in hqc.PARAMETERS.values()]
    assert starts == [[89, 69, 153], [45, 216, 239], [49, 167, 49]]


def test_the_status_and_the_revision_are_stated():
    for name in NAMES:
        assert SCHEMES[name].status is Status.SELECTED
        assert "22 August 2025" in SCHEMES[name].description


@EVERY_SET
def test_the_spare_candidates_run_out_less_often_than_once_in_2_to_the_256(name):
    p = hqc.PARAMETERS[name]
    # The probability of having found each number of positions, short of w.
    short = [1.0] + [0.0] * (p.w - 1)
    for _ in range(p.w + SPARE_CANDIDATES):
        drop = [1 - 2**24 // p.n * (p.n - found) / 2**24 for found in range(p.w)]
        moved = [0.0, *(chance * (1 - d) for chance, d in zip(short, drop, strict=True))]
        short = [chance * d + more for chance, d, more in zip(short, drop, moved, strict=False)]
    assert 0 < sum(short) < 2**-256


def drops(p, seed):
    """Whether y meets a number that is too large, and whether it meets a repeat."""
    stream = hqc.xof(p.expand(seed)[1])
    hqc.reject(stream, p.n, p.w)
    used = stream.getvalue()[: stream.tell()]
    numbers = [int.from_bytes(used[at : at + 3], "little") for at in range(0, len(used), 3)]
    large = sum(t >= 2**24 // p.n * p.n for t in numbers)
    return large > 0, len(numbers) - large > p.w


def seed_that_drops(p, *kinds):
    seeds = (number.to_bytes(32, "little") for number in itertools.count())
    return next(seed for seed in seeds if drops(p, seed) == kinds)


@on_designs({"si/full": ["hqc-1"]}, NAMES)
def test_x_starts_after_what_y_has_dropped_and_no_duration_shows_it(chosen, name):
    p, footprints = hqc.PARAMETERS[name], []
    for seed in (seed_that_drops(p, False, False), seed_that_drops(p, True, True)):
        outcome = run_job(chosen, SCHEMES[name], Job(["keygen"], {"keygen_coins": seed}))
        assert (outcome.outputs["pk"], outcome.outputs["sk"]) == p.keygen(seed)
        footprints.append(footprint(outcome.calls))
    assert footprints[0] == footprints[1]


@functools.cache
def noisy_exchange(name, is_correctable):
    """sk, ct and ss, for a key whose noise leaves wrong bytes in the message after Reed-Muller.

    They are over half of what Reed-Solomon corrects, or else more than all of that.
    """
    p, data = hqc.PARAMETERS[name], random.Random(name)
    seed, m, salt = seed_that_drops(p, True, True), data.randbytes(p.k), data.randbytes(16)
    codeword = hqc.reed_solomon_encode(m, p.delta)
    for weight in range(p.w // 2, 2 * p.w, 4) if is_correctable else [3 * p.w]:
        pk, sk = p.keygen(seed, noise=hqc.sparse(data.sample(range(p.n), weight)))
        ct, ss = p.encaps(pk, m, salt)
        word = p.noisy_word(sk, ct)
        wrong = sum(a != b for a, b in zip(word, codeword, strict=True))
        if word[-p.k :] != m and wrong > p.delta // 2 and (wrong <= p.delta) == is_correctable:
            return sk, ct, ss if is_correctable else p.rejection(sk, ct)
    raise AssertionError("no such key")


def damaged(p, ct):
    """With a bit flipped at either end of u, v and the salt, and with each spare bit of u set."""
    edges = (0, p.ring_bytes - 1, p.ring_bytes, -17, -16, -1)
    spare = [flipped(ct, p.ring_bytes - 1, bit) for bit in range(p.n % 8, 8)]
    return [flipped(ct, place, 0) for place in edges] + spare


@on_sets(NAMES)
def test_the_native_build_with_noisy_keys_and_damaged_ciphertexts(name):
    p, scheme = hqc.PARAMETERS[name], SCHEMES[name]
    for is_correctable in (False, True):
        sk, ct, ss = noisy_exchange(name, is_correctable)
        assert kem.decapsulate_with_status(scheme, sk, ct) == (0, ss)
    assert p.decaps(sk, ct) == ss
    for bad in damaged(p, ct):
        assert kem.decapsulate_with_status(scheme, sk, bad) == (0, p.rejection(sk, bad))


@on_designs({"si/full": ["hqc-1"]}, NAMES)
def test_noisy_keys_and_a_spare_bit_take_one_path_on_the_soc(chosen, name):
    """test_rejection.py damages u, v and the salt."""
    p, (sk, ct, _) = hqc.PARAMETERS[name], noisy_exchange(name, True)
    spare = damaged(p, ct)[-1]
    cases = [noisy_exchange(name, True), noisy_exchange(name, False)]
    footprints = []
    for key, given, ss in [*cases, (sk, spare, p.rejection(sk, spare))]:
        result, path = decapsulate(chosen, name, key, given)
        assert result == (0, ss)
        footprints.append(path)
    assert footprints == footprints[:1] * 3


def test_the_spare_bits_of_a_public_key_count_only_in_its_hash():
    p, scheme = hqc.PARAMETERS["hqc-1"], SCHEMES["hqc-1"]
    pk, seed = flipped(known_answers.verified_answer(scheme)["pk"], -1, 7), hqc.kat_seed(1)
    coins = hqc.Generator(seed).generate(p.k + 16)
    expected = p.encaps(pk, coins[: p.k], coins[p.k :])
    assert kem.encapsulate(scheme, pk, seed) == expected
    outputs = run_job(design(), scheme, Job(["encaps"], {"pk": pk}, seed=seed)).outputs
    assert (outputs["ct"], outputs["ss"]) == expected


def test_digests_takes_the_seeds_of_the_schemes_own_generator(tmp_path):
    record = known_answers.verified_answer(SCHEMES["hqc-1"])
    fields = "".join(f"{field} = {value.hex()}\n" for field, value in record.items())
    path = tmp_path / "a.rsp"
    path.write_text(f"count = 0\nseed = {hqc.kat_seed(0).hex()}\n{fields}")
    assert known_answers.digests_of(record)["ss"] in kemsoc("digests", "hqc-1", path).stdout
    path.write_text(f"count = 0\nseed = {native.kat_seed(0).hex()}\n{fields}")
    assert "the SHAKE256 generator" in kemsoc("digests", "hqc-1", path, status=2).stderr


@pytest.mark.slow
def test_a_users_program_gets_the_generator_of_its_scheme(tmp_path):
    source = tmp_path / "main.c"
    source.write_text(
        '#include <stdio.h>\n#include "random/known_answer.h"\n'
        "int main(void) {\n"
        "    uint8_t seed[DRBG_SEED_BYTES] = {0}, out[2];\n"
        "    randombytes_init(seed);\n"
        "    randombytes(out, 2);\n"
        '    return printf("<%02x%02x>", out[0], out[1]) < 0;\n'
        "}\n"
    )
    expected = hqc.Generator(bytes(48)).generate(2).hex()
    assert f"<{expected}>" in kemsoc("run", source, "--scheme", "hqc-1").stdout
