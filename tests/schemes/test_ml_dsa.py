"""ML-DSA's native build, against dilithium-py and at the edge of every rule."""

import ctypes
import random

import pytest

from kemsoc.firmware import native
from kemsoc.firmware.catalogue import SCHEMES
from kemsoc.firmware.kinds.signature import workload
from running.on_soc import case
from samples import ml_dsa_cases as cases
from samples.ml_dsa_cases import ORACLES, PURE_PREFIX, RND

REJECTED, INVALID_SECRET_KEY, ATTEMPTS_EXHAUSTED = -1, -5, -24
RULES = {
    *("the bound on z", "a repeated place", "falling places", "an unused byte"),
    *("a count above omega", "falling counts", "the comparison"),
}
every_set = pytest.mark.parametrize("name", ORACLES)
smallest_by_default = pytest.mark.parametrize(
    "name", [case(name, quick=name == "ml-dsa-44") for name in ORACLES]
)
size = ctypes.c_size_t


def sign(name, sk, message):
    """The status and the signature, which starts as all ones."""
    scheme = SCHEMES[name]
    sig = ctypes.create_string_buffer(b"\xff" * scheme.sizes["sig"], scheme.sizes["sig"])
    arguments = (sig, None, message, size(len(message)), None, size(0), sk)
    return native.call(scheme, "crypto_sign_signature_deterministic", *arguments), sig.raw


def verify(name, pk, message, sig):
    arguments = (sig, size(len(sig)), message, size(len(message)), pk)
    return native.call(SCHEMES[name], "crypto_sign_verify", *arguments)


@every_set
def test_keys_and_signatures_are_the_oracle_s(name):
    """The lengths lie around the parts in which a message is absorbed."""
    oracle, generator = ORACLES[name], random.Random(name)
    for length in (0, 2**15, 2**16 + 1):
        seed, message = generator.randbytes(32), generator.randbytes(length)
        pk, sk = oracle._keygen_internal(seed)
        expected = oracle._sign_internal(sk, PURE_PREFIX + message, RND)
        assert workload.keypair(SCHEMES[name], seed) == (pk, sk)
        assert sign(name, sk, message) == (0, expected)
        assert verify(name, pk, message, expected) == 0
        assert verify(name, pk, message + b"\0", expected) == REJECTED


@pytest.mark.slow
@every_set
def test_many_keys_and_signatures_are_the_oracle_s(name):
    oracle = ORACLES[name]
    for seed in (random.Random(count).randbytes(32) for count in range(25)):
        pk, sk = oracle._keygen_internal(seed)
        expected = oracle._sign_internal(sk, PURE_PREFIX + seed, RND)
        assert workload.keypair(SCHEMES[name], seed) == (pk, sk)
        assert sign(name, sk, seed) == (0, expected)
        assert verify(name, pk, seed, expected) == 0


@every_set
def test_each_rule_alone_refuses_a_signature(name):
    signatures = cases.edge_signatures(name)
    assert {rule for signed in signatures.values() for rule in signed.broken} == RULES
    for description, (pk, message, sig, broken) in signatures.items():
        assert len(broken) <= 1, description
        assert verify(name, pk, message, sig) == (REJECTED if broken else 0), description


@smallest_by_default
def test_the_oracle_agrees_on_which_edge_signatures_are_valid(name):
    for description, (pk, message, sig, broken) in cases.edge_signatures(name).items():
        assert ORACLES[name].verify(pk, message, sig) == (not broken), description


@smallest_by_default
def test_each_test_alone_fails_an_attempt_at_its_bound(name):
    for description, (sk, mu, c_tilde, passes) in cases.edge_keys(name).items():
        sig = workload.signature(SCHEMES[name], sk, mu, RND)
        assert sig.startswith(c_tilde) == passes, description
        if passes:
            assert sig == ORACLES[name]._sign_internal(sk, mu, RND, external_mu=True), description


@every_set
def test_a_field_above_two_eta_is_refused_wherever_it_lies(name):
    oracle, sk = ORACLES[name], native.record(SCHEMES[name], 0)["sk"]
    count, most = (oracle.k + oracle.l) * cases.N, 2 * oracle.eta
    untouched = b"\xff" * SCHEMES[name].sizes["sig"]
    for index in (*range(8), *range(cases.N - 1, count, cases.N)):
        assert sign(name, cases.with_field(oracle, sk, index, most), b"")[0] == 0
        for value in range(most + 1, 2 * most):
            damaged = cases.with_field(oracle, sk, index, value)
            assert sign(name, damaged, b"") == (INVALID_SECRET_KEY, untouched), (index, value)


def test_signing_gives_up_on_a_key_that_never_passes():
    status, sig = sign("ml-dsa-44", cases.exhausting_key(), b"")
    assert status == ATTEMPTS_EXHAUSTED and not any(sig)
