"""NIST's ACVP vector sets for ML-KEM, as JSON: prompts, expected results, or both in one."""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from kemsoc.firmware.catalogue import SCHEMES
from kemsoc.firmware.scheme import Scheme
from kemsoc.host.formats.key_files import ML_KEM
from kemsoc.support.errors import UsageError, choose

Json = dict[str, Any]
Answers = dict[str, bytes | bool]

VERDICT = "testPassed"

# What each kind of test gives, and what it asks for.
_FUNCTIONS = {
    "keyGen": (("seed",), ("ek", "dk")),
    "encapsulation": (("ek", "m"), ("c", "k")),
    "decapsulation": (("dk", "c"), ("k",)),
    "encapsulationKeyCheck": (("ek",), (VERDICT,)),
    "decapsulationKeyCheck": (("dk",), (VERDICT,)),
}
_OUR_NAMES = {"ek": "pk", "dk": "sk", "c": "ct", "k": "ss"}
_FIXED_SIZES = {"d": 32, "z": 32, "m": 32, "seed": 64}
_HEADER = ("vsId", "algorithm", "mode", "revision", "isSample")


@dataclass(frozen=True)
class Case:
    """One test. `expected` is empty in a prompt."""

    group: int
    number: int
    scheme: Scheme
    function: str
    given: Mapping[str, bytes]
    expected: Answers

    @property
    def label(self) -> str:
        return f"tgId {self.group}, tcId {self.number}"


@dataclass(frozen=True)
class VectorSet:
    """`preamble` is the version object that a server sends first. A response must repeat it."""

    path: Path
    content: Json
    preamble: list[Any] | None

    @property
    def is_results_alone(self) -> bool:
        return not any("parameterSet" in group for group in self.content["testGroups"])


def is_json(text: str) -> bool:
    """A leading bracket is not enough, because a .rsp file may start with `[a section]`."""
    return re.match(r"\s*(\[\s*)?\{", text) is not None


def parse(path: Path, text: str) -> VectorSet:
    try:
        document = json.loads(text)
    except json.JSONDecodeError as error:
        place = f"line {error.lineno}, column {error.colno}"
        raise UsageError(f"{path}, {place}: this is not valid JSON: {error.msg}") from None
    except (RecursionError, ValueError):
        raise UsageError(f"{path} has a number or a nesting too large for ACVP") from None
    preamble = None
    if isinstance(document, list) and 1 <= len(document) <= 2:
        *preamble, document = document
    if not isinstance(document, dict):
        raise UsageError(f"{path} does not hold one ACVP vector set")
    if document.get("algorithm", "ML-KEM") != "ML-KEM":
        raise UsageError(f"{path} is for {document['algorithm']!r:.40}; only ML-KEM is answered")
    seen = set()
    for group in _numbered(document, "testGroups", "tgId", str(path)):
        for test in _numbered(group, "tests", "tcId", f"{path}, tgId {group['tgId']}"):
            if (key := (group["tgId"], test["tcId"])) in seen:
                raise UsageError(f"{path}: tgId {key[0]}, tcId {key[1]} is there twice")
            seen.add(key)
    return VectorSet(path, document, preamble)


def cases(prompt: VectorSet, results: VectorSet | None) -> list[Case]:
    """Every test of `prompt`. Either all have answers, from it or from `results`, or none has."""
    if results and any(results.content.get(k) != prompt.content.get(k) for k in ("vsId", "mode")):
        raise UsageError(f"{results.path} and {prompt.path} differ in vsId or mode")
    source = results or prompt
    answers = {(group["tgId"], test["tcId"]): test for group, test in _tests(source)}
    found = []
    for group, test in _tests(prompt):
        key = group["tgId"], test["tcId"]
        label = "tgId {}, tcId {}".format(*key)
        scheme, function = _kind(prompt, group)
        _, outputs = _FUNCTIONS[function]
        # Older sets give one dk for the whole group.
        given = _inputs(group | test, scheme, function, f"{prompt.path}, {label}")
        answer, where = answers.pop(key, {}), f"{source.path}, {label}"
        expected = {
            name: _verdict(answer, where)
            if name == VERDICT
            else _bytes(answer, name, scheme, where)
            for name in outputs
            if results or answer.keys() & outputs
        }
        found.append(Case(*key, scheme, function, given, expected))

    for group_id, number in answers:
        raise UsageError(f"{source.path}: tgId {group_id}, tcId {number} is not in {prompt.path}")
    unanswered = [case for case in found if not case.expected]
    if 0 < len(unanswered) < len(found):
        raise UsageError(f"{prompt.path}, {unanswered[0].label} has no answer, though others have")
    return found


