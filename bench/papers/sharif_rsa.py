"""RSA's exponentiation, beside Table 11 of Sharif's thesis."""

from kemsoc.bench.measuring import winner
from kemsoc.bench.papers import quoted_sharif as thesis
from kemsoc.bench.report.cells import coupling_cells, coupling_headings
from kemsoc.bench.report.results import Results, some
from kemsoc.bench.report.table import NONE, Cell, Row, Table, figure
from kemsoc.firmware.schemes.modexp import family as rsa

INTRODUCTION = (
    f"{thesis.TITLE}, on a Zynq 7020. As there, the CPU walks the exponent and the operands stay "
    "with a Montgomery multiplier."
)


def exponentiations(results: Results) -> Table:
    def row(name: str, bits: int, method: str) -> Row:
        theirs: list[Cell] = [NONE] * 3
        if quoted := thesis.EXPONENTIATIONS.get((bits, method)):
            theirs = [*quoted, figure(quoted[0] / quoted[1])]
        software = results.software(name, method)["cycles"]
        cycles = results.rival_cycles(name, method, "full")
        return (
            *(name, method, *theirs, software, *coupling_cells(results.couplings, cycles)),
            *(figure(software / cycles["si"]), winner.winner(cycles)),
        )

    cases = ((s.name, 8 * s.sizes["modulus"], name) for s in rsa.SCHEMES for name in s.operations)
    return Table(
        "Sharif, Table 11: modular exponentiation",
        "The thesis's cycles are quoted, and we compute its speed-ups from them. It counts cycles "
        "of a 100 MHz timer, while its 17 DSPs run at 200 MHz and its software is RELIC on a "
        "Cortex-A9. Our cycles are measured on one clock, with 34 DSPs in the multiplier. Only the "
        "method fixed takes constant time, and the thesis does not have it. "
        f"{winner.EXPLANATION}",
        (
            *("Scheme", "Method", "Thesis: software", "Thesis: codesign", "Thesis: speed-up"),
            *("Software", *coupling_headings(results.couplings), "SI's speed-up", "Winner"),
        ),
        2,
        some(row, cases),
    )
