"""The report as Markdown, as LaTeX tables and as one HTML page, and its blocks in the docs."""

import base64
import html
import re
import textwrap
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from kemsoc.bench.report import contents, origin
from kemsoc.bench.report.contents import Section
from kemsoc.bench.report.findings import Finding, findings
from kemsoc.bench.report.plots import PLOTS
from kemsoc.bench.report.results import Results
from kemsoc.bench.report.table import Table, as_html, as_latex, as_markdown, markdown_text

_HEADLINE_PLOT = "headline.svg"
# A longer table is folded away on the HTML page.
_OPEN_ROWS = 34
_STYLE = """
body { font: 16px/1.5 system-ui, sans-serif; color: #1b1b1b; background: #fff;
       max-width: 70rem; margin: 2rem auto; padding: 0 1rem }
p, li { max-width: 52rem }
li { margin: .4rem 0 }
h2 { margin-top: 2.6rem; border-bottom: 1px solid #ccc }
nav ul { columns: 2 16rem; max-width: 44rem }
nav li { margin: 0 }
summary { font-weight: 600; margin-top: 1.4rem; cursor: pointer }
details p, figcaption { font-size: .9rem; color: #555; margin: .3rem 0 .6rem }
figure { margin: 1.6rem 0 }
img { max-width: 100% }
.scroll { overflow-x: auto }
table { border-collapse: collapse; font-size: .85rem; font-variant-numeric: tabular-nums }
th, td { padding: .15rem .55rem; text-align: right }
th { vertical-align: bottom; border-bottom: 2px solid #555 }
td { white-space: nowrap }
.t { text-align: left }
td.long { white-space: normal }
tbody tr:nth-child(even) { background: #f4f4f4 }
"""


class Report(NamedTuple):
    """`plots` holds SVG by file name. `snapshot` says which commit the results are of."""

    snapshot: str
    findings: Sequence[Finding]
    tables: Mapping[str, Table]
    plots: Mapping[str, str]

    def sections(self) -> Iterator[Section]:
        for section in contents.SECTIONS:
            items = tuple(x for x in section.items if x in self.tables or x in self.plots)
            if items:
                yield section._replace(items=items)


def markdown(report: Report) -> str:
    def item(name: str) -> str:
        if name in report.plots:
            return f"![{_caption(name)}]({name})\n\n{_caption(name)}"
        return as_markdown(report.tables[name])

    parts = [f"# {contents.TITLE}", "Written by `kemsoc report`.", report.snapshot, contents.KINDS]
    parts += ["## Findings", _markdown_list(report.findings)]
    parts += map(item, report.plots.keys() & {_HEADLINE_PLOT})
    for section in report.sections():
        parts += [f"## {section.title}", section.introduction, *map(item, section.items)]
    return "\n\n".join(filter(None, parts)) + "\n"


def latex(report: Report) -> str:
    names = (name for section in report.sections() for name in section.items)
    parts = [as_latex(report.tables[name], name) for name in names if name in report.tables]
    preface = "% Written by kemsoc report. \\input it after \\usepackage{booktabs,longtable}."
    preface += f"\n% {report.snapshot}" * bool(report.snapshot)
    return "\n\n".join([preface, *parts]) + "\n"


def web_page(report: Report) -> str:
    def item(name: str) -> str:
        if name in report.plots:
            data = base64.b64encode(report.plots[name].encode()).decode()
            caption = html.escape(_caption(name))
            image = f'<img alt="{caption}" src="data:image/svg+xml;base64,{data}">'
            return f"<figure>{image}<figcaption>{caption}</figcaption></figure>"
        table = report.tables[name]
        return (
            f"<details id={name}{' open' * (len(table.rows) <= _OPEN_ROWS)}>"
            f"<summary>{html.escape(table.title)}</summary><p>{html.escape(table.note)}</p>"
            f"<div class=scroll>{as_html(table)}</div></details>"
        )

    sections = list(report.sections())
    parts = [
        "<!doctype html>\n<html lang=en>\n<meta charset=utf-8>",
        '<meta name=viewport content="width=device-width, initial-scale=1">',
        f"<title>{contents.TITLE}</title>\n<style>{_STYLE}</style>\n<h1>{contents.TITLE}</h1>",
        *(f"<p>{html.escape(text)}</p>" for text in [report.snapshot] if text),
        "<ul>",
        *(f"<li><b>{html.escape(a)}</b> {html.escape(b)}" for a, b in report.findings),
        "</ul>",
        *map(item, report.plots.keys() & {_HEADLINE_PLOT}),
        f"<p>{html.escape(contents.KINDS)}</p>",
        "<nav><ul>",
        *(f"<li><a href=#s{n}>{html.escape(s.title)}</a>" for n, s in enumerate(sections, 1)),
        "</ul></nav>",
    ]
    for number, section in enumerate(sections, 1):
        parts.append(f"<h2 id=s{number}>{html.escape(section.title)}</h2>")
        parts += [f"<p>{html.escape(text)}</p>" for text in [section.introduction] if text]
        parts += map(item, section.items)
    return "\n".join(parts) + "\n</html>\n"


def refilled(text: str, results: Results) -> str:
    """Refill every `<!-- report NAME -->` ... `<!-- end -->` of a page of the docs.

    A name is `snapshot`, `findings`, `headline-findings` or that of a table. Without its records,
    a block is empty.
    """
    blocks = dict.fromkeys(contents.TABLES, "")
    blocks |= {name: as_markdown(table) for name, table in contents.tables(results).items()}
    blocks["snapshot"] = origin.snapshot(results)
    blocks["findings"] = _markdown_list(findings(results))
    blocks["headline-findings"] = _markdown_list(findings(results, headline_only=True))

    def fill(match: re.Match[str]) -> str:
        return "\n".join(filter(None, (match[1], blocks[match[2]], "<!-- end -->")))

    return re.sub(r"(<!-- report ([\w-]+) -->)\n.*?<!-- end -->", fill, text, flags=re.DOTALL)


def _caption(name: str) -> str:
    return PLOTS[name.removesuffix(".svg")].caption


def markdown_finding(finding: Finding, bullet: str = "") -> str:
    text = f"{bullet}**{markdown_text(finding.verdict)}** {markdown_text(finding.evidence)}"
    return textwrap.fill(text, 100, subsequent_indent=" " * len(bullet), break_on_hyphens=False)


def _markdown_list(items: Sequence[Finding]) -> str:
    return "\n".join(markdown_finding(item, "- ") for item in items)
