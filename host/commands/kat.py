"""`kemsoc kat`."""

import argparse
import json
from collections.abc import Collection, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from kemsoc.firmware.catalogue import KINDS, find_scheme
from kemsoc.firmware.kinds.description import SEED_BYTES, Coins
from kemsoc.firmware.scheme import Scheme
from kemsoc.host import acvp
from kemsoc.host import options as shared
from kemsoc.host.formats import acvp_files
from kemsoc.host.formats.acvp_files import VectorSet
from kemsoc.host.formats.key_files import ML_KEM
from kemsoc.host.formats.vector_files import Record, format_records, read_records, read_vector_text
from kemsoc.host.serial import ports
from kemsoc.host.target import Target
from kemsoc.host.terminal import progress
from kemsoc.soc.design import Design
from kemsoc.support import files
from kemsoc.support.errors import RunError, UsageError
from kemsoc.support.parallel import Task, run_tasks

_ALL_ML_KEM = "ml-kem"
_KINDS = [kind for kind in KINDS if kind.has_records]


def register(commands: shared.Commands) -> None:
    summary = "check or answer known-answer tests: a .rsp or .req file, or ACVP JSON"
    parser = shared.add_command(commands, "kat", summary, _kat)
    text = f"for ACVP JSON, `{_ALL_ML_KEM}` takes all three parameter sets"
    parser.add_argument("scheme", metavar="SCHEME", help=text)
    parser.add_argument("file", type=Path, metavar="FILE")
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
    if options.scheme != _ALL_ML_KEM:
        find_scheme(options.scheme, *_KINDS)
    design = shared.chosen_design(options)
    text = read_vector_text(options.file)
    if acvp_files.is_json(text):
        _run_acvp(options, design, text)
    elif options.expected:
        raise UsageError(f"--expected goes with ACVP JSON, which {options.file} is not")
    else:
        _run_records(options, design, text)


def _run_records(options: argparse.Namespace, design: Design, text: str) -> None:
    scheme = find_scheme(options.scheme, *_KINDS)
    kind = scheme.kind
    fields = map(kind.field_of, kind.outputs(scheme.operations, Coins.OF_RECORD))
    sizes = {field: kind.size(scheme, field) for field in (*scheme.sizes, *fields)}
    given = read_records(options.file, {"seed": SEED_BYTES, **sizes}, text)
    if is_request := _is_request(options.file, given, sizes):
        given = [replace(record, fields={"seed": record.fields["seed"]}) for record in given]
    _check_lengths(options.file, given)
    _check_output(options.out, [options.file])

    with ports.open_target(options, design, [scheme]) as target:
        tasks = [
            Task(f"record {record.count}", partial(_answer, target, scheme, record))
            for record in given
        ]
        title = f"Running {scheme.name} on {target.label}"
        answered = run_tasks(title, tasks, progress.observer(), target.jobs)

    wrong = [
        f"{options.file}, line {theirs.line}: record {theirs.count}, field {name}: "
        + _difference(value, ours.fields[name])
        for theirs, ours in zip(given, answered, strict=True)
        for name, value in theirs.fields.items()
        if value != ours.fields[name]
    ]
    if wrong:
        raise RunError("wrong answer\n" + "\n".join(wrong))

    records = f"{scheme.name}: {len(given)} record{'s' * (len(given) > 1)}"
    _conclude(options.out, format_records(scheme.name, answered), records, target, is_request)


def _run_acvp(options: argparse.Namespace, design: Design, text: str) -> None:
    if options.scheme not in (_ALL_ML_KEM, *ML_KEM):
        raise UsageError(f"{options.file} is JSON, and ACVP has no tests of {options.scheme}")
    prompt, results = _acvp_sets(acvp_files.parse(options.file, text), options.expected)
    every = acvp_files.cases(prompt, results)
    cases = [case for case in every if options.scheme in (_ALL_ML_KEM, case.scheme.name)]
    if not cases:
        present = ", ".join(dict.fromkeys(case.scheme.name for case in every))
        raise UsageError(f"{prompt.path} has no test of {options.scheme}, only of {present}")
    _check_output(options.out, [prompt.path, (results or prompt).path])

    schemes = list(dict.fromkeys(case.scheme for case in cases))
    with ports.open_target(options, design, schemes) as target:
        answers = acvp.answer_all(target, cases, progress.observer())
    answered = list(zip(cases, answers, strict=True))
    wrong = [
        f"{(results or prompt).path}, {case.label}, field {name}: {_difference(value, ours[name])}"
        for case, ours in answered
        for name, value in case.expected.items()
        if value != ours[name]
    ]
    if wrong:
        raise RunError("wrong answer\n" + "\n".join(wrong))
    if others := len(every) - len(cases):
        progress.say(f"Left out: {others} of other parameter sets; `kat {_ALL_ML_KEM}` takes all")
    tests = f"{options.scheme}: {len(cases)} test{'s' * (len(cases) > 1)}"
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


def _is_request(path: Path, records: Sequence[Record], answers: Collection[str]) -> bool:
    """Whether the file has no answers. One with only some is refused, as it may be cut short."""
    named_rsp = path.suffix.lower() == ".rsp"
    if not named_rsp and not any(
        value for record in records for name, value in record.fields.items() if name != "seed"
    ):
        return True
    for record in records:
        for name in answers:
            if name not in record.fields:
                raise UsageError(
                    f"{path}, line {record.line}, record {record.count}: field {name} is missing; "
                    "a .rsp file gives every answer, and a .req file none"
                )
    return False


def _check_lengths(path: Path, records: Sequence[Record]) -> None:
    for record in records:
        message = record.fields.get("msg")
        if message is not None and record.mlen not in (None, len(message)):
            raise UsageError(
                f"{path}, line {record.line}, record {record.count}: mlen is {record.mlen}, but "
                f"field msg has {len(message)} bytes"
            )


def _answer(target: Target, scheme: Scheme, record: Record) -> Record:
    kind, seed = scheme.kind, record.fields["seed"]
    job = replace(kind.workload.known_job(scheme, 0), seed=seed)
    length = len(record.fields["msg"]) if "msg" in record.fields else record.mlen
    if length is not None:
        job = replace(job, inputs={**job.inputs, "mlen": bytes([length])})
    outputs = dict(target.test(scheme, job).outputs)
    for name in [name for name in outputs if kind.buffers[name].recovers]:
        if outputs.pop(name) != outputs[field := kind.field_of(name)]:
            raise RunError(
                f"wrong answer: record {record.count}, field {field}: "
                f"{scheme.operations[-1]} gives another {kind.buffers[name].noun}"
            )
    return replace(record, fields={"seed": seed, **outputs})


def _difference(theirs: bytes | bool, ours: bytes | bool) -> str:
    if isinstance(theirs, bool) or isinstance(ours, bool):
        return f"{json.dumps(theirs)} in the file and {json.dumps(ours)} on the SoC"
    if len(theirs) != len(ours):
        return f"it has {len(theirs)} bytes in the file and {len(ours)} on the SoC"
    place = next(i for i, (a, b) in enumerate(zip(theirs, ours, strict=True)) if a != b)
    return f"byte {place} is {theirs[place]:02X} in the file and {ours[place]:02X} on the SoC"
