"""The running hash: byte streams around whichever hash functions the build has."""

from litex.gen import FSM, NextState, NextValue
from litex.soc.interconnect import stream
from migen import Constant, If, ResetInserter, Signal

from kemsoc.cores.base import Core, EngineSpec, FunctionalUnit, Value, any_of
from kemsoc.cores.control.command import Command
from kemsoc.cores.declaration import Declaration, Site
from kemsoc.cores.streams.gearbox import BYTES_LAYOUT, BitReader, BitWriter, Trimmer
from kemsoc.cores.units.hashes import sha2
from kemsoc.cores.units.hashes.aes import AesCtr
from kemsoc.cores.units.hashes.hash_function import HashFunction
from kemsoc.cores.units.hashes.mgf1 import Mgf1
from kemsoc.cores.units.hashes.sha1 import Sha1Compressor
from kemsoc.cores.units.hashes.sponge import WordSponge
from kemsoc.isa import table
from kemsoc.isa.table import Hash


class RunningHash(FunctionalUnit):
    """Runs the engine's one hash, with whichever function the last `hash_init` chose.

    sink         input stream: bytes to absorb
    source       output stream: squeezed bytes
    satisfied    input: the matrix unit, which reads `sponge.lanes` directly, has its whole vector

    Each stream moves a word a cycle while the function keeps up, and both may stall. The message
    and the output may be divided among commands at any byte.
    """

    def __init__(self, spec: EngineSpec, command: Command) -> None:
        super().__init__()
        self.sink = sink = stream.Endpoint(BYTES_LAYOUT)
        self.writer = writer = ResetInserter()(BitWriter(8))
        self.reader = reader = ResetInserter()(BitReader(8))
        # A rejection sampler resets the trimmer when it has had enough.
        trimmer = Trimmer()
        self.trimmer = ResetInserter()(trimmer) if spec.has(table.Unit.SAMPLER) else trimmer
        self.source = trimmer.source
        self.fsm = fsm = ResetInserter()(FSM())

        # The reset is a cycle late because it reaches thousands of flip-flops.
        begins = self.wire("begins", 1, self.start & command.is_("hash_init"))
        restart = self.delay("restart", begins)

        squeezers = ("squeeze", "load", "sort_load", "split", *table.names_in(table.Unit.SAMPLER))
        receiving = Signal()
        self.sync += If(self.start & command.is_("absorb", "store", "merge"), receiving.eq(1)).Elif(
            sink.valid & sink.ready & sink.last, receiving.eq(0)
        )
        wants_output = trimmer.busy
        if feeds_matrix := spec.has(table.Unit.MATRIX) and spec.has(table.Unit.KECCAK):
            self.satisfied, feeding = Signal(), Signal(name="feeding")
            self.sync += If(self.start, feeding.eq(command.having(table.SQUEEZES))).Elif(
                self.satisfied, feeding.eq(0)
            )
            wants_output |= feeding
        self.comb += [
            [part.reset.eq(restart) for part in (writer, reader, fsm)],
            self.busy.eq(restart | receiving | wants_output),
            trimmer.start.eq(self.start & command.is_(*squeezers)),
            trimmer.length.eq(command[table.LENGTH]),
            reader.step.eq(trimmer.size),
            reader.source.connect(trimmer.sink),
        ]

        padding, tail = Signal(8), Signal(2)
        functions = self._add_functions(spec, command[table.FUNCTION], begins)
        if feeds_matrix:
            self.comb += self.sponge.by_lanes.eq(feeding)
        for function, named in functions.items():
            chosen = Constant(1)
            if len(functions) > 1:
                chosen = self.register("chosen", 1, named, when=begins)
            self.comb += [
                function.restart.eq(restart),
                function.tail.eq(tail),
                writer.source.connect(function.sink, omit={"valid", "ready"}),
                function.source.ready.eq(reader.sink.ready),
                If(
                    chosen,
                    padding.eq(function.padding),
                    writer.source.connect(function.sink, keep={"valid", "ready"}),
                    function.source.connect(reader.sink, keep={"valid", "data"}),
                ),
            ]

        fsm.act(
            "ABSORB",
            sink.connect(writer.sink, omit={"last"}),
            If(sink.valid & sink.ready, NextValue(tail, tail + sink.size)),
            If(wants_output & ~writer.source.valid, NextState("PAD")),
        )
        # A whole word pushes out the bytes that the writer still holds, with the padding behind.
        fsm.act(
            "PAD",
            writer.sink.valid.eq(1),
            writer.sink.last.eq(1),
            writer.sink.data.eq(padding),
            writer.sink.size.eq(4),
            NextState("SQUEEZE"),
        )
        fsm.act("SQUEEZE")

    def _add_functions(
        self, spec: EngineSpec, name: Value, begins: Value
    ) -> dict[HashFunction, Value]:
        """Each function of the build, and whether `name` selects it."""
        functions: dict[HashFunction, Value] = {}
        if table.Unit.KECCAK in spec.units:
            self.sponge = WordSponge(name, begins, spec.has(table.Unit.MATRIX))
            functions[self.sponge] = any_of([name == int(member) for member in table.SPONGES])
        if table.Unit.SHA512 in spec.units:
            self.sha512 = sha2.Sha2(sha2.SHA512)
            functions[self.sha512] = name == int(Hash.SHA512)
        if table.Unit.MGF1_SHA256 in spec.units:
            modes = (Hash.SHA256, Hash.SHA256_MGF1, Hash.SHA256_MGF1_BLOCKS)
            self.sha256 = self._with_mgf1(sha2.Compressor(sha2.SHA256), modes, name, begins)
            functions[self.sha256] = any_of([name == int(mode) for mode in modes])
        elif table.Unit.SHA256 in spec.units:
            self.sha256 = sha2.Sha2(sha2.SHA256)
            functions[self.sha256] = name == int(Hash.SHA256)
        if table.Unit.AES in spec.units:
            self.aes = AesCtr()
            functions[self.aes] = name == int(Hash.AES256_CTR)
        if table.Unit.SHA1 in spec.units:
            modes = (Hash.SHA1, Hash.SHA1_MGF1, Hash.SHA1_MGF1_BLOCKS)
            self.sha1 = self._with_mgf1(Sha1Compressor(), modes, name, begins)
            functions[self.sha1] = any_of([name == int(mode) for mode in modes])
        return functions

    def _with_mgf1(
        self, compressor: Core, modes: tuple[Hash, Hash, Hash], name: Value, begins: Value
    ) -> Mgf1:
        plain, _, blocks = modes
        expands = self.register("expands", 1, name != int(plain), when=begins)
        in_blocks = self.register("in_blocks", 1, name == int(blocks), when=begins)
        return Mgf1(sha2.Sha2(sha2.SHA256, compressor), expands, in_blocks)


def _build(site: Site) -> RunningHash:
    unit = RunningHash(site.spec, site.command)
    if site.spec.has(table.Unit.SAMPLER):
        unit.comb += unit.trimmer.reset.eq(site.units["unpacker"].satisfied)
    return unit


UNIT = Declaration("hash", _build, table.HASH_UNITS, streams=True)
