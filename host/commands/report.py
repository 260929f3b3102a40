"""`kemsoc report`."""

import argparse
import textwrap
from collections.abc import Sequence
from pathlib import Path

from kemsoc.bench.figures import rendering
from kemsoc.bench.records import provenance, report_steps, snapshot, staleness, store
from kemsoc.bench.records.snapshot import Snapshot
from kemsoc.bench.records.staleness import State
from kemsoc.bench.report import current, writing
from kemsoc.bench.report.findings import findings
from kemsoc.bench.report.results import Results
from kemsoc.firmware.catalogue import SCHEMES, find_schemes
from kemsoc.firmware.scheme import Scheme
from kemsoc.firmware.toolchain import cpus
from kemsoc.host import options as shared
from kemsoc.host import workplace
from kemsoc.host.formats.calibration_files import read_calibration
from kemsoc.host.terminal import progress
from kemsoc.sim.zynq import timing
from kemsoc.support import files
from kemsoc.support.errors import RunError, UsageError

_DEFAULT_FOLDER = Path("build/report")
_KIND_NAMES = {
    "cycles": "Runs",
    "transfers": "Transfers",
    "couplings": "Runs of the instruction against the mover",
    "latencies": "Runs with slower RAM",
    "timelines": "Timelines",
    "unit_runs": "Runs beside other designs' circuits",
    "areas": "Areas",
    "unit_areas": "Areas beside other designs' circuits",
    "routes": "Routes",
}
# Routes are only ever imported.
_MEASURED_KINDS = [kind for kind in _KIND_NAMES if kind != "routes"]
_TEXT_WIDTH = 100


def register(commands: shared.Commands) -> None:
    summary = "measure every scheme, and write the findings, the papers' tables and the plots"
    parser = shared.add_command(commands, "report", summary, _report)
    parser.epilog = (
        "A whole report takes two to three CPU hours. Every finished run is kept, so it can "
        "be interrupted, and repeats only what has changed."
    )
    parser.add_argument("schemes", nargs="*", metavar="SCHEME", help="default: all")
    where = parser.add_mutually_exclusive_group()
    where.add_argument("--output-dir", type=Path, metavar="DIR", help=f"default: {_DEFAULT_FOLDER}")
    where.add_argument(
        "--update", action="store_true", help="refresh the checkout's results and docs instead"
    )
    where.add_argument(
        "--status", action="store_true", help="only say which committed results are stale"
    )
    where.add_argument(
        "--readme", action="store_true", help="only measure and rewrite the README's table"
    )
    parser.add_argument(
        "--stored", action="store_true", help="run nothing, and use the committed results"
    )
    parser.add_argument(
        "--only",
        choices=_MEASURED_KINDS,
        metavar="KIND",
        help=f"measure just one kind of result: {', '.join(_MEASURED_KINDS)}",
    )
    parser.add_argument(
        "--import",
        dest="imports",
        action="append",
        default=[],
        type=Path,
        metavar="FILE",
        help="add a routed build's report.json, or the output of `bench --peer --json`; repeatable",
    )
    shared.add_calibration(parser)
    workplace.add_options(parser, "runs")


def _report(options: argparse.Namespace) -> None:
    schemes = find_schemes(options.schemes or SCHEMES)
    of_a_report = {
        "--stored": options.stored,
        "--only": options.only,
        "--import": options.imports,
        "--calibration": options.calibration,
        "--scheduler": options.scheduler,
    }
    if options.status:
        _refuse_beside("--status", of_a_report | {"--jobs": options.jobs})
        _print_status(schemes)
    elif options.readme:
        _refuse_beside("--readme", of_a_report | {"naming a scheme": options.schemes})
        _rewrite_readme(options.jobs)
    else:
        if options.stored:
            running = {"--jobs": options.jobs, "--scheduler": options.scheduler}
            _refuse_beside("--stored", running | {"--only": options.only})
        if options.stored and options.update:
            _refuse_beside("--update --stored", {"naming a scheme": options.schemes})
        _write_report(options, schemes)


def _refuse_beside(mode: str, others: dict[str, object]) -> None:
    for name, value in others.items():
        if value:
            raise UsageError(f"{name} has no effect with {mode}")


def _print_status(schemes: Sequence[Scheme]) -> None:
    print(f"The committed results are {snapshot.load().phrase}.")
    verdicts = staleness.verdicts(store.load_all(), schemes)
    for kind, name in _KIND_NAMES.items():
        of_kind = [verdict for verdict in verdicts if verdict.kind == kind]
        counts = (f"{sum(v.state is state for v in of_kind)} {state.value}" for state in State)
        print(f"\n{name}: {', '.join(counts)}")
        for state in (State.STALE, State.MISSING):
            for line in _listed(of_kind, state):
                text = f"{state.value}: {line}"
                print(
                    textwrap.fill(text, _TEXT_WIDTH, initial_indent="  ", subsequent_indent=" " * 6)
                )


