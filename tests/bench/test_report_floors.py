"""What a run's records keep, and the tables of floors and of Adams Bridge."""

from types import SimpleNamespace

import pytest

from kemsoc.bench.measuring import measure
from kemsoc.bench.measuring.subject import Subject
from kemsoc.bench.records import cached_runs, plan
from kemsoc.bench.report import contents
from kemsoc.bench.report.results import Results
from kemsoc.firmware.catalogue import SCHEMES
from kemsoc.soc.design import design
from running.on_soc import CHECKOUT
from samples import made_up_results as made_up

FLOOR = {"floor_cycles": 4, "floor_by": "ntt"}


@pytest.fixture
def stored():
    return made_up.stored([SCHEMES[name] for name in plan.FLOOR_SCHEMES])


@pytest.fixture
def simulated(tmp_path, monkeypatch):
    """A stand-in for the simulator, whose one record gets `fields`."""
    state = SimpleNamespace(count=0, fields=FLOOR)

    def simulate(subject):
        state.count += 1
        record = {"kind": "measured", "offload": subject.design.offload, "operation": "encaps"}
        return [record | {"cycles": 9, "functions": []} | state.fields]

    monkeypatch.setenv("KEMSOC_CACHE", str(tmp_path))
    monkeypatch.setattr(
        measure, "our_subject", lambda chosen, scheme: Subject(chosen, scheme, None)
    )
    monkeypatch.setattr(cached_runs, "digest_of", lambda _subject: "same")
    monkeypatch.setattr(cached_runs, "_measure", simulate)
    return state


def perform(name, chosen, known=None):
    [record] = cached_runs.perform(plan.Run(SCHEMES[name], chosen), known or {})
    return record


def test_si_at_full_keeps_its_floor_at_medium_and_wide(simulated):
    for config in ("medium", "wide"):
        assert FLOOR.items() <= perform("lightsaber", design(config=config)).items()
    for other in (design("dma"), design("si", "hash"), design(config="small")):
        assert not FLOOR.keys() & perform("saber", other).keys()


def test_a_run_that_is_stored_or_cached_is_not_repeated(simulated):
    stored_record = {"cycles": 7}
    assert perform("saber", design(), {"same": [stored_record]}) == stored_record
    assert simulated.count == 0
    assert perform("saber", design()) == perform("saber", design())
    assert simulated.count == 1


@pytest.mark.parametrize(
    ("file", "product", "other"),
    [
        ("matrix/matrix_kernels.c", "soft_panel_outer_two", "soft_sample_table"),
        ("numbers/numbers_kernels.c", "reduce_strip", "soft_long_look_up"),
    ],
)
def test_a_product_is_told_from_its_neighbours(simulated, file, product, other):
    source = CHECKOUT / "firmware" / "ops" / file
    assert f" {product}(" in source.read_text()
    simulated.fields = {"functions": [(product, 7, [str(source)]), (other, 2, [str(source)])]}
    record = perform("saber", design("sw"))
    assert (record["product_cycles"], record["functions"]) == (7, {other: 2})


def test_the_table_of_floors(stored):
    for record in stored["cycles"]:
        if (record["scheme"], record["config"]) == ("sntrup761", "wide"):
            floor = {"keygen": 4000, "encaps": 3999, "decaps": 2000}[record["operation"]]
            record |= {"floor_cycles": floor, "floor_by": "prime_inverter"}
    rows = contents.tables(Results(stored))["floors"].rows
    assert len(rows) == 24
    assert rows[3] == ("ml-kem-1024", "wide", "keygen", "transfer", 6000, 4100, "1.46", "yes")
    assert [row[3:] for row in rows if row[:2] == ("sntrup761", "wide")] == [
        ("prime inverter", 6000, 4000, "1.50", "yes"),
        ("prime inverter", 6000, 3999, "1.50", "no"),
        ("prime inverter", 6000, 2000, "3.00", "no"),
    ]


def test_records_without_floors_lose_only_their_rows(stored):
    whole = contents.tables(Results(stored))
    for config in plan.FLOOR_CONFIGS:
        assert config in {row[1] for row in contents.tables(Results(stored))["floors"].rows}
        for record in stored["cycles"]:
            if record["config"] == config and "floor_by" in record:
                del record["floor_cycles"], record["floor_by"]
    del whole["floors"]
    assert contents.tables(Results(stored)) == whole


def test_adams_bridge_stands_beside_wide(stored):
    for record in stored["cycles"]:
        if record["config"] == "wide":
            record["cycles"] = 15_800 if record["coupling"] == "si" else 7900
    assert contents.tables(Results(stored))["adams-bridge"].rows == [
        ("ml-kem-1024", "keygen", 15_800, 7900, 6640, "2.38", "1.19"),
        ("ml-kem-1024", "encaps", 15_800, 7900, 7930, "1.99", "1.00"),
        ("ml-kem-1024", "decaps", 15_800, 7900, 11_054, "1.43", "0.71"),
    ]


def test_the_fastest_builds_are_the_schemes_that_ran_at_wide(stored):
    for record in stored["cycles"]:
        if record["coupling"] == "si-mem":
            record["cycles"] = 1000 if record["config"] == "wide" else 2000
    rows = contents.tables(Results(stored))["fastest"].rows
    assert {row[0] for row in rows} == set(plan.FLOOR_SCHEMES)
    assert {row[1:] for row in rows} == {
        ("keygen / encaps / decaps", "2,000 / 2,000 / 2,000", "1,000 / 1,000 / 1,000")
    }


def test_an_ntt_is_not_charged_for_lanes(stored):
    rows = contents.tables(Results(stored))["rivals"].rows
    assert {row[0]: row[2:4] for row in rows if row[1] == "kemsoc, wide"}["ml-kem-1024"] == (
        "SI, 8 butterflies",
        "n/a",
    )
