"""The NTRUEncrypt KEM, on the native build and on the simulated SoC."""

import ctypes
import math
import random
from dataclasses import replace

import pytest

from kemsoc.firmware import known_answers
from kemsoc.firmware.catalogue import SCHEMES
from kemsoc.firmware.fitting import equipped
from kemsoc.firmware.kinds.kem import workload as kem
from kemsoc.firmware.schemes.ntru_encrypt.family import LIMITS
from kemsoc.firmware.toolchain import build, native_library
from kemsoc.firmware.toolchain.recipe import Recipe
from kemsoc.sim.job import Job, run_job
from kemsoc.sim.runner import Options, simulate
from kemsoc.sim.simulators import RAM_BYTES
from kemsoc.soc.design import design
from reference import ntru_encrypt as model
from reference.drbg import Drbg, kat_seed
from running.measured import decapsulate, stack
from running.on_soc import case
from session.coverage_plan import on_designs, on_sets

NAMES = list(model.PARAMETERS)
SMALLER = NAMES[0]
FULL = design()

every_scheme = pytest.mark.parametrize("name", NAMES)
smaller_by_default = on_sets(NAMES)

# A user's program, which knows nothing of the hook.
PLAIN_CALLS = """
#include <string.h>
#include "api.h"
#include "random/random.h"

#define MAILBOX __attribute__((section(".mailbox"), aligned(4), used))
MAILBOX uint8_t coins[64], pk[CRYPTO_PUBLICKEYBYTES], sk[CRYPTO_SECRETKEYBYTES];
MAILBOX uint8_t ct[CRYPTO_CIPHERTEXTBYTES], ss[CRYPTO_BYTES], encapsulates;

int randombytes(uint8_t *out, size_t length) {
    static size_t used;
    memcpy(out, coins + used, length);
    memset(coins + used, 0, length);
    used += length;
    return 0;
}

int main(void) {
    return crypto_kem_keypair(pk, sk) || (encapsulates && crypto_kem_enc(ct, ss, pk));
}
"""


def generator_for(seed):
    return model.Generator(Drbg(seed).generate(32))


def modelled(name, generator):
    pk, sk = model.keypair(name, generator)
    ct, ss = model.encaps(name, pk, generator)
    return {"pk": pk, "sk": sk, "ct": ct, "ss": ss}


def verdict(name, ss):
    """What the API gives when the model gives this."""
    return (-1, bytes(SCHEMES[name].sizes["ss"])) if ss is None else (0, ss)


def on_host(name, sk, ct):
    return kem.decapsulate_with_status(SCHEMES[name], sk, ct)


def on_soc(name, sk, ct):
    return decapsulate(FULL, name, sk, ct)[0]


on_both = pytest.mark.parametrize("opened", [on_host, on_soc])


def changed(data, place, bits):
    result = bytearray(data)
    result[place] ^= bits
    return bytes(result)


@every_scheme
def test_the_model_gives_the_known_answers(name):
    for count in range(5):
        record = modelled(name, generator_for(kat_seed(count)))
        known_answers.check(SCHEMES[name], count, record, "the model")
        assert model.decaps(name, record["sk"], record["ct"]) == record["ss"]


@smaller_by_default
def test_other_seeds_and_encapsulation_alone(name):
    """The samplers end at other places in a draw, a link and a pool."""
    for seed in (bytes([number]) * 48 for number in range(25)):
        record = kem.exchange(SCHEMES[name], seed)
        assert record == modelled(name, generator_for(seed))
        ct, ss = kem.encapsulate(SCHEMES[name], record["pk"], seed)
        assert (ct, ss) == model.encaps(name, record["pk"], generator_for(seed))
        assert on_host(name, record["sk"], ct) == (0, ss)


@every_scheme
def test_a_change_to_any_ciphertext_byte_is_rejected(name):
    record = known_answers.verified_answer(SCHEMES[name])
    sk, ct = record["sk"], record["ct"]
    # The id and the spare bits are not decoded, so each of their bits is a case of its own.
    changes = [(place, 1 << bit) for place in (0, -1) for bit in range(8)]
    for place, bits in changes:
        assert model.decaps(name, sk, changed(ct, place, bits)) is None
    for place, bits in changes + [(place, 1 << place % 8) for place in range(len(ct))]:
        assert on_host(name, sk, changed(ct, place, bits)) == verdict(name, None)


