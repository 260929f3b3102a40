"""A drawing as SVG and PDF, one column wide."""

import io
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, TypeAlias

from kemsoc.bench.figures import labels
from kemsoc.support.errors import RunError

# Matplotlib's, which is imported only when a figure is drawn.
Figure: TypeAlias = Any
Axes: TypeAlias = Any
Drawing: TypeAlias = Callable[[Figure], None]

SUFFIXES = (".svg", ".pdf")
COLUMN_INCHES = 3.4
SMALLEST_POINTS = 7

# Type of the printed size is too small on a screen, so the SVG asks to be shown larger.
_SCREEN_SCALE = 1.5
_STYLE = {
    "figure.figsize": (COLUMN_INCHES, 2.4),
    # Text is measured at this resolution, unhinted, so that its size is that of the vector files.
    "figure.dpi": 288,
    "text.hinting": "no_hinting",
    "text.parse_math": False,
    "figure.constrained_layout.h_pad": 0.03,
    "figure.constrained_layout.w_pad": 0.03,
    # Matplotlib carries DejaVu Sans. A browser that lacks it takes a narrower font.
    "font.sans-serif": ["DejaVu Sans", "Arial", "Helvetica"],
    "font.size": SMALLEST_POINTS,
    "figure.titlesize": 8,
    "figure.labelsize": SMALLEST_POINTS,
    "axes.titlesize": 7.5,
    "axes.titlelocation": "left",
    "axes.titlepad": 4,
    "axes.labelpad": 2,
    "axes.linewidth": 0.5,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "grid.color": "#E0E0E0",
    "grid.linewidth": 0.4,
    "hatch.linewidth": 0.4,
    "patch.linewidth": 0.4,
    "lines.linewidth": 0.9,
    "lines.markersize": 4,
    "lines.markeredgewidth": 0.5,
    "legend.frameon": False,
    "legend.borderpad": 0.1,
    "legend.borderaxespad": 0.2,
    "legend.columnspacing": 1,
    "legend.handletextpad": 0.4,
    "legend.labelspacing": 0.3,
    **{f"{axis}tick.{rank}.width": 0.5 for axis in "xy" for rank in ("major", "minor")},
    **{f"{axis}tick.major.size": 2 for axis in "xy"},
    **{f"{axis}tick.major.pad": 3 for axis in "xy"},
    **{f"{axis}tick.minor.size": 1 for axis in "xy"},
    # Publishers refuse the Type 3 fonts that are the default. 42 is TrueType.
    "pdf.fonttype": 42,
    "svg.fonttype": "none",
    "svg.hashsalt": "kemsoc",
}


def require_matplotlib() -> None:
    try:
        import matplotlib  # noqa: F401
    except ImportError:
        raise RunError(
            "matplotlib was not found: `./kemsoc report` installs it, as part of the Python extra "
            "`report`"
        ) from None


@contextmanager
def laid_out(draw: Drawing) -> Iterator[Figure]:
    """The finished figure. `draw` may set its height, and leaves its width alone."""
    import matplotlib.figure
    import matplotlib.style
    from matplotlib.backends.backend_agg import FigureCanvasAgg

    # "default" keeps the user's matplotlibrc out.
    with matplotlib.style.context(["default", _STYLE]):
        figure: Figure = matplotlib.figure.Figure(layout="constrained")
        FigureCanvasAgg(figure)
        draw(figure)
        # Labels can be placed only once the axes stand still.
        figure.get_layout_engine().execute(figure)
        figure.set_layout_engine(None)
        for axes in figure.axes:
            labels.place(axes)
        yield figure


def render(draw: Drawing, *names: str) -> dict[str, bytes]:
    """The contents of these files, by name. Each name ends in one of SUFFIXES."""
    with laid_out(draw) as figure:
        return {name: _svg(figure) if name.endswith(".svg") else _pdf(figure) for name in names}


def _svg(figure: Figure) -> bytes:
    text = io.StringIO()
    figure.savefig(
        text, format="svg", metadata=dict.fromkeys(("Creator", "Date", "Format", "Type"))
    )
    svg = text.getvalue()
    svg = re.sub(
        r'(width|height)="([\d.]+)pt"',
        lambda size: f'{size[1]}="{float(size[2]) * _SCREEN_SCALE:.0f}pt"',
        svg[svg.index("<svg") :],
        count=2,
    )
    # Hundredths of a point are plenty. That and the lack of indents make the file far smaller.
    svg = re.sub(r"<[^>]+>", lambda tag: re.sub(r"(\d\.\d\d)\d{3,4}\b", r"\1", tag[0]), svg)
    return re.sub(r"(?m)^ +| +$", "", svg).encode()


def _pdf(figure: Figure) -> bytes:
    data = io.BytesIO()
    figure.savefig(
        data, format="pdf", metadata=dict.fromkeys(("Creator", "Producer", "CreationDate"))
    )
    return data.getvalue()
