"""The report's plots, each with its caption."""

from collections.abc import Callable
from typing import NamedTuple

from kemsoc.bench.figures import rendering
from kemsoc.bench.papers import lee
from kemsoc.bench.report.drawings import activities, comparisons, timeline, trade_offs
from kemsoc.bench.report.results import Results, each


class Plot(NamedTuple):
    draw: Callable[[rendering.Figure, Results], None]
    caption: str


PLOTS = {
    "headline": Plot(
        comparisons.savings,
        "What is saved when the mover, a DMA engine, carries the data in place of the CPU, and "
        "when commands are instructions in place of bus stores. The cycles are of whole calls at "
        "wide, and each saving is the mean over both settings of the other choice.",
    ),
    "timeline": Plot(
        timeline.draw,
        "One ML-KEM-768 encapsulation on each coupling, at medium with everything offloaded. A "
        "unit is stalled when it holds a command and waits for data, and blank when it has none.",
    ),
    "estimate": Plot(
        comparisons.estimate,
        "The estimate of Farahmand et al. for special instructions, which is our DMA run less its "
        "set-up, beside the measured cycles.",
    ),
    "levels": Plot(
        comparisons.levels, "The speed-up of each coupling at each offload level, at medium."
    ),
    "split": Plot(
        activities.by_coupling,
        "Where the CPU's measured cycles go, in encaps and decaps together. Each panel has its own "
        "scale.",
    ),
    "transfers": Plot(
        trade_offs.transfer_lengths,
        "The cycles of one transfer. From the upright line on, the DMA is faster than SI.",
    ),
    "area": Plot(
        trade_offs.area, "The cycles of encaps and decaps together against area, at medium."
    ),
    "processors": Plot(
        trade_offs.processor_times,
        "The soft core on SI, with measured cycles and an assumed clock, against the A53, whose "
        "time is modelled. Both are at wide. Lines are the model's range.",
    ),
    "lee": Plot(lee.draw, lee.CAPTION),
    "schemes": Plot(
        comparisons.every_scheme,
        "Each coupling against MMIO, for every KEM that has runs on MMIO: encaps and decaps "
        "together, at medium.",
    ),
    "split-all": Plot(
        activities.by_scheme,
        "Where the CPU's cycles go in every KEM's encaps and decaps together, at medium.",
    ),
}


def rendered(results: Results) -> dict[str, bytes]:
    """The SVG and the PDF of every plot that has its records, by file name."""

    def files(name: str, plot: Plot) -> dict[str, bytes]:
        names = (name + suffix for suffix in rendering.SUFFIXES)
        return rendering.render(lambda figure: plot.draw(figure, results), *names)

    return {name: data for pair in each(files, PLOTS.items()) for name, data in pair.items()}
