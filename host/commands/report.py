"""`kemsoc report`."""

import argparse
import textwrap
from pathlib import Path

from kemsoc.bench import collect, imports, provenance, store
from kemsoc.bench.report import plots, writing
from kemsoc.bench.report.findings import findings
from kemsoc.bench.report.results import Results
from kemsoc.firmware.catalogue import SCHEMES, find_schemes
from kemsoc.host import options as shared
from kemsoc.host import progress
from kemsoc.host.calibration_files import read_calibration
from kemsoc.sim.zynq import timing
from kemsoc.support.errors import RunError, UsageError

_DEFAULT_FOLDER = Path("build/report")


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
    parser.add_argument(
        "--stored", action="store_true", help="run nothing, and use the committed results"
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
    shared.add_jobs(parser, "runs")


def _report(options: argparse.Namespace) -> None:
    schemes = find_schemes(options.schemes or SCHEMES)
    if options.update and options.calibration:
        raise UsageError("the committed results use the assumed parameters: leave out --update")
    model = read_calibration(options.calibration) if options.calibration else timing.ASSUMED
    imported = [imports.read(path) for path in options.imports]
    if options.update and not all(page.exists() for page in writing.DOCS_PAGES):
        raise UsageError(f"--update needs a checkout, and {provenance.CHECKOUT} is none")
    plots.require_matplotlib()
    folder = writing.DOCS_FOLDER if options.update else options.output_dir or _DEFAULT_FOLDER
    writing.prepare(folder)

    committed = store.load_all()
    # A report of your own measures for itself whatever it can.
    uses_all = options.update or options.stored
    earlier = committed if uses_all else {kind: committed[kind] for kind in imports.KINDS}
    todo = [] if options.stored else collect.steps(schemes)
    fresh, failures = collect.collect(todo, earlier, progress.observer(), options.jobs)
    shown = list(SCHEMES.values()) if options.update else schemes
    results = Results(collect.planned(store.merged(earlier, fresh, *imported), shown), model)

    texts = writing.for_checkout(results) if options.update else writing.for_folder(results, folder)
    writing.write(texts, folder)
    for verdict, evidence in findings(results):
        print(textwrap.fill(f"{verdict} {evidence}", 100), end="\n\n")
    print(f"The report is {folder / writing.PAGE}")

    if failures:
        fate = "the checkout keeps its earlier results of them" if options.update else "left out"
        causes = (f"{label}: {textwrap.indent(cause, '    ').strip()}" for label, cause in failures)
        raise RunError(
            "\n  ".join([f"{len(failures)} of {len(todo)} runs failed ({fate}):", *causes])
        )
