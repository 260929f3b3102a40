"""The public functions of a signature scheme, in the native build."""

import ctypes
import random

import pytest

from kemsoc.firmware.catalogue import SCHEMES
from kemsoc.firmware.kinds.signature import fips204, workload
from running.arena import ELSEWHERE, OVERLAP, Arena
from running.on_soc import CHECKOUT
from samples.damage import flipped
from samples.signature_samples import (
    HASHES,
    SCHEME,
    SEED,
    ZEROS,
    formatted,
    keys,
    mu_of,
    prehashed,
    signature_of,
)

SIG = SCHEME.sizes["sig"]
REJECTED, INVALID_SECRET_KEY = -1, -5
CONTEXT_TOO_LONG, WRONG_SIGNATURE_LENGTH, UNKNOWN_PREHASH, WRONG_DIGEST_LENGTH = -25, -26, -27, -28
RND, MESSAGE, CONTEXT = bytes(range(32)), b"a message", b"a context"
UNWRITTEN = 77
size = ctypes.c_size_t


def sized(data):
    """A pointer and a length. Empty bytes become NULL."""
    return data or None, size(len(data))


class Caller(Arena):
    """`length` takes a call's output length, and the next hedged signature draws RND."""

    def __init__(self):
        super().__init__(SCHEME, 4 * ELSEWHERE)
        self.length = size(UNWRITTEN)

    def writing(self, name, offset, *arguments):
        self.library.random_supply(RND, size(len(RND)))
        return self.call(name, self.at(offset), ctypes.byref(self.length), *arguments)

    def written(self, offset=0):
        return self.memory[offset : offset + self.length.value]

    def signed(self, name, *arguments):
        assert self.writing(f"crypto_sign_signature{name}", 1, *arguments) == 0
        return self.written(1)

    def verdict(self, name, sig, *arguments):
        return self.call(f"crypto_sign_verify{name}", *sized(sig), *arguments)

    def refusal(self, name, *arguments):
        """The status of a call that must write nothing."""
        before = self.memory.raw
        status = self.writing(name, 0, *arguments)
        assert (self.memory.raw, self.length.value) == (before, UNWRITTEN)
        return status


@pytest.fixture
def api():
    caller = Caller()
    yield caller
    caller.library.random_supply(None, size(0))


def test_a_key_pair_grows_from_a_seed_even_in_place(api):
    assert api.call("crypto_sign_keypair_internal", api.at(9001), api.at(0), api.at(5, SEED)) == 0
    assert (api.read(9001, "pk"), api.read(0, "sk")) == keys()


@pytest.mark.parametrize("context", [b"", CONTEXT, b"\xff" * 255], ids=len)
@pytest.mark.parametrize("message", [b"", MESSAGE, bytes(range(256)) * 300], ids=len)
def test_each_form_signs_and_verifies_the_formatted_message(api, message, context):
    (pk, sk), m_prime = keys(), formatted(message, context)
    hedged, mu = signature_of(m_prime, RND), mu_of(m_prime)
    given, split = (*sized(message), *sized(context)), (*sized(m_prime[2:]), *sized(m_prime[:2]))
    assert api.signed("_ctx", *given, sk) == hedged
    assert api.signed("_deterministic", *given, sk) == signature_of(m_prime) != hedged
    assert api.signed("_extmu", mu, sk) == hedged
    assert api.signed("_internal", *split, None, sk, 0) == hedged
    assert api.signed("_internal", *split, ZEROS, sk, 0) == signature_of(m_prime)
    assert api.verdict("_ctx", hedged, *given, pk) == 0
    assert api.verdict("_extmu", hedged, mu, pk) == 0
    assert api.verdict("_internal", hedged, *split, pk, 0) == 0
    assert api.verdict("_internal", hedged, *sized(mu), *sized(b""), pk, 1) == 0
    assert api.verdict("", hedged, *sized(message), pk) == (REJECTED if context else 0)
    assert (api.signed("", *sized(message), sk) == hedged) == (not context)
    assert api.verdict("_ctx", hedged, *sized(message + b"\0"), *sized(context), pk) == REJECTED
    assert api.verdict("_extmu", hedged, flipped(mu, -1), pk) == REJECTED


@pytest.mark.parametrize(("number", "name"), list(enumerate(HASHES, 1)))
def test_a_digest_is_signed_with_its_functions_identifier(api, number, name):
    (pk, sk), (_, digest) = keys(), prehashed(name, MESSAGE)
    given, expected = (*sized(digest), *sized(CONTEXT)), formatted(MESSAGE, CONTEXT, name)
    sig = api.signed("_pre_hash_internal", *given, ZEROS, sk, number)
    assert sig == signature_of(expected)
    assert api.verdict("_pre_hash_internal", sig, *given, pk, number) == 0
    assert api.verdict("_ctx", sig, *given, pk) == REJECTED
    ours = fips204.PREHASHES[name.lower()]
    assert (ours.number, ours.digest([MESSAGE[:2], MESSAGE[2:]])) == (number, digest)


