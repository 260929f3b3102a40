"""ML-DSA on the SoC: the edges of its rules, and what `leak` lets show."""

import functools
import itertools
import random
from dataclasses import replace

import pytest

from kemsoc.bench.measuring import declassified, leaks
from kemsoc.firmware import family, known_answers, native
from kemsoc.firmware.catalogue import SCHEMES
from kemsoc.firmware.kinds.signature.kind import INVALID_SK
from kemsoc.firmware.toolchain import generated
from kemsoc.sim.job import Job, run_job
from kemsoc.soc.design import design
from kemsoc.support import cache
from kemsoc.support.parallel import Observer
from running import api_calls
from running.api_calls import Call, Script
from running.measured import LONGEST_BLOCK
from running.on_soc import case, label
from samples import ml_dsa_cases as cases
from samples.ml_dsa_cases import ORACLES, PURE_PREFIX, RND
from session.coverage_plan import FULL_DESIGNS, on_designs

SMALLEST = SCHEMES["ml-dsa-44"]
# The software's edges are those of the native build.
on_the_engine = on_designs({"si/full": [SMALLEST.name]}, ORACLES, [design(), design("si-mem")])


@on_the_engine
def test_each_rule_alone_refuses_a_signature(chosen, name):
    for description, (pk, message, sig, broken) in cases.edge_signatures(name).items():
        job = Job(["verify"], {"pk": pk, "sig": sig, "context": b"", "msg": message})
        assert run_job(chosen, SCHEMES[name], job).rejected == bool(broken), description


@on_the_engine
def test_each_test_alone_fails_an_attempt_at_its_bound(chosen, name):
    scheme = SCHEMES[name]
    for description, (sk, mu, c_tilde, passes) in cases.edge_keys(name).items():
        job = Job(["sign_mu"], {"sk": sk, "mu": mu, "sign_mu_coins": RND})
        assert run_job(chosen, scheme, job).outputs["sig"].startswith(c_tilde) == passes, (
            description
        )


@on_the_engine
def test_a_field_above_two_eta_is_refused_in_one_time_wherever_it_lies(chosen, name):
    scheme, oracle = SCHEMES[name], ORACLES[name]
    sk, last = native.record(scheme, 0)["sk"], (oracle.k + oracle.l) * cases.N - 1
    paths = set()
    for index, value in ((0, 2 * oracle.eta + 1), (last, 4 * oracle.eta - 1)):
        inputs = {"sk": cases.with_field(oracle, sk, index, value), "mu": bytes(64)}
        outcome = run_job(chosen, scheme, Job(["sign_mu"], inputs | {"sign_mu_coins": RND}))
        assert outcome.refusal == INVALID_SK
        paths.add(outcome.calls["sign_mu"].profile.fingerprint)
    assert len(paths) == 1


@on_designs({"si/full": [SMALLEST.name]}, [SMALLEST.name], FULL_DESIGNS)
def test_a_misaligned_message_that_is_longer_than_any_transfer(chosen, name):
    record, message = native.record(SCHEMES[name], 0), random.Random(0).randbytes(2**16 + 2)
    expected = ORACLES[name].sign(record["sk"], message, deterministic=True)
    signing, verifying = (f"ml_dsa_44_crypto_sign_{verb}" for verb in ("signature", "verify"))
    image = api_calls.firmware(chosen, SCHEMES[name], [signing, verifying])
    given = (image.address("buffers") + 1, len(message))
    calls = [
        Call(signing, ["sig", 0, *given, "sk"]),
        Call(verifying, ["sig", len(expected), *given, "pk"]),
    ]
    buffers = {"msg": b"\0" + message, **record, "sig": bytes(len(expected)), "coins": RND}
    ending = api_calls.perform(chosen, SCHEMES[name], image, Script(calls, buffers))
    assert (ending.statuses, ending.buffers["sig"]) == ([0, 0], expected)
    assert ending.run.checked().whole.longest_block.cycles <= LONGEST_BLOCK


