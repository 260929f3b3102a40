"""The report's arithmetic, verdicts and formats, on made-up records."""

import csv
import io
import re
from base64 import b64encode
from dataclasses import replace

import pytest

from kemsoc.bench import transfers
from kemsoc.bench.papers import quoted
from kemsoc.bench.records import areas, plan, store
from kemsoc.bench.report import contents, latex, pages, plots, table, writing
from kemsoc.bench.report.findings import findings, in_short
from kemsoc.bench.report.results import Results
from kemsoc.boards.areas import area
from kemsoc.firmware.catalogue import SCHEMES
from kemsoc.sim.zynq import timing
from kemsoc.support.errors import RunError
from samples import made_up_results as made_up

NTRU = [scheme for name, scheme in SCHEMES.items() if name not in made_up.LATTICE_NAMES]


@pytest.fixture(scope="module")
def results():
    return Results(made_up.stored(NTRU))


@pytest.fixture(scope="module")
def with_lattices():
    return Results(made_up.stored(list(SCHEMES.values())))


def row(results, name, place=0):
    found = contents.tables(results)[name]
    return dict(zip(found.headings, found.rows[place], strict=True))


def test_the_estimate_drops_the_set_up_and_keeps_the_rest(results):
    assert list(row(results, "estimate").values())[2:] == [
        *(97_400, 400, 97_000, 100_000, "-3.0%"),
        *(2000, 5000, "-60.0%"),
    ]
    assert list(row(results, "estimate-causes").values())[2:] == [3000, 2800, 200, 0, 1000]


def test_instruction_and_clock_are_told_apart(results):
    # NTRU-HRSS encaps takes 3168 / 28.24 = 112.2 us, 87.8 without 4877 cycles of set-up at
    # 200 MHz, and 3168 / 38.01 = 83.3 by the paper's estimate.
    found = row(results, "instruction-and-clock", 2)
    assert (found["Scheme"], found["Operation"]) == ("ntruhrss701-r1", "encaps")
    shares = [found[f"Paper: {name}"] for name in ("gain", "instruction", "clock")]
    assert shares == ["1.35", "1.28", "1.05"]
    # 50 us of software, and 1200 cycles of the logic: 9.6 us, or 1 us at the CPU's clock.
    whole = timing.microseconds(made_up.COUNTS)
    assert found["Zynq, tuned driver"] == f"{whole / 59.6:.2f} x {59.6 / 51:.2f}"


def test_each_choice_saves_its_mean_over_the_other_choice(results):
    # MMIO, DMA, SI and SI-MEM take 7000, 3400, 6000 and 3100 cycles. The instruction saves 1000 and
    # 300 of them, and the mover 3600 and 2900. The estimate is 3400 - 400.
    assert list(row(results, "study-full").values())[2:] == [
        *(7000, 3400, 6000, 3100, 3000),
        *("9.3%", "46.4%", "8.8%", "(-3.2%)", "-50.0%", "3.2%"),
    ]
    assert list(row(results, "study-products").values())[2:] == [
        *(6000, 2400, 5000, 2100, 2000),
        *("10.8%", "54.2%", "12.5%", "-4.8%", "-60.0%", "0.0%"),
    ]


def test_the_answer_follows_the_figures(with_lattices):
    assert findings(with_lattices)[0] == (
        "For ML-KEM-768 and the four KEMs of Farahmand et al. with everything offloaded, the mover "
        "saves 46.4% of the cycles that MMIO takes, and the instruction saves 9.3%; with the "
        "mover, instructions and bus stores differ by at most 8.8%.",
        "With only the polynomial products offloaded, as Farahmand et al. have it, the mover saves "
        "3.2% and the instruction saves 0.6%, while the placement of the code alone moves a count "
        "by up to 0.1%. For those products, their estimate of special instructions (a DMA run less "
        "its set-up) lies 5% below the cycles that we measure on SI-MEM, and 60% below those on "
        "SI.",
    )
    assert re.match("Carrying the data by DMA saves more .* all 10 cases", in_short(with_lattices))
    reversed_splits = made_up.SPLITS | {"si": (700, 100, 200, 95_000), "mmio": (0, 0, 900, 95_000)}
    reversed_results = Results(made_up.stored(NTRU, reversed_splits))
    assert re.match(
        "Giving commands as .* than carrying .* all 8 cases", in_short(reversed_results)
    )
    verdict, evidence = findings(reversed_results)[0]
    assert verdict.startswith("For ntru-kem-743, ntruhrss701-r1, ")
    assert "the mover costs 68.4%" in verdict
    assert "100% above those on SI" in evidence


def test_tables_name_the_winner_with_or_without_si_mem(results):
    assert row(results, "levels")["Winner"] == "SI-MEM by 0.3%"
    older = Results({"cycles": [r for r in results.stored["cycles"] if r["coupling"] != "si-mem"]})
    assert row(older, "levels")["Winner"] == "DMA by 2.6%"
    assert "SI-MEM" not in row(older, "levels")

    # Once one scheme has been measured again, the others show a gap in the new column.
    again = made_up.stored([SCHEMES["saber"]])
    amended = Results(store.merged(older.stored, again))
    assert row(amended, "levels")["SI-MEM"] == "n/a"
    assert row(amended, "levels")["Winner"] == "DMA by 2.6%"


