"""Ciphertexts that fail one check of SVES and pass all others, made with the Python model."""

import functools
import random

from kemsoc.firmware import known_answers
from kemsoc.firmware.catalogue import SCHEMES
from reference import sves as model


@functools.cache
def keys(name):
    record = known_answers.verified_answer(SCHEMES[name])
    return record["pk"], record["sk"]


def _forged(name, message, change):
    """`change` makes the embedded digits from the salt. r is that of the true message."""
    p, (pk, _), rng = model.SETS[name], keys(name), random.Random(name)
    while True:
        salt = rng.randbytes(p.s)
        ct, is_balanced = model.sealed(p, model.blinding(p, pk, message, salt), change(salt))
        if is_balanced:
            return ct


@functools.cache
def malformed(name):
    """Pairs of the check that fails and a ciphertext."""
    p = model.SETS[name]
    short, longest = b"short", bytes(range(1, p.longest + 1))

    def embedding(tail):
        return lambda salt: model.embed(p, salt + tail)

    def with_digits(place, digits):
        def change(salt):
            embedded = model.embed(p, salt + b"\5" + short)
            embedded[place : place + len(digits)] = digits
            return embedded

        return change

    cases = [
        ("blinding", short, embedding(b"\5shirt")),
        ("length", longest, embedding(bytes([p.longest + 1]) + longest)),
        ("length", longest, embedding(b"\xff" + longest)),
        ("padding", short, embedding(b"\5" + short + b"\x80")),
        ("padding", short, embedding(b"\5" + short.ljust(p.longest - 1, b"\0") + b"\1")),
        ("padding", short, with_digits(p.n - 2, [1])),
        ("pair", short, with_digits(p.n - 21, [2, 2])),
        ("pair", short, with_digits(p.n - 3, [2, 2])),
        ("last", short, with_digits(p.n - 1, [1])),
        ("last", short, with_digits(p.n - 1, [2])),
    ]
    return [(check, _forged(name, message, change)) for check, message, change in cases]


@functools.cache
def at_the_edge_of_the_weight_test():
    """Honest ciphertexts of b"edge" under ees401ep1, by their rarest digit and its count less d."""
    p, (pk, _), rng = model.SETS["ees401ep1"], keys("ees401ep1"), random.Random(1)
    found = {}
    while len(found) < 6:
        salt = rng.randbytes(p.s)
        t, embedded = model.blinding(p, pk, b"edge", salt), model.embed(p, salt + b"\4edge")
        masked = model.centred(model.added(embedded, model.mask(p, t)), 3)
        rarest, next_rarest, _ = sorted((-1, 0, 1), key=masked.count)
        if masked.count(rarest) in (p.d - 1, p.d) and masked.count(next_rarest) >= p.d:
            found[rarest, masked.count(rarest) - p.d] = salt, model.sealed(p, t, embedded)[0]
    return found


def without_balance():
    """A public key with h = 0, and a message that cancels its one mask."""
    p, (pk, _) = model.SETS["ees401ep1"], keys("ees401ep1")
    minus_mask = [-digit % 3 for digit in model.mask(p, [0] * p.n)]
    pairs = [min(3 * a + b, 7) for a, b in zip(minus_mask[::2], minus_mask[1::2], strict=False)]
    return pk[:5].ljust(len(pk), b"\0"), model.pack(pairs, 3)[p.s + 1 :]
