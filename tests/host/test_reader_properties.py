"""Every reader of files: what was saved is read back, and damage is refused by name."""

import contextlib
import json
import random
from dataclasses import asdict

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kemsoc.bench.records import imported_results, store
from kemsoc.bench.sweep import points
from kemsoc.bench.sweep.hardware import Point, Target
from kemsoc.bench.sweep.journal import Journal
from kemsoc.host.formats import acvp_files, key_files, rsa_keys, vector_files
from kemsoc.host.formats.calibration_files import read_calibration
from kemsoc.host.formats.hex_numbers import read_number
from kemsoc.soc.design import design
from kemsoc.support import files
from kemsoc.support.errors import KemsocError
from running.on_zynq import BOARD, CALIBRATION
from samples.acvp_samples import vector_sets
from samples.key_samples import DK, EK, END, ISSUER, RSA_KEY, SCHEME, SEED
from samples.made_up_results import PEER, ROUTE
from session.properties import altered, damaged, saved, seeded


@pytest.fixture
def path(tmp_path):
    return tmp_path / "the file"


@contextlib.contextmanager
def read_or_refused(path, data):
    path.write_bytes(data)
    try:
        yield
    except KemsocError as error:
        assert path.name in str(error)
        assert len(str(error)) < 600


def broken_json(document):
    return altered(document).map(lambda d: json.dumps(d).encode()) | damaged(
        json.dumps(document).encode()
    )


@seeded
@given(st.data(), st.text(st.characters(codec="utf-8", exclude_characters="\0\r\x1a\ufeff")))
def test_text_reads_the_same_from_any_editor(path, data, tail):
    # Without a mark, only text that is mostly ASCII tells its encoding.
    text = "int x;\n" * (len(tail) + 1) + tail
    path.write_bytes(data.draw(saved(text)))
    assert files.read_text(path, 1 << 20, "source file") == text


@seeded
@given(st.binary() | saved("a = 1\nb = \u00e9\n").flatmap(damaged))
def test_any_bytes_give_clean_text_or_are_refused(path, data):
    with read_or_refused(path, data):
        text = files.read_text(path, 1 << 20, "source file")
        assert not set(text.encode()) & set(b"\0\r") and "\ufeff" not in text


SIZES = {"seed": 6, "pk": 9, "ss": 1}
RECORDS = st.lists(
    st.tuples(
        st.integers(0, 10**9 - 1),
        st.fixed_dictionaries(
            {"seed": st.binary(min_size=6, max_size=6)},
            optional={
                name: st.binary(min_size=SIZES[name], max_size=SIZES[name]) for name in ("pk", "ss")
            },
        ),
    ),
    min_size=1,
    max_size=3,
)


@st.composite
def vector_text(draw, records):
    def pick(*choices):
        return draw(st.sampled_from(choices))

    text = pick("", "# a scheme\n\n", "[a section]\n")
    for count, fields in records:
        text += f"count{pick(' = ', '=')}{count}\n"
        for name, value in draw(st.permutations(list(fields.items()))):
            digits = pick(str.lower, str.upper)(value.hex(*pick((), (" ",), ("\n", 4))))
            text += (
                f"{pick(name, name.upper())} = {pick('', '0x')}{digits}{pick('', ' ', ' # x')}\n"
            )
        text += pick("", "\n")
    return text


@seeded
@given(st.data(), RECORDS)
def test_vector_files_are_read_back_in_any_layout(path, data, records):
    path.write_bytes(data.draw(vector_text(records).flatmap(saved)))
    assert [(r.count, r.fields) for r in vector_files.read_records(path, SIZES)] == records


@seeded
@given(RECORDS.flatmap(vector_text).map(str.encode).flatmap(damaged))
def test_damaged_vector_files_give_whole_records_or_are_refused(path, data):
    with read_or_refused(path, data):
        for record in vector_files.read_records(path, SIZES):
            assert "seed" in record.fields
            assert all(len(value) == SIZES[name] for name, value in record.fields.items())


PROMPT, RESULTS = vector_sets()


@seeded
@given(broken_json(PROMPT))
def test_damaged_acvp_prompts_can_be_answered_or_are_refused(path, data):
    with read_or_refused(path, data):
        prompt = acvp_files.parse(path, vector_files.read_vector_text(path))
        answered = [(case, {}) for case in acvp_files.cases(prompt, None)]
        assert json.loads(acvp_files.format_response(prompt, answered).encode())


@seeded
@given(broken_json(RESULTS))
def test_damaged_acvp_results_answer_every_test_or_are_refused(path, data):
    prompt = acvp_files.parse(path.with_name("prompt"), json.dumps(PROMPT))
    with read_or_refused(path, data):
        results = acvp_files.parse(path, vector_files.read_vector_text(path))
        assert [bool(case.expected) for case in acvp_files.cases(prompt, results)] == [True] * 9


KEYS = {"pk": EK, "sk": DK}
KEY_FORMS = st.sampled_from(
    [("pk", "both"), *(("sk", form) for form in ("both", "seed", "expanded"))]
)


def key_file(field, secret_form, file_format):
    return key_files.format_key(SCHEME, field, KEYS[field], file_format, SEED, secret_form)