def test_the_crossover_is_where_the_dma_stays_ahead(results):
    # 100 + n / 4 < 40 + n from n = 81, and lengths go in steps of 8.
    assert row(results, "transfers", 2)["DMA is faster from (bytes)"] == 88
    rival = {8: 50, 16: 50, 24: 50, 32: 50}
    assert transfers.crossover({8: 40, 16: 60, 24: 50, 32: 49}, rival) == 32
    assert transfers.crossover({8: 40, 16: 40, 24: 40, 32: 40}, rival) == 8
    assert transfers.crossover({8: 40, 16: 40, 24: 40, 32: 51}, rival) is None


def test_break_even_values_make_a_tie(results):
    found = row(results, "break-even")
    tie = replace(timing.NOMINAL, cycles_per_instruction=float(found["Cycles an instruction"]))
    assert timing.microseconds(made_up.COUNTS, tie) == pytest.approx(100_000 / 125, rel=0.002)
    assert found["Soft core's MHz"] == round(100_000 / timing.microseconds(made_up.COUNTS))


def test_another_model_changes_only_modelled_times(results):
    slow = replace(timing.NOMINAL, cycles_per_instruction=3)
    other = Results(results.stored, timing.Model(slow, slow, slow, calibrated=True))
    assert other.software("ntru-kem-743", "encaps", "zynq-sw")["microseconds"] == 1500
    assert results.software("ntru-kem-743", "encaps", "zynq-sw")["microseconds"] == 500
    assert "calibrated" in contents.tables(other)["processors"].note
    assert contents.tables(other)["estimate"] == contents.tables(results)["estimate"]


def test_each_further_lane_adds_the_same_area(results):
    medium, wide = (results.engine_area("ntruhrss701", "mul", c) for c in ("medium", "wide"))
    assert (medium["luts"], wide["luts"]) == (6000, 6000 + 50 * (768 - 32))


def test_the_mover_counts_in_the_area_of_its_couplings(results):
    plain = results.host_area("si")["luts"]
    more = [results.host_area(name)["luts"] - plain for name in ("mmio", "si-mem", "dma")]
    assert more == [0, 400, 900 + 400]


def test_every_cell_of_yosys_is_accounted_for():
    cells = {"LUT6": 3, "RAM32M16": 2, "FDRE": 5, "CARRY4": 9, "RAMB18E2": 3, "DSP48E2": 1}
    assert area.resources(cells) == {"luts": 19, "flip_flops": 5, "dsps": 1, "block_rams": 1.5}
    with pytest.raises(RunError, match="URAM288"):
        area.resources({"URAM288": 1})


def test_lattice_sections_appear_with_their_records(results, with_lattices):
    before, after = contents.tables(results), contents.tables(with_lattices)
    assert set(after) - set(before) == {"nguyen-4", "nguyen-5", "nguyen-6"}
    assert {row[0] for row in before["adams-bridge"].rows} == {"ml-dsa-87"}
    assert {row[0] for row in after["adams-bridge"].rows} == {"ml-dsa-87", "ml-kem-1024"}
    assert "HORCRUX" not in str(before["rivals"])
    assert "HORCRUX" in str(after["rivals"])
    assert [r[2:] for r in after["nguyen-5"].rows[:2]] == [
        ("paper", 2048, 2048, "7.91", "4.5%"),
        ("A53, tuned driver", 2048, 1024, *after["nguyen-5"].rows[1][-2:]),
    ]
    assert after["nguyen-6"].rows[3][2:] == ("VexRiscv, SI", "5,000", "90.5%", "500", "10.0")
    assert len(after["nguyen-4"].rows) == 16

    block = "<!-- report findings -->\n<!-- end -->\n<!-- report headline -->\n<!-- end -->"
    assert "kem-768" not in pages.refilled(block, results).lower()
    assert "ML-KEM-768 takes 6,000 / 6,000 / 6,000" in pages.refilled(block, with_lattices)
    assert "| ml-kem-768 | encaps | full |" in pages.refilled(block, with_lattices)