def test_bad_arguments_get_their_own_status_and_nothing_is_written(api):
    (pk, sk), sig = keys(), signature_of(formatted(MESSAGE))
    m, none, long = sized(MESSAGE), sized(b""), sized(bytes(256))
    for name in ("_signature_ctx", "_signature_deterministic", "_ctx"):
        assert api.refusal(f"crypto_sign{name}", *m, *long, sk) == CONTEXT_TOO_LONG
    assert api.refusal("crypto_sign_open_ctx", *sized(sig), *long, pk) == CONTEXT_TOO_LONG
    assert api.verdict("_ctx", sig, *m, *long, pk) == CONTEXT_TOO_LONG

    for other in (b"", sig[:-1], sig + b"\0"):
        assert api.verdict("", other, *m, pk) == WRONG_SIGNATURE_LENGTH
    assert api.refusal("crypto_sign_open", *sized(sig[:-1]), pk) == WRONG_SIGNATURE_LENGTH

    for digest_bytes, context, number, status in (
        (32, none, 0, UNKNOWN_PREHASH),
        (32, none, 13, UNKNOWN_PREHASH),
        (32, none, -2, UNKNOWN_PREHASH),
        (31, none, 2, WRONG_DIGEST_LENGTH),
        (32, none, 4, WRONG_DIGEST_LENGTH),
        (32, long, 2, CONTEXT_TOO_LONG),
    ):
        given = (*sized(bytes(digest_bytes)), *context)
        name = "crypto_sign_signature_pre_hash_internal"
        assert api.refusal(name, *given, None, sk, number) == status
        assert api.verdict("_pre_hash_internal", sig, *given, pk, number) == status
    name = "crypto_sign_signature_internal"
    assert api.refusal(name, *sized(bytes(63)), *none, None, sk, 1) == WRONG_DIGEST_LENGTH

    out_of_range = sk[:128] + b"\xff" + sk[129:]
    for name in ("crypto_sign_signature", "crypto_sign"):
        assert api.refusal(name, *m, out_of_range) == INVALID_SECRET_KEY


def test_an_output_length_may_be_null(api):
    pk, sk = keys()
    api.library.random_supply(RND, size(len(RND)))
    assert api.call("crypto_sign", api.at(0), None, *sized(MESSAGE), sk) == 0
    signed = api.at(0), size(SIG + len(MESSAGE))
    assert api.call("crypto_sign_open", api.at(ELSEWHERE), None, *signed, pk) == 0
    assert api.memory[ELSEWHERE : ELSEWHERE + len(MESSAGE) + 1] == MESSAGE + b"\xa5"


@pytest.mark.parametrize("length", [0, 5, 70_000])
@pytest.mark.parametrize("shift", [0, -3, 7, SIG - 1, SIG, SIG + 2, 2 * ELSEWHERE])
def test_a_message_is_signed_and_opened_wherever_it_lies(api, length, shift):
    (pk, sk), message, sm = keys(), random.Random(length).randbytes(length), 1001
    given = api.at(sm + shift, message), size(length)
    assert api.writing("crypto_sign_ctx", sm, *given, *sized(CONTEXT), sk) == 0
    assert api.written(sm) == signature_of(formatted(message, CONTEXT), RND) + message
    signed = api.at(sm), size(SIG + length)
    assert api.writing("crypto_sign_open_ctx", sm + shift, *signed, *sized(CONTEXT), pk) == 0
    assert api.written(sm + shift) == message


def test_a_signature_may_replace_its_message_and_context_but_not_its_key(api):
    sk, expected = keys()[1], signature_of(formatted(MESSAGE, CONTEXT), RND)
    for name, place, tail in (("_signature_ctx", 500, b""), ("_ctx", SIG + 1, MESSAGE)):
        given = api.at(3, MESSAGE), size(len(MESSAGE)), api.at(place, CONTEXT), size(len(CONTEXT))
        assert api.writing(f"crypto_sign{name}", 0, *given, sk) == 0
        assert api.written() == expected + tail
        assert api.writing(f"crypto_sign{name}", 0, *given, api.at(SIG - 1, sk)) == OVERLAP


def test_a_failure_keeps_a_message_that_was_to_be_signed_or_opened_in_place(api):
    pk, sk = keys()
    given = api.at(0, MESSAGE), size(len(MESSAGE))
    assert (
        api.writing("crypto_sign", 0, *given, sk[:128] + b"\xff" + sk[129:]) == INVALID_SECRET_KEY
    )
    assert api.memory[: len(MESSAGE)] == MESSAGE
    forged = signature_of(formatted(MESSAGE)) + flipped(MESSAGE, 0)
    assert api.writing("crypto_sign_open", 0, api.at(0, forged), size(len(forged)), pk) == REJECTED
    assert (api.length.value, api.memory[: len(forged)]) == (0, forged)


@pytest.mark.parametrize("name", fips204.PARAMETERS)
def test_the_manual_names_the_measured_messages(name):
    scheme, page = SCHEMES[name], (CHECKOUT / "docs" / "signatures.md").read_text("utf-8")
    repeated = workload.repeated(scheme)
    first, fifth = (job.inputs["msg"][0] for job in (workload.known_job(scheme, 0), repeated.job))
    assert f"| {name} | {first} | {fifth} | {repeated.expected_attempts} |" in page
