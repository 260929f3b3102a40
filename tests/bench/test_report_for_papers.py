"""The report's plots, tables and citations are fit for a paper."""

import re
import shutil
import subprocess
import tomllib

import pytest

from kemsoc.bench.papers import quoted
from kemsoc.bench.records import provenance, store
from kemsoc.bench.report import plots, writing
from kemsoc.bench.report.drawings import timeline
from kemsoc.bench.report.results import Results
from kemsoc.firmware.catalogue import SCHEMES
from outside.figure_faults import faults
from samples import made_up_results as made_up

BIBLIOGRAPHY = provenance.CHECKOUT / "docs" / "bibliography.bib"


@pytest.fixture(scope="module")
def snapshot():
    return Results(store.load_all())


@pytest.mark.parametrize("name", plots.PLOTS)
def test_a_plot_fits_a_column_and_no_labels_collide(snapshot, name):
    assert faults(lambda figure: plots.PLOTS[name].draw(figure, snapshot)) == []
    assert b"/MediaBox [ 0 0 244.8 " in (writing.DOCS_FOLDER / f"{name}.pdf").read_bytes()


def test_the_timeline_shows_the_cycles_that_were_counted(snapshot):
    assert len(snapshot.stored["timelines"]) == 4
    for call in snapshot.stored["timelines"]:
        states = timeline.stretches(call, "CPU").values()
        assert sum(length for parts in states for _, length in parts) == call["cycles"]
        for unit, cycles in call["unit_cycles"].items():
            assert sum(length for _, length in timeline.stretches(call, unit)["working"]) == cycles


@pytest.mark.slow
@pytest.mark.parametrize("name", plots.PLOTS)
def test_a_plot_still_fits_with_every_scheme_on_every_coupling(snapshot, name):
    results = Results(snapshot.stored | made_up.stored(list(SCHEMES.values())))
    assert faults(lambda figure: plots.PLOTS[name].draw(figure, results)) == []


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex and booktabs")
def test_latex_sets_every_table_within_the_margins(snapshot, tmp_path, monkeypatch):
    monkeypatch.setattr(plots, "PLOTS", {})
    writing.write(writing.for_folder(snapshot, tmp_path), tmp_path)
    singles = sorted(f"tables/{path.name}" for path in (tmp_path / "tables").iterdir())
    for packages, names in (("", ["tables.tex"]), (",graphicx", singles)):
        (tmp_path / "paper.tex").write_text(
            rf"\documentclass{{article}}\usepackage{{booktabs,longtable{packages}}}"
            r"\setlength{\textwidth}{6.5in}\setlength{\textheight}{9in}\begin{document}"
            + "".join(rf"\input{{{name}}}\clearpage" for name in names)
            + r"\end{document}"
        )
        command = ["pdflatex", "-interaction=nonstopmode", "-draftmode", "paper"]
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=False)
        assert re.findall(r"(?m)^(?:!|Overfull|LaTeX Warning: Float).*", done.stdout) == []
        assert done.returncode == 0


def test_the_bibliography_has_the_titles_that_the_report_names():
    entries = " ".join(re.sub("[{}]", "", BIBLIOGRAPHY.read_text("utf-8")).split())
    for citation in (quoted.FARAHMAND_TITLE, quoted.NGUYEN_TITLE, quoted.LEE_TITLE):
        assert citation.rsplit(", ", 1)[1] in entries


def test_the_citation_file_agrees_with_the_package():
    project = tomllib.loads((provenance.CHECKOUT / "pyproject.toml").read_text("utf-8"))["project"]
    lines = (provenance.CHECKOUT / "CITATION.cff").read_text("utf-8").splitlines()
    assert {
        *(f"version: {project['version']}", f"license: {project['license']}"),
        f"  - name: {project['authors'][0]['name']}",
    } <= set(lines)
