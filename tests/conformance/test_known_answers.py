"""Every scheme gives the answers of outside implementations, natively and on the SoC."""

from unittest.mock import Mock

import pytest

from kemsoc.boards.programs.self_test import self_test_firmware
from kemsoc.firmware import known_answers, native
from kemsoc.firmware.catalogue import KEMS, SCHEMES
from kemsoc.firmware.fitting import tailored
from kemsoc.firmware.kinds.encryption.kind import ENCRYPTION
from kemsoc.firmware.kinds.encryption.workload import answers, record_job
from kemsoc.firmware.kinds.kem import workload as kem
from kemsoc.firmware.kinds.modexp.kind import MODEXP
from kemsoc.host.formats.vector_files import read_records
from kemsoc.sim.runner import simulate
from kemsoc.soc.design import design
from reference.drbg import kat_seed
from running.measured import measured, seed_of
from running.on_soc import case, kemsoc
from samples.shared_vectors import vector_path
from session.coverage_plan import FULL_DESIGNS, REPRESENTATIVES, on_designs, on_sets, shared

ENCRYPTING = [name for name, scheme in SCHEMES.items() if scheme.kind is ENCRYPTION]
WITH_RECORDS = [name for name, scheme in SCHEMES.items() if scheme.kind.has_records]
# X-Wing has only its draft's vectors, which tests/schemes/test_x_wing.py checks.
KEMS_WITH_FILES = [name for name in KEMS if name != "x-wing"]
MODEXP_SETS = [name for name, scheme in SCHEMES.items() if scheme.kind is MODEXP]


def vector_file(name):
    return vector_path(name) or pytest.skip("the vector files are not beside this checkout")


@pytest.mark.parametrize("name", KEMS)
def test_the_native_build_of_a_kem(name):
    scheme = KEMS[name]
    for count in map(int, known_answers.digests(scheme)):
        record = kem.exchange(scheme, seed_of(scheme, count))
        known_answers.check(scheme, count, record, "the native build")
        result = kem.decapsulate_with_status(scheme, record["sk"], record["ct"])
        assert result == (0, record["ss"])


@pytest.mark.parametrize("name", [name for name in WITH_RECORDS if name not in KEMS])
def test_the_native_build_of_another_kind(name):
    scheme = SCHEMES[name]
    for count in map(int, known_answers.digests(scheme)):
        known_answers.check(scheme, count, native.record(scheme, count), "the native build")


@pytest.mark.parametrize("name", KEMS_WITH_FILES)
def test_the_native_build_reproduces_the_whole_file_of_a_kem(name):
    for record in read_records(vector_file(name), {"seed": 48, **KEMS[name].sizes}):
        seed = record.fields["seed"]
        assert {"seed": seed, **kem.exchange(KEMS[name], seed)} == record.fields


@pytest.mark.parametrize("name", ENCRYPTING)
def test_the_native_build_reproduces_the_whole_file_of_an_encryption_scheme(name):
    scheme = SCHEMES[name]
    sizes = {"seed": 48, "b": len(native.record(scheme, 0)["b"]), **scheme.sizes}
    for record in read_records(vector_file(name), sizes):
        seed, length = record.fields["seed"], len(record.fields["msg"])
        assert {"seed": seed, **answers(scheme, record_job(scheme, seed, length))} == record.fields


@on_designs(
    {"si/full": REPRESENTATIVES}, WITH_RECORDS, every_set_on=("sw", "si/mul", "si/hash", "si/full")
)
def test_the_first_record_on_the_soc(chosen, name):
    """Each level has a stack depth of its own. test_ceilings.py runs the other couplings."""
    measured(chosen, name)


@on_designs({"si/full": ["rsa-512", "rsa-1024"]}, MODEXP_SETS, FULL_DESIGNS)
def test_an_exponent_of_full_length_on_the_soc(chosen, name):
    measured(chosen, name)


@pytest.mark.parametrize("count", range(1, 5))
@on_sets(WITH_RECORDS, quick=["ml-kem-512", "ml-kem-1024"])
def test_the_other_records_on_the_soc(name, count):
    measured(shared(design(), name), name, count)


@on_sets(KEMS_WITH_FILES, quick=["ml-kem-768"])
def test_the_command_reproduces_the_whole_file_on_the_soc(name):
    assert "records reproduced" in kemsoc("kat", name, vector_file(name)).stdout


@pytest.mark.parametrize(
    ("offload", "names"),
    [
        case("full", ["lightsaber"], quick=True),
        case("full", ["r5nd-5cca-0d", "r5nd-3cca-5d"], quick=False),
        case("full", ["hqc-1", "ml-kem-512"], quick=False),
        case("mul", ["hqc-1"], quick=False),
        *(
            case("full", [name], quick=False)
            for name in ("sntrup761", "ntrulpr761", "ntruhrss701-r1", "ml-kem-768", "firesaber")
        ),
        case("full", ["ml-dsa-65", "ml-kem-768"], quick=False),
        *(case("mul", [name], quick=False) for name in ("newhope512cca", "firesaber")),
    ],
    ids=str,
)
def test_a_board_needs_only_the_units_that_its_schemes_name(offload, names):
    schemes = [SCHEMES[name] for name in names]
    board = tailored(design("si", offload), schemes)
    run = simulate(board, self_test_firmware(board, schemes)).checked()
    assert "self-test passed" in run.console


def test_each_seed_is_drawn_once_in_whatever_order_they_are_asked_for(monkeypatch):
    library, generator = native._seed_generator()
    counting = Mock(wraps=library)
    monkeypatch.setattr(native, "_seed_generator", lambda: (counting, generator))
    seeds = {count: native.kat_seed(count) for count in (7, *range(1000), 3)}
    assert counting.drbg_generate.call_count <= 1000
    assert all(seeds[count] == kat_seed(count) for count in (0, 3, 7, 8, 999))
