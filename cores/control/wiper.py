"""The sequencer that erases the engine."""

from migen import If, Signal

from kemsoc.cores.base import Core, EngineSpec, Value
from kemsoc.isa.choices import Unit

# The banks of the register file.
BANKS = 4
# A deep memory has up to this many words for each row, so its sweep takes as many groups.
DEEP_GROUPS = 4
# The last row of the shortest sweep, which covers the small memories such as the dispatcher's.
SHORTEST_SWEEP = 20


class Wiper(Core):
    """Erases the engine: holds its flip-flops clear, and sweeps zeros through all its memories.

    start        input: begin a wipe; `busy` rises on the next cycle
    busy         output: hold every flip-flop of the datapath clear
    sweeping     output: every memory writes zeros at `row` (of register group `group`)
    finishing    output: this is the last cycle of `busy`

    A group is one register from each of the BANKS banks. The sweep takes a cycle for each row of
    each group, up to the highest row and group reached since the last wipe. After a reset it covers
    them all.
    """

    def __init__(self, spec: EngineSpec) -> None:
        is_deep = spec.has(Unit.PRIME_INVERTER, Unit.NTT, Unit.MATRIX)
        groups = max(spec.registers // BANKS, DEEP_GROUPS if is_deep else 0)
        self.start = Signal()
        self.busy = Signal(reset=1)
        self.sweeping = Signal()
        self.finishing = Signal()
        self.row = Signal(spec.row_bits)
        self.group = Signal(max=groups)

        self._touches, self._touches_deep, self._is_held = Signal(), Signal(), Signal()
        self._touched_row = Signal(spec.row_bits)
        self._touched_register = Signal(spec.register_bits)

        last_row = Signal(spec.row_bits, reset=spec.rows - 1)
        last_group = Signal(max=groups, reset=groups - 1)
        touched_group = self._touched_register[BANKS.bit_length() - 1 :]
        is_shallow = (last_group < DEEP_GROUPS) & (touched_group < DEEP_GROUPS)
        self.sync += If(
            self._touches,
            If(self._touched_row > last_row, last_row.eq(self._touched_row)),
            If(touched_group > last_group, last_group.eq(touched_group)),
            If(self._touches_deep & is_shallow, last_group.eq(DEEP_GROUPS - 1)),
        )

        # The sweep starts a cycle late, when the write data registers have become zero. It ends
        # two cycles early, so that read registers see the erased memories.
        swept = Signal()
        self.sync += [
            If(self.start, self.busy.eq(1)),
            swept.eq(swept & self._is_held),
            self.finishing.eq(swept & ~self._is_held),
            If(self.busy & ~swept & ~self.finishing, self.sweeping.eq(1)),
            If(
                self.sweeping,
                self.row.eq(self.row + 1),
                If(
                    self.row == last_row,
                    self.row.eq(0),
                    self.group.eq(self.group + 1),
                    If(
                        self.group == last_group,
                        self.group.eq(0),
                        self.sweeping.eq(0),
                        swept.eq(1),
                    ),
                ),
            ),
            If(self.finishing, self.busy.eq(0), last_row.eq(SHORTEST_SWEEP), last_group.eq(0)),
        ]
        self._reaches: list[tuple[Value, Value]] = []

    def reaches(self, when: Value, row: Value, register: Value = None) -> None:
        """Say that a command which starts while `when` is high may write up to this row.

        If `when` is high in several calls at once, the row of the earliest call counts.
        """
        self._reaches.append((when, row))
        if register is not None:
            self.comb += self._touched_register.eq(register)

    def reaches_deep(self, when: Value) -> None:
        """Say that such a command also writes a memory with DEEP_GROUPS words for each row."""
        self.comb += self._touches_deep.eq(when)

    def waits_while(self, condition: Value) -> None:
        """Make a wipe last for as long as something that erases itself is not done."""
        self.comb += If(condition, self._is_held.eq(1))

    def do_finalize(self) -> None:
        for when, row in reversed(self._reaches):
            self.comb += If(when, self._touches.eq(1), self._touched_row.eq(row))
