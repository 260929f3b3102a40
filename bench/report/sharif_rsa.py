"""RSA's exponentiation, beside Table 11 of Sharif's thesis."""

from kemsoc.bench.report.results import Results, some
from kemsoc.bench.report.table import NONE, Cell, Row, Table, figure
from kemsoc.firmware.schemes.modexp import family as rsa

INTRODUCTION = (
    "Hardware/Software Codesign Approaches to Public Key Cryptosystems, on a Zynq 7020. As there, "
    "the CPU walks the exponent and the operands stay with a Montgomery multiplier."
)

# Table 11, by size and method: the cycles of software, and the codesign's total.
CYCLES = {
    (512, "l2r"): (4_628_086, 162_346),
    (512, "r2l"): (4_641_915, 163_360),
    (512, "sliding"): (3_731_606, 167_072),
    (1024, "l2r"): (29_081_675, 639_504),
    (1024, "r2l"): (29_119_311, 640_470),
    (1024, "sliding"): (22_725_405, 625_609),
    (1536, "l2r"): (91_506_750, 1_706_589),
    (1536, "r2l"): (91_596_255, 1_708_994),
    (1536, "sliding"): (70_955_868, 1_653_603),
    (2048, "l2r"): (210_613_761, 3_652_243),
    (2048, "r2l"): (210_780_530, 3_656_366),
    (2048, "sliding"): (162_227_749, 3_507_324),
}


def exponentiations(results: Results) -> Table:
    def row(name: str, bits: int, method: str) -> Row:
        theirs: list[Cell] = [NONE] * 3
        if quoted := CYCLES.get((bits, method)):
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
