"""The findings in plain sentences. Every figure and every verdict follows from the results."""

import re
from collections.abc import Callable, Iterable, Sequence
from statistics import median
from typing import NamedTuple

from kemsoc.bench import transfers
from kemsoc.bench.papers import estimate, lee, quoted, rivals
from kemsoc.bench.records import coupling_study
from kemsoc.bench.report import instruction_and_mover as study
from kemsoc.bench.report import processors, single_transfers, slow_ram
from kemsoc.bench.report.results import Missing, Results, each, maybe, some
from kemsoc.bench.report.table import listed, span
from kemsoc.sim.zynq import timing


class Finding(NamedTuple):
    verdict: str
    evidence: str


def _percents(shares: Iterable[float], digits: int = 1) -> str:
    text = span((100 * share for share in shares), f".{digits}f") + "%"
    return re.sub(r"^0(\.0)? to", "up to", text)


def _signed(shares: Sequence[float], above: str, below: str, digits: int = 1) -> str:
    """For example "2.0 to 3.1% fewer"."""
    shares = [round(share, digits + 2) for share in shares]
    if min(shares) >= 0 or max(shares) <= 0:
        return f"{_percents(map(abs, shares), digits)} {above if min(shares) >= 0 else below}"
    least, most = (_percents([abs(end)], digits) for end in (min(shares), max(shares)))
    return f"between {least} {below} and {most} {above}"


def _of(count: int, total: int) -> str:
    return f"all {total}" if count == total else f"{count or 'none'} of {total}"


def _saves(shares: Sequence[float]) -> str:
    """For example "saves 2.0 to 3.1%"."""
    shares = [round(share, 3) for share in shares]
    if min(shares) >= 0 or max(shares) <= 0:
        return f"{'saves' if min(shares) >= 0 else 'costs'} {_percents(map(abs, shares))}"
    return f"saves up to {_percents([max(shares)])} or costs up to {_percents([-min(shares)])}"


def in_short(results: Results) -> str:
    """The answer in a line: which of the two choices saves more, with everything offloaded."""
    cases = study.cases(results, study.EVERYTHING)
    movers = sum(case.mover > case.instruction for case in cases)
    dma, instructions = "Carrying the data by DMA", "Giving commands as special instructions"
    better, worse = (dma, instructions) if 2 * movers >= len(cases) else (instructions, dma)
    count = _of(max(movers, len(cases) - movers), len(cases))
    return (
        f"{better} saves more cycles than {worse[0].lower()}{worse[1:]}, in {count} cases with "
        "everything offloaded."
    )


def the_answer(results: Results) -> Finding:
    """Three sentences: what each choice saves at `full`, the same at `mul`, and the estimate."""
    full, calls, products = (study.cases(results, view) for view in study.VIEWS)
    names = list(dict.fromkeys(case.scheme for case in (*full, *calls)))
    is_whole = len(names) == len(coupling_study.SCHEME_NAMES)
    subjects = "ML-KEM-768 and the four KEMs of Farahmand et al." if is_whole else ", ".join(names)
    beside_mover = max(abs(case.instruction_beside_mover) for case in full)

    def estimate_is(coupling: str) -> str:
        return _signed([case.error(coupling) for case in products], "above", "below", 0)

    return Finding(
        f"For {subjects} with everything offloaded, the mover "
        f"{_saves([case.mover for case in full])} of the cycles that MMIO takes, and the "
        f"instruction {_saves([case.instruction for case in full])}; with the mover, instructions "
        f"and bus stores differ by at most {_percents([beside_mover])}.",
        "With only the polynomial products offloaded, as Farahmand et al. have it, the mover "
        f"{_saves([case.mover for case in calls])} and the instruction "
        f"{_saves([case.instruction for case in calls])}, while the placement of the code alone "
        f"moves a count by up to {_percents([max(case.spread for case in calls)])}. For those "
        "products, their estimate of special instructions (a DMA run less its set-up) lies "
        f"{estimate_is('si-mem')} the cycles that we measure on SI-MEM, and {estimate_is('si')} "
        "those on SI.",
    )


