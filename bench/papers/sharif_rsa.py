"""RSA's exponentiation, beside Table 11 of Sharif's thesis."""

from kemsoc.bench.papers import quoted_sharif as thesis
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
        mmio, dma, si = results.rivals(name, method, "full")
        ratios = figure(software / si), f"{dma / si:.4f}"
        return (name, method, *theirs, software, mmio, dma, si, *ratios)

    cases = ((s.name, 8 * s.sizes["modulus"], name) for s in rsa.SCHEMES for name in s.operations)
    return Table(
        "Sharif, Table 11: modular exponentiation",
        "The thesis's cycles are quoted, and its speed-ups are their quotients. They are those of "
        "a 100 MHz timer, while its 17 DSPs run at 200 MHz and its software is RELIC on a "
        "Cortex-A9. Ours are measured on one clock, with 34 DSPs in the multiplier. Only fixed "
        "takes constant time, and the thesis lacks it.",
        (
            *("Scheme", "Method", "Thesis: software", "Thesis: codesign", "Thesis: speed-up"),
            *("Software", "MMIO", "DMA", "SI", "SI's speed-up", "DMA / SI"),
        ),
        2,
        some(row, cases),
    )