@pytest.mark.parametrize(
    ("place", "bits"),
    [
        case(place, bits, quick=place == -1)
        for place, bits in ((1, 0x80), (2, 0x20), (300, 4), (-2, 1), (-1, 0x80), (-1, 1))
    ],
)
@smaller_by_default
def test_a_sample_of_changes_is_rejected_on_the_soc(name, place, bits):
    """test_rejection.py changes the id and the middle."""
    record = known_answers.verified_answer(SCHEMES[name])
    assert on_soc(name, record["sk"], changed(record["ct"], place, bits)) == verdict(name, None)


@pytest.mark.parametrize(
    ("opened", "bits"),
    [(on_host, range(8)), (on_soc, (0, 7)), case(on_soc, range(1, 7), quick=False)],
    ids=["on_host", "on_soc-ends", "on_soc-middle"],
)
@smaller_by_default
def test_only_the_right_length_field_is_accepted(name, opened, bits):
    p, record = model.PARAMETERS[name], known_answers.verified_answer(SCHEMES[name])
    m = random.Random(name).choices((-1, 0, 1), k=p.n)
    right = [p.message_bytes >> bit & 1 for bit in range(8)]
    wrong = [[digit ^ (place == bit) for place, digit in enumerate(right)] for bit in bits]
    for field in (right, *wrong, [-digit for digit in right]):
        m[p.length_field] = field
        ct, ss = model.encaps_with(name, record["pk"], m)
        assert opened(name, record["sk"], ct) == verdict(name, ss if field is right else None)


@on_both
@smaller_by_default
def test_the_spare_digits_of_the_secret_key_are_ignored(name, opened):
    record = known_answers.verified_answer(SCHEMES[name])
    sk = bytearray(record["sk"])
    sk[model.PARAMETERS[name].trits_bytes] += 8
    assert opened(name, bytes(sk), record["ct"]) == (0, record["ss"])


@smaller_by_default
def test_any_bytes_at_any_alignment(name):
    scheme, rng = SCHEMES[name], random.Random(name)
    for offset, make in enumerate((bytes, lambda size: b"\xff" * size, rng.randbytes), 1):
        pk, sk, coins = make(scheme.sizes["pk"]), make(scheme.sizes["sk"]), make(32)
        ct, ss = model.encaps(name, pk, model.Generator(coins))
        job = Job(["encaps", "decaps"], {"pk": pk, "sk": sk, "encaps_coins": coins}, offset=offset)
        outcome = run_job(FULL, scheme, job)
        assert (outcome.outputs["ct"], outcome.outputs["ss"]) == (ct, ss)
        result = -outcome.rejected, outcome.outputs["decapsulated"]
        assert result == on_host(name, sk, ct) == verdict(name, model.decaps(name, sk, ct))


@pytest.mark.parametrize("offset", [case(offset, quick=offset == 1) for offset in (1, 2, 3)])
@smaller_by_default
def test_keys_at_any_alignment(name, offset):
    coins = random.Random(offset).randbytes(32)
    keys = run_job(FULL, SCHEMES[name], Job(["keygen"], {"keygen_coins": coins}, offset=offset))
    assert tuple(keys.outputs.values()) == model.keypair(name, model.Generator(coins))


@smaller_by_default
def test_encapsulation_alone_seeds_itself_on_the_soc(name):
    pk, seed = known_answers.verified_answer(SCHEMES[name])["pk"], kat_seed(7)
    made = run_job(FULL, SCHEMES[name], Job(["encaps"], {"pk": pk}, seed=seed)).outputs
    assert (made["ct"], made["ss"]) == model.encaps(name, pk, generator_for(seed))


@on_designs({"si/full": [SMALLER]}, NAMES, [FULL, design("sw")])
def test_without_the_hook_the_calls_are_right_and_leave_nothing(chosen, name, tmp_path):
    scheme, source = SCHEMES[name], tmp_path / "plain_calls.c"
    source.write_text(PLAIN_CALLS)
    image = build.build_afresh(Recipe(chosen, [scheme], [source], RAM_BYTES))

    def run(coins, encapsulates):
        memory = {"coins": coins, "encapsulates": bytes([encapsulates])}
        options = Options(memory=memory, cycle_limit=100_000_000)
        return simulate(equipped(chosen, scheme), image, options).checked()

    coins, other_coins = (random.Random(seed).randbytes(64) for seed in (1, 2))
    # Each call seeds a generator of its own.
    pk, sk = model.keypair(name, model.Generator(coins[:32]))
    ct, ss = model.encaps(name, pk, model.Generator(coins[32:]))
    keys_only, both = run(coins, False), run(coins, True)
    assert [both.read(field) for field in ("pk", "sk", "ct", "ss")] == [pk, sk, ct, ss]
    for encapsulates, ended in enumerate((keys_only, both)):
        assert not any(ended.read("generator"))
        assert stack(ended) == stack(run(other_coins, encapsulates))


