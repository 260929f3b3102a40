"""The engine's units, and the wiring between them."""

from functools import reduce
from operator import or_

from litex.soc.interconnect import stream
from migen import If, Signal

from kemsoc.cores.base import ROW_COEFFICIENTS, Core, EngineSpec, FunctionalUnit, Value
from kemsoc.cores.control.command import Command
from kemsoc.cores.control.dispatcher import Dispatcher
from kemsoc.cores.control.wiper import Wiper
from kemsoc.cores.storage.registers import RegisterFile
from kemsoc.cores.streams.comparator import Comparator
from kemsoc.cores.streams.gearbox import BYTES_LAYOUT
from kemsoc.cores.streams.inlet import Inlet
from kemsoc.cores.units.codecs.packer import Packer
from kemsoc.cores.units.codecs.radix import RadixUnit
from kemsoc.cores.units.codecs.unpacker import Unpacker
from kemsoc.cores.units.hashes.running_hash import Hashers
from kemsoc.cores.units.inversion.inverter import Inverter
from kemsoc.cores.units.inversion.prime_inverter import PrimeInverter
from kemsoc.cores.units.long_numbers.montgomery_multiplier import BigMultiplier
from kemsoc.cores.units.ntt.transform import NttUnit
from kemsoc.cores.units.ring import vector
from kemsoc.cores.units.ring.lanes import Lanes
from kemsoc.cores.units.ring.matrix import MatrixUnit
from kemsoc.cores.units.ring.multiplier import Multiplier
from kemsoc.cores.units.ring.reorder import ReorderUnit
from kemsoc.cores.units.sampling.placer import Placer
from kemsoc.cores.units.sampling.sorter import Sorter
from kemsoc.cores.units.sampling.table_sampler import TableSampler
from kemsoc.isa import table


