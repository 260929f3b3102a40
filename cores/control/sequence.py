"""What earlier instructions have set up for later ones: the ring, the hash and the roots."""

from migen import If, Signal

from kemsoc.cores.base import Core, Value, any_of
from kemsoc.cores.control import effects
from kemsoc.cores.control.command import Command
from kemsoc.isa import choices, fields, table
from kemsoc.isa.choices import Unit
from kemsoc.isa.encoding import Hashing


class SequenceRules(Core):
    """Follows the accepted instructions, and says whether `command` may come next.

    n                                       output: the current ring's n, or 0 if there is none
    has_hash                                output: a hash has been started, and has not ended
    lacks_ring, lacks_roots, breaks_hash    outputs: `command` must be refused for that reason

    It also keeps the current ring and long p in `command`, so each command takes its own along.
    """

    def __init__(self, command: Command, accepted: Value, wiped: Value) -> None:
        self._command, self._accepted, self._wiped = command, accepted, wiped
        self.n = self._track_ring()
        needs_ring = command.is_(*(row.name for row in command.instructions if row.needs_ring))
        self.lacks_ring = needs_ring & (self.n == 0)
        self.lacks_roots = self._track_roots()
        self.breaks_hash = self._track_hash()

    def _flag(self, name: str, sets: Value, clears: Value) -> Signal:
        flag = Signal(name=name)
        self.sync += [
            If(self._accepted, If(sets, flag.eq(1)), If(clears, flag.eq(0))),
            If(self._wiped, flag.eq(0)),
        ]
        return flag

    def _track_ring(self) -> Signal:
        command = self._command
        n = Signal(command.spec.index_bits + 1)
        chosen = self._accepted & command.is_("ring", "ring_prime")
        if command.spec.has(Unit.PRIME_RING):
            self.sync += If(chosen, command.is_prime.eq(command.is_("ring_prime")))
        self.sync += If(self._wiped, n.eq(0)).Elif(
            chosen,
            n.eq(command[fields.N]),
            command.last_index.eq(command[fields.N] - 1),
            command.q_mask.eq(command[fields.Q] - 1),
        )
        return n

    def _track_roots(self) -> Value:
        """There is one table, so the roots of a short p and of a long p replace each other."""
        command = self._command
        sets_short, sets_long = command.is_("roots"), command.is_("roots_long")
        users = (name for name in table.names_in(Unit.NTT) if name != "roots")
        lacks_short = command.is_(*users) & ~self._flag("has_roots", sets_short, sets_long)
        if not command.spec.has(Unit.LONG_PRIME):
            return lacks_short
        self.sync += If(self._accepted & sets_long, command.set_long_p(command[fields.LONG_P]))
        has_long = self._flag("has_long_roots", sets_long, sets_short)
        return lacks_short | (effects.uses_long_p(command) & ~has_long)

    def _track_hash(self) -> Value:
        """An instruction that starts a hash may also absorb or squeeze, whatever came before."""
        command = self._command
        starts, absorbs, squeezes, ends = (
            self.wire(name.lower(), 1, effects.does_to_hash(command, Hashing[name]))
            for name in ("STARTS", "ABSORBS", "SQUEEZES", "ENDS")
        )
        feeds = effects.feeds_on_hash(command)
        self.has_hash = started = self._flag("hash_started", starts, ends | feeds)
        absorbing = self._flag("hash_absorbing", starts, squeezes | feeds)
        names_sponge = any_of([command[fields.FUNCTION] == int(each) for each in choices.SPONGES])
        is_sponge = self._flag("hash_is_sponge", starts, starts & ~names_sponge)
        faults = [absorbs & ~absorbing, squeezes & ~started, feeds & ~(absorbing & is_sponge)]
        return self.wire("breaks_hash", 1, any_of(faults) & ~starts)
