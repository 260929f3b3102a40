"""Number-theoretic transforms, and the other arithmetic modulo their prime."""

from migen import CEInserter, Constant, If, Mux, Signal

from kemsoc.cores.base import EngineSpec, PipelinedUnit, Value, any_of
from kemsoc.cores.control.command import Command
from kemsoc.cores.control.wiper import Wiper
from kemsoc.cores.declaration import Declaration
from kemsoc.cores.units.ntt import schedule
from kemsoc.cores.units.ntt.beats import JOBS, Job
from kemsoc.cores.units.ntt.butterfly import Butterflies
from kemsoc.cores.units.ntt.fetcher import Fetcher
from kemsoc.cores.units.ntt.long_butterfly import LongButterflies
from kemsoc.cores.units.ntt.memories import Roots, Scratch
from kemsoc.cores.units.ntt.modulus import Modulus, residue_bits
from kemsoc.cores.units.ntt.operands import Operands, Sources
from kemsoc.cores.units.ntt.passes import Passes
from kemsoc.cores.units.ntt.results import Results
from kemsoc.isa import choices, fields


class NttUnit(PipelinedUnit):
    """Runs the transforms and all other commands modulo p, on B butterflies.

    A command is a sequence of passes over the polynomial, which stays in a scratch memory between
    them. The first pass reads the registers and the last one writes d. A layer of a transform
    takes n / 2B cycles, and any other pass n / B.

        passes -> fetcher -> operands -> butterflies -> results
                                ^--- scratch, roots <------'

    One command waits while another is in the sequencer and a third leaves the pipeline. `read` and
    `second_read` may stall, but `write` must be granted at once. The output `unreduced` is the
    status bit of that name.
    """

    def __init__(self, spec: EngineSpec, command: Command, wiper: Wiper) -> None:
        super().__init__()
        self._spec = spec
        waiting, begins = Job(spec, "waiting"), Signal(name="begins")
        sets_roots = self.wire("sets_roots", 1, begins & waiting.is_["roots"])
        has_pairs = self.wire("has_pairs", 1, command[fields.PAIRS] & ~command.is_("roots_long"))
        pairs = self.register("pairs", 1, self.latch("pairs", has_pairs), sets_roots)

        # The bits above a short p are reserved, and so zero.
        p = self.latch("p", command[fields.LONG_P][: residue_bits(spec)])
        self.modulus = Modulus(sets_roots, p)
        self.passes = passes = Passes(spec, waiting, pairs)
        self.fetcher = fetcher = Fetcher(spec, passes.group)
        self.scratch = Scratch(spec, fetcher.beat, wiper)
        self.table = Roots(spec, fetcher.beat, pairs, wiper)
        arithmetic = LongButterflies if spec.has(choices.Unit.LONG_PRIME) else Butterflies
        self.butterflies = arithmetic(spec.butterflies, self.modulus)
        sources = Sources(fetcher, self.scratch, self.table, self.modulus, pairs, sets_roots)
        self.operands = Operands(spec, sources, self.butterflies, wiper)
        self.results = Results(spec, sources, self.butterflies)

        self.read, self.write = fetcher.ports[0], self.results.write
        self.second_read = fetcher.ports[1] if len(fetcher.ports) > 1 else None
        self.unreduced = self.operands.unreduced
        self.comb += [
            passes.begins.eq(begins),
            passes.hold.eq(self.modulus.dividing),
            passes.is_taken.eq(fetcher.takes),
        ]
        self._admit(command, waiting, begins)

        # An idle pipeline stands still, which saves power and most of its cost in a simulator.
        parts = (self.modulus, passes, fetcher, self.scratch, self.table, self.butterflies)
        for part in (*parts, self.operands, self.results):
            self.comb += CEInserter()(part).ce.eq(self.busy)

    def _admit(self, command: Command, waiting: Job, begins: Signal) -> None:
        """Begin the waiting job once at most one other is under way, or none if it must drain."""
        is_waiting, under_way = Signal(name="is_waiting"), Signal(2, name="under_way")
        drains = self.latch("drains", self._must_drain(command, waiting))
        is_clear = ~under_way[1] & ~(drains & under_way[0])
        self.comb += [
            begins.eq(is_waiting & ~self.passes.is_running & is_clear),
            self.accepts.eq(~is_waiting),
        ]
        self.sync += [
            If(self.start, is_waiting.eq(1), waiting.take(self, command)).Elif(
                begins, is_waiting.eq(0)
            ),
            under_way.eq(under_way + begins - self.results.ends),
            self.finishes.eq(self.results.ends),
            self.busy.eq(self.start | is_waiting | (under_way != 0)),
        ]

    def _must_drain(self, command: Command, previous: Job) -> Value:
        """Whether a command must wait for all results of the one before it.

        Reads and writes each keep their order, so the only hazard is a read of what `previous` has
        yet to write. A transform reads b much later than that. A compact unit always waits.
        """
        if self._spec.compact:
            return Constant(1, 1)
        transforms = command.is_(*JOBS["ntt"], *JOBS["ntt_inverse"])
        is_read = [command[field] == previous.d for field in (fields.B, fields.D)]
        depends = (command[fields.A] == previous.d) | (any_of(is_read) & ~transforms)

        spec = self._spec
        last_word = previous.last_index(self)[spec.butterfly_bits :]
        is_doubled = previous.is_plain & (not schedule.word_is_row(spec.butterflies))
        last_beat = self.wire("last_beat", len(last_word), last_word >> is_doubled)
        beats = Mux(transforms, 2 * schedule.CHASING_BEATS - 1, schedule.CHASING_BEATS - 1)
        overtakes = previous.writes & depends & (last_beat < beats)
        meets_roots = previous.is_["roots"] | command.is_(*JOBS["roots"])
        return self.wire("must_drain", 1, overtakes | meets_roots)


# This unit cannot stall a write, and neither can the vector unit, so the two never run together.
# The multiplier is a rival because its reads and writes would crowd this unit out.
UNIT = Declaration(
    "ntt",
    lambda site: NttUnit(site.spec, site.command, site.wiper),
    (choices.Unit.NTT,),
    urgent="write",
    rivals=("vector", "multiplier"),
    has_deep_memory=True,
)
