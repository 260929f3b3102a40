"""Tables 3, 4, 6, 7 and 8 of Farahmand et al., with our figures beside theirs."""

from collections.abc import Iterator, Mapping
from itertools import chain, zip_longest

from kemsoc.bench.measuring.measure import Record
from kemsoc.bench.papers import estimate, quoted
from kemsoc.bench.papers.estimate import Trial, products
from kemsoc.bench.report.cells import CIRCUIT_HEADINGS, area_cells, circuit_cells, time_range, under
from kemsoc.bench.report.results import Results, each, joined
from kemsoc.bench.report.table import NONE, Row, Table, figure, percent
from kemsoc.sim.zynq import timing

_PAPER = "paper"
_DRIVERS = ("vendor", "tuned")


def _reference(results: Results, case: tuple[str, str], coupling: str = "sw") -> Record:
    """The paper's software is reference code, whose products are quadratic."""
    return results.software(*case, coupling, "schoolbook")


def _on_zynq(results: Results, case: tuple[str, str]) -> list[Record]:
    return each(results.call, [(*case, "zynq", "mul", "wide", driver) for driver in _DRIVERS])


def profiles(results: Results) -> Table:
    def theirs(paper: quoted.Codesign) -> Iterator[Row]:
        times = {"products": paper.product_us}
        times |= {name: (time, time) for name, time in paper.other_functions.items()}
        for name, pair in times.items():
            yield name, *(percent(t / total) for t, total in zip(pair, paper.total_us, strict=True))

    def ours(record: Record) -> list[Row]:
        costs: Mapping[str, int] = {"products": record["product_cycles"], **record["functions"]}
        return [(name, n, percent(n / record["cycles"])) for name, n in list(costs.items())[:4]]

    def rows(scheme: str, operation: str) -> list[Row]:
        software = _reference(results, (scheme, operation))
        codesign = results.call(scheme, operation, "dma", "mul", "wide")
        columns = theirs(quoted.FARAHMAND[scheme, operation]), ours(software), ours(codesign)
        lines = zip_longest(*columns, fillvalue=("", "", ""))
        return under((scheme, operation), ([*chain(*line)] for line in lines))

    return Table(
        "Farahmand et al., Table 3: profiles",
        "The products, and the three other functions that take the most time. The paper's figures "
        "are quoted, as shares of the time on an A53. Ours are measured on the VexRiscv: first in "
        "software with schoolbook products, and then with the DMA at wide and mul. A function's "
        "cycles leave out those of its callees.",
        (
            *("Scheme", "Operation", "Paper's function", "Software", "Codesign"),
            *("Our software", "Cycles", "Share", "Our codesign", "Cycles", "Share"),
        ),
        3,
        joined(rows, quoted.FARAHMAND),
        (5, 8),
    )


def circuits(results: Results) -> Table:
    def rows(scheme: str) -> list[Row]:
        cases = [(scheme, operation) for operation in ("encaps", "decaps")]
        theirs = (quoted.FARAHMAND[case].product_cycles for case in cases)
        ours = (results.call(*case, "si", "mul", "wide")["waiting_cycles"] for case in cases)
        area = area_cells(results.engine_area(scheme, "mul", "wide"))
        return [
            (scheme, _PAPER, *theirs, *circuit_cells(quoted.FARAHMAND_CIRCUITS[scheme])),
            ("", "ours", *ours, *area, NONE, NONE),
        ]

    shell = quoted.FARAHMAND_SHELL
    return Table(
        "Farahmand et al., Table 4: the multiplier",
        "The paper's RTL figures are quoted, from Vivado; its DMA, FIFOs and timer add "
        f"{shell.luts:,} LUTs. Our cycles are measured, and are those in which SI waits for the "
        "engine at wide and mul. Our area is Yosys's estimate of the whole engine for the same "
        "device family, and comes with no slices and no clock. Our lanes multiply any two 16-bit "
        "operands, where the paper's take a ternary one.",
        (
            *("Scheme", "Whose", "Cycles in encaps", "Cycles in decaps"),
            *CIRCUIT_HEADINGS,
        ),
        2,
        joined(rows, zip(quoted.FARAHMAND_CIRCUITS)),
    )


