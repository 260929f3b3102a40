"""The special-instruction estimate of Farahmand et al., against the measurement.

Their method keeps the cycles of transfer and computation of a DMA run, drops the DMA's set-up, and
runs what it keeps at the CPU's clock. On the VexRiscv SoC everything has one clock already, so
there the method claims the effect of the instruction alone.
"""

from collections.abc import Iterator
from typing import NamedTuple

from kemsoc.bench.measuring.measure import Record
from kemsoc.bench.papers import quoted
from kemsoc.bench.report.results import Results, each, maybe, some
from kemsoc.bench.report.table import NONE, Row, Table, figure, percent, span
from kemsoc.sim.zynq import timing
from kemsoc.soc.design import OFFLOADS

_SETTING = "at wide and mul"


def products(record: Record) -> int:
    """The cycles of the offloaded products. At the level mul, those are all but the software's."""
    return int(record["cycles"] - record["software_cycles"])


class Trial(NamedTuple):
    """One operation on the DMA, from which the estimate follows, and on SI."""

    dma: Record
    si: Record

    @property
    def name(self) -> tuple[str, str]:
        return self.dma["scheme"], self.dma["operation"]

    @property
    def estimate(self) -> int:
        return int(self.dma["cycles"] - self.dma["setup_cycles"])

    @property
    def product_estimate(self) -> int:
        return self.estimate - int(self.dma["software_cycles"])

    @property
    def error(self) -> float:
        return float(self.estimate / self.si["cycles"] - 1)

    @property
    def product_error(self) -> float:
        return self.product_estimate / products(self.si) - 1

    @property
    def predicted_gain(self) -> float:
        return float(self.dma["cycles"] / self.estimate)

    @property
    def measured_gain(self) -> float:
        return float(self.dma["cycles"] / self.si["cycles"])


class Gain(NamedTuple):
    """A predicted gain over DMA is the product of these two."""

    instruction: float
    clock: float


def trial(
    results: Results, scheme: str, operation: str, level: str = "mul", config: str = "wide"
) -> Trial:
    return Trial(*(results.call(scheme, operation, name, level, config) for name in ("dma", "si")))


def trials(results: Results) -> list[Trial]:
    """The paper's experiment."""
    return some(lambda *case: trial(results, *case), quoted.FARAHMAND)


def published_gain(paper: quoted.Codesign) -> Gain:
    """Table 8's gain in two factors: dropping Table 7's set-up, and then raising the clock."""
    actual, estimated = (paper.total_us[0] / speedup for speedup in paper.total_speedup)
    between = actual - paper.setup_cycles / quoted.DMA_MHZ
    return Gain(actual / between, between / estimated)


def modelled_gain(record: Record, parameters: timing.Parameters) -> Gain:
    """The paper's method, applied to our Zynq design. The DMA's latency counts as set-up."""
    counts = timing.Counts.from_record(record)
    terms = timing.terms(counts, parameters)
    between = terms["software"] + terms["stream"] + terms["compute"]
    cycles = counts.pl_transfer_cycles + counts.pl_compute_cycles
    estimated = terms["software"] + cycles / parameters.cpu_mhz
    return Gain(timing.microseconds(counts, parameters) / between, between / estimated)


def corrected_speedup(item: Trial) -> float:
    """The paper's estimated total speed-up, had its products taken our SI's cycles."""
    paper = quoted.FARAHMAND[item.name]
    rest = (
        paper.total_us[0] / paper.total_speedup[1] - paper.product_us[0] / paper.product_speedup[1]
    )
    return paper.total_us[0] / (rest + products(item.si) / quoted.A53_MHZ)


