"""The checks of cores/control/validator.py in words, since the engine says only that one failed."""

from collections.abc import Iterator
from typing import NamedTuple

from kemsoc.cores.base import ROW_COEFFICIENTS, EngineSpec
from kemsoc.isa import table
from kemsoc.isa.encoding import Choice, Field, Instruction, Limit
from kemsoc.isa.table import Format, Modulus, Unit

_PANEL_COLUMNS = 64
# The instructions whose d must differ from a source register.
_OUT_OF_PLACE = {
    "a": ("multiply", "convolve", "split", "merge", *table.names_in(Unit.REORDER)),
    "b": ("multiply", "convolve", "sample_table"),
}


class Ring(NamedTuple):
    """The ring that is current. `n` is 0 while there is none."""

    n: int = 0
    is_prime: bool = False


def missing_unit(row: Instruction, rs1: int, rs2: int, units: frozenset[Unit]) -> str | None:
    """What an instruction needs beyond `units`, as in "function=sha512 needs the unit SHA512"."""
    needs: list[tuple[str, tuple[Choice, ...]]] = [(row.name, row.units)]
    for field in row.fields:
        for choice in field.choices:
            if choice == field.extract(rs1, rs2):
                wanted = table.units_for(choice)
                if row.name == "invert":
                    wanted = (Unit.PRIME_INVERTER if choice is Modulus.Q else Unit.INVERTER,)
                needs.append((f"{field.name}={choice.name.lower()}", wanted))
    # Fields come first, because their needs are more specific than the instruction's.
    for subject, any_of in reversed(needs):
        if any_of and units.isdisjoint(any_of):
            return f"{subject} needs the unit {' or '.join(unit.name for unit in any_of)}"
    return None


def broken_rules(
    row: Instruction, rs1: int, rs2: int, spec: EngineSpec, ring: Ring
) -> Iterator[str]:
    """Each rule that the operands break, with the field and its value."""
    if lack := missing_unit(row, rs1, rs2, spec.units):
        yield f"{lack}, which this engine lacks"
    values = {field.name: field.extract(rs1, rs2) for field in row.fields}
    for field in row.fields:
        if allowed := _range_if_outside(field, values[field.name], spec, ring):
            yield f"{field.name} is {values[field.name]}, and must be {allowed}"
    for operand, word in enumerate((rs1, rs2), 1):
        if row.fields and (stray := word & row.reserved_mask(operand)):
            yield f"rs{operand} has the reserved bits {stray:#010x} set, which must be 0"
    for name, holds, allowed in _relations(row, values, spec, ring):
        if not holds:
            yield f"{name} is {values[name]}, and must be {allowed}"
    for holds, allowed in _ring_lengths(row, ring.n):
        if not holds:
            yield f"the ring's n is {ring.n}, and must be {allowed}"


def _range_if_outside(field: Field, value: int, spec: EngineSpec, ring: Ring) -> str | None:
    if field.choices:
        names = (f"{choice.value} ({choice.name.lower()})" for choice in field.choices)
        return None if value in field.choices else f"one of {', '.join(names)}"
    if field.signed:
        return None
    if isinstance(field.maximum, Limit):
        highest = {
            Limit.LAST_REGISTER: spec.registers - 1,
            Limit.CAPACITY: spec.capacity,
            Limit.N: ring.n,
            Limit.LAST_INDEX: ring.n - 1,
            Limit.LAST_ROW: spec.rows - 1,
        }[field.maximum]
        origin = f" ({field.maximum.value})"
    else:
        highest, origin = field.maximum or (1 << field.bits) - 1, ""
    is_inside = field.minimum <= value <= highest
    return None if is_inside else f"from {field.minimum} to {highest}{origin}"


def _relations(
    row: Instruction, values: dict[str, int], spec: EngineSpec, ring: Ring
) -> Iterator[tuple[str, bool, str]]:
    """The rules beyond a field's range: the field, whether it obeys, and what it must be."""
    if row.name == "ring":
        yield "q", values["q"].bit_count() == 1, "a power of two"
    if row.name == "ring_prime":
        yield "q", values["q"] % 2 == 1, "odd"
    for source, names in _OUT_OF_PLACE.items():
        if row.name in names:
            yield "d", values["d"] != values[source], f"another register than {source}"
    if row.name == "sample_binomial" or values.get("format") == Format.BINOMIAL:
        yield "width", values["width"] % 2 == 0, "even for a binomial sample"
    if "last_row" in values:
        first, last = values["first_row"], (ring.n - 1) // ROW_COEFFICIENTS
        allowed = f"from {first} (first_row) to {last} (the ring's last row)"
        yield "last_row", first <= values["last_row"] <= last, allowed
    if "period_bits" in values:
        allowed = f"at most {ring.n.bit_length() - 1}, for a period of at most n"
        yield "period_bits", 1 << values["period_bits"] <= ring.n, allowed
    for part in values.keys() & {"d_part", "b_part"}:
        parts = spec.capacity // table.MOST_LIMBS
        yield part, values[part] < parts, f"below {parts}, the numbers that a register holds"
    if row.name == "invert":
        barred = Modulus.TWO if ring.is_prime else Modulus.Q
        under = "ring_prime" if ring.is_prime else "ring"
        allowed = f"other than {barred.value} ({barred.name.lower()}) under {under}"
        yield "modulus", values["modulus"] != barred, allowed
    elif "modulus" in values and ring.is_prime and row.name != "multiply":
        yield "modulus", values["modulus"] != Modulus.Q, "other than 0 (q) under ring_prime"


def _ring_lengths(row: Instruction, n: int) -> Iterator[tuple[bool, str]]:
    """Whether the instruction can work in a ring of this length, and what that must be."""
    if Unit.NTT in row.units or Unit.REORDER in row.units:
        shortest = table.SHORTEST_TRANSFORM
        yield n.bit_count() == 1 and n >= shortest, f"a power of two from {shortest} up"
    if Unit.MONTGOMERY in row.units:
        step, most = table.LIMB_STEP, table.MOST_LIMBS
        yield n % step == 0 and n <= most, f"a multiple of {step} up to {most}"
    if Unit.MATRIX in row.units:
        step = _PANEL_COLUMNS if table.TILE in row.fields else ROW_COEFFICIENTS
        yield n % step == 0, f"a multiple of {step}"
