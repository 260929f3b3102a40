"""`kemsoc kat`."""

import argparse
import json
from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import TypeVar

from kemsoc.firmware import known_answers
from kemsoc.firmware.catalogue import KINDS, find_scheme, find_schemes
from kemsoc.firmware.scheme import Scheme
from kemsoc.host import acvp, known_records, x_wing_vectors
from kemsoc.host import options as shared
from kemsoc.host.formats import acvp_files
from kemsoc.host.formats.acvp_files import VectorSet
from kemsoc.host.formats.vector_files import format_records, read_vector_text
from kemsoc.host.serial import ports
from kemsoc.host.target import Target
from kemsoc.host.terminal import progress
from kemsoc.soc.design import Design
from kemsoc.support import files
from kemsoc.support.errors import RunError, UsageError
from kemsoc.support.parallel import Task, run_tasks

# The names that stand for all parameter sets of an algorithm.
_FAMILIES = {name.lower(): item.schemes for name, item in acvp_files.ALGORITHMS.items()}
_KINDS = [kind for kind in KINDS if kind.has_records]
_Answer = TypeVar("_Answer")
_Fields = Mapping[str, bytes | bool]


def register(commands: shared.Commands) -> None:
    summary = "check or answer known-answer tests: a .rsp or .req file, or ACVP JSON"
    parser = shared.add_command(commands, "kat", summary, _kat)
    text = f"for ACVP JSON, {' and '.join(_FAMILIES)} each take all three parameter sets"
    parser.add_argument("scheme", metavar="SCHEME", help=text)
    text = "default: the known answers that come with the scheme"
    parser.add_argument("file", type=Path, nargs="?", metavar="FILE", help=text)
    parser.add_argument(
        "--expected", type=Path, metavar="FILE", help="check an ACVP prompt against these results"
    )
    parser.add_argument(
        "--out",
        type=files.output_path,
        metavar="FILE",
        help="write the answers here (default: standard output)",
    )
    shared.add_design(parser)
    ports.add_port(parser)


def _kat(options: argparse.Namespace) -> None:
    names = _FAMILIES.get(options.scheme, [options.scheme])
    schemes, design = find_schemes(names, *_KINDS), shared.chosen_design(options)
    if options.file is None:
        _run_stored(options, design, schemes)
        return
    text = read_vector_text(options.file)
    if acvp_files.is_json(text) and options.scheme == x_wing_vectors.SCHEME:
        _run_x_wing(options, design, text, schemes[0])
    elif acvp_files.is_json(text):
        _run_acvp(options, design, text, schemes)
    elif options.expected:
        raise UsageError(f"--expected goes with ACVP JSON, which {options.file} is not")
    else:
        _run_records(options, design, text)


def _run_stored(options: argparse.Namespace, design: Design, schemes: Sequence[Scheme]) -> None:
    """Check the answers whose digests a scheme's family keeps."""
    for name in ("expected", "out"):
        if getattr(options, name):
            raise UsageError(f"--{name} goes with a FILE of tests")
    counts = {scheme: list(map(int, known_answers.digests(scheme))) for scheme in schemes}

    def check(scheme: Scheme, count: int) -> None:
        result = target.test(scheme, scheme.kind.workload.known_job(scheme, count))
        answers = known_answers.without_recovered(scheme, count, result.outputs, target.label)
        known_answers.check(scheme, count, answers, target.label)

    with ports.open_target(options, design, schemes) as target:
        for scheme, own in counts.items():
            tasks = [Task(f"record {count}", partial(check, scheme, count)) for count in own]
            _run_on(target, scheme, tasks)
            records = _counted(len(own), "stored record")
            print(f"{scheme.name}: {records} reproduced on {target.label}")


def _run_records(options: argparse.Namespace, design: Design, text: str) -> None:
    scheme = find_scheme(options.scheme, *_KINDS)
    given, is_request = known_records.read(options.file, scheme, text)
    _check_output(options.out, [options.file])

    with ports.open_target(options, design, [scheme]) as target:
        tasks = [
            Task(f"record {record.count}", partial(known_records.answer, target, scheme, record))
            for record in given
        ]
        answered = _run_on(target, scheme, tasks)
    _check_answers(
        (f"{options.file}, line {theirs.line}: record {theirs.count}", theirs.fields, ours.fields)
        for theirs, ours in zip(given, answered, strict=True)
    )
    records = f"{scheme.name}: {_counted(len(given), 'record')}"
    _conclude(options.out, format_records(scheme.name, answered), records, target, is_request)