@seeded
@given(st.data(), KEY_FORMS, st.sampled_from(["", "Bag Attributes\n", "\n\n"]))
def test_pem_keys_are_read_back_from_any_editor(path, data, form, other_text):
    path.write_bytes(data.draw(saved(other_text + key_file(*form, "pem").decode() + other_text)))
    assert key_files.read_input(path, SCHEME, form[0]) == KEYS[form[0]]


@seeded
@given(st.sampled_from(["pk", "sk", "ct"]), st.binary(max_size=8), st.integers(0, 99))
def test_raw_keys_are_read_back_however_they_begin(path, field, start, seed):
    data = (start + random.Random(seed).randbytes(SCHEME.sizes[field]))[: SCHEME.sizes[field]]
    path.write_bytes(data)
    assert key_files.read_input(path, SCHEME, field) == data


@pytest.mark.parametrize("file_format", key_files.FORMATS)
@seeded
@given(st.data(), KEY_FORMS)
def test_damaged_keys_have_the_right_length_or_are_refused(path, file_format, data, form):
    with read_or_refused(path, data.draw(damaged(key_file(*form, file_format)))):
        assert len(key_files.read_input(path, SCHEME, form[0])) == SCHEME.sizes[form[0]]


@seeded
@given(damaged(END + ISSUER))
def test_damaged_certificates_give_a_whole_key_or_are_refused(path, data):
    with read_or_refused(path, data):
        assert len(key_files.read_input(path, SCHEME, "pk")) == len(EK)


RSA_FILES = [
    key.export_key(form, pkcs=pkcs)
    for key, pkcs in ((RSA_KEY, 1), (RSA_KEY, 8), (RSA_KEY.public_key(), 1))
    for form in ("PEM", "DER")
]


@seeded
@given(st.sampled_from(RSA_FILES[::2]).map(bytes.decode).flatmap(saved))
def test_rsa_keys_are_read_back_from_any_editor(path, data):
    path.write_bytes(data)
    key = rsa_keys.read_key(path)
    assert (key.modulus, key.public_exponent) == (RSA_KEY.n, RSA_KEY.e)
    assert key.private_exponent in (RSA_KEY.d, None)


@seeded
@given(st.sampled_from(RSA_FILES).flatmap(damaged))
def test_damaged_rsa_keys_have_positive_numbers_or_are_refused(path, data):
    with read_or_refused(path, data):
        key = rsa_keys.read_key(path)
        assert min(key.modulus, key.public_exponent) > 0


@seeded
@given(st.data(), st.binary(min_size=1), st.sampled_from(": _\n"), st.sampled_from(["", "0x"]))
def test_numbers_are_read_back_in_any_layout(path, data, number, separator, prefix):
    # A lone number is too little text to tell its encoding without a mark.
    path.write_bytes(data.draw(saved(f"\ufeff{prefix}{number.hex(separator)}\n")))
    assert read_number(f"@{path}", "modulus") == number


@seeded
@given(damaged(b"Modulus=00:c5:1f\n"))
def test_damaged_numbers_are_read_or_refused(path, data):
    with read_or_refused(path, data):
        assert read_number(f"@{path}", "modulus")


@seeded
@given(st.data(), st.permutations(CALIBRATION.splitlines(keepends=True)))
def test_calibration_files_are_read_back_from_any_terminal(path, data, lines):
    log = data.draw(st.sampled_from(["{}", "boot\n\x1b[0m# kemsoc calibration\n{}# end\n> "]))
    path.write_bytes(data.draw(saved(log.format("".join(lines)))))
    found = asdict(read_calibration(path).nominal)
    assert found == asdict(BOARD) | {"overlap": found["overlap"]}


@seeded
@given(damaged(CALIBRATION.encode()))
def test_damaged_calibration_files_give_sane_numbers_or_are_refused(path, data):
    with read_or_refused(path, data):
        assert all(
            0 <= value <= 20_000 for value in asdict(read_calibration(path).nominal).values()
        )


@seeded
@given(broken_json(ROUTE) | broken_json([PEER]))
def test_damaged_imports_keep_their_types_or_are_refused(path, data):
    with read_or_refused(path, data):
        [(kind, [record])] = imported_results.read(path).items()
        for name, value in (ROUTE if kind == "routes" else PEER).items():
            kinds = (int, float) if name.endswith("_mhz") else (type(value),)
            assert type(record.get(name, value)) in kinds
        json.dumps(record, allow_nan=False, ensure_ascii=False).encode()


@seeded
@given(broken_json(json.loads(store.as_json([PEER]))))
def test_damaged_stored_results_are_records_or_are_refused(tmp_path, monkeypatch, data):
    monkeypatch.setattr(store, "FOLDER", tmp_path)
    with read_or_refused(tmp_path / "peer.json", data):
        assert all(isinstance(record, dict) for record in store.load("peer"))


@seeded
@given(st.data())
def test_a_damaged_row_of_a_sweep_counts_as_none(tmp_path, data):
    point = Point("ntruhrss701", design(), Target("radiona_ulx3s", 50_000_000, False))
    journal, row = Journal(tmp_path), points.failed(point, "a cause")
    journal.write(point, row)
    assert journal.read(point) == row
    [file] = (tmp_path / "points").iterdir()
    file.write_bytes(data.draw(broken_json(json.loads(file.read_bytes()))))
    assert journal.read(point) in (row, None)
