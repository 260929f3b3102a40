"""What can be wrong with a `Scheme` that a family's description makes."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

from kemsoc.firmware.kinds.description import Kind
from kemsoc.firmware.kinds.kem.kind import KEM
from kemsoc.firmware.scheme import Generator, Scheme, Status
from kemsoc.isa.choices import Unit
from kemsoc.soc.design import CAPACITIES, NO_OFFLOAD, OFFLOADS

_REASONS = ("forced_leaks", "declassified")
_MAPPINGS = ("sizes", "draws", "defines", "headers", "spare_coins", "stack_bytes", *_REASONS)
# The table of schemes holds the length of a draw in 16 bits.
_MOST_BYTES = 65_535


def problems(scheme: Scheme) -> Iterator[str]:
    """Take only the first problem, because each check relies on the earlier ones having passed."""
    if not _matches(r"[a-z][a-z0-9_-]{0,47}", scheme.name):
        yield "name must be a small letter, then up to 47 small letters, digits, - or _"
    types = {"description": str, "status": Status, "generator": Generator, "kind": Kind}
    for name, kind in types.items():
        if not isinstance(getattr(scheme, name), kind):
            yield f"{name} must be a {kind.__name__}"
    if not _is_count(scheme.n, CAPACITIES[-1]):
        yield f"n must be a whole number from 1 to {CAPACITIES[-1]:,}"
    for name in _MAPPINGS:
        if not isinstance(getattr(scheme, name), Mapping):
            yield f"{name} must be a dict"
    yield from _problems_of_lengths(scheme)
    is_plain_kem = scheme.kind is KEM and "keygen" not in scheme.spare_coins
    if scheme.generator is not Generator.AES256 and not is_plain_kem:
        yield f"the generator {scheme.generator.name} is only for a KEM whose keygen never retries"
    if not is_sequence_of(scheme.units, Unit, (set, frozenset)):
        yield "units must be a set of Unit"
    for part, whole in (
        (Unit.NEGACYCLIC, Unit.MULTIPLIER),
        (Unit.MGF1_SHA256, Unit.SHA256),
        (Unit.LONG_PRIME, Unit.NTT),
    ):
        if part in scheme.units and whole not in scheme.units:
            yield f"units has {part.name}, which is a part of {whole.name}, and needs that too"
    for macro, value in scheme.defines.items():
        if not (_matches(r"[A-Za-z_]\w*", macro) and type(value) in (int, str)):
            yield f"defines must map macros to numbers or text, not {macro!r} to {value!r}"
    for name, text in scheme.headers.items():
        if not (_matches(r"[\w-]+\.h", name) and isinstance(text, str)):
            yield f"headers must map names such as ring.h to their text, and {name!r} does not"
    for name in _REASONS:
        reasons = getattr(scheme, name).items()
        if not all(k in scheme.operations and _matches(".+", v) for k, v in reasons):
            yield f"{name} must map some of {', '.join(scheme.operations)} to a line of text"
    if not _is_plain_slice(scheme.public_in_sk):
        yield "public_in_sk must be a slice of whole numbers, without a step"
    if not is_sequence_of(scheme.sources, str):
        yield "sources must be a list of file names"
    present = [path.name for path in sorted(scheme.folder.glob("[!.]*.c"))]
    if not present:
        yield "the folder has no .c file"
    for name in scheme.sources:
        if name not in present:
            yield f"the source {name} is not among the folder's {', '.join(present)}"


def _problems_of_lengths(scheme: Scheme) -> Iterator[str]:
    *others, last = scheme.kind.sizes
    if set(scheme.sizes) != {*others, last}:
        yield f"sizes must have the keys {' and '.join(filter(None, (', '.join(others), last)))}"
    if not all(_is_count(size) for size in scheme.sizes.values()):
        yield f"sizes must be whole numbers from 1 to {_MOST_BYTES:,}"
    if not set(scheme.operations) <= set(scheme.draws) <= set(scheme.kind.operations):
        yield f"draws must have the keys {', '.join(scheme.operations)}"
    for operation, draws in scheme.draws.items():
        if not (is_sequence_of(draws, int) and all(map(_is_count, draws))):
            yield f"the draws of {operation} must be a list of lengths from 1 to {_MOST_BYTES:,}"
        if draws and not scheme.kind.operations[operation].draws:
            yield f"{operation} cannot draw random bytes"
    levels = (*OFFLOADS, NO_OFFLOAD)
    for name, keys in (("spare_coins", scheme.operations), ("stack_bytes", levels)):
        if not all(k in keys and _is_count(v, 2**31) for k, v in getattr(scheme, name).items()):
            yield f"{name} must map some of {', '.join(keys)} to numbers of bytes"


def _matches(pattern: str, value: object) -> bool:
    return isinstance(value, str) and bool(re.fullmatch(pattern, value, re.ASCII))


def _is_count(value: object, most: int = _MOST_BYTES) -> bool:
    return type(value) is int and 1 <= value <= most


def _is_plain_slice(value: object) -> bool:
    if not isinstance(value, slice) or value.step is not None:
        return False
    return all(end is None or type(end) is int for end in (value.start, value.stop))


def is_sequence_of(value: Any, kind: type, also: tuple[type, ...] = ()) -> bool:
    is_sequence = isinstance(value, (list, tuple, *also))
    return is_sequence and all(isinstance(item, kind) for item in value)