def the_cause(results: Results) -> Finding:
    def words(coupling: str) -> list[float]:
        return [
            single_transfers.cycles_per_word(results, coupling, *case) for case in transfers.CASES
        ]

    def overtakes(direction: str, caches: str) -> str:
        length = single_transfers.crossover(results, direction, caches)
        return f"from {length:,} bytes" if length else "at no length"

    slower = "more slowly than" if min(words("si")) > max(words("dma")) else "about as fast as"
    return Finding(
        f"The CPU moves operands {slower} the DMA streams them.",
        f"The estimate assumes the same rate for both. SI takes {span(words('si'), '.1f')} cycles "
        f"a word and the DMA {span(words('dma'), '.1f')}. With warm caches and its set-up counted, "
        f"the DMA is faster {overtakes('send', 'warm')} when sending and "
        f"{overtakes('receive', 'warm')} when receiving; with cold ones, "
        f"{overtakes('send', 'cold')} and {overtakes('receive', 'cold')}.",
    )


def the_paper(results: Results) -> Finding:
    items = estimate.trials(results)
    papers = [quoted.FARAHMAND[item.name] for item in items]
    gains = [estimate.published_gain(paper) for paper in papers]
    changes = [
        estimate.corrected_speedup(item) / paper.total_speedup[1] - 1
        for item, paper in zip(items, papers, strict=True)
    ]
    ratios = [estimate.corrected_speedup(item) for item in items]
    holds = all(ours > paper.total_speedup[0] for ours, paper in zip(ratios, papers, strict=True))
    return Finding(
        "On the paper's own platform, its conclusion that instructions beat DMA "
        f"{'should stand' if holds else 'is in doubt'}.",
        f"Its DMA takes {span((paper.setup_cycles for paper in papers), ',')} cycles to set up, "
        f"where ours takes {span((item.dma['setup_cycles'] for item in items), ',')}. It predicts "
        f"a gain of {span(gain.instruction for gain in gains)} times from dropping the set-up, and "
        f"a further {span(gain.clock for gain in gains)} times from a faster clock. With our "
        "measured SI cycles for the products, its estimated speed-ups would "
        f"be {_signed(changes, 'higher', 'lower')} (modelled).",
    )


def the_driver(results: Results) -> Finding:
    def setups(driver: str) -> list[float]:
        records = some(
            results.call, [(*case, "zynq", "mul", "wide", driver) for case in quoted.FARAHMAND]
        )
        counts = map(timing.Counts.from_record, records)
        return [timing.by_activity(item, results.model.nominal)["setup"] for item in counts]

    vendor, tuned = setups("vendor"), setups("tuned")
    theirs = (paper.setup_cycles / quoted.DMA_MHZ for paper in quoted.FARAHMAND.values())
    return Finding(
        f"On a Zynq, a better driver removes {1 - sum(tuned) / sum(vendor):.0%} of the set-up "
        "(modelled).",
        f"The vendor's steps take {span(vendor, '.0f')} microseconds and our tuned ones "
        f"{span(tuned, '.0f')}; the paper measured {span(theirs, '.0f')}. The model was not fitted "
        "to it, and no board has checked it.",
    )


def the_level(results: Results) -> Finding:
    def speedup(scheme: str, operation: str, level: str) -> float:
        return (
            results.baseline(scheme, operation)
            / results.call(scheme, operation, "si", level)["cycles"]
        )

    def against(config: str, rival: str, ours: str = "si") -> list[float]:
        def excess(scheme: str, operation: str, level: str) -> float:
            mine, other = (results.call(scheme, operation, c, level, config) for c in (ours, rival))
            return float(mine["cycles"] / other["cycles"] - 1)

        return each(excess, results.cases())

    mul, full = (some(speedup, results.cases(levels=[level])) for level in ("mul", "full"))
    to_mmio, to_dma = against("medium", "mmio"), against("medium", "dma")
    wide, with_mover = against("wide", "dma"), against("medium", "dma", "si-mem")
    if not (to_mmio and to_dma):
        raise Missing
    level_wins = median(full) / median(mul) > 1 + max(map(abs, to_mmio + to_dma))
    return Finding(
        f"What is offloaded matters {'more' if level_wins else 'less'} than the coupling.",
        f"With 32 multiplier lanes, SI is {span(mul, '.1f')} times as fast as tuned software when "
        f"the engine does only the products, and {span(full, '.0f')} times when it does "
        "everything. Over all KEMs, operations and offload levels, SI beats MMIO in "
        f"{_of(sum(x < 0 for x in to_mmio), len(to_mmio))} cases and the DMA in "
        f"{_of(sum(x < 0 for x in to_dma), len(to_dma))}. It takes "
        f"{_signed(to_dma, 'more', 'fewer')} cycles than the DMA"
        + (f", and with 768 lanes {_signed(wide, 'more', 'fewer')}." if wide else ".")
        + (
            f" SI-MEM beats the DMA in {_of(sum(x < 0 for x in with_mover), len(with_mover))} "
            f"cases, and takes {_signed(with_mover, 'more', 'fewer')} cycles."
            if with_mover
            else ""
        ),
    )


