"""What operands must obey beyond the range of each field.

The engine's validator evaluates these rules on signals, and the simulator on integers, to say
which one a refused instruction broke. So a rule uses only the operators that both have.
"""

from collections.abc import Callable
from typing import Any, NamedTuple, Protocol

from kemsoc.isa import table
from kemsoc.isa.encoding import Choice, Field, Instruction
from kemsoc.isa.table import Format, Modulus, Unit

_PANEL_COLUMNS = 64


class Operands(Protocol):
    """An instruction's fields, and the current ring."""

    n: Any
    last_index: Any
    is_prime: Any
    capacity: int

    def __getitem__(self, field: Field) -> Any: ...


class Rule(NamedTuple):
    """In `instructions`, `subject` must be `allowed`. No subject stands for the ring's n."""

    instructions: tuple[str, ...]
    subject: Field | None
    allowed: str
    is_broken: Callable[[Operands], Any]


def _having(field: Field) -> tuple[str, ...]:
    return tuple(row.name for row in table.INSTRUCTIONS if field.name in row.field_names)


def _is_odd(value: Any) -> Any:
    return (value & 1) == 1


def _part_rule(part: Field) -> Rule:
    allowed = f"below the capacity / {table.MOST_LIMBS}, the numbers that a register holds"
    return Rule(_having(part), part, allowed, lambda o: o[part] >= o.capacity // table.MOST_LIMBS)


_OF_Q_UNDER_RING_ALONE = tuple(set(_having(table.MODULUS)) - {"multiply", "invert"})

# fmt: off
RULES = (
    Rule(("ring",), table.Q, "a power of two", lambda o: (o[table.Q] & (o[table.Q] - 1)) != 0),
    Rule(("ring_prime",), table.Q, "odd", lambda o: (o[table.Q] & 1) == 0),

    Rule(("multiply", "convolve", "split", "merge", *table.names_in(Unit.REORDER)),
         table.D, "another register than a", lambda o: o[table.D] == o[table.A]),
    Rule(("multiply", "convolve", "sample_table"),
         table.D, "another register than b", lambda o: o[table.D] == o[table.B]),

    Rule(("sample_binomial",), table.WIDTH, "even", lambda o: _is_odd(o[table.WIDTH])),
    Rule(("load",), table.WIDTH, "even in the format binomial",
         lambda o: (o[table.FORMAT] == int(Format.BINOMIAL)) & _is_odd(o[table.WIDTH])),
    Rule(_having(table.LAST_ROW), table.LAST_ROW, "from first_row to the ring's last row",
         lambda o: (o[table.LAST_ROW] < o[table.FIRST_ROW])
         | (o[table.LAST_ROW] > o.last_index >> 3)),
    Rule(_having(table.PERIOD_BITS), table.PERIOD_BITS, "such that the period is at most n",
         lambda o: (o.n >> o[table.PERIOD_BITS]) == 0),
    _part_rule(table.D_PART),
    _part_rule(table.B_PART),

    Rule(("invert",), table.MODULUS, "other than 0 (q) under ring",
         lambda o: (o.is_prime == 0) & (o[table.MODULUS] == int(Modulus.Q))),
    Rule(("invert",), table.MODULUS, "other than 2 (two) under ring_prime",
         lambda o: o.is_prime & (o[table.MODULUS] == int(Modulus.TWO))),
    Rule(_OF_Q_UNDER_RING_ALONE, table.MODULUS, "other than 0 (q) under ring_prime",
         lambda o: o.is_prime & (o[table.MODULUS] == int(Modulus.Q))),

    Rule(table.names_in(Unit.NTT, Unit.REORDER),
         None, f"a power of two from {table.SHORTEST_TRANSFORM} up",
         lambda o: ((o.n & o.last_index) != 0) | (o.n < table.SHORTEST_TRANSFORM)),
    Rule(table.names_in(Unit.MONTGOMERY),
         None, f"a multiple of {table.LIMB_STEP} up to {table.MOST_LIMBS}",
         lambda o: ((o.n & table.LIMB_STEP - 1) != 0) | (o.n > table.MOST_LIMBS)),
    Rule(_having(table.TILE),
         None, f"a multiple of {_PANEL_COLUMNS}", lambda o: (o.n & _PANEL_COLUMNS - 1) != 0),
    Rule(table.names_in(Unit.MATRIX), None, "a multiple of 8", lambda o: (o.n & 7) != 0),
)
# fmt: on


def units_needed(row: Instruction, choice: Choice) -> tuple[Unit, ...]:
    """A build accepts this choice here if it has any of these units, or if there are none."""
    if row.name == "invert":
        return (Unit.PRIME_INVERTER if choice is Modulus.Q else Unit.INVERTER,)
    return table.units_for(choice)