def _listed(verdicts: Sequence[staleness.Verdict], state: State) -> list[str]:
    """The lines that name all results in this state. A scheme's runs share one line."""
    lines = [v.label for v in verdicts if v.state is state and not v.subject]
    for scheme in dict.fromkeys(v.subject for v in verdicts if v.state is state and v.subject):
        runs = [verdict for verdict in verdicts if verdict.subject == scheme]
        labels = [verdict.label for verdict in runs if verdict.state is state]
        is_all = len(labels) == len(runs)
        lines.append(f"{scheme}, all {len(runs)}" if is_all else f"{scheme} on {', '.join(labels)}")
    return lines


def _rewrite_readme(jobs: int | None) -> None:
    _require_checkout("--readme")
    files.check_writable(current.README)
    current.block_in(current.README.read_text("utf-8"))  # fail before the runs
    todo = list(map(report_steps.run_step, current.RUNS))
    fresh, failures = report_steps.collect(todo, {}, progress.observer(), jobs)
    _raise_failures(failures, len(todo), "the README stays as it was")
    page = current.README.read_text("utf-8")
    page = current.refilled(page, fresh["cycles"], cpus.compiler_version())
    files.write_all([files.Output(current.README, page.encode())])
    print(f"The table in {current.README} is current")


def _require_checkout(option: str) -> None:
    if not all(page.exists() for page in writing.DOCS_PAGES):
        raise UsageError(f"{option} needs a checkout, and {provenance.CHECKOUT} is not one")


def _write_report(options: argparse.Namespace, schemes: Sequence[Scheme]) -> None:
    # Imported here, because it loads msgspec, which would slow every command's start.
    from kemsoc.bench.records import imported_results

    if options.update and options.calibration:
        raise UsageError("the committed results use the assumed parameters: leave out --update")
    model = read_calibration(options.calibration) if options.calibration else timing.ASSUMED
    imported = [imported_results.read(path) for path in options.imports]
    for path, kinds in zip(options.imports, imported, strict=True):
        if not all(record["commit"] for records in kinds.values() for record in records):
            progress.say(f"{path} does not name the commit that made it, so its records name none")
    if options.update:
        _require_checkout("--update")
    todo = [] if options.stored else report_steps.steps(schemes)
    todo = [step for step in todo if options.only in (None, step.kind)]
    if options.only and not todo:
        raise UsageError(f"--only {options.only} has nothing to measure for these schemes")
    rendering.require_matplotlib()
    folder = writing.DOCS_FOLDER if options.update else options.output_dir or _DEFAULT_FOLDER
    writing.prepare(folder)

    committed = store.load_all()
    # Without --update or --stored, only the committed routes and outside baseline are reused.
    uses_all = options.update or options.stored
    earlier = committed if uses_all else {kind: committed[kind] for kind in imported_results.KINDS}
    remote = workplace.chosen_cluster(options)
    fresh, failures = report_steps.collect(todo, earlier, progress.observer(), options.jobs, remote)
    shown = list(SCHEMES.values()) if options.update else schemes
    records: store.Stored = store.merged(earlier, fresh, *imported)
    # Redrawing the snapshot keeps all its records, even those that the plan no longer has.
    if not (options.update and (options.stored or options.only)):
        records = report_steps.planned(records, shown)
    is_whole = bool(todo) and len(schemes) == len(SCHEMES) and not (failures or options.only)
    origin = _snapshot_after(is_whole, bool(imported or todo)) if uses_all else None
    results = Results(records, model, origin)

    texts = writing.for_checkout(results) if options.update else writing.for_folder(results, folder)
    writing.write(texts, folder)
    for verdict, evidence in findings(results):
        print(textwrap.fill(f"{verdict} {evidence}", _TEXT_WIDTH), end="\n\n")
    print(f"The report is {folder / writing.PAGE}")

    fate = "the checkout keeps its earlier results of them" if options.update else "left out"
    _raise_failures(failures, len(todo), fate)


def _snapshot_after(is_whole: bool, has_new_records: bool) -> Snapshot:
    """Only a report in which every run is current makes a new snapshot."""
    present = provenance.commit() or "unknown"
    if is_whole:
        return Snapshot(present)
    earlier = snapshot.load()
    return earlier._replace(amended=present) if has_new_records else earlier


def _raise_failures(failures: Sequence[report_steps.Failure], total: int, fate: str) -> None:
    if failures:
        causes = (f"{label}: {textwrap.indent(cause, '    ').strip()}" for label, cause in failures)
        raise RunError("\n  ".join([f"{len(failures)} of {total} runs failed ({fate}):", *causes]))
