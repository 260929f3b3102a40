"""The tables of the Round 2 study, on made-up records."""

import pytest

from kemsoc.bench.papers import quoted_round2 as study
from kemsoc.bench.papers import round2
from kemsoc.bench.report import contents
from kemsoc.bench.report.results import Results
from kemsoc.firmware.catalogue import SCHEMES
from samples import made_up_results as made_up


def stored(*names, **options):
    return made_up.stored([SCHEMES[name] for name in names], **options)


def rows(table):
    return [dict(zip(table.headings, row, strict=True)) for row in table.rows]


def test_the_studys_worked_example_gives_the_studys_figures():
    # Of 1,000,000 cycles, 2.40% stay in software, and the rest becomes 8.77%.
    splits = {"si": (50_000, 7_700, 30_000, 24_000), "dma": (10_000, 1000, 15_000, 24_000)}
    found = round2.speedups(Results(stored("lightsaber", splits=splits)))
    assert found.rows == [
        ("lightsaber", operation, 1_000_000, 111_700, "97.6%", "11.1", "8.95", "20.0", *theirs)
        for operation, theirs in (("encaps", ["n/a"] * 3), ("decaps", ["97.6%", "11.1", "9.0"]))
    ]


def test_randombytes_counts_on_both_sides():
    [found] = round2.randomness(Results(stored("ntruhrss701"))).rows
    assert found == ("ntruhrss701", 1400, 1400, 1, 25_000, "20.0%", "10.0", "8.20")


def test_the_ranking_follows_the_cycles():
    # In software, on SI, and of randombytes.
    costs = {"lightsaber": (10, 9, 0), "ntruhrss701": (20, 5, 30), "sntrup653": (30, 1, 0)}
    records = stored(*costs)
    for record in records["cycles"]:
        software, si, coins = costs[record["scheme"]]
        record["cycles"] = software if record["coupling"] == "sw" else si
        record["random_cycles"] = coins
    assert [row[2:] for row in round2.ranking(Results(records)).rows[:4]] == [
        ("lightsaber, ntruhrss701, sntrup653", ""),
        ("sntrup653, ntruhrss701, lightsaber", "3 of 3"),
        ("lightsaber, sntrup653, ntruhrss701", ""),
        ("sntrup653, lightsaber, ntruhrss701", "1 of 3"),
    ]


def test_a_kem_appears_with_its_runs_in_software_and_on_si():
    needed = [
        record
        for record in stored(*study.SCHEMES)["cycles"]
        if (record["coupling"], record["offload"]) in (("sw", "none"), ("si", "hash"))
    ]
    for count in (1, len(study.SCHEMES)):
        present = study.SCHEMES[:count]
        results = Results({"cycles": [record for record in needed if record["scheme"] in present]})
        found = rows(round2.speedups(results))
        assert [row["Scheme"] for row in found] == [*present, *present]
        assert {row["Total on DMA"] for row in found} == {"n/a"}
        assert [row[0] for row in round2.randomness(results).rows] == [*present]
        assert round2.ranking(results).rows[0][2] == ", ".join(present)
    assert [name for name in contents.tables(Results(stored("saber"))) if "round2" in name] == []


@pytest.mark.parametrize("name", study.SCHEMES)
def test_our_sets_draw_what_the_studys_do(name):
    assert SCHEMES[name].draws["encaps"] == (study.RANDOM_BYTES[name],)
