"""Tables 4, 5 and 6 of Nguyen et al., whose experiment is our level mul."""

from kemsoc.bench.papers import quoted
from kemsoc.bench.report.cells import CIRCUIT_HEADINGS, area_cells, circuit_cells, time_range
from kemsoc.bench.report.results import Results, each, joined, maybe
from kemsoc.bench.report.table import NONE, Row, Table, figure, percent
from kemsoc.sim.zynq import timing


def circuits(results: Results) -> Table:
    def rows(scheme: str) -> list[Row]:
        return [
            (scheme, "paper", *circuit_cells(quoted.NGUYEN_CIRCUITS[scheme])),
            ("", "ours", *area_cells(results.engine_area(scheme, "mul")), NONE, NONE),
        ]

    measured = (name for name in quoted.NGUYEN_CIRCUITS if name in results.schemes)
    return Table(
        "Nguyen et al., Table 4: area",
        "The paper's RTL figures are quoted, from Vivado, for the transform unit of one parameter "
        "set. Ours is Yosys's estimate for the same device family, of the whole engine at medium "
        "and mul, with its registers and command queue.",
        ("Scheme", "Whose", *CIRCUIT_HEADINGS),
        2,
        joined(rows, zip(measured)),
    )


def transfers(results: Results) -> Table:
    def rows(scheme: str, operation: str) -> list[Row]:
        paper = quoted.NGUYEN[scheme, operation]
        theirs = figure(paper.transfer_us), percent(paper.overhead / 100)
        lines: list[Row] = [(scheme, operation, "paper", paper.bytes_in, paper.bytes_out, *theirs)]
        if record := maybe(results.call, scheme, operation, "zynq", "mul"):
            split = timing.by_activity(timing.Counts.from_record(record), results.model.nominal)
            moving = split["transfer"] + split["setup"]
            sizes = [record["dma_sent_bytes"], record["dma_received_bytes"]]
            share = percent(moving / record["microseconds"])
            lines.append(("", "", "A53, tuned driver", *sizes, figure(moving), share))
        for coupling in ("dma", "si"):
            record = results.call(scheme, operation, coupling, "mul")
            moving = record["transfer_cycles"] + record["setup_cycles"]
            cells = figure(moving / quoted.DMA_MHZ), percent(moving / record["cycles"])
            lines.append(("", "", f"VexRiscv, {coupling.upper()}", NONE, NONE, *cells))
        return lines

    return Table(
        "Nguyen et al., Table 5: transfers",
        "Transfer and set-up at medium and mul. The paper's bare-metal figures are quoted. Our "
        "A53's DMA bytes are exact and its time is modelled; the VexRiscv's is measured cycles at "
        f"an assumed {quoted.DMA_MHZ} MHz.",
        ("Scheme", "Operation", "Whose", "Bytes in", "Bytes out", "Microseconds", "Share"),
        3,
        joined(rows, quoted.NGUYEN),
    )


def speedups(results: Results) -> Table:
    def on_a53(scheme: str, operation: str) -> Row:
        software = results.software(scheme, operation, "zynq-sw")
        codesign = results.call(scheme, operation, "zynq", "mul")
        share = 1 - codesign["software_instructions"] / software["instructions"]
        speedup = software["microseconds"] / codesign["microseconds"]
        cells = time_range(software), percent(share), time_range(codesign), figure(speedup)
        return ("", "", "A53, tuned driver", *cells)

    def rows(scheme: str, operation: str) -> list[Row]:
        paper, software = quoted.NGUYEN[scheme, operation], results.software(scheme, operation)
        theirs = figure(paper.software_us), f"{paper.product_share}%", figure(paper.codesign_us)
        lines: list[Row] = [(scheme, operation, "paper", *theirs, figure(paper.speedup))]
        lines += each(on_a53, [(scheme, operation)])
        for coupling in ("dma", "si"):
            record = results.call(scheme, operation, coupling, "mul")
            before, after = (r["cycles"] / quoted.DMA_MHZ for r in (software, record))
            share = percent(1 - record["software_cycles"] / software["cycles"])
            cells = figure(before), share, figure(after), figure(before / after)
            lines.append(("", "", f"VexRiscv, {coupling.upper()}", *cells))
        return lines

    return Table(
        "Nguyen et al., Table 6: speed-ups",
        "Microseconds at medium and mul. The paper's bare-metal figures are quoted. Our A53's are "
        "modelled, with the model's range; the VexRiscv's are measured cycles at an assumed "
        f"{quoted.DMA_MHZ} MHz. Our share of the NTT is the share of the software's time "
        "that the codesign hands to the engine.",
        ("Scheme", "Operation", "Whose", "Software", "Share of the NTT", "Codesign", "Speed-up"),
        3,
        joined(rows, quoted.NGUYEN),
    )