def after_a_draw(chances, length, most):
    """`chances[k]` is the chance of having k positions. The count stops at `most`."""
    for _ in range(6):
        moved = [chance * (length - k) / 1024 for k, chance in enumerate(chances[:most])]
        kept = [chance - gone for chance, gone in zip(chances, moved, strict=False)]
        chances = [a + b for a, b in zip([*kept, chances[most]], [0, *moved], strict=True)]
    return chances


def chances_by_draws(length, had, wanted, limit):
    """Entry t is the chance that draw t is the one that brings `had` positions to `wanted`."""
    chances, ends = [1.0] + [0.0] * (wanted - had), [0.0]
    for _ in range(limit):
        chances = after_a_draw(chances, length - had, wanted - had)
        ends.append(chances[-1])
        chances[-1] = 0
    return ends


def chances_to_run_out(length, steps, limits):
    """For each step (had, wanted), the chance that it and those before it exceed its limit."""
    # The chance of still more draws than this is far below what the test compares with.
    horizon = max(limits) + 150
    total = [1.0]
    for (had, wanted), limit in zip(steps, limits, strict=True):
        ends = chances_by_draws(length, had, wanted, horizon)
        total = [
            sum(chance * ends[t - used] for used, chance in enumerate(total[: t + 1]))
            for t in range(horizon)
        ]
        yield sum(total[limit + 1 :])


@on_sets(NAMES, quick=[SMALLER])
def test_no_sampler_is_likely_to_run_out(name):
    p = model.PARAMETERS[name]
    limits, pick = LIMITS[p.n], [(0, p.d), (p.d, 2 * p.d)]
    groups = 16 * limits.mask_words
    chances = [
        *chances_to_run_out(p.n, pick * 2, limits[:4]),
        *chances_to_run_out(model.PADDING, [(0, 56), (56, 112)], limits[4:6]),
        *chances_to_run_out(p.n, [(0, p.d + 1)], [limits.blind_plus_draws]),
        # Blind's ones may be five too many.
        *chances_to_run_out(p.n, [(0, 2 * p.d + 6)], [limits.blind_draws]),
        sum(math.comb(groups, kept) * 3**kept for kept in range(p.n)) / 4**groups,
    ]
    assert all(2**-170 < chance < 2**-131 for chance in chances)


@pytest.mark.parametrize(
    ("limit", "value", "statuses"),
    [
        pytest.param("G_DRAWS", 200, (-8, 0, 0), marks=pytest.mark.slow),
        pytest.param("PADDING_PLUS_DRAWS", 30, (0, -8, 0), marks=pytest.mark.slow),
        ("BLIND_DRAWS", 100, (0, -8, -1)),
        pytest.param("MASK_WORDS", 32, (0, -8, -1), marks=pytest.mark.slow),
    ],
)
def test_a_sampler_that_runs_out_fails_the_call(limit, value, statuses):
    sound = SCHEMES[SMALLER]
    scheme = replace(sound, defines={**sound.defines, f"NTRU_{limit}": value})
    record, library = known_answers.verified_answer(sound), native_library.of_scheme(scheme)
    library.randombytes_init(kat_seed(0))
    calls = {"keypair": ("pk sk", ""), "enc": ("ct ss", "pk"), "dec": ("ss", "ct sk")}
    for (function, (outputs, inputs)), status in zip(calls.items(), statuses, strict=True):
        made = [ctypes.create_string_buffer(b"\xff" * sound.sizes[f]) for f in outputs.split()]
        given = [record[field] for field in inputs.split()]
        assert library[f"{sound.identifier}_crypto_kem_{function}"](*made, *given) == status
        assert all(any(buffer.raw) == (status == 0) for buffer in made)
