"""What the report holds, and in which order."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from kemsoc.bench.papers import (
    estimate,
    farahmand,
    farahmand_hls,
    lee,
    nguyen,
    nguyen_hls,
    quoted,
    quoted_sharif,
    rivals,
    round2,
    sharif_rsa,
    sharif_sves,
)
from kemsoc.bench.report import (
    couplings,
    floors,
    frodo,
    hardware,
    instruction_and_mover,
    origin,
    processors,
    signatures,
    single_transfers,
    slow_ram,
)
from kemsoc.bench.report.results import Results, each
from kemsoc.bench.report.table import Table
from kemsoc.firmware.kinds.agreement.kind import AGREEMENT
from kemsoc.firmware.kinds.kem.kind import KEM

TITLE = "kemsoc: special instructions against MMIO and DMA"
KINDS = (
    "Cycles are measured on the RTL in Verilator, from the call to the return of a NIST API "
    "function, with cold caches and every answer checked. The A53's times are modelled from exact "
    "counts, UltraScale+ areas are estimated by Yosys, and other designs' figures are quoted. "
    "Nothing of ours has run on a board or through Vivado. The offload levels are mul (products), "
    "hash (products and hashing) and full (everything); medium has 32 multiplier lanes, and wide "
    "768."
)

TABLES: dict[str, Callable[[Results], Table]] = {
    "headline": couplings.headline,
    "instruction-and-mover": instruction_and_mover.summary,
    "study-full": partial(instruction_and_mover.by_case, instruction_and_mover.EVERYTHING),
    "study-mul": partial(instruction_and_mover.by_case, instruction_and_mover.CALLS_AT_MUL),
    "study-products": partial(instruction_and_mover.by_case, instruction_and_mover.PRODUCTS),
    "estimate": estimate.against_measurement,
    "estimate-causes": estimate.causes,
    "instruction-and-clock": estimate.instruction_and_clock,
    "estimate-by-level": estimate.at_every_level,
    "levels": couplings.headline_levels,
    "fastest": couplings.fastest,
    "schemes": couplings.of_every_scheme,
    "slow-ram": slow_ram.rankings,
    "floors": floors.against_cycles,
    "adams-bridge": rivals.adams_bridge,
    "frodo": frodo.levels,
    "signatures": signatures.by_attempts,
    "areas": hardware.headline_areas,
    "host-areas": hardware.host_areas,
    "routes": hardware.routes,
    "transfers": single_transfers.by_length,
    "processors": processors.times,
    "break-even": processors.break_even,
    "model": processors.parameters,
    "farahmand-3": farahmand.profiles,
    "farahmand-4": farahmand.circuits,
    "farahmand-6": farahmand.timings,
    "farahmand-7": farahmand.overheads,
    "farahmand-8": farahmand.speedups,
    "round2": round2.speedups,
    "round2-randombytes": round2.randomness,
    "round2-ranking": round2.ranking,
    "sharif-11": sharif_rsa.exponentiations,
    "nguyen-4": nguyen.circuits,
    "nguyen-5": nguyen.transfers,
    "nguyen-6": nguyen.speedups,
    "lee-3": lee.cycles,
    "lee-time-area": lee.time_times_area,
    "lee-ours": lee.our_areas_and_cycles,
    "generated-multiplier": farahmand_hls.multipliers,
    "generated-ntt": nguyen_hls.transform_units,
    "sves": sharif_sves.levels,
    "sharif-18": sharif_sves.circuit,
    "sharif-24": sharif_sves.software_profile,
    "sharif-25": sharif_sves.codesign_profile,
    "rivals": rivals.others,
    "peer": partial(rivals.peer, kind=KEM),
    "agreement-peer": partial(rivals.peer, kind=AGREEMENT),
    "medium": couplings.at_medium,
    "wide": couplings.at_wide,
    "all-areas": hardware.all_areas,
    "split": couplings.split,
    "provenance": origin.provenance,
    "gaps": origin.gaps,
}


class Section(NamedTuple):
    """`items` are names of TABLES, and of plots with the suffix .svg."""

    title: str
    introduction: str
    items: tuple[str, ...]


SECTIONS = (
    Section(
        "The instruction and the mover",
        "The four couplings differ in two choices. Commands are bus stores on MMIO and DMA, and "
        "instructions on SI and SI-MEM. The CPU carries the payload on MMIO and SI, and a bus "
        "master, the mover, carries it on DMA and SI-MEM. Each choice's saving is the mean over "
        "both settings of the other choice. The estimate is that of Farahmand et al. for special "
        "instructions: our DMA run less its set-up.",
        ("instruction-and-mover", "timeline.svg", "study-full", "study-mul", "study-products"),
    ),
    Section(
        "The estimate against the measurement",
        "Farahmand et al. estimate special instructions from a DMA run: they keep its cycles of "
        "transfer and computation, drop its set-up, and run what they keep at the CPU's clock. We "
        "do the same to our DMA runs, and set the result beside SI on the same core and engine. "
        "Each run here has one placement of the code.",
        (
            *("estimate.svg", "estimate", "estimate-causes"),
            *("instruction-and-clock", "estimate-by-level"),
        ),
    ),
    Section(
        "The couplings compared",
        "Every coupling has the same CPU, memory, compiler flags and engine. A speed-up is over "
        "the faster of our software and the outside baseline.",
        (
            *("levels.svg", "levels", "split.svg", "fastest", "schemes"),
            *("transfers.svg", "transfers", "area.svg", "areas", "host-areas", "routes"),
        ),
    ),
    Section(
        "With a slower RAM",
        "All other runs have block RAM, which answers at once. A DRAM takes tens of cycles to its "
        "first word, for the CPU and the mover alike.",
        ("slow-ram",),
    ),
    Section("Signatures", "", ("signatures",)),
    Section("The floor", "", ("floors",)),
    Section(
        "The soft core against the A53",
        "The A53 of a Zynq UltraScale+ runs the same sources, and reaches the same engine through "
        "AXI-Lite and an AXI DMA.",
        ("processors.svg", "processors", "break-even", "model"),
    ),
    Section(
        "Beside Farahmand et al.",
        f"{quoted.FARAHMAND_TITLE}, on a ZCU102.",
        tuple(f"farahmand-{number}" for number in (3, 4, 6, 7, 8)),
    ),
    Section(
        "Beside the Round 2 study",
        round2.INTRODUCTION,
        ("round2", "round2-randombytes", "round2-ranking"),
    ),
    Section(
        "Beside Nguyen et al.",
        f"{quoted.NGUYEN_TITLE}, on a ZCU104.",
        ("nguyen-4", "nguyen-5", "nguyen-6"),
    ),
    Section(
        "Generated against hand-written circuits",
        "Farahmand et al. and Nguyen et al. each set circuits from high-level synthesis (HLS) "
        "beside hand-written RTL. Ours are generated from Python by Migen, which describes "
        "registers and logic as RTL does, and schedules nothing.",
        ("generated-multiplier", "generated-ntt"),
    ),
    Section(
        "Beside Lee et al.", lee.INTRODUCTION, ("lee.svg", "lee-time-area", "lee-ours", "lee-3")
    ),
    Section("Beside Sharif's RSA", sharif_rsa.INTRODUCTION, ("sharif-11",)),
    Section(
        "Beside Sharif's NTRUEncrypt",
        f"{quoted_sharif.TITLE}, on a Zynq 7020.",
        ("sves", "sharif-18", "sharif-24", "sharif-25"),
    ),
    Section("Beside other designs", "", ("adams-bridge", "rivals", "peer", "agreement-peer")),
    Section(
        "Every scheme",
        "",
        ("schemes.svg", "split-all.svg", "medium", "frodo", "wide", "all-areas", "split"),
    ),
    Section("How it was made", "", ("provenance", "gaps")),
)


def tables(results: Results) -> dict[str, Table]:
    """Those that have their records."""
    return dict(each(lambda name, make: (name, make(results)), TABLES.items()))
