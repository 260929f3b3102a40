"""Counters of both clocks and of the DMA's waits for memory, and the limit on waits."""

from migen import Case, ClockDomainsRenamer, If, Signal
from migen.genlib.cdc import GrayCounter, GrayDecoder, MultiReg

from kemsoc.cores.base import Core
from kemsoc.soc.zynq.dma import Dma, RegisterPort
from kemsoc.soc.zynq.memory_map import PATIENCE, TIMER_REGISTERS


class Timer(Core):
    """The counters run from reset and wrap at 2^32. Only `patience` can be written."""

    def __init__(self, dma: Dma) -> None:
        self.port = port = RegisterPort("timer")
        self.patience = Signal(32, reset=PATIENCE)

        bus_cycles, read_waits, write_waits = Signal(32), Signal(32), Signal(32)
        self.counter = ClockDomainsRenamer("engine")(GrayCounter(32))
        self.decoder = GrayDecoder(32)
        self.specials += MultiReg(self.counter.q, self.decoder.i)
        self.sync += [
            bus_cycles.eq(bus_cycles + 1),
            read_waits.eq(read_waits + dma.reader.starved),
            write_waits.eq(write_waits + dma.writer.starved),
            If(port.stores_at(TIMER_REGISTERS["patience"]), self.patience.eq(port.value)),
        ]
        values = {
            "bus_cycles": bus_cycles,
            "engine_cycles": self.decoder.o,
            "read_waits": read_waits,
            "write_waits": write_waits,
            "patience": self.patience,
        }
        self.comb += [
            self.counter.ce.eq(1),
            Case(port.offset, {TIMER_REGISTERS[k]: port.result.eq(v) for k, v in values.items()}),
        ]
