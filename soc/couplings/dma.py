"""The coupling `dma`: commands are stores as with `mmio`, and a DMA moves the payload."""

from litex.soc.interconnect import stream
from migen import If, Mux, Signal

from kemsoc.cores.base import ClearedBy, Core, Value
from kemsoc.cores.control.command import names
from kemsoc.cores.control.port import REQUEST_LAYOUT, RESPONSE_LAYOUT
from kemsoc.cores.control.wiper import WipeableFifo
from kemsoc.cores.streams.gearbox import WORD_LAYOUT
from kemsoc.isa import table
from kemsoc.soc import memory_map
from kemsoc.soc.couplings import mmio
from kemsoc.soc.couplings.coupling import Coupling, Cpu, Link, Region
from kemsoc.soc.mover import FIFO_DEPTH, Mover, word_bus

REGISTERS = Region("dma", memory_map.DMA_BASE, memory_map.DMA_BYTES)


class Dma(Core):
    """The mover with its control registers. It shares the engine's port with the MMIO bridge.

    registers    address, send, receive and status; a length in send or receive starts a transfer
    bus          the mover's master port
    commands     instructions from the bridge, which wait while a transfer runs
    request      instructions to the engine
    response     the engine's answers, which the DMA only watches

    A transfer is refused, and moves nothing, if it is too long or leaves main RAM. It is also
    refused unless the previous store set its address: after an interrupt, it could otherwise write
    to the buffer of the handler's transfer. A `wipe` instruction or `reset` erases the DMA too.
    """

    def __init__(self, ram_bytes: int, reset: Value) -> None:
        self.registers = registers = word_bus()
        self.commands = commands = stream.Endpoint(REQUEST_LAYOUT)
        self.request = request = stream.Endpoint(REQUEST_LAYOUT)
        self.response = response = stream.Endpoint(RESPONSE_LAYOUT)

        wipe_left = Signal(max=FIFO_DEPTH + 8, reset=FIFO_DEPTH + 6)
        wiping = self.wire("wiping", 1, (wipe_left != 0) | reset)
        is_wipe = names(commands.function_id, table.BY_NAME["wipe"])
        self.sync += If(
            reset | (commands.valid & commands.ready & is_wipe), wipe_left.eq(wipe_left.reset)
        ).Elif(wiping, wipe_left.eq(wipe_left - 1))
        self.fifo = WipeableFifo(WORD_LAYOUT, wiping, wipe_left == 1, FIFO_DEPTH)
        self.mover = mover = ClearedBy(wiping)(Mover(self.fifo))
        self.bus = mover.bus

        # A stored length is checked in one cycle, and starts the mover in the next.
        checking, has_address, is_malformed, refused = Signal(), Signal(), Signal(), Signal()
        busy = self.wire("busy", 1, checking | mover.start | mover.busy)
        first = self.wire("first", 32, mover.address - memory_map.RAM_BASE)
        end = self.wire("end", 33, first + mover.length)
        is_bad = self.wire("is_bad", 1, is_malformed | (end > ram_bytes))

        selected = registers.cyc & registers.stb
        stores = self.wire("stores", 1, selected & registers.we & ~busy & ~wiping)
        loaded = Signal()
        is_register = {
            name: registers.adr[:2] == number
            for number, name in enumerate(memory_map.DMA_REGISTERS)
        }
        self.sync += [
            loaded.eq(selected & ~registers.we & ~loaded),
            checking.eq(0),
            If(stores, has_address.eq(is_register["address"])),
            If(stores & is_register["address"], mover.address.eq(registers.dat_w)),
            If(
                stores & (is_register["send"] | is_register["receive"]),
                checking.eq(1),
                mover.to_engine.eq(is_register["send"]),
                mover.length.eq(registers.dat_w),
                is_malformed.eq(~has_address | (registers.dat_w > memory_map.DMA_LONGEST)),
            ),
            If(checking, refused.eq(is_bad)),
            mover.start.eq(checking & ~is_bad & (mover.length != 0)),
        ]
        self.comb += [
            registers.ack.eq(stores | loaded),
            registers.dat_r.eq(
                Mux(busy, memory_map.DMA_BUSY, Mux(refused, memory_map.DMA_REFUSED, 0))
            ),
            If(busy, mover.request.connect(request)).Else(commands.connect(request)),
            mover.answered.eq(response.valid),
            mover.result.eq(response.result),
        ]


def attach(self: Value) -> None:
    reset = self.cpu_reset()
    self.bridge = bridge = ClearedBy(reset)(mmio.MmioBridge())
    self.add_registers(mmio.REGISTERS, bridge.bus)
    self.dma = dma = Dma(self.integrated_main_ram_size, reset)
    self.add_registers(REGISTERS, dma.registers)
    self.bus.add_master("dma", dma.bus)
    self.comb += [
        self.engine.response.connect(bridge.response),
        bridge.request.connect(dma.commands),
        dma.request.connect(self.engine.request),
        self.engine.response.connect(dma.response, omit={"ready"}),
    ]


COUPLING = Coupling(
    name="dma",
    summary="commands as on MMIO, but a bus master moves the data to and from RAM",
    cpu=Cpu.VEXRISCV,
    link=Link(
        header="dma/link.h",
        sources=("copy.c", "dma/driver.c"),
        wait_functions=("dma_wait", "dma_wait_for_receive"),
    ),
    attach=attach,
    regions=(mmio.REGISTERS, REGISTERS),
)
