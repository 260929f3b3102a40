"""The engine's units, and the wiring between them."""

from litex.soc.interconnect import stream
from migen import If

from kemsoc.cores import vector
from kemsoc.cores.base import Core, EngineSpec, Unit, Value
from kemsoc.cores.command import Command
from kemsoc.cores.dispatcher import Dispatcher
from kemsoc.cores.gearbox import BYTES_LAYOUT
from kemsoc.cores.inlet import Inlet
from kemsoc.cores.inverter import Inverter
from kemsoc.cores.multiplier import Multiplier
from kemsoc.cores.packer import Packer
from kemsoc.cores.registers import RegisterFile
from kemsoc.cores.sorter import Sorter
from kemsoc.cores.sponge import Sponge
from kemsoc.cores.unpacker import Unpacker
from kemsoc.cores.wiper import Wiper
from kemsoc.isa import table


class Datapath(Core):
    """Everything behind the command port that a wipe clears.

    commands       accepted commands
    payload_in     64-bit words from `put`
    payload_out    words for `get`
    idle           nothing is queued or running
    """

    def __init__(self, spec: EngineSpec, command_layout: Value, wiper: Wiper) -> None:
        head = Command(spec, "head")
        on_hash = head[table.PORT] == int(table.Port.HASH)
        on_cpu = head[table.PORT] == int(table.Port.CPU)
        unpacks, packs = head.is_("load", "sort_load"), head.is_("store")

        self.inlet = inlet = Inlet(head)
        self.unpacker = unpacker = Unpacker(spec, head)
        self.packer = packer = Packer(spec, head)
        self.vector = vector.VectorUnit(spec, head)
        self.payload_in = inlet.sink
        self.payload_out = stream.Endpoint(BYTES_LAYOUT)

        needs: dict[Unit, Value] = {
            inlet: head.is_("absorb") | (unpacks & on_cpu),
            unpacker: unpacks,
            packer: packs,
            self.vector: head.is_(*vector.OPERATIONS),
        }
        readers = [self.vector.read, packer.read]
        writers = [self.vector.write, unpacker.write]
        routes = [(inlet, unpacks, unpacker.sink), (packer, on_cpu, self.payload_out)]

        if table.Unit.MULTIPLIER in spec.units:
            self.multiplier = Multiplier(spec, head)
            needs[self.multiplier] = head.is_("multiply")
            readers.insert(0, self.multiplier.read)
            writers.insert(1, self.multiplier.write)
        if table.Unit.INVERTER in spec.units:
            self.inverter = Inverter(spec, head, wiper)
            needs[self.inverter] = head.is_("invert")
            readers.append(self.inverter.read)
            writers.append(self.inverter.write)
        if table.Unit.SORTER in spec.units:
            self.sorter = Sorter(spec, head, wiper)
            needs[self.sorter] = head.is_("sort_load", "sort_tag", "sort")
            writers.append(self.sorter.write)
            self.comb += unpacker.keys.connect(self.sorter.keys)
        if table.Unit.KECCAK in spec.units:
            self.sponge = sponge = Sponge(head)
            hashes = head.is_("hash_init", "absorb", "squeeze")
            needs[sponge] = hashes | ((unpacks | packs) & on_hash)
            routes += [
                (inlet, head.is_("absorb"), sponge.sink),
                (packer, on_hash, sponge.sink),
                (sponge, unpacks, unpacker.sink),
                (sponge, head.is_("squeeze"), self.payload_out),
            ]

        # A command starts both ends of its byte stream together, so a sink has one live source.
        for producer, condition, sink in routes:
            source = producer.source
            chosen = self.register("route", 1, condition, when=producer.start)
            self.comb += [
                If(chosen & source.valid, source.connect(sink, omit={"ready"})),
                If(chosen, source.ready.eq(sink.ready)),
            ]

        self.registers = RegisterFile(spec, readers, writers, wiper)
        self.dispatcher = Dispatcher(command_layout, head, needs)
        self.commands = self.dispatcher.sink
        self.idle = self.dispatcher.idle
        self.comb += [
            wiper.touch.eq(self.dispatcher.issues & (head.having(table.D) | unpacks)),
            wiper.touch_row.eq(head.last_row),
            wiper.touch_register.eq(head[table.D]),
        ]
