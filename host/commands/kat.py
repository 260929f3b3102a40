"""`kemsoc kat`."""

import argparse
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from kemsoc.bench import campaign
from kemsoc.firmware.catalogue import SEED_BYTES, equipped, find_scheme
from kemsoc.firmware.image import Image
from kemsoc.firmware.scheme import Scheme
from kemsoc.host import options as shared
from kemsoc.host import progress
from kemsoc.host.vector_files import Record, format_records, read_records
from kemsoc.sim.job import Job, job_firmware, run_job
from kemsoc.soc.design import Design
from kemsoc.support import files
from kemsoc.support.errors import RunError, UsageError
from kemsoc.support.parallel import Task, run_tasks


def register(commands: shared.Commands) -> None:
    summary = "check a known-answer .rsp file, or answer a .req file"
    parser = shared.add_command(commands, "kat", summary, _kat)
    parser.add_argument("scheme", metavar="SCHEME")
    parser.add_argument("file", type=Path, metavar="FILE")
    parser.add_argument(
        "--out", type=Path, metavar="FILE", help="write the answers here (default: standard output)"
    )
    shared.add_design(parser)


def _kat(options: argparse.Namespace) -> None:
    scheme, design = find_scheme(options.scheme), shared.chosen_design(options)
    given = read_records(options.file, {"seed": SEED_BYTES, **scheme.sizes})
    is_request = _is_request(options.file, given, scheme)
    if options.out:
        files.check_writable(options.out)
        files.check_distinct([options.out], [options.file])

    observer = progress.observer()
    image = job_firmware(design, scheme)
    campaign.build_simulators([equipped(design, scheme)], observer)
    tasks = [
        Task(f"record {record.count}", partial(_answer, design, scheme, image, record))
        for record in given
    ]
    answered = run_tasks(f"Running {scheme.name} on {design.label}", tasks, observer)

    wrong = [
        f"{options.file}, line {theirs.line}: record {theirs.count}, field {name}: "
        + _difference(value, ours.fields[name])
        for theirs, ours in zip(given, answered, strict=True)
        for name, value in theirs.fields.items()
        if value != ours.fields[name]
    ]
    if wrong:
        raise RunError("wrong answer\n" + "\n".join(wrong))

    text = format_records(scheme.name, answered)
    if options.out:
        files.write_whole(options.out, text.encode())
    records = f"{len(given)} record{'s' * (len(given) > 1)}"
    if not is_request:
        print(f"{scheme.name}: {records} reproduced on {design.label}")
    elif options.out:
        progress.say(f"{scheme.name}: {records} answered on {design.label}, in {options.out}")
    else:
        print(text, end="")


def _is_request(path: Path, records: Sequence[Record], scheme: Scheme) -> bool:
    """A file must give every answer or none: one that was cut short must not pass for checked."""
    named_rsp = path.suffix.lower() == ".rsp"
    if not named_rsp and all(record.fields.keys() == {"seed"} for record in records):
        return True
    for record in records:
        for name in scheme.sizes:
            if name not in record.fields:
                raise UsageError(
                    f"{path}, line {record.line}, record {record.count}: field {name} is missing; "
                    "a .rsp file gives every answer, and a .req file none"
                )
    return False


def _answer(design: Design, scheme: Scheme, image: Image, record: Record) -> Record:
    seed = record.fields["seed"]
    outputs = run_job(design, scheme, Job(seed=seed), image).outputs
    if outputs.pop("decapsulated") != outputs["ss"]:
        raise RunError(
            f"wrong answer: record {record.count}, field ss: decapsulation gives another secret"
        )
    return replace(record, fields={"seed": seed, **outputs})


def _difference(theirs: bytes, ours: bytes) -> str:
    place = next(i for i, (a, b) in enumerate(zip(theirs, ours, strict=True)) if a != b)
    return f"byte {place} is {theirs[place]:02X} in the file and {ours[place]:02X} on the SoC"
