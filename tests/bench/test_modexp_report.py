"""RSA in the plan, and beside Sharif's Table 11."""

from kemsoc.bench.papers import sharif_rsa
from kemsoc.bench.records import areas, plan
from kemsoc.bench.report.results import Results
from kemsoc.firmware.schemes.modexp import family as rsa
from samples import made_up_results as made_up


def test_one_level_and_one_engine_stand_for_all():
    labels = [run.design.label for run in plan.runs(rsa.SCHEMES[:1])]
    assert labels == ["sw", "mmio/full", "dma/full", "si/full", "si-mem/full"]
    own = set(areas.plan(rsa.SCHEMES)) - set(areas.plan([]))
    assert sum(part.kind == "engine" for part in own) == 1


def test_the_table():
    table = sharif_rsa.exponentiations(Results(made_up.stored(rsa.SCHEMES)))
    ours = (1_000_000, 7000, 3400, 6000, 3100, "167", "SI-MEM by 8.8%")
    assert len(table.rows) == 16
    assert table.rows[0] == ("rsa-512", "l2r", 4_628_086, 162_346, "28.5", *ours)
    assert table.rows[-1] == ("rsa-2048", "fixed", "n/a", "n/a", "n/a", *ours)
