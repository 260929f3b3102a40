"""Range checks on operands, derived from the instruction table."""

from migen import Constant, Mux

from kemsoc.cores.base import Core, Value, any_of
from kemsoc.cores.control.command import Command
from kemsoc.isa import table
from kemsoc.isa.encoding import Field, Limit
from kemsoc.isa.table import Format, Modulus, Unit


class Validator(Core):
    """Raises `bad_operand`, combinationally, if the operands of `command` are not allowed.

    The units do no checks of their own, so this must catch every operand that could make one hang
    or address memory out of range. `n` is that of the current ring.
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
        faults.append(command.is_("ring_prime") & ~q[0])
        out_of_place = ("multiply", "convolve", "split", "merge", *table.names_in(Unit.REORDER))
        faults.append(command.is_(*out_of_place) & (d == command[table.A]))
        faults.append(command.is_("multiply", "convolve") & (d == command[table.B]))
        is_binomial = command.is_("load") & command.chooses(table.FORMAT, Format.BINOMIAL)
        faults.append(is_binomial & command[table.WIDTH][0])
        faults.append(command.having(table.MODULUS) & ~self._modulus_suits())

        if command.spec.has(Unit.SAMPLER):
            first_row, last_row = command[table.FIRST_ROW], command[table.LAST_ROW]
            strays = (first_row > last_row) | (last_row > command.last_row)
            faults.append(command.having(table.LAST_ROW) & strays)
            faults.append(command.is_("sample_binomial") & command[table.WIDTH][0])
        if command.spec.has(Unit.NTT, Unit.REORDER):
            n_suits = ((n & command.last_index) == 0) & (n >= table.SHORTEST_TRANSFORM)
            faults.append(command.is_(*table.names_in(Unit.NTT, Unit.REORDER)) & ~n_suits)
        if command.spec.has(Unit.REORDER):
            too_long = (n >> command[table.PERIOD_BITS]) == 0
            faults.append(command.having(table.PERIOD_BITS) & too_long)
        if command.spec.has(Unit.MONTGOMERY):
            is_ragged = (n & (table.LIMB_STEP - 1)) != 0
            uses_limbs = command.is_(*table.names_in(Unit.MONTGOMERY))
            faults.append(uses_limbs & (is_ragged | (n > table.MOST_LIMBS)))
            parts = command.spec.capacity // table.MOST_LIMBS
            faults += [
                command.having(part) & (command[part] >= parts)
                for part in (table.D_PART, table.B_PART)
                if parts < 1 << part.bits
            ]
        if command.spec.has(Unit.MATRIX):
            faults.append(command.is_(*table.names_in(Unit.MATRIX)) & (n[:3] != 0))
            faults.append(command.having(table.TILE) & (n[3:6] != 0))
        if command.spec.has(Unit.TABLE_SAMPLER):
            faults.append(command.is_("sample_table") & (d == command[table.B]))

        self.bad_operand = self.wire("bad_operand", 1, any_of(faults))

    def _modulus_suits(self) -> Value:
        """Whether this build has the instruction's modulus in the current ring."""
        command = self._command
        is_prime, has = command.is_prime, command.spec.has
        by_q = command.chooses(table.MODULUS, Modulus.Q)
        by_2 = command.chooses(table.MODULUS, Modulus.TWO)
        inverts = Mux(
            by_q, is_prime & has(Unit.PRIME_INVERTER), ~(by_2 & is_prime) & has(Unit.INVERTER)
        )
        others = command.is_("multiply") | ~(by_q & is_prime)
        return self.wire("modulus_suits", 1, Mux(command.is_("invert"), inverts, others))

    def _out_of_range(self, field: Field) -> Value:
        spec, value = self._command.spec, self._command.raw(field)
        if field.choices:
            return any_of([self._command.chooses(field, choice) for choice in field.choices]) == 0
        faults = [value < field.minimum] if field.minimum else []
        if field.maximum is Limit.LAST_INDEX:
            faults.append(value >= self._n)
        elif field.maximum is not None:
            limits: dict[int | Limit, Value] = {
                Limit.LAST_REGISTER: Constant(spec.registers - 1),
                Limit.CAPACITY: Constant(spec.capacity),
                Limit.LAST_ROW: Constant(spec.rows - 1),
                Limit.N: self._n,
            }
            faults.append(value > limits.get(field.maximum, field.maximum))
        return any_of(faults)
