"""The known answers of a board that encrypts."""

import hashlib
from collections.abc import Sequence
from pathlib import Path

from kemsoc.firmware import known_answers, native
from kemsoc.firmware.scheme import Scheme
from kemsoc.soc.design import Design
from kemsoc.support.templates import render

_TEMPLATE = Path(__file__).with_name("templates") / "encryption_answers.h.j2"
_FIELDS = ("pk", "sk", "ct", "msg")


def answers(_design: Design, schemes: Sequence[Scheme]) -> str:
    largest = {field: max(scheme.sizes[field] for scheme in schemes) for field in _FIELDS}
    largest["salt"] = max(sum(scheme.draws["encrypt"]) for scheme in schemes)
    return render(
        _TEMPLATE,
        largest=largest,
        message_bytes=len(known_answers.verified_answer(schemes[0])["msg"]),
        seed=native.kat_seed(0),
        digests={scheme.identifier: _record_digest(scheme) for scheme in schemes},
    )


def _record_digest(scheme: Scheme) -> bytes:
    record = known_answers.verified_answer(scheme)
    return hashlib.sha3_256(b"".join(record[field] for field in _FIELDS)).digest()
