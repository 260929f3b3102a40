"""The files of a report: in a folder of its own, or as the checkout's results and docs."""

from collections.abc import Mapping
from pathlib import Path

from kemsoc.bench.records import provenance, snapshot, store
from kemsoc.bench.report import contents, origin, pages, plots
from kemsoc.bench.report.findings import findings
from kemsoc.bench.report.results import Results, each
from kemsoc.support import files

PAGE = "index.html"
DOCS_FOLDER = provenance.CHECKOUT / "docs" / "report"
DOCS_PAGES = (provenance.CHECKOUT / "README.md", provenance.CHECKOUT / "docs" / "results.md")

Files = Mapping[Path, str]


def documents(results: Results, folder: Path) -> Files:
    def drawn(name: str, plot: plots.Plot) -> tuple[str, str]:
        return f"{name}.svg", plots.as_svg(lambda figure: plot.draw(figure, results))

    svgs = dict(each(drawn, plots.PLOTS.items()))
    report = pages.Report(
        origin.snapshot(results), findings(results), contents.tables(results), svgs
    )
    texts = {
        PAGE: pages.web_page(report),
        "report.md": pages.markdown(report),
        "tables.tex": pages.latex(report),
    }
    return {folder / name: text for name, text in (texts | svgs).items()}


def for_folder(results: Results, folder: Path) -> Files:
    records = {
        folder / f"{kind}.{suffix}": encode(records)
        for kind, records in results.stored.items()
        for suffix, encode in (("json", store.as_json), ("csv", store.as_csv))
    }
    return {**documents(results, folder), **records}


def for_checkout(results: Results) -> Files:
    assert results.snapshot is not None
    return {
        **documents(results, DOCS_FOLDER),
        store.FOLDER / snapshot.FILE_NAME: results.snapshot.as_json(),
        **{store.FOLDER / f"{kind}.json": store.as_json(r) for kind, r in results.stored.items()},
        **{page: pages.refilled(page.read_text("utf-8"), results) for page in DOCS_PAGES},
    }


def prepare(folder: Path) -> None:
    """Raise now what would fail after the runs."""
    files.make_folder(folder)
    files.check_writable(folder / PAGE)


def write(texts: Files, folder: Path) -> None:
    """All or none. A plot that an earlier report left, and that this one lacks, goes."""
    files.write_all([files.Output(path, text.encode()) for path, text in texts.items()])
    for stale in {folder / f"{name}.svg" for name in plots.PLOTS} - set(texts):
        stale.unlink(missing_ok=True)
