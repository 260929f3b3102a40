"""A vector file reads the same however it was saved, and a bad one is told where it is wrong."""

import re

import pytest

from kemsoc.host.formats import vector_files
from kemsoc.host.formats.vector_files import format_records, read_records
from kemsoc.support.errors import UsageError

SIZES = {"seed": 4, "pk": 3, "sk": 2, "ct": 2, "ss": 1}
TEXT = """# toy

count = 0
seed = 00AB02CD
pk = A1B2C3
sk = 0E0F
ct = FFEE
ss = 7F

count = 7
seed = 0A0B0C0D

"""
FIRST = {"seed": "00ab02cd", "pk": "a1b2c3", "sk": "0e0f", "ct": "ffee", "ss": "7f"}
EXPECTED = [(0, FIRST), (7, {"seed": "0a0b0c0d"})]

SAME = {
    "crlf": TEXT.replace("\n", "\r\n"),
    "bom": TEXT.encode("utf-8-sig"),
    "utf-16": TEXT.encode("utf-16"),
    "utf-16 without a mark": TEXT.encode("utf-16-be"),
    "latin-1 comment": b"# r\xe9ponse \x85 x\n" + TEXT.encode(),
    "lower case": TEXT.lower(),
    "upper case": TEXT.upper(),
    "no spaces": TEXT.replace(" ", ""),
    "tabs and indents": TEXT.replace(" ", "\t\xa0").replace("\n", " \n  "),
    "spaced hex": TEXT.replace("00AB02CD", "00 AB 02 CD"),
    "wrapped hex": TEXT.replace(" 00AB02CD", "\n  00A\n  B02CD"),
    "prefixed hex": TEXT.replace("A1B2C3", "0xA1B2C3"),
    "quoted values": re.sub("= (.*)", r'= "\1"', TEXT),
    "comments": TEXT.replace("\n", " # pk = 00\n// note\n; note\n[section]\n"),
    "no blank lines": re.sub("\n+", "\n", TEXT).strip(),
    "double spacing": TEXT.replace("\n", "\n\n"),
    "blank fields of a request": TEXT.rstrip() + "\npk =\nsk = \nct =\nss =\n",
}


@pytest.fixture
def read(tmp_path):
    def read(content):
        path = tmp_path / "toy.rsp"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return read_records(path, SIZES)

    return read


def test_written_file_is_the_file_read(read):
    records = read(TEXT)
    assert [record.line for record in records] == [3, 10]
    assert format_records("toy", records) == TEXT


@pytest.mark.parametrize("variant", SAME)
def test_variant_reads_the_same(read, variant):
    assert [
        (record.count, {name: value.hex() for name, value in record.fields.items()})
        for record in read(SAME[variant])
    ] == EXPECTED


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("A1B2C3", "A1G2C3", "line 5, record 0: field pk holds 'G'"),
        ("A1B2C3", "A1\nB2\nO3", "line 7, record 0: field pk holds 'O'"),
        ("A1B2C3", "d: 1B2C3", "line 5, record 0: field pk holds ':'"),
        ("A1B2C3", "A1B2", "line 5, record 0: field pk has 2 bytes, but this scheme's has 3"),
        ("A1B2C3", "A1B2C", "line 5, record 0: field pk has 5 hex digits, but needs 6"),
        ("sk =", "pk =", "line 6, record 0: field pk is repeated from line 5"),
        ("count = 7\n", "", "line 10, record 0: field seed is repeated from line 4"),
        ("seed = 0A", "sead = 0A", "line 11, record 7: unknown field 'sead'; did you mean seed?"),
        ("0A0B0C0D", "", "line 10, record 7: field seed is missing"),
        ("count = 0\n", "", "line 3: field seed comes before the first `count"),
        ("count = 7", "count = -7", "line 10: count must be a whole number"),
        ("count = 7", "count =", "line 10: count must be a whole number"),
        ("count = 7", "count = " + "7" * 5000, "line 10: count must be a whole number"),
        ("count = 7", "count = 7\n1", "line 11: expected `name = value`"),
        ("# toy", '{"vsId": 1}', "line 1: expected `name = value`"),
    ],
    ids=lambda value: value[:30],
)
def test_fault_is_located(read, old, new, message):
    with pytest.raises(UsageError, match=re.escape(f"toy.rsp, {message}")):
        read(TEXT.replace(old, new))


@pytest.mark.parametrize("content", ["", "\n\n", "# toy\n", "\ufeff"])
def test_file_with_no_record_is_refused(read, content):
    with pytest.raises(UsageError, match="holds no record"):
        read(content)


def test_size_limit_is_stated(read, monkeypatch):
    monkeypatch.setattr(vector_files, "SIZE_LIMIT", 50)
    with pytest.raises(UsageError, match="limit of 50 bytes"):
        read(TEXT)
