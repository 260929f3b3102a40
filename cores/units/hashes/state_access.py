"""Saving, restoring and permuting the state of a hash function."""

from collections.abc import Mapping

from litex.gen import FSM, NextState, NextValue
from litex.soc.interconnect import stream
from migen import Cat, If, Mux, Signal

from kemsoc.cores.base import Core, FunctionalUnit, Value, any_of
from kemsoc.cores.control.command import Command
from kemsoc.cores.streams.gearbox import WORD_LAYOUT
from kemsoc.cores.units.hashes.hash_function import STATE_WORDS, StatePort

COMMANDS = ("hash_save", "hash_restore", "hash_permute")
# A function with work left looks idle for at most three cycles in a row, so four prove it idle.
_QUIET_CYCLES = 4


class StateAccess(Core):
    """Runs the commands that work on a function's state, through the function's `StatePort`.

    sink         input stream: the payload of a restore
    source       output stream: the words of a save, for as long as the input `wants_more` is high
    stirs        input: the hash unit has work under way outside the functions
    saves, restores    outputs: the latest command of the unit is one of these
    busy         output: a command is running

    `ports` says for each port whether the command names its function. A command first waits until
    the hash has come to rest: it has absorbed all that it can, and has filled its output buffers.
    The rest of the hash then stands still, so it can go on once the same state is back.

    Both streams move a word a cycle, and may stall.
    """

    def __init__(
        self, unit: FunctionalUnit, command: Command, ports: Mapping[StatePort, Value]
    ) -> None:
        self.sink = sink = stream.Endpoint(WORD_LAYOUT)
        self.source = source = stream.Endpoint(WORD_LAYOUT)
        self.stirs, self.wants_more = Signal(), Signal()
        self.saves, self.restores = (unit.latch(name, command.is_(name)) for name in COMMANDS[:2])
        self.fsm = fsm = FSM()
        self.busy = self.wire("accessing", 1, ~fsm.ongoing("IDLE"))

        place = Signal(max=STATE_WORDS, name="state_place")
        takes, permutes, has_ended = Signal(), Signal(), Signal()
        pair = Signal(64, name="state_pair")
        self.sync += If(takes, pair.eq(Cat(pair[32:], Mux(has_ended, 0, sink.data))))
        writes, written = self.delay("writes", takes), self.delay("written", place)
        reads, word = Signal(name="reads_state"), Signal(32, name="state_word")
        for port, is_named in ports.items():
            is_chosen = unit.latch("is_chosen", is_named)
            self.comb += [
                port.reads.eq(reads),
                port.read_place.eq(place),
                If(is_chosen, word.eq(port.word)),
                port.writes.eq(writes & is_chosen),
                port.write_place.eq(written),
                port.pair.eq(pair),
                port.permutes.eq(permutes & is_chosen),
            ]

        calm = Signal(max=_QUIET_CYCLES + 1, name="calm")
        signs = [self.stirs, unit.start, takes, permutes, *(port.is_working for port in ports)]
        is_quiet = self.wire("is_quiet", 1, calm == _QUIET_CYCLES)
        self.sync += If(any_of(signs), calm.eq(0)).Elif(~is_quiet, calm.eq(calm + 1))

        fsm.act(
            "IDLE",
            NextValue(place, 0),
            NextValue(has_ended, 0),
            If(unit.start & command.is_(*COMMANDS), NextState("WAIT")),
        )
        fsm.act(
            "WAIT",
            If(
                is_quiet,
                If(self.saves, NextState("SAVE"))
                .Elif(self.restores, NextState("RESTORE"))
                .Else(permutes.eq(1), NextState("SETTLE")),
            ),
        )
        fsm.act(
            "SAVE",
            reads.eq(1),
            If(
                ~source.valid | source.ready,
                NextValue(source.valid, 1),
                NextValue(source.data, word),
                NextValue(place, place + 1),
            ),
            If(~self.wants_more, NextValue(source.valid, 0), NextState("IDLE")),
        )
        fsm.act(
            "RESTORE",
            sink.ready.eq(~has_ended),
            takes.eq(sink.valid | has_ended),
            If(
                takes,
                NextValue(place, place + 1),
                NextValue(has_ended, has_ended | sink.last),
                If(place == STATE_WORDS - 1, NextState("SETTLE")),
            ),
        )
        fsm.act("SETTLE", If(is_quiet, NextState("IDLE")))