class Datapath(Core):
    """The dispatcher, the register file and the units of one build, wired together.

    commands       input stream: commands that the command port has accepted
    payload_in     input stream: the 64-bit words of `put`
    payload_out    output stream: the 32-bit words for `get`
    idle           output: no command is queued or running
    singular       output: the status bit of that name

    A unit joins by adding itself to `needs`, which says which commands start it, and its register
    ports to `readers` and `writers`, which are in order of priority.
    """

    def __init__(self, spec: EngineSpec, command_layout: Value, wiper: Wiper) -> None:
        head = Command(spec, "head")
        on_cpu, on_hash, on_compare = (head.chooses(table.PORT, port) for port in table.Port)
        unpacks, packs = head.is_("load", "sort_load"), head.is_("store")
        # Only split and merge may have a length of 0. They then start no unit at the other end of
        # their byte stream.
        splits, merges = (head.is_(name) & (head[table.LENGTH] != 0) for name in ("split", "merge"))
        decodes, encodes = unpacks | splits, packs | merges
        inverts_by_q = head.is_("invert") & head.chooses(table.MODULUS, table.Modulus.Q)
        samples = table.names_in(table.Unit.SAMPLER)
        fills = unpacks | head.is_(*samples) if spec.has(table.Unit.SAMPLER) else unpacks

        self.inlet = inlet = Inlet(head)
        self.unpacker = unpacker = Unpacker(spec, head)
        self.packer = packer = Packer(spec, head)
        self.vector = vector.VectorUnit(spec, head)
        self.payload_in = inlet.sink
        self.payload_out = stream.Endpoint(BYTES_LAYOUT)
        self.singular = Signal()

        needs: dict[FunctionalUnit, Value] = {
            inlet: head.is_("absorb") | (decodes & on_cpu) | (encodes & on_compare),
            unpacker: fills,
            packer: packs,
            self.vector: head.is_(*vector.OPERATIONS),
        }
        readers = [self.vector.read, packer.read]
        writers = [self.vector.write, unpacker.write]
        # Byte streams run from an origin to a decoder, and from an encoder to a destination.
        # Decoders and destinations are listed with the condition that selects them.
        encoders: list[Packer | RadixUnit] = [packer]
        decoders = [(fills, unpacker.sink)]
        origins: list[FunctionalUnit] = [inlet]
        destinations = [(on_cpu, self.payload_out)]
        routes = []
        rivals: list[tuple[FunctionalUnit, FunctionalUnit]] = []
        deep_writers: list[FunctionalUnit] = []

        if table.Unit.MULTIPLIER in spec.units:
            self.multiplier = Multiplier(spec, head)
            needs[self.multiplier] = head.is_("multiply", "convolve")
            readers.insert(0, self.multiplier.read)
            writers.insert(1, self.multiplier.write)
        if table.Unit.INVERTER in spec.units:
            self.inverter = Inverter(spec, head, wiper)
            needs[self.inverter] = head.is_("invert") & ~inverts_by_q
            self.comb += self.singular.eq(self.inverter.singular)
            readers.append(self.inverter.read)
            writers.append(self.inverter.write)
        if table.Unit.SORTER in spec.units:
            self.sorter = Sorter(spec, head, wiper)
            needs[self.sorter] = head.is_("sort_load", "sort_tag", "sort")
            writers.append(self.sorter.write)
            self.comb += unpacker.keys.connect(self.sorter.keys)
        if table.Unit.RADIX in spec.units:
            self.radix = radix = RadixUnit(spec, head)
            needs[radix] = head.is_("radix", "split", "merge")
            readers.append(radix.read)
            writers.append(radix.write)
            encoders.append(radix)
            decoders.append((head.is_("split"), radix.sink))
        if table.Unit.PRIME_INVERTER in spec.units:
            self.prime_inverter = PrimeInverter(spec, head, wiper)
            needs[self.prime_inverter] = inverts_by_q
            readers.append(self.prime_inverter.read)
            writers.append(self.prime_inverter.write)
            deep_writers.append(self.prime_inverter)
        if table.Unit.NTT in spec.units:
            self.ntt = ntt = NttUnit(spec, head, wiper)
            # The NTT unit cannot stall a write, so the dispatcher never runs it together with the
            # other units that rely on their priority at the write port.
            ranked = (vector.VectorUnit, Multiplier)
            rivals += [(ntt, unit) for unit in needs if isinstance(unit, ranked)]
            needs[ntt] = head.is_(*table.names_in(table.Unit.NTT))
            readers.append(ntt.read)
            writers.insert(0, ntt.write)
            deep_writers.append(ntt)
        if table.Unit.MATRIX in spec.units:
            if shares_lanes := table.Unit.MULTIPLIER in spec.units:
                lanes = self.multiplier.lanes
            else:
                width = spec.matrix_width
                self.matrix_lanes = lanes = Lanes(ROW_COEFFICIENTS * width, False, width)
            self.matrix = MatrixUnit(spec, head, lanes, wiper)
            rivals += [(self.matrix, self.multiplier)] if shares_lanes else []
            needs[self.matrix] = head.is_(*table.names_in(table.Unit.MATRIX))
            readers.append(self.matrix.read)
            writers.append(self.matrix.write)
            deep_writers.append(self.matrix)
        if table.Unit.TABLE_SAMPLER in spec.units:
            self.table_sampler = TableSampler(spec, head)
            needs[self.table_sampler] = head.is_("sample_table")
            readers.append(self.table_sampler.read)
            writers.append(self.table_sampler.write)
        if deep_writers:
            self.comb += wiper.touch_deep.eq(reduce(or_, (unit.start for unit in deep_writers)))
        if table.Unit.REORDER in spec.units:
            self.reorder = ReorderUnit(spec, head)
            needs[self.reorder] = head.is_(*table.names_in(table.Unit.REORDER))
            readers.append(self.reorder.read)
            writers.append(self.reorder.write)
        if table.Unit.PLACER in spec.units:
            self.placer = Placer(spec, head, wiper)
            needs[self.placer] = head.is_(*table.names_in(table.Unit.PLACER))
            readers.append(self.placer.read)
            writers.append(self.placer.write)
        if table.Unit.MONTGOMERY in spec.units:
            self.big_multiplier = BigMultiplier(spec, head, wiper)
            needs[self.big_multiplier] = head.is_(*table.names_in(table.Unit.MONTGOMERY))
            readers.append(self.big_multiplier.read)
            writers.append(self.big_multiplier.write)
        if table.Unit.COMPARATOR in spec.units:
            self.comparator = comparator = Comparator(head)
            needs[comparator] = (encodes & on_compare) | head.is_("select")
            destinations.append((on_compare, comparator.encoded))
            routes.append((inlet, head.is_("store", "merge"), comparator.expected))
            self.comb += self.vector.mismatch.eq(comparator.differs)
        if spec.has(*table.HASH_UNITS):
            self.hashers = hashers = Hashers(spec, head)
            hashes = head.is_("hash_init", "absorb", "squeeze", *samples)
            needs[hashers] = hashes | ((decodes | encodes) & on_hash)
            origins.append(hashers)
            destinations.append((on_hash, hashers.sink))
            routes += [
                (inlet, head.is_("absorb"), hashers.sink),
                (hashers, head.is_("squeeze"), self.payload_out),
            ]
            if table.Unit.SAMPLER in spec.units:
                self.comb += hashers.trimmer.reset.eq(unpacker.satisfied)
            if table.Unit.MATRIX in spec.units and table.Unit.KECCAK in spec.units:
                needs[hashers] |= head.having(table.SQUEEZES) & head[table.SQUEEZES]
                self.comb += [
                    hashers.sponge.lanes.connect(self.matrix.feed.sink),
                    hashers.satisfied.eq(self.matrix.feed.satisfied),
                ]
        routes += [(origin, *decoder) for origin in origins for decoder in decoders]
        routes += [(encoder, *destination) for encoder in encoders for destination in destinations]

        # Connect each producer to the sink that its command chose. A command starts both ends of
        # its byte stream together, so no sink has two active producers.
        for producer, condition, sink in routes:
            source = producer.source
            chosen = self.register("route", 1, condition, when=producer.start)
            self.comb += [
                If(chosen & source.valid, source.connect(sink, omit={"ready"})),
                If(chosen, source.ready.eq(sink.ready)),
            ]

        self.registers = RegisterFile(spec, readers, writers, wiper)
        self.dispatcher = Dispatcher(command_layout, head, needs, rivals)
        self.commands = self.dispatcher.sink
        self.idle = self.dispatcher.idle
        fills_memory = unpacks | head.is_("roots") if spec.has(table.Unit.NTT) else unpacks
        self.comb += [
            wiper.touch.eq(self.dispatcher.issues & (head.having(table.D) | fills_memory)),
            wiper.touch_row.eq(head.last_row),
            wiper.touch_register.eq(head[table.D]),
        ]
        if table.Unit.MONTGOMERY in spec.units:
            beyond_n = wiper.touch_row.eq(self.big_multiplier.last_row_written)
            self.comb += If(head.is_("montgomery_multiply"), beyond_n)
        if table.Unit.MATRIX in spec.units:
            # Matrix commands can write beyond n, so the next wipe must sweep every row.
            self.comb += If(self.matrix.start, wiper.touch.eq(1), wiper.touch_row.eq(spec.rows - 1))
