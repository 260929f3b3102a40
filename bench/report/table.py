"""A table, and its Markdown and HTML. Its text stays text in each."""

import html
import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

Cell = str | int
Row = Sequence[Cell]

# Stands for a figure that there is not.
NONE = "n/a"

# Longer text may wrap.
_LONG_IN_HTML = 24


class Table(NamedTuple):
    """The first `text_columns` columns are text, and the others figures.

    `note` says which figures are measured, modelled, estimated or quoted.
    """

    title: str
    note: str
    headings: Sequence[str]
    text_columns: int
    rows: Sequence[Row]
    later_text_columns: Sequence[int] = ()

    @property
    def sides(self) -> str:
        """Each column's alignment, as l or r."""
        text = {*range(self.text_columns), *self.later_text_columns}
        return "".join("rl"[place in text] for place in range(len(self.headings)))


def figure(value: float) -> str:
    """With three significant digits, or as many as stand before the point."""
    return f"{value:,.{2 if abs(value) < 10 else 1 if abs(value) < 100 else 0}f}"


def percent(share: float, sign: str = "") -> str:
    return f"{100 * share:{sign}.1f}%"


def listed(counts: Iterable[int]) -> str:
    """For example "5,313 / 6,791 / 9,163"."""
    return " / ".join(map(cell_text, counts))


def verdict(holds: bool) -> str:
    return "yes" if holds else "no"


def span(values: Iterable[float], pattern: str = "") -> str:
    """From the least to the greatest. `pattern` is a format specification."""
    ordered = sorted(values)
    ends = (format(end, pattern) if pattern else figure(end) for end in (ordered[0], ordered[-1]))
    return " to ".join(dict.fromkeys(ends))


def markdown_text(text: str) -> str:
    return re.sub(r"[\\`*\[\]<>|&]|(?<![^\W_])_|_(?![^\W_])", r"\\\g<0>", text)


def as_markdown(table: Table) -> str:
    rule = ["---" if side == "l" else "--:" for side in table.sides]
    lines = [
        "| " + " | ".join(markdown_text(cell_text(cell)) for cell in row) + " |"
        for row in (table.headings, rule, *table.rows)
    ]
    return f"**{markdown_text(table.title)}.** {markdown_text(table.note)}\n\n" + "\n".join(lines)


def as_html(table: Table) -> str:
    """The bare table; the page places its title and note."""

    def cell(tag: str, place: int, text: str) -> str:
        kind = "t long" if len(text) > _LONG_IN_HTML else "t"
        style = f' class="{kind}"' if table.sides[place] == "l" else ""
        return f"<{tag}{style}>{html.escape(text)}"

    def line(row: Row, tag: str) -> str:
        return f"<tr>{''.join(cell(tag, place, cell_text(x)) for place, x in enumerate(row))}\n"

    body = "".join(line(row, "td") for row in table.rows)
    return f"<table>\n<thead>{line(table.headings, 'th')}<tbody>\n{body}</table>"


def cell_text(cell: Cell) -> str:
    return f"{cell:,}" if isinstance(cell, int) else cell
