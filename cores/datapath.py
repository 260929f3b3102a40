"""The engine's units, and the wiring between them."""

from migen import If

from kemsoc.cores.base import Core, EngineSpec, Value, any_of
from kemsoc.cores.control import effects
from kemsoc.cores.control.command import Command
from kemsoc.cores.control.dispatcher import Dispatcher
from kemsoc.cores.control.wiper import Wiper
from kemsoc.cores.declaration import Declaration, Site
from kemsoc.cores.storage.registers import RegisterFile, RowPort
from kemsoc.cores.streams import comparator, inlet, outlet
from kemsoc.cores.units.binary import binary_ring, position_sampler, reed_muller, reed_solomon
from kemsoc.cores.units.codecs import long_packer, long_unpacker, packer, radix, unpacker
from kemsoc.cores.units.hashes import running_hash
from kemsoc.cores.units.inversion import inverter, prime_inverter
from kemsoc.cores.units.long_numbers import mersenne_multiplier, montgomery_multiplier
from kemsoc.cores.units.ntt import transform
from kemsoc.cores.units.ring import matrix, multiplier, reorder, vector
from kemsoc.cores.units.rounding import rounder
from kemsoc.cores.units.sampling import long_sampler, placer, sampler, sorter, table_sampler
from kemsoc.isa import fields
from kemsoc.isa.choices import Port
from kemsoc.isa.encoding import Stream

# Units are built in this order, which is also their priority at the register file.
_MODULES = (
    *(inlet, outlet, vector, multiplier, unpacker, packer, comparator, running_hash, sampler),
    *(inverter, sorter, radix, prime_inverter, transform, matrix, table_sampler, reorder),
    *(placer, montgomery_multiplier, mersenne_multiplier),
    *(long_sampler, long_unpacker, long_packer, rounder),
    *(binary_ring, position_sampler, reed_muller, reed_solomon),
)


def declarations_for(spec: EngineSpec) -> list[Declaration]:
    """The functional units of a build, in the order of the dispatcher's bits."""
    return [module.UNIT for module in _MODULES if spec.has(*module.UNIT.built_for)]


class Datapath(Core):
    """The dispatcher, the register file and the units of one build, wired together.

    units         the functional units by name; each is also an attribute
    dispatcher    takes the commands that the command port has accepted

    Payload enters at `inlet.sink`, and leaves at `outlet.source`.
    """

    def __init__(self, spec: EngineSpec, wiper: Wiper) -> None:
        self.declarations = declarations_for(spec)
        self.units: dict[str, Value] = {}
        self._head = head = Command(spec, "head")
        for declared in self.declarations:
            self.units[declared.name] = unit = declared.build(Site(spec, head, wiper, self.units))
            setattr(self, declared.name, unit)

        self._route_streams()
        self.registers = RegisterFile(spec, self._buses("read"), self._buses("write"), wiper)
        self.dispatcher = Dispatcher(head, self.declarations, self.units, wiper)
        self.comb += self.dispatcher.is_writing.eq(self.registers.is_behind)

        # Some units fill memories of their own from a command that has no d.
        deep = [self.units[each.name].start for each in self.declarations if each.has_deep_memory]
        fills = head.having(fields.D) | head.is_("sort_load", "roots", "roots_long")
        wiper.reaches(self.dispatcher.issues & fills, head.last_row, head[fields.D])
        wiper.reaches_deep(any_of(deep))

    def _buses(self, kind: str) -> list[list[RowPort]]:
        """The register ports of one kind, by bus. Both lists are in order of priority."""
        buses: list[list[RowPort]] = [[], [], []]
        arithmetic, second, streams = buses
        for declared in sorted(self.declarations, key=lambda each: each.urgent != kind):
            unit = self.units[declared.name]
            is_apart = declared.streams and not self._head.spec.compact
            for bus, name in (
                (streams if is_apart else arithmetic, kind),
                (second, f"second_{kind}"),
            ):
                if isinstance(port := getattr(unit, name, None), RowPort):
                    bus.append(port)
        return [bus for bus in buses if bus]

    def _route_streams(self) -> None:
        """Connect each producer of bytes to the consumer that its command chose.

        A command starts both ends of its stream together, so no consumer has two producers.
        """
        head, units = self._head, self.units
        origins = {Port.CPU: "inlet", Port.HASH: "hash"}
        destinations = {Port.CPU: "outlet", Port.HASH: "hash", Port.COMPARE: "comparator"}
        routes: dict[tuple[str, str], Value] = {}
        for row in head.instructions:
            if stream := row.effects.stream:
                near, fixed = row.effects.runs_on[0], row.effects.port
                for port, far in (origins if stream is Stream.IN else destinations).items():
                    if far in units and fixed in (None, port):
                        is_chosen = effects.streams_on(head, near, stream)
                        is_chosen &= effects.names_port(head, stream, port)
                        routes[(far, near) if stream is Stream.IN else (near, far)] = is_chosen
        for (producer, consumer), is_chosen in routes.items():
            self._route(units[producer], units[consumer].sink, is_chosen)
        if "comparator" in units:
            compares = effects.names_port(head, Stream.OUT, Port.COMPARE)
            self._route(units["inlet"], units["comparator"].expected, compares)

    def _route(self, producer: Value, sink: Value, is_chosen: Value) -> None:
        source = producer.source
        chosen = self.register("route", 1, is_chosen, when=producer.start)
        self.comb += [
            If(chosen & source.valid, source.connect(sink, omit={"ready"})),
            If(chosen, source.ready.eq(sink.ready)),
        ]
