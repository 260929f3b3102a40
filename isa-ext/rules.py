"""What operands must obey beyond the range of each field.

The engine's validator evaluates these rules on signals, and the simulator on integers, to say
which one a refused instruction broke. So a rule uses only the operators that both have.
"""

from collections.abc import Callable
from typing import Any, NamedTuple, Protocol

from kemsoc.isa import choices, fields, limits, table
from kemsoc.isa.choices import Format, Modulus, Unit
from kemsoc.isa.encoding import Choice, Field, Instruction
from kemsoc.isa.rows import binary, residues

# A tile of the panel has 8 columns of 8 entries.
_TILE_ENTRIES = 64


class Operands(Protocol):
    """An instruction's fields, and the current ring."""

    n: Any
    last_index: Any
    is_prime: Any
    capacity: int

    def __getitem__(self, field: Field) -> Any: ...


class Rule(NamedTuple):
    """In `instructions`, `subject` must be `allowed`. A `subject` of None is the ring's n."""

    instructions: tuple[str, ...]
    subject: Field | None
    allowed: str
    is_broken: Callable[[Operands], Any]


def _having(field: Field) -> tuple[str, ...]:
    return tuple(row.name for row in table.INSTRUCTIONS if field.name in row.field_names)


def _is_odd(value: Any) -> Any:
    return (value & 1) == 1


def _part_rule(part: Field) -> Rule:
    allowed = f"below the capacity / {limits.MOST_LIMBS}, the numbers that a register holds"
    return Rule(_having(part), part, allowed, lambda o: o[part] >= o.capacity // limits.MOST_LIMBS)


# Only multiply and invert can reduce by the odd q of ring_prime.
_WITHOUT_ODD_Q = tuple(set(_having(fields.MODULUS)) - {"multiply", "invert"})
_ON_WHOLE_ROWS = tuple(row.name for row in residues.ROWS if row.effects.long_p)

# fmt: off
RULES = (
    Rule(("ring",), fields.Q, "a power of two", lambda o: (o[fields.Q] & (o[fields.Q] - 1)) != 0),
    Rule(("ring_prime",), fields.Q, "odd", lambda o: (o[fields.Q] & 1) == 0),
    Rule(("roots_long",), fields.LONG_P, f"1 modulo {limits.LONG_P_STEP}",
         lambda o: (o[fields.LONG_P] & limits.LONG_P_STEP - 1) != 1),

    Rule(("multiply", "convolve", "split", "merge", *table.names_in(Unit.REORDER)),
         fields.D, "another register than a", lambda o: o[fields.D] == o[fields.A]),
    Rule(("multiply", "convolve", "sample_table"),
         fields.D, "another register than b", lambda o: o[fields.D] == o[fields.B]),

    Rule(("sample_binomial",), fields.WIDTH, "even", lambda o: _is_odd(o[fields.WIDTH])),
    Rule(("load",), fields.WIDTH, "even in the format binomial",
         lambda o: (o[fields.FORMAT] == int(Format.BINOMIAL)) & _is_odd(o[fields.WIDTH])),
    Rule(_having(fields.LAST_ROW), fields.LAST_ROW, "from first_row to the ring's last row",
         lambda o: (o[fields.LAST_ROW] < o[fields.FIRST_ROW])
         | (o[fields.LAST_ROW] > o.last_index >> 3)),
    Rule(_having(fields.PERIOD_BITS), fields.PERIOD_BITS, "such that the period is at most n",
         lambda o: (o.n >> o[fields.PERIOD_BITS]) == 0),
    Rule(("reed_solomon_encode",), fields.D, "another register than a",
         lambda o: o[fields.D] == o[fields.A]),
    Rule(_having(binary.ERRORS), binary.SYMBOLS, "more than twice the errors",
         lambda o: o[binary.SYMBOLS] <= o[binary.ERRORS] << 1),
    Rule(_having(binary.TWO_LISTS), binary.LIST_POSITIONS, "at most n / 2 with two_lists",
         lambda o: o[binary.TWO_LISTS] & (o[binary.LIST_POSITIONS] > o.n >> 1)),
    Rule(("positions_by_shuffle",), fields.LENGTH, "a multiple of 4, up to 4n",
         lambda o: ((o[fields.LENGTH] & 3) != 0) | (o[fields.LENGTH] >> 2 > o.n)),
    _part_rule(fields.D_PART),
    _part_rule(fields.B_PART),

    Rule(("invert",), fields.MODULUS, "other than 0 (q) under ring",
         lambda o: (o.is_prime == 0) & (o[fields.MODULUS] == int(Modulus.Q))),
    Rule(("invert",), fields.MODULUS, "other than 2 (two) under ring_prime",
         lambda o: o.is_prime & (o[fields.MODULUS] == int(Modulus.TWO))),
    Rule(_WITHOUT_ODD_Q, fields.MODULUS, "other than 0 (q) under ring_prime",
         lambda o: o.is_prime & (o[fields.MODULUS] == int(Modulus.Q))),

    Rule((*table.names_on("ntt"), *table.names_in(Unit.REORDER)),
         None, f"a power of two from {limits.SHORTEST_TRANSFORM} up",
         lambda o: ((o.n & o.last_index) != 0) | (o.n < limits.SHORTEST_TRANSFORM)),
    Rule(table.names_in(Unit.MONTGOMERY),
         None, f"a multiple of {limits.LIMB_STEP} up to {limits.MOST_LIMBS}",
         lambda o: ((o.n & limits.LIMB_STEP - 1) != 0) | (o.n > limits.MOST_LIMBS)),
    Rule(_having(fields.TILE),
         None, f"a multiple of {_TILE_ENTRIES}", lambda o: (o.n & _TILE_ENTRIES - 1) != 0),
    Rule((*table.names_in(Unit.MATRIX), *_ON_WHOLE_ROWS),
         None, "a multiple of 8", lambda o: (o.n & 7) != 0),
    Rule(("sample_ball",), None, f"from {residues.MOST_NONZEROS} to {residues.BALL_POSITIONS}",
         lambda o: (o.n < residues.MOST_NONZEROS) | (o.n > residues.BALL_POSITIONS)),
)
# fmt: on


def units_needed(row: Instruction, choice: Choice) -> tuple[Unit, ...]:
    """A build accepts this choice here if it has any of these units, or if there are none."""
    if row.name == "invert":
        return (Unit.PRIME_INVERTER if choice is Modulus.Q else Unit.INVERTER,)
    return choices.units_for(choice)
