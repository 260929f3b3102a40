"""Checking answers against the digests of NIST's known-answer records."""

import hashlib
import json
import re
from collections.abc import Mapping

from kemsoc.firmware import family, native
from kemsoc.firmware.kinds.description import Coins
from kemsoc.firmware.kinds.jobs import Job
from kemsoc.firmware.scheme import Scheme
from kemsoc.support import files
from kemsoc.support.errors import RunError, UsageError

FILE = "known_answers.json"


def check(scheme: Scheme, count: int, answers: Mapping[str, bytes], maker: str) -> None:
    """Raise unless `answers` match the record numbered `count`. `maker` names their source.

    A record with no stored digest is computed by the native build, once that has passed record 0.
    """
    has_records = scheme.kind.has_records
    expected = digests(scheme).get(str(count)) if has_records else None
    if expected is None:
        if has_records:
            verified_answer(scheme)
        expected = digests_of(native.record(scheme, count))
    for field, digest in digests_of(answers).items():
        if digest != expected[field].lower():
            raise RunError(
                f"wrong answer from {maker}: {scheme.name}, count {count}, field {field}"
            )


def without_recovered(
    scheme: Scheme, count: int, outputs: Mapping[str, bytes], maker: str
) -> dict[str, bytes]:
    """Check that each recovered output equals the one that was sent, and return all others."""
    kind = scheme.kind
    for name, operation in kind.operations.items():
        for buffer in set(operation.outputs) & set(outputs):
            if outputs[buffer] != outputs[field := kind.field_of(buffer)]:
                raise RunError(
                    f"wrong answer from {name} of {maker}: {scheme.name}, count {count}, "
                    f"field {field}"
                )
    return {name: data for name, data in outputs.items() if not kind.buffers[name].recovers}


def boot_job(scheme: Scheme, has_engine: bool) -> tuple[Job, str]:
    """The job of a board's self-test and of an export's example, and a remark on its cycles."""
    workload = scheme.kind.workload
    if workload.boot_job:
        return workload.boot_job(scheme, has_engine)
    return workload.known_job(scheme, 0), ""


def boot_answers(scheme: Scheme, job: Job) -> dict[str, bytes]:
    """That job's outputs, from a reference that has passed the scheme's first known answer."""
    if scheme.kind.has_records:
        verified_answer(scheme)
    return scheme.kind.workload.answers(scheme, job)


def verified_answer(scheme: Scheme) -> dict[str, bytes]:
    """All fields of record 0, from the native build and checked against their digests."""
    answers = native.record(scheme, 0)
    check(scheme, 0, answers, "the native build")
    return answers


def digests_of(answers: Mapping[str, bytes]) -> dict[str, str]:
    return {field: hashlib.sha256(value).hexdigest() for field, value in answers.items()}


def digests(scheme: Scheme) -> dict[str, dict[str, str]]:
    """The digests of an outside implementation's records, by count and field."""
    path = scheme.folder / FILE
    advice = "`kemsoc digests` makes the file from another implementation's .rsp files"
    try:
        known = json.loads(files.read_text(path, family.SIZE_LIMIT, "known answers"))
    except UsageError as error:
        raise UsageError(f"{error}; {advice}") from None
    except (ValueError, RecursionError) as error:
        raise UsageError(f"{path} is not JSON: {error}; {advice}") from None
    records = known.get(scheme.name) if isinstance(known, dict) else None
    if not (isinstance(records, dict) and "0" in records):
        raise UsageError(f"{path} has no count 0 of {scheme.name}; {advice}")
    outputs = scheme.kind.outputs(scheme.operations, Coins.OF_RECORD)
    fields = [*scheme.sizes, *map(scheme.kind.field_of, outputs)]
    for count, record in records.items():
        if not re.fullmatch("0|[1-9][0-9]*", count):
            raise UsageError(f"{path}, {scheme.name}: {count!r} is not a count")
        for field in fields:
            digest = record.get(field) if isinstance(record, dict) else None
            if not (isinstance(digest, str) and re.fullmatch("[0-9a-fA-F]{64}", digest)):
                raise UsageError(
                    f"{path}, {scheme.name}, count {count}: {field} needs a SHA-256 digest in hex"
                )
    return records