def _run_x_wing(options: argparse.Namespace, design: Design, text: str, scheme: Scheme) -> None:
    for name in ("expected", "out"):
        if getattr(options, name):
            raise UsageError(f"--{name} does not go with X-Wing's vectors, which are only checked")
    given = dict(enumerate(x_wing_vectors.read(options.file, text, scheme), start=1))
    with ports.open_target(options, design, [scheme]) as target:
        answer = partial(x_wing_vectors.answer, target, scheme)
        tasks = [Task(f"vector {number}", partial(answer, each)) for number, each in given.items()]
        answered = _run_on(target, scheme, tasks)
    _check_answers(
        (f"{options.file}, vector {number}", theirs, ours)
        for (number, theirs), ours in zip(given.items(), answered, strict=True)
    )
    print(f"{scheme.name}: {_counted(len(given), 'vector')} reproduced on {target.label}")


def _run_acvp(
    options: argparse.Namespace, design: Design, text: str, wanted: Sequence[Scheme]
) -> None:
    family = next((name for name, sets in _FAMILIES.items() if wanted[0].name in sets), None)
    if not family:
        raise UsageError(f"{options.file} is JSON, and ACVP has no tests of {options.scheme}")
    prompt, results = _acvp_sets(acvp_files.parse(options.file, text), options.expected)
    every = acvp_files.cases(prompt, results)
    cases = [case for case in every if case.scheme in wanted]
    if not cases:
        present = ", ".join(dict.fromkeys(case.scheme.name for case in every))
        raise UsageError(f"{prompt.path} has no test of {options.scheme}, only of {present}")
    _check_output(options.out, [prompt.path, (results or prompt).path])

    schemes = list(dict.fromkeys(case.scheme for case in cases))
    with ports.open_target(options, design, schemes) as target:
        answers = acvp.answer_all(target, cases, progress.observer())
    answered = list(zip(cases, answers, strict=True))
    source = (results or prompt).path
    _check_answers((f"{source}, {case.label}", case.expected, ours) for case, ours in answered)
    if others := len(every) - len(cases):
        progress.say(f"Left out: {others} of other parameter sets; `kat {family}` takes all")
    tests = f"{options.scheme}: {_counted(len(cases), 'test')}"
    response = acvp_files.format_response(prompt, answered)
    _conclude(options.out, response, tests, target, is_request=not cases[0].expected)


def _acvp_sets(named: VectorSet, expected: Path | None) -> tuple[VectorSet, VectorSet | None]:
    """The prompt and any expected results. Given only results, it reads the prompt beside them."""

    def read(path: Path) -> VectorSet:
        return acvp_files.parse(path, read_vector_text(path))

    if not named.is_results_alone:
        return named, read(expected) if expected else None
    beside = named.path.with_name("prompt.json")
    if expected or beside == named.path or not beside.is_file():
        raise UsageError(
            f"{named.path} names no parameterSet, so it is no prompt; "
            "give the prompt as FILE, and results as --expected"
        )
    return read(beside), named


def _check_output(out: Path | None, inputs: Sequence[Path]) -> None:
    if out:
        files.check_writable(out)
        files.check_distinct([out], inputs)


def _conclude(out: Path | None, answers: str, what: str, target: Target, is_request: bool) -> None:
    if out:
        files.write_whole(out, answers.encode())
    if not is_request:
        print(f"{what} reproduced on {target.label}")
    elif out:
        progress.say(f"{what} answered on {target.label}, in {out}")
    else:
        print(answers, end="")


def _run_on(target: Target, scheme: Scheme, tasks: Sequence[Task[_Answer]]) -> list[_Answer]:
    title = f"Running {scheme.name} on {target.label}"
    return run_tasks(title, tasks, progress.observer(), target.jobs)


def _counted(number: int, noun: str) -> str:
    return f"{number} {noun}" if number == 1 else f"{number} {noun}s"


def _check_answers(tests: Iterable[tuple[str, _Fields, _Fields]]) -> None:
    """Each test is its place in the file, the fields that the file gives, and our answers."""
    wrong = [
        f"{place}, field {name}: {_difference(value, ours[name])}"
        for place, theirs, ours in tests
        for name, value in theirs.items()
        if value != ours[name]
    ]
    if wrong:
        raise RunError("\n".join(["wrong answer", *wrong]))


def _difference(theirs: bytes | bool, ours: bytes | bool) -> str:
    if isinstance(theirs, bool) or isinstance(ours, bool):
        return f"{json.dumps(theirs)} in the file and {json.dumps(ours)} on the SoC"
    if len(theirs) != len(ours):
        return f"it has {len(theirs)} bytes in the file and {len(ours)} on the SoC"
    place = next(i for i, (a, b) in enumerate(zip(theirs, ours, strict=True)) if a != b)
    return f"byte {place} is {theirs[place]:02X} in the file and {ours[place]:02X} on the SoC"