def test_every_table_and_plot_has_a_place(with_lattices, tmp_path, monkeypatch):
    # Drawing is slow, and has tests of its own.
    svgs = {f"{name}.svg": f"<svg id={name}>".encode() for name in plots.PLOTS}
    monkeypatch.setattr(plots, "rendered", lambda _: svgs)
    few = Results(made_up.stored([SCHEMES["ntruhrss701-r1"], SCHEMES["ml-kem-768"]]))
    texts = writing.for_folder(few, tmp_path)
    placed = {"headline", "headline.svg"} | {x for s in contents.SECTIONS for x in s.items}
    assert {*contents.TABLES, *svgs} == placed
    own_files = {path.stem for path in texts if path.parent == tmp_path / "tables"}
    assert own_files == contents.tables(few).keys()
    for found in contents.tables(with_lattices).values():
        assert {len(line) for line in found.rows} <= {len(found.headings)}, found.title

    page = texts[tmp_path / "index.html"]
    assert re.findall(r'(?:src|href)=(?!"data:|#)', page) == []
    assert "hash_&lt;b&gt;&amp;" in page
    opening = page[: page.index("<h2")]
    assert in_short(few) in opening
    assert re.findall(r'base64,([^"]*)', opening) == [b64encode(svgs["headline.svg"]).decode()]
    lines = list(csv.DictReader(io.StringIO(texts[tmp_path / "cycles.csv"])))
    assert [int(line["cycles"]) for line in lines] == [
        record["cycles"] for record in few.stored["cycles"]
    ]


@pytest.mark.parametrize("gone", ["dma", "si", "si-mem", "mmio", "sw", "zynq", "zynq-sw"])
def test_a_report_is_made_of_whatever_runs_there_are(results, gone):
    cycles = [record for record in results.stored["cycles"] if record["coupling"] != gone]
    fewer = Results({"cycles": cycles})
    assert set(contents.tables(fewer)) - {"gaps"} < set(contents.tables(results))
    named = f"every run on {gone}" if gone in plan.RIVALS else f"ntru-kem-743 on {gone}"
    assert any(named in gap for gap in fewer.gaps())
    assert results.gaps() == []
    assert len(findings(fewer)) < len(findings(results))


def test_a_report_of_nothing_is_still_a_page(tmp_path):
    assert "<h1>" in writing.for_folder(Results({}), tmp_path)[tmp_path / "index.html"]


def test_text_stays_text_in_every_format():
    awkward = table.Table("T", "5% of it", ["a_b"], 1, [[r"x|y <i> _z_ \input{$#&}"]])
    assert r"| x\|y \<i\> \_z\_ \\input{$#\&} |" in table.as_markdown(awkward)
    assert r"x|y &lt;i&gt; _z_ \input{$#&amp;}" in table.as_html(awkward)
    for text in (latex.as_longtable(awkward, "t"), latex.as_file(awkward, "t")[1]):
        assert r"\_z\_ \textbackslash{}input\{\$\#\&\}" in text
        assert r"5\% of it" in text
    assert latex.escaped('[1] * "--seed"') == "{[}1] {*} ``-{}-seed''"


@pytest.mark.parametrize(
    ("columns", "rows", "environment"), [(3, 5, "table"), (12, 5, "table*"), (3, 99, "longtable")]
)
def test_a_latex_table_takes_a_column_a_page_or_several(columns, rows, environment):
    figures = table.Table("T", "", ["x"] * columns, 0, [[1_000_000] * columns] * rows)
    assert re.search(r"\\begin\{(.*?)\}", latex.as_file(figures, "t")[1])[1] == environment


def test_an_earlier_reports_plots_and_tables_go(tmp_path):
    (tmp_path / "tables").mkdir()
    stale, foreign = ("area.svg", "area.pdf", "tables/routes.tex"), ("my.pdf", "tables/my.tex")
    for name in (*stale, *foreign):
        (tmp_path / name).touch()
    writing.write(writing.for_folder(Results({}), tmp_path), tmp_path)
    assert tuple(name for name in (*stale, *foreign) if (tmp_path / name).exists()) == foreign


def test_a_new_scheme_joins_the_plan():
    newcomer = replace(SCHEMES["ntruhrss701"], name="newcomer")
    labels = {run.design.label for run in plan.runs([newcomer])}
    couplings = ("mmio", "dma", "si", "si-mem")
    levels = {f"{c}/{level}" for c in couplings for level in ("mul", "hash", "full")}
    assert labels == {"sw", *levels}
    own = set(areas.plan([newcomer])) - set(areas.plan([]))
    assert sum(part.kind == "engine" for part in own) == 3


def test_the_quoted_figures_agree_with_each_other():
    for paper in quoted.FARAHMAND.values():
        kept = sum(paper.transfer_cycles) + paper.compute_cycles
        overhead = 100 * (1 - paper.compute_cycles / (kept + paper.setup_cycles))
        assert overhead == pytest.approx(paper.overhead, abs=0.01)
        software, codesign = paper.total_us
        assert software / codesign == pytest.approx(paper.total_speedup[0], rel=0.005)
        assert 100 * paper.product_us[0] / software == pytest.approx(paper.product_share, abs=0.3)
        # The clock that Table 8 implies, which docs/results.md remarks on.
        assert kept * paper.product_speedup[1] / paper.product_us[0] == pytest.approx(960, abs=0.5)
    for paper in quoted.NGUYEN.values():
        assert paper.software_us / paper.codesign_us == pytest.approx(paper.speedup, abs=0.01)
        assert 100 * paper.transfer_us / paper.codesign_us == pytest.approx(
            paper.overhead, abs=0.02
        )