def format_response(prompt: VectorSet, answered: Sequence[tuple[Case, Answers]]) -> str:
    """The answers, laid out as in NIST's expectedResults.json."""
    groups: dict[int, list[Json]] = {}
    for case, answers in answered:
        fields = {n: v.hex().upper() if isinstance(v, bytes) else v for n, v in answers.items()}
        groups.setdefault(case.group, []).append({"tcId": case.number, **fields})
    response = {name: prompt.content[name] for name in _HEADER if name in prompt.content}
    response["testGroups"] = [{"tgId": group, "tests": tests} for group, tests in groups.items()]
    document = response if prompt.preamble is None else [*prompt.preamble, response]
    return json.dumps(document, indent=2) + "\n"


def _numbered(parent: Json, name: str, key: str, where: str) -> list[Json]:
    items = parent.get(name)
    if not isinstance(items, list) or not items:
        raise UsageError(f"{where}: {name} is missing or empty")
    for place, item in enumerate(items, start=1):
        if not isinstance(item, dict) or type(item.get(key)) is not int:
            raise UsageError(f"{where}: entry {place} of {name} has no whole number as its {key}")
    return items


def _tests(vectors: VectorSet) -> Iterator[tuple[Json, Json]]:
    return ((group, test) for group in vectors.content["testGroups"] for test in group["tests"])


def _kind(prompt: VectorSet, group: Json) -> tuple[Scheme, str]:
    function = group.get("function", prompt.content.get("mode"))
    try:
        name = choose("parameterSet", str(group.get("parameterSet")).lower(), ML_KEM)
        return SCHEMES[name], choose("function", str(function), _FUNCTIONS)
    except UsageError as error:
        raise UsageError(f"{prompt.path}, tgId {group['tgId']}: {error}") from None


def _inputs(fields: Json, scheme: Scheme, function: str, where: str) -> dict[str, bytes]:
    names, outputs = _FUNCTIONS[function]
    if function == "decapsulation" and _key_is_a_seed(fields, where):
        names = ("seed", "c")
    # The key in a key check may have any length.
    sized_by = None if outputs == (VERDICT,) else scheme
    return {
        name: _seed(fields, scheme, where)
        if name == "seed"
        else _bytes(fields, name, sized_by, where)
        for name in names
    }


def _key_is_a_seed(fields: Json, where: str) -> bool:
    """A file may give both a seed and an expanded key. In FIPS203-tr1, `keyFormat` chooses."""
    stated = fields.get("keyFormat", "none")
    if stated not in ("seed", "expanded", "none"):
        raise UsageError(f"{where}: keyFormat must be seed or expanded, and not {stated!r:.40}")
    if stated == "none":
        return "dk" not in fields and bool(fields.keys() & {"seed", "d", "z"})
    return bool(stated == "seed")


def _seed(fields: Json, scheme: Scheme, where: str) -> bytes:
    """A key's seed is d and then z. A file gives them as two fields or as one."""
    if "seed" not in fields:
        return _bytes(fields, "d", scheme, where) + _bytes(fields, "z", scheme, where)
    seed = _bytes(fields, "seed", scheme, where)
    for name, half in (("d", seed[:32]), ("z", seed[32:])):
        if name in fields and _bytes(fields, name, scheme, where) != half:
            raise UsageError(f"{where}: field {name} disagrees with field seed")
    return seed


def _verdict(fields: Json, where: str) -> bool:
    if not isinstance(value := fields.get(VERDICT), bool):
        raise UsageError(f"{where}: field {VERDICT} must be true or false")
    return value


def _bytes(fields: Json, name: str, sized_by: Scheme | None, where: str) -> bytes:
    if name not in fields:
        raise UsageError(f"{where}: field {name} is missing")
    try:
        value = bytes.fromhex(fields[name])
    except (TypeError, ValueError):
        raise UsageError(f"{where}: field {name} is not a string of pairs of hex digits") from None
    if sized_by:
        size = sized_by.sizes[_OUR_NAMES[name]] if name in _OUR_NAMES else _FIXED_SIZES[name]
        if len(value) != size:
            raise UsageError(
                f"{where}: field {name} has {len(value)} bytes, but {sized_by.name} needs {size}"
            )
    return value
