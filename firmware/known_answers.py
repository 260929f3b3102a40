"""Checking answers against the digests of NIST's known-answer records."""

import hashlib
import json
from collections.abc import Mapping
from pathlib import Path

from kemsoc.firmware import native
from kemsoc.firmware.scheme import Scheme
from kemsoc.support.errors import RunError

# SHA-256 of each field, by scheme and count, from records that outside implementations made.
_DIGESTS = json.loads(Path(__file__).with_suffix(".json").read_text())


def check(scheme: Scheme, count: int, answers: Mapping[str, bytes], maker: str) -> None:
    """Raise unless `answers` are that record's. Counts with no digest go to the native build."""
    expected = _DIGESTS[scheme.name].get(str(count))
    if expected is None:
        verified_answer(scheme)
        fields = native.record(scheme, count)
        expected = {field: hashlib.sha256(value).hexdigest() for field, value in fields.items()}
    for field, value in answers.items():
        if hashlib.sha256(value).hexdigest() != expected[field]:
            raise RunError(
                f"wrong answer from {maker}: {scheme.name}, count {count}, field {field}"
            )


def verified_answer(scheme: Scheme) -> dict[str, bytes]:
    """Record 0 in full."""
    answers = native.record(scheme, 0)
    check(scheme, 0, answers, "the native build")
    return answers