def shown_by_signing(oracle, sk, mu, rnd, sig):
    """What the level `full` may declassify, computed without the firmware."""
    key = [cases.rows_of(part) for part in oracle._unpack_sk(sk)[3:]]
    shown = bytes([True])
    for number in itertools.count():
        made = cases.attempt(oracle, sk, mu, rnd, number)
        r0, z, c_t0, ones = (
            x < 0 for x in cases.excesses(cases.tested(oracle, made, *key)).values()
        )
        verdicts = [r0, z, c_t0 and ones]
        shown += made.c_tilde + bytes(verdicts[: [*verdicts, False].index(False) + 1])
        if all(verdicts):
            hint, _ = cases.read_hint(oracle, sig[-oracle.omega - oracle.k :])
            return shown + cases.packed([[-bit for bit in row] for row in hint], 1, 0)


def test_nothing_is_declassified_but_what_the_standard_lets_show():
    chosen, oracle = design(), ORACLES[SMALLEST.name]
    image = declassified.firmware(chosen, SMALLEST)
    keys = run_job(chosen, SMALLEST, Job(["keygen"], {"keygen_coins": bytes(32)}), image)
    assert declassified.recorded(keys.run, "keygen") == keys.outputs["pk"][:32]

    job, outputs, *_ = SMALLEST.kind.workload.repeated(SMALLEST)
    sk, rnd = job.inputs["sk"], job.inputs["sign_coins"]
    mu = cases.shake(sk[64:128] + PURE_PREFIX + job.inputs["msg"], 64)
    signed = run_job(chosen, SMALLEST, job, image)
    assert signed.outputs == outputs
    expected = shown_by_signing(oracle, sk, mu, rnd, outputs["sig"])
    assert declassified.recorded(signed.run, "sign") == expected


def verdicts(scheme, chosen):
    found = leaks.examine([scheme], chosen, 1, Observer())
    return {(finding.operation, finding.varied): finding for finding in found}


SECRETS = [
    ("keygen", "other random bytes"),
    ("sign", "another secret key"),
    ("sign", "other random bytes"),
]
LEAK_DESIGNS = [design("sw"), design("si", "hash"), *FULL_DESIGNS, design("si-mem", config="wide")]


@on_designs({"si/full": [SMALLEST.name]}, [SMALLEST.name], LEAK_DESIGNS)
def test_only_the_public_outcomes_show(chosen, name):
    found = {trial: finding.verdict for trial, finding in verdicts(SCHEMES[name], chosen).items()}
    assert found == {
        **dict.fromkeys(SECRETS, "same"),
        ("keygen", "other public outcomes"): "forced",
        ("sign", "other public outcomes"): "forced",
        ("verify", "another key and signature"): "forced",
    }


# It fetches a secret polynomial at any level, and branches on the signs of its first coefficients.
PLANTED = """
__attribute__((noinline)) static void planted(const uint8_t *fields) {
    for (unsigned i = 0; i < 32; i++) {
        const uint8_t *const at = fields + 5 * i;
        if ((at[0] | at[1] << 8 | (at[2] & 15) << 16) > 1 << 19) {
            __asm__ volatile("nop");
        }
    }
}
#define PLANT(a) \\
    static uint8_t fields[640]; \\
    long_pack(ws, fields, a, 20, 1 << 19); \\
    ops_await_transfers(); \\
    planted(fields);
"""


@functools.cache
def with_planted_leaks():
    """Right behind the samplers of s1 and s2, and of y."""
    texts = family.c_texts(SMALLEST.folder)
    for line, addition in (
        ('#include "variables.h"', PLANTED),
        ("declassify_engine_time_end();", "PLANT(d)"),
        ("hash_unpack_long(ws, d, Z_BITS, GAMMA1);", "PLANT(d)"),
    ):
        assert texts["sampling.h"].count(line) == 1
        texts["sampling.h"] = texts["sampling.h"].replace(line, line + addition)
    texts[known_answers.FILE] = (SMALLEST.folder / known_answers.FILE).read_text("utf-8")
    copy = cache.cached(
        "family", cache.digest(repr(texts)), lambda f: generated.write_files(f, texts)
    )
    return replace(SMALLEST, folder=copy)


@pytest.mark.parametrize(
    "chosen", [case(design(), quick=True), case(design("sw"), quick=False)], ids=label
)
def test_a_branch_on_a_secret_sign_is_named(chosen):
    found = verdicts(with_planted_leaks(), chosen)
    for trial in SECRETS:
        assert found[trial].verdict == "leak", trial
        assert found[trial].difference.what == "the way that a branch goes", trial
        assert found[trial].difference.place.startswith("planted"), trial
