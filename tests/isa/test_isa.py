"""The instruction table and what is generated from it."""

import itertools

import pytest

from kemsoc.isa import choices, disassembler, reference, table
from kemsoc.isa.fields import STATUS_FIELDS
from running.on_soc import CHECKOUT


def test_the_reference_page_is_current():
    page = (CHECKOUT / "docs" / "instructions.md").read_text()
    assert page == reference.page(), "run: python -m kemsoc.isa.reference > docs/instructions.md"


def test_ids_are_unique_and_fields_do_not_overlap():
    assert len(table.BY_ID) == len(table.BY_NAME) == len(table.INSTRUCTIONS)
    for row in table.INSTRUCTIONS:
        for first, second in itertools.combinations(row.fields, 2):
            assert first.operand != second.operand or not first.mask & second.mask, row.name
        # The MMIO link has no way to send rs2 with a load.
        assert not (row.returns and any(field.operand == 2 for field in row.fields))


def test_released_encodings_have_not_changed():
    """Lines may be added to the file, and none may change."""
    released = set((CHECKOUT / "tests/isa/released_encodings.txt").read_text().splitlines())
    assert released - set(encodings()) == set()


def encodings():
    for row in table.INSTRUCTIONS:
        fields = (f"{f.name}=rs{f.operand}[{f.lsb}+{f.bits}]" for f in row.fields)
        yield " ".join((str(row.function_id), row.name, *fields))
    for kind in choices.CHOICES:
        yield from (f"{kind.__name__}.{choice.name} {choice.value}" for choice in kind)
    yield from (f"status {f.name}=[{f.lsb}+{f.bits}]" for f in STATUS_FIELDS)


def test_a_value_that_does_not_fit_is_not_encoded():
    with pytest.raises(ValueError, match="factor = 32768"):
        table.BY_NAME["scale"].encode(factor=32768)


def test_unknown_ids_and_errors_are_described():
    assert disassembler.describe(1023, 1, 2) == "unknown(1023) 0x00000001 0x00000002"
    assert disassembler.describe_error(0x100) is None
    assert disassembler.describe_error(9 << 16 | 5).startswith("the engine refused get: get or")
