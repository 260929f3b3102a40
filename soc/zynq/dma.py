"""A DMA with the direct-mode registers of AMD's AXI DMA (PG021), and no interrupts."""

from litex.soc.interconnect import stream
from litex.soc.interconnect.axi import RESP_DECERR, RESP_SLVERR
from migen import Case, If, Signal

from kemsoc.cores.base import Core, Value
from kemsoc.soc.zynq import memory_map
from kemsoc.soc.zynq.memory_map import DMA_CONTROL_BITS, DMA_REGISTERS, DMA_STATUS_BITS
from kemsoc.soc.zynq.movers import Mover, Reader, Writer


class RegisterPort:
    """Access to a page of registers. `stores` pulses for a store; `result` is read at `offset`."""

    def __init__(self, name: str) -> None:
        self.offset = Signal(12, name=f"{name}_offset")
        self.stores = Signal(name=f"{name}_stores")
        self.value = Signal(32, name=f"{name}_value")
        self.result = Signal(32, name=f"{name}_result")

    def stores_at(self, offset: int) -> Value:
        return self.stores & (self.offset == offset)


class Channel(Core):
    """One channel's registers. Storing a non-zero length starts a running, idle channel.

    An error halts the channel until it is reset. `resetting` aborts the transfer under way, and
    `clear` ends the reset.
    """

    def __init__(
        self, mover: Mover, port: RegisterPort, base: int, resetting: Signal, clear: Signal
    ) -> None:
        stores = {name: port.stores_at(base + offset) for name, offset in DMA_REGISTERS.items()}
        run, started = Signal(), Signal()
        flags = {name: Signal(name=name) for name in DMA_STATUS_BITS}
        self.busy = busy = self.wire("busy", 1, mover.start | started)
        self.wants_reset = stores["control"] & port.value[DMA_CONTROL_BITS["reset"]]
        has_error = self.wire("has_error", 1, flags["slave_error"] | flags["decode_error"])
        length = port.value[: len(mover.length)]

        self.comb += [mover.abort.eq(resetting | has_error), flags["halted"].eq(~run & ~busy)]
        self.sync += [
            mover.start.eq(0),
            If(stores["control"], run.eq(port.value[DMA_CONTROL_BITS["run"]])),
            If(stores["address"] & ~busy, mover.address.eq(port.value)),
            If(
                stores["length"] & ~busy,
                mover.length.eq(length),
                If(run & (length != 0), mover.start.eq(1), flags["idle"].eq(0)),
            ),
            *(
                If(stores["status"] & port.value[DMA_STATUS_BITS[name]], flags[name].eq(0))
                for name in ("complete", "failed")
            ),
            If(mover.start, started.eq(1)).Elif(
                started & ~mover.busy,
                started.eq(0),
                If(~mover.abort, flags["idle"].eq(1), flags["complete"].eq(1)),
            ),
            If(mover.error == RESP_SLVERR, flags["slave_error"].eq(1), flags["failed"].eq(1)),
            If(mover.error == RESP_DECERR, flags["decode_error"].eq(1), flags["failed"].eq(1)),
            If(mover.abort, run.eq(0)),
            If(flags["halted"], flags["idle"].eq(0)),
            If(
                clear,
                mover.address.eq(0),
                mover.length.eq(0),
                *(flag.eq(0) for name, flag in flags.items() if name != "halted"),
            ),
        ]

        control, status = Signal(32), Signal(32)
        self.comb += [
            control[DMA_CONTROL_BITS["run"]].eq(run),
            control[DMA_CONTROL_BITS["reset"]].eq(resetting),
            *(status[DMA_STATUS_BITS[name]].eq(flag) for name, flag in flags.items()),
        ]
        values = {"control": control, "status": status}
        values |= {"address": mover.address, "length": mover.length}
        self.registers = {base + DMA_REGISTERS[name]: value for name, value in values.items()}


class Dma(Core):
    """Both channels, on one AXI4 master.

    port        the registers
    sent        words from memory
    pull        asks the engine for 1 + `gets` results, once for each receive
    received    those results, in pairs
    """

    def __init__(self, memory: Value) -> None:
        self.port = port = RegisterPort("dma")
        self.pull = pull = stream.Endpoint([("gets", 16)])
        self.reader = reader = Reader(memory.ar, memory.r)
        self.writer = writer = Writer(memory.aw, memory.w, memory.b)
        self.sent, self.received = reader.source, writer.sink

        # Either channel's reset bit resets both, once their bursts have ended.
        resetting, clear = Signal(), Signal()
        bases = memory_map.DMA_CHANNELS
        self.send = send = Channel(reader, port, bases["send"], resetting, clear)
        self.receive = receive = Channel(writer, port, bases["receive"], resetting, clear)
        self.comb += clear.eq(resetting & ~send.busy & ~receive.busy)
        self.sync += [
            If(clear, resetting.eq(0)),
            If(send.wants_reset | receive.wants_reset, resetting.eq(1)),
            If(writer.start, pull.valid.eq(1)).Elif(pull.ready, pull.valid.eq(0)),
        ]

        registers = send.registers | receive.registers
        self.comb += [
            pull.gets.eq(self.wire("last_byte", len(writer.length), writer.length - 1)[2:]),
            Case(port.offset, {at: port.result.eq(value) for at, value in registers.items()}),
        ]
