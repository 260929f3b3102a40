"""The shared way to draw a figure: its size, its fonts, its bytes and the placing of labels."""

import re
from xml.etree import ElementTree

import pytest

from kemsoc.bench.figures import labels, looks, rendering
from outside.figure_faults import faults

CROWD = [(5 + place / 50, 5 + place % 3 / 20) for place in range(9)]


def crowded(label):
    def draw(figure):
        axes = figure.subplots()
        axes.plot(*zip(*CROWD, strict=True), label="$x_1$ <b> 1.234567", **looks.BLUE.line)
        axes.set(xlim=(0, 10), ylim=(0, 10))
        for place, point in enumerate(CROWD):
            label(axes, f"point {place}", point)
        looks.legend_above(figure)

    return draw


def test_labels_of_crowded_points_keep_apart():
    assert faults(crowded(labels.beside)) == []
    in_place = crowded(lambda axes, text, point: axes.annotate(text, point))
    assert "'point 0' collides with 'point 1'" in faults(in_place)


def test_the_other_faults_are_noticed():
    def draw(figure):
        figure.set_figheight(9)
        figure.text(0.9, 0.5, "beyond the edge", fontsize=6)
        labels.beside(figure.subplots(), "too long " * 20, (0.5, 0.5))

    assert [fault[:22] for fault in faults(draw)] == [
        *("3.4 by 9.0 inches", "no room for 'too long "),
        *("'beyond the edge' is s", "'beyond the edge' is c"),
    ]


def test_files_are_one_column_wide_with_truetype_fonts_and_the_same_every_time():
    files = rendering.render(crowded(labels.beside), "crowd.svg", "crowd.pdf")
    assert files == rendering.render(crowded(labels.beside), "crowd.svg", "crowd.pdf")
    pdf = files["crowd.pdf"]
    assert float(re.search(rb"/MediaBox \[ 0 0 ([\d.]+)", pdf)[1]) / 72 == pytest.approx(3.4)
    assert b"/FontFile2" in pdf
    assert not re.search(rb"/Type3|/CreationDate", pdf)
    assert "$x_1$ <b> 1.234567" in ElementTree.fromstring(files["crowd.svg"]).itertext()


def test_series_differ_without_their_colours():
    assert len({look.marker for look in looks.SERIES}) == len(looks.SERIES)
    rivals = [looks.COUPLINGS[name] for name in ("mmio", "dma", "si", "si-mem")]
    assert len({look.dashes for look in rivals}) == len(rivals)
