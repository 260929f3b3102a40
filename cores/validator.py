"""Range checks on operands, derived from the instruction table."""

from migen import Constant

from kemsoc.cores.base import Core, Value, any_of
from kemsoc.cores.command import Command
from kemsoc.isa import table
from kemsoc.isa.model import Field, Limit
from kemsoc.isa.table import Port, Unit


class Validator(Core):
    """`bad_operand` says, in the same cycle, that `command` must be refused.

    Units trust their commands, so all that could make one hang or stray is caught here.
    """

    def __init__(self, command: Command, n: Value) -> None:
        self._command = command
        self._n = n

        faults = []
        users: dict[Field, list[str]] = {}
        for row in command.instructions:
            for field in row.fields:
                users.setdefault(field, []).append(row.name)
            if row.fields:
                reserved = [command.rs1 & row.reserved_mask(1), command.rs2 & row.reserved_mask(2)]
                faults.append(command.is_(row.name) & any_of(reserved))
        faults += [command.is_(*names) & self._out_of_range(f) for f, names in users.items()]

        # The rules that involve more than one field's range.
        q, d = command[table.Q], command[table.D]
        below_q = self.wire("below_q", len(q), q - 1)
        faults.append(command.is_("ring") & ((q & below_q) != 0))
        faults.append(command.is_("multiply") & ((d == command[table.A]) | (d == command[table.B])))
        if Unit.KECCAK not in command.spec.units:
            faults.append(command.having(table.PORT) & (command[table.PORT] == int(Port.HASH)))

        self.bad_operand = self.wire("bad_operand", 1, any_of(faults))

    def _out_of_range(self, field: Field) -> Value:
        value = self._command.raw(field)
        if field.choices:
            return any_of([value == int(choice) for choice in field.choices]) == 0
        faults = [value < field.minimum] if field.minimum else []
        if field.maximum is Limit.LAST_INDEX:
            faults.append(value >= self._n)
        elif field.maximum is not None:
            spec = self._command.spec
            limits: dict[int | Limit, Value] = {
                Limit.LAST_REGISTER: Constant(spec.registers - 1),
                Limit.CAPACITY: Constant(spec.capacity),
                Limit.N: self._n,
            }
            faults.append(value > limits.get(field.maximum, field.maximum))
        return any_of(faults)
