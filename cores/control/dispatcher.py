"""The command queue, and the scoreboard that orders dependent commands."""

from collections.abc import Sequence

from litex.soc.interconnect import stream
from migen import Cat, If, Mux, Signal

from kemsoc.cores.base import Core, FunctionalUnit, Value, any_of
from kemsoc.cores.control.command import Command
from kemsoc.isa import table

QUEUE_DEPTH = 16


class Dispatcher(Core):
    """Starts commands in order, each once its units are free and it has no register hazard.

    sink       input stream: accepted commands; it stalls while the queue is full
    head       output: the next command, which its units read while `issues` is high
    needs      for each unit, whether `head` runs on it
    rivals     pairs of units that must never run together
    idle       output: no command is queued or running

    Commands may finish out of order, but one that cannot start holds up all those behind it. At
    most one command starts every four cycles.
    """

    def __init__(
        self,
        layout: Value,
        head: Command,
        needs: dict[FunctionalUnit, Value],
        rivals: Sequence[tuple[FunctionalUnit, FunctionalUnit]],
    ) -> None:
        self.queue = queue = stream.SyncFIFO(layout, QUEUE_DEPTH, buffered=True)
        self.sink = queue.sink
        self.issues = Signal()

        # A command is decoded in one cycle and examined from the next.
        decoded, examined = Signal(), Signal()
        self.comb += queue.source.ready.eq(~decoded)
        self.sync += [
            examined.eq(decoded),
            If(
                ~decoded & queue.source.valid,
                decoded.eq(1),
                head.decode(queue.source.function_id),
                head.operands().eq(queue.source.operands),
            ),
            If(self.issues, decoded.eq(0), examined.eq(0)),
        ]

        def one_hot(field: table.Field) -> Value:
            bits = Cat(head[field] == number for number in range(head.spec.registers))
            return Mux(head.having(field), bits, 0)

        reads = self.delay("reads", one_hot(table.A) | one_hot(table.B))
        writes = self.delay("writes", one_hot(table.D))

        blockers, wanted = [], {}
        for unit, need in needs.items():
            wanted[unit] = needed = self.delay("needed", need)
            being_read = self.register("being_read", len(reads), reads, when=unit.start)
            being_written = self.register("being_written", len(writes), writes, when=unit.start)
            clashes = any_of([being_written & (reads | writes), being_read & writes])
            blockers.append(unit.busy & (needed | clashes))
            self.comb += unit.start.eq(self.issues & needed)
        for first, second in rivals:
            blockers += [first.busy & wanted[second], second.busy & wanted[first]]

        # Deciding a cycle ahead is safe, because no new blocker can appear before this command
        # issues.
        self.sync += self.issues.eq(examined & ~self.issues & (any_of(blockers) == 0))
        self.idle = self.wire(
            "idle", 1, any_of([queue.level, decoded, *(unit.busy for unit in needs)]) == 0
        )