def the_latency(results: Results) -> Finding:
    cases = slow_ram.cases(results)
    survivors = sum(not case.reversals for case in cases)
    latencies = " and ".join(str(race.latency) for race in cases[0].races[1:])
    reversals = (
        f"{one.upper()} overtakes {other.upper()} for {case.scheme} at {case.level}, by up to "
        + _percents([saving])
        for case in cases
        for (one, other), saving in case.reversals.items()
    )
    at_full = [case.races for case in cases if case.level == "full"]
    if not at_full:
        raise Missing
    return Finding(
        f"The ranking of the couplings survives RAM latencies of {latencies} cycles in "
        f"{_of(survivors, len(cases))} cases.",
        f"With everything offloaded, SI-MEM {_saves([races[0].mover for races in at_full])} of "
        f"SI's cycles with no latency, and {_saves([races[-1].mover for races in at_full])} with "
        f"{cases[0].races[-1].latency} cycles." + "".join(f" {text}." for text in reversals),
    )


def the_area(results: Results) -> Finding:
    extra = results.host_area("dma")["luts"] - results.host_area("si")["luts"]
    engines = some(results.engine_area, [(scheme, "full") for scheme in results.kems])
    return Finding(
        f"The SI build is {abs(extra):,.0f} LUTs {'smaller' if extra > 0 else 'larger'} than the "
        "DMA build.",
        f"A whole engine takes {span((engine['luts'] for engine in engines), ',.0f')} LUTs. Both "
        "figures are Yosys's estimates.",
    )


def the_processors(results: Results) -> Finding:
    def outcome(level: str) -> tuple[str, str]:
        races = processors.races(results, level)
        factors = [race.soft_microseconds / race.a53["microseconds"] for race in races]
        winners = [race.winner for race in races]
        decided = _of(len(races) - winners.count("open"), len(races))
        verdict = "neither wins throughout"
        if len(set(winners)) == 1:
            verdict = "it is too close to call" if "open" in winners else f"the {winners[0]} wins"
        return verdict, (
            f"{span(factors, '.1f')} times the A53's nominal time, and {decided} cases have the "
            "same winner over the model's whole range"
        )

    (mul, mul_text), (full, full_text) = map(outcome, processors.LEVELS)
    return Finding(
        f"Our SoC against a Zynq's Cortex-A53 with DMA: {mul} with the products offloaded, and "
        f"with everything offloaded {full} (modelled).",
        f"With the products, SI at an assumed {processors.ASSUMED_MHZ} MHz takes {mul_text}. With "
        f"everything it takes {full_text}.",
    )


def the_asic(results: Results) -> Finding:
    shares = [
        mine / other
        for _, theirs, ours in lee.cycles_of_both(results)
        for mine, other in zip(ours, theirs, strict=True)
    ]
    wins = sum(share < 1 for share in shares)
    excess = maybe(lee.engine_against_their_best, results)
    return Finding(
        f"SI takes fewer cycles than the 32-lane ASIC of Lee et al. in {_of(wins, len(shares))} "
        "cases.",
        f"It needs {_percents(shares, 0)} of their quoted cycles, hashing included, but its "
        "circuit is far larger."
        + (
            f" Its time times area is at best {excess:.1f} times theirs (estimated)."
            if excess
            else ""
        ),
    )


def the_standard(results: Results) -> Finding:
    rival = quoted.HORCRUX
    ours = rivals.our_cycles(results, rival.scheme, "medium")
    factors = [1000 * theirs / mine for theirs, mine in zip(rival.thousands, ours, strict=True)]
    with_mover = maybe(rivals.our_cycles, results, rival.scheme, "medium", "si-mem")

    return Finding(
        f"ML-KEM-768 takes {listed(ours)} cycles on SI"
        + (f", and {listed(with_mover)} on SI-MEM." if with_mover else "."),
        f"Those are keygen, encaps and decaps. {rival.name}, another project's RISC-V extension, "
        f"takes {span(factors)} times as many as SI (quoted).",
    )


_Make = Callable[[Results], Finding]
_HEADLINE: tuple[_Make, ...] = (the_answer, the_level)
_ALL: tuple[_Make, ...] = (
    *(the_answer, the_cause, the_paper, the_driver, the_level, the_latency),
    *(the_area, the_processors, the_asic, the_standard),
)


def findings(results: Results, headline_only: bool = False) -> list[Finding]:
    return each(lambda make: make(results), zip(_HEADLINE if headline_only else _ALL))