def against_measurement(results: Results) -> Table:
    def row(item: Trial) -> Row:
        return (
            *(*item.name, item.dma["cycles"], item.dma["setup_cycles"]),
            *(item.estimate, item.si["cycles"], percent(item.error, "+")),
            *(item.product_estimate, products(item.si), percent(item.product_error, "+")),
        )

    return Table(
        "The estimate against the measurement",
        f"Cycles on the VexRiscv {_SETTING}. The estimate is the measured DMA run less all its "
        "set-up; SI is measured. A negative error means that the estimate was too hopeful.",
        (
            *("Scheme", "Operation", "DMA", "Its set-up", "Estimate", "SI", "Error"),
            *("Products: estimate", "Products: SI", "Products: error"),
        ),
        2,
        [row(item) for item in trials(results)],
    )


def causes(results: Results) -> Table:
    def row(item: Trial) -> Row:
        setup, software = item.si["setup_cycles"], item.si["software_cycles"]
        moving = products(item.si) - setup - item.product_estimate
        parts = moving, setup, software - item.dma["software_cycles"]
        pair = each(results.call, [(*item.name, name, "mul") for name in ("mmio", "si")])
        control = products(pair[0]) - products(pair[1]) if len(pair) == 2 else NONE
        return (*item.name, item.si["cycles"] - item.estimate, *parts, control)

    return Table(
        "What the estimate leaves out",
        f"Measured cycles {_SETTING}. The miss is SI less the estimate, and the next three columns "
        "add up to it. The software is the same code on both couplings. Its cycles differ because "
        "it lies elsewhere in the direct-mapped caches, and because the DMA's driver flushes them. "
        "So the products are the cleaner test. The last column is what SI saves on the products "
        "against MMIO, at medium.",
        (
            *("Scheme", "Operation", "Miss", "Slower transfer", "Set-up that stays", "Software"),
            "Saved against MMIO",
        ),
        2,
        [row(item) for item in trials(results)],
    )


def at_every_level(results: Results) -> Table:
    def row(config: str, level: str) -> Row:
        items = some(trial, ((results, *case, config) for case in results.cases(levels=[level])))
        return (
            *(config, level, len(items), sum(item.measured_gain > 1 for item in items)),
            span((item.predicted_gain for item in items), ".3f"),
            span((item.measured_gain for item in items), ".3f"),
            span((item.error for item in items), "+.1%"),
        )

    return Table(
        "The same method at every level",
        "Over all measured KEMs and operations. A gain is the DMA's cycles divided by SI's, so SI "
        "is the faster above 1.",
        ("Configuration", "Level", "Cases", "SI wins", "Predicted gain", "Measured gain", "Error"),
        2,
        some(row, ((config, level) for config in ("medium", "wide") for level in OFFLOADS)),
    )


def instruction_and_clock(results: Results) -> Table:
    def on_zynq(item: Trial) -> Iterator[str]:
        for driver in ("vendor", "tuned"):
            found = maybe(results.call, *item.name, "zynq", "mul", "wide", driver)
            gains = modelled_gain(found, results.model.nominal) if found else None
            yield f"{gains.instruction:.2f} x {gains.clock:.2f}" if gains else NONE

    def row(item: Trial) -> Row:
        gain = published_gain(quoted.FARAHMAND[item.name])
        return (
            *(*item.name, figure(gain.instruction * gain.clock), *map(figure, gain)),
            *on_zynq(item),
            *(f"{item.predicted_gain:.3f}", f"{item.measured_gain:.3f}"),
        )

    return Table(
        "The instruction and the clock",
        f"How many times as fast as the DMA special instructions are, {_SETTING}. Dropping the "
        "set-up is the instruction's share, and running transfer and products at 1.2 GHz the "
        "clock's. The paper's shares are derived from its Tables 6 to 8. The Zynq columns are "
        "instruction x clock, modelled. The VexRiscv SoC has one clock, so its gains are the "
        "instruction's alone.",
        (
            *("Scheme", "Operation", "Paper: gain", "Paper: instruction", "Paper: clock"),
            *("Zynq, vendor driver", "Zynq, tuned driver"),
            *("VexRiscv: predicted", "VexRiscv: measured"),
        ),
        2,
        [row(item) for item in trials(results)],
    )
