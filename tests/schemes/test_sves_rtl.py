"""NTRUEncrypt SVES on the simulated SoC: answers, rejections and secrets."""

import functools
import random
from dataclasses import replace

import pytest

from kemsoc.bench.records import plan
from kemsoc.firmware import native
from kemsoc.firmware.catalogue import SCHEMES
from kemsoc.firmware.fitting import tailored
from kemsoc.firmware.kinds.encryption.workload import record_job
from kemsoc.sim.job import Job, run_job
from kemsoc.soc.design import design
from kemsoc.support.errors import RunError
from reference import sves as model
from reference.drbg import Drbg, kat_seed
from running.measured import measured, stack
from running.on_soc import label
from samples import sves_forgeries as forgeries
from session.coverage_plan import on_designs

SMALLEST = "ees401ep1"
SI = plan.for_encryption(design())
slow = functools.partial(pytest.param, marks=pytest.mark.slow)


def run(chosen, name, operation, inputs, offset=0):
    job = Job([operation], inputs, offset=offset)
    return run_job(chosen, SCHEMES[name], job)


@pytest.mark.parametrize(
    ("name", "count"),
    [(SMALLEST, 22), *(slow(name, count) for name in model.SETS for count in (1, 2, 3, 4))],
)
def test_a_record_takes_the_time_of_its_attempts(name, count):
    """Count 22 refuses its first salt, and so takes two attempts' time."""
    first, this = (measured(SI, name, number)["encrypt"].cycles for number in (0, count))
    assert round(this / first) == (2 if count == 22 else 1)


@pytest.mark.parametrize("name", [SMALLEST, slow("ees1087ep1"), slow("ees1499ep1")])
def test_an_empty_message_and_buffers_at_any_offset(name):
    p = model.SETS[name]
    for offset, length in ((1, 0), (2, p.longest), (3, 7)):
        job = replace(record_job(SCHEMES[name], kat_seed(9), length), offset=offset)
        outputs = run_job(SI, SCHEMES[name], job).outputs
        assert outputs["decrypted"] == outputs["msg"] and len(outputs["msg"]) == length
        assert model.is_record(p, kat_seed(9), outputs)


@pytest.mark.slow
def test_a_build_with_only_the_units_and_registers_of_a_level():
    for level in ("mul", "hash", "full"):
        own = tailored(design(offload=level), [SCHEMES[SMALLEST]])
        shared = plan.for_encryption(design(offload=level))
        for operation, call in measured(own, SMALLEST).items():
            assert call.cycles == measured(shared, SMALLEST)[operation].cycles


@pytest.mark.slow
@pytest.mark.parametrize("chosen", [design("zynq-sw"), design("zynq")], ids=label)
def test_on_the_a53(chosen):
    assert list(measured(chosen, SMALLEST, 22)) == ["keygen", "encrypt", "decrypt"]


def test_key_generation_starts_again_when_g_is_short_and_gives_up_in_the_end():
    p, scheme = model.SETS[SMALLEST], SCHEMES[SMALLEST]

    def keys(candidates):
        stingy = replace(scheme, defines={**scheme.defines, "SVES_G_CANDIDATES": candidates})
        # A header of its own tells its firmware from the real one's in the cache.
        stingy = replace(stingy, headers={**scheme.headers, f"g{candidates}.h": ""})
        return run_job(SI, stingy, Job(["keygen"], seed=kat_seed(2))).outputs

    draw = Drbg(kat_seed(2)).generate
    attempts = [(draw(2 * p.s), draw(2 * p.s)) for _ in range(8)]
    needs = [model.indices(p, g_seed, 2 * p.d_g + 1)[1] for _, g_seed in attempts]
    assert needs[0] > min(needs)
    made = keys(min(needs))
    assert model.is_key_pair(p, made["pk"], made["sk"], *attempts[needs.index(min(needs))])
    with pytest.raises(RunError, match="returned -1"):
        keys(min(needs) - 1)


def decryptions(name):
    """Inputs that differ in the key, the length and every check, and what they decrypt to."""
    p, (pk, sk) = model.SETS[name], forgeries.keys(name)
    for message in (b"", bytes(range(p.longest))):
        yield (
            {"sk": sk, "ct": model.encrypt(p, pk, message, random.Random(0).randbytes)[0]},
            message,
        )
    other = native.record(SCHEMES[name], 1)
    yield {"sk": other["sk"], "ct": other["ct"]}, other["msg"]
    yield {"sk": sk, "ct": other["ct"]}, None
    yield from (({"sk": sk, "ct": ct}, None) for ct in dict(forgeries.malformed(name)).values())
    if name == SMALLEST:
        for (_, surplus), (_, ct) in forgeries.at_the_edge_of_the_weight_test().items():
            yield {"sk": sk, "ct": ct}, None if surplus else b"edge"


def other_secrets(name, operation):
    """Two inputs of one public shape, whose first attempts succeed."""
    for count in (0, 1):
        rng, record = random.Random(count), native.record(SCHEMES[name], count)
        inputs = {f"{operation}_coins": rng.randbytes(sum(SCHEMES[name].draws[operation]))}
        if operation == "decrypt":
            yield {"sk": record["sk"], "ct": record["ct"]}
        else:
            yield (
                inputs | {"pk": record["pk"], "msg": rng.randbytes(32)}
                if operation == "encrypt"
                else inputs
            )


def assert_indistinguishable(outcomes, operation):
    first, *others = outcomes
    for other in others:
        assert (
            other.calls[operation].profile.fingerprint == first.calls[operation].profile.fingerprint
        )
        # The callers keep copies of the status, which is -1.
        both = zip(stack(first.run), stack(other.run), strict=True)
        changed = bytes(theirs for ours, theirs in both if ours != theirs)
        assert changed == b"\xff" * 4 * (len(changed) // 4 if other.rejected else 0)


@on_designs({"si/full": [SMALLEST]}, model.SETS)
def test_decryption_takes_one_path_whatever_the_key_the_length_or_the_fault(chosen, name):
    outcomes = []
    for inputs, message in decryptions(name):
        outcomes.append(outcome := run(chosen, name, "decrypt", inputs))
        assert (outcome.rejected, outcome.outputs["decrypted"]) == (message is None, message or b"")
    assert_indistinguishable(outcomes, "decrypt")


@pytest.mark.parametrize("operation", ["keygen", "encrypt"])
@on_designs({"sw": [SMALLEST], "si/full": [SMALLEST]}, model.SETS)
def test_same_path_and_same_stack(chosen, name, operation):
    secrets = list(other_secrets(name, operation))
    first, second = (run(chosen, name, operation, inputs, offset=1) for inputs in secrets)
    assert run(SI, name, operation, secrets[0]).outputs == first.outputs != second.outputs
    assert_indistinguishable([first, second], operation)
