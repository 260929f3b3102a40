"""An instruction as signals."""

from migen import Cat, Constant, Replicate, Signal

from kemsoc.cores.base import EngineSpec, Value, any_of
from kemsoc.isa import choices, limits, table
from kemsoc.isa.encoding import FUNCTION_ID_BITS, Choice, Field, Instruction, Limit

# Only these bits differ between one long p and another. Below them is 0...01, and above them ones.
_FREE_OF_LONG_P = range(
    limits.LONG_P_STEP.bit_length() - 1,
    ((1 << limits.LONG_P_BITS) - limits.SMALLEST_LONG_P).bit_length(),
)


def instructions(spec: EngineSpec) -> list[Instruction]:
    """The rows of the table that this build implements."""
    return [row for row in table.INSTRUCTIONS if spec.has(*row.units)]


def names(function_id: Value, row: Instruction) -> Value:
    """Whether a function id is that of this instruction, bare or in a call."""
    return function_id[:-1] == row.function_id & ~limits.IN_CALL


def is_one_of(function_id: Value, *mnemonics: str) -> Value:
    """Whether a function id is that of any of these instructions, bare or in a call."""
    return any_of([names(function_id, table.BY_NAME[each]) for each in mnemonics])


def is_in_call(function_id: Value) -> Value:
    """Whether a function id has IN_CALL flipped, which marks an instruction of a library call.

    The ids that are kept for users have that bit set to begin with, so for them the test is
    inverted.
    """
    is_users = function_id[:-1] >= (limits.USERS_FUNCT7.start << 3) & ~limits.IN_CALL
    return function_id[-1] ^ is_users


class Command:
    """A decoded instruction, its operands, and the ring and long p that it arrived under."""

    def __init__(self, spec: EngineSpec, name: str) -> None:
        self.spec = spec
        self.instructions = instructions(spec)
        self.selected = {row.name: Signal(name=f"{name}_{row.name}") for row in self.instructions}
        self.rs1 = Signal(32, name=f"{name}_rs1")
        self.rs2 = Signal(32, name=f"{name}_rs2")
        self.last_index = Signal(spec.index_bits, name=f"{name}_last_index")  # n - 1
        self.q_mask = Signal(16, name=f"{name}_q_mask")  # q - 1
        # Whether ring_prime chose the ring. A build without PRIME_RING spends no bit on this.
        self._ring_kind = [Signal(name=f"{name}_is_prime")] * spec.has(choices.Unit.PRIME_RING)
        self.is_prime = self._ring_kind[0] if self._ring_kind else Constant(0, 1)
        has_long_p = spec.has(choices.Unit.LONG_PRIME)
        self._long_p = [Signal(len(_FREE_OF_LONG_P), name=f"{name}_long_p")] * has_long_p

    @property
    def long_p(self) -> Value:
        """The p of the last `roots_long` before this command. All but 7 of its bits are fixed."""
        ones = limits.LONG_P_BITS - _FREE_OF_LONG_P.stop
        return Cat(Constant(1, _FREE_OF_LONG_P.start), *self._long_p, Replicate(1, ones))

    def set_long_p(self, p: Value) -> Value:
        return Cat(*self._long_p).eq(p[_FREE_OF_LONG_P.start : _FREE_OF_LONG_P.stop])

    @property
    def last_row(self) -> Value:
        return self.last_index[3:]

    @property
    def odd_q(self) -> Value:
        """q, under ring_prime."""
        return Cat(1, self.q_mask[1:14])

    def is_(self, *names: str) -> Value:
        """Whether this is one of the named instructions; false for those the build lacks."""
        return any_of([self.selected[row.name] for row in self.instructions if row.name in names])

    def having(self, field: Field) -> Value:
        """Whether this instruction has a field of that name."""
        return self.is_(*(row.name for row in self.instructions if field.name in row.field_names))

    def chooses(self, field: Field, choice: Choice) -> Value:
        """Whether a field holds this choice; false for one that the build lacks."""
        is_present = self.spec.has(*choices.units_for(choice))
        return self.raw(field) == int(choice) if is_present else Constant(0, 1)

    def raw(self, field: Field) -> Value:
        return (self.rs1, self.rs2)[field.operand - 1][field.lsb : field.lsb + field.bits]

    def __getitem__(self, field: Field) -> Value:
        """A field, without the high bits that are zero once it has passed its range check."""
        if not isinstance(field.maximum, Limit):
            return self.raw(field)
        bits = {
            Limit.LAST_REGISTER: self.spec.register_bits,
            Limit.LAST_INDEX: self.spec.index_bits,
            Limit.LAST_ROW: self.spec.row_bits,
            Limit.N: self.spec.index_bits + 1,
            Limit.CAPACITY: self.spec.index_bits + 1,
        }
        return self.raw(field)[: bits[field.maximum]]

    def decode(self, function_id: Value) -> list[Value]:
        return [self.selected[row.name].eq(names(function_id, row)) for row in self.instructions]

    def operands(self) -> Value:
        """The operands and the ring as one value, which can be queued or assigned to."""
        return Cat(
            self.rs1, self.rs2, self.last_index, self.q_mask, *self._ring_kind, *self._long_p
        )


def queued_layout(spec: EngineSpec) -> list[tuple[str, int]]:
    """A command as it waits in the queue."""
    operands = Command(spec, "unused").operands()
    return [("function_id", FUNCTION_ID_BITS), ("operands", len(operands))]
