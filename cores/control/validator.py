"""Checks on operands, derived from the instruction table and its rules."""

from migen import Constant

from kemsoc.cores.base import Core, Value, any_of
from kemsoc.cores.control.command import Command
from kemsoc.isa import rules
from kemsoc.isa.encoding import Field, Instruction, Limit


class Validator(Core):
    """Raises `bad_operand`, combinationally, if the operands of `command` are not allowed.

    The units do no checks of their own, so this must catch every operand that could make one hang
    or address memory out of range. `n` is that of the current ring.
    """

    def __init__(self, command: Command, n: Value) -> None:
        self._command = command
        self.n, self.last_index, self.is_prime = n, command.last_index, command.is_prime
        self.capacity = command.spec.capacity

        faults = []
        users: dict[Field, list[Instruction]] = {}
        for row in command.instructions:
            for field in row.fields:
                users.setdefault(field, []).append(row)
            if row.fields:
                reserved = [command.rs1 & row.reserved_mask(1), command.rs2 & row.reserved_mask(2)]
                faults.append(command.is_(row.name) & any_of(reserved))
        for field, rows in users.items():
            is_user = command.is_(*(row.name for row in rows))
            faults.append(is_user & self._out_of_range(rows[0], field))
        faults += [
            command.is_(*rule.instructions) & rule.is_broken(self)
            for rule in rules.RULES
            if not command.selected.keys().isdisjoint(rule.instructions)
        ]
        self.bad_operand = self.wire("bad_operand", 1, any_of(faults))

    def __getitem__(self, field: Field) -> Value:
        return self._command[field]

    def _out_of_range(self, row: Instruction, field: Field) -> Value:
        spec, value = self._command.spec, self._command.raw(field)
        if field.choices:
            offered = (each for each in field.choices if spec.has(*rules.units_needed(row, each)))
            return any_of([value == int(choice) for choice in offered]) == 0
        faults = [value < field.minimum] if field.minimum else []
        if field.maximum is Limit.LAST_INDEX:
            faults.append(value >= self.n)
        elif field.maximum is not None:
            limits: dict[int | Limit, Value] = {
                Limit.LAST_REGISTER: Constant(spec.registers - 1),
                Limit.CAPACITY: Constant(spec.capacity),
                Limit.LAST_ROW: Constant(spec.rows - 1),
                Limit.N: self.n,
            }
            faults.append(value > limits.get(field.maximum, field.maximum))
        return any_of(faults)