def timings(results: Results) -> Table:
    def line(whose: str, totals: tuple[float, float], parts: tuple[float, float]) -> Row:
        cells = (figure(value) for a, b in (totals, parts) for value in (a, b, a / b))
        return (whose, *cells, percent(parts[0] / totals[0]))

    def modelled(software: Record, codesign: Record) -> Row:
        remainder = timing.by_activity(timing.Counts.from_record(codesign), results.model.nominal)
        totals = software["microseconds"], codesign["microseconds"]
        parts = totals[0] - remainder["software"], totals[1] - remainder["software"]
        whose, first, _, *others = line(f"A53, {codesign['driver']} driver", totals, parts)
        return (whose, first, time_range(codesign), *others)

    def rows(scheme: str, operation: str) -> list[Row]:
        case = scheme, operation
        paper, software = quoted.FARAHMAND[case], _reference(results, case)
        codesign, mhz = results.call(*case, "dma", "mul", "wide"), quoted.DMA_MHZ
        their_times = (*paper.total_us, paper.total_speedup[0], *paper.product_us)
        their_ratio = figure(paper.product_us[0] / paper.product_us[1])
        lines = [
            (_PAPER, *map(figure, their_times), their_ratio, percent(paper.product_share / 100)),
            *(
                modelled(a53, record)
                for a53 in each(_reference, [(results, case, "zynq-sw")])
                for record in _on_zynq(results, case)
            ),
            line(
                "VexRiscv, DMA",
                (software["cycles"] / mhz, codesign["cycles"] / mhz),
                (software["product_cycles"] / mhz, products(codesign) / mhz),
            ),
        ]
        return under(case, lines)

    return Table(
        "Farahmand et al., Table 6: timing",
        "Microseconds at wide and mul, over software with schoolbook products. The paper's are "
        "quoted. Our A53's are modelled, with the model's range. We take its time for products in "
        "software to be the software time that the codesign saves. The VexRiscv's are measured "
        f"cycles at an assumed {quoted.DMA_MHZ} MHz.",
        (
            *("Scheme", "Operation", "Whose", "Software", "Codesign", "Speed-up"),
            *("Products: software", "Products: hardware", "Products: speed-up", "Share sped up"),
        ),
        3,
        joined(rows, quoted.FARAHMAND),
    )


def overheads(results: Results) -> Table:
    def line(whose: str, transfer: float, compute: float, setup: float) -> Row:
        parts = [round(part) for part in (transfer, compute, setup)]
        return (whose, *parts, sum(parts), percent(1 - parts[1] / sum(parts)))

    def modelled(record: Record) -> Row:
        split = timing.by_activity(timing.Counts.from_record(record), results.model.nominal)
        parts = (split[name] * quoted.DMA_MHZ for name in ("transfer", "waiting", "setup"))
        return line(f"A53, {record['driver']} driver", *parts)

    def rows(scheme: str, operation: str) -> list[Row]:
        case = scheme, operation
        paper, dma = quoted.FARAHMAND[case], results.call(*case, "dma", "mul", "wide")
        lines = [
            line(_PAPER, sum(paper.transfer_cycles), paper.compute_cycles, paper.setup_cycles),
            *map(modelled, _on_zynq(results, case)),
            line("VexRiscv, DMA", *(dma[f"{x}_cycles"] for x in ("transfer", "waiting", "setup"))),
        ]
        return under(case, lines)

    return Table(
        "Farahmand et al., Table 7: communication",
        f"Cycles of the {quoted.DMA_MHZ} MHz bus at wide and mul. The paper's are quoted, our "
        "A53's modelled and the VexRiscv's measured. The paper's input to an encapsulation has "
        "room for a ternary operand only; we send both operands of every product, at 16 bits each.",
        ("Scheme", "Operation", "Whose", "Transfer", "Products", "Set-up", "Total", "Overhead"),
        3,
        joined(rows, quoted.FARAHMAND),
    )


def speedups(results: Results) -> Table:
    def rows(item: Trial) -> list[Row]:
        paper, software = quoted.FARAHMAND[item.name], _reference(results, item.name)
        product_cycles = products(item.dma), item.product_estimate, products(item.si)
        total_cycles = item.dma["cycles"], item.estimate, item.si["cycles"]
        corrected = paper.product_us[0] * quoted.A53_MHZ / products(item.si)
        theirs = (*paper.product_speedup, corrected)
        theirs_in_total = (*paper.total_speedup, estimate.corrected_speedup(item))
        ours = [software["product_cycles"] / cycles for cycles in product_cycles]
        ours += [software["cycles"] / cycles for cycles in total_cycles]
        return [
            (*item.name, _PAPER, *map(figure, (*theirs, *theirs_in_total))),
            ("", "", "VexRiscv", *map(figure, ours)),
        ]

    return Table(
        "Farahmand et al., Table 8: speed-ups, actual and estimated",
        "Over software with schoolbook products. The VexRiscv's DMA and SI are measured at wide "
        "and mul. The paper's DMA and estimate are quoted. We model SI on its platform, as the "
        "time of its own software plus our measured cycles of the products at 1.2 GHz.",
        (
            *("Scheme", "Operation", "Whose", "Products: DMA", "Products: estimate"),
            *("Products: SI", "Total: DMA", "Total: estimate", "Total: SI"),
        ),
        3,
        joined(rows, zip(estimate.trials(results))),
    )
