"""The VexRiscv SoC, for the simulator and for boards alike."""

import logging
import os
from collections.abc import Callable, Sequence
from pathlib import Path

from litex.soc.integration.soc import SoCRegion
from litex.soc.integration.soc_core import SoCCore
from litex.soc.interconnect import wishbone
from migen import ResetSignal

from kemsoc.cores.base import ClearedBy, Value, any_of
from kemsoc.soc import memory_map
from kemsoc.soc.cfu import Cfu
from kemsoc.soc.couplings.dma import Dma
from kemsoc.soc.couplings.mmio import MmioBridge
from kemsoc.soc.design import Design

# LiteX narrates every step at level INFO.
logging.disable(logging.INFO)


class _Elsewhere(SoCRegion):
    """All addresses that no other region decodes."""

    def __init__(self) -> None:
        super().__init__(origin=0, size=4, linker=True)

    def decoder(self, bus: Value) -> Callable[[Value], Value]:
        others = [region.decoder(bus) for region in bus.regions.values() if region is not self]
        return lambda address: any_of([matches(address) for matches in others]) == 0


class KemSoC(SoCCore):
    """The stock `full+cfu` core, block RAM, a UART, a timer, and the engine behind one coupling.

    The caller adds the `sys` clock domain. The engine's Verilog is written into `folder`.
    """

    csr_map = memory_map.CSR_PAGES
    interrupt_map = memory_map.INTERRUPTS

    def __init__(
        self,
        platform: Value,
        clock_hz: int,
        design: Design,
        folder: Path,
        ram_bytes: int,
        firmware: Sequence[int] = (),
        uart_name: str = "serial",
        uart_baudrate: int = 115200,
    ) -> None:
        super().__init__(
            platform,
            clock_hz,
            cpu_type="vexriscv",
            cpu_variant="full+cfu",
            cpu_cfu=os.devnull,
            cpu_reset_address=memory_map.RAM_BASE,
            bus_bursting=True,
            # On a shared bus, polling the DMA would slow it, and a stalled MMIO access would
            # stop instruction fetches: either would flatter the custom instructions.
            bus_interconnect="crossbar",
            integrated_sram_size=0,
            integrated_main_ram_size=ram_bytes,
            integrated_main_ram_init=list(firmware),
            csr_paging=memory_map.CSR_PAGE,
            uart_name=uart_name,
            uart_baudrate=uart_baudrate,
        )
        # LiteX insists on a file for the CFU, and would wire it to the CPU whatever the coupling.
        del self.cpu.cfu_params
        platform.sources[:] = [source for source in platform.sources if source[0] != os.devnull]
        self._answer_stray_addresses()

        if design.has_engine:
            self.engine = Cfu(platform, design, folder, reset=self.cpu.reset)
            if design.coupling == "si":
                self.comb += self.engine.connect_cpu(self.cpu.cfu_bus)
            else:
                self._add_bus_coupling(design.coupling == "dma", ram_bytes)

    def _add_bus_coupling(self, with_dma: bool, ram_bytes: int) -> None:
        # LiteX's reset register reaches the CPU alone, and these must restart with it.
        reset = ResetSignal() | self.cpu.reset
        self.bridge = bridge = ClearedBy(reset)(MmioBridge())
        self._add_registers("engine", bridge.bus, memory_map.ENGINE_BASE, memory_map.ENGINE_BYTES)
        self.comb += self.engine.response.connect(bridge.response)
        if not with_dma:
            self.comb += bridge.request.connect(self.engine.request)
            return
        self.dma = dma = Dma(ram_bytes, reset)
        self._add_registers("dma", dma.registers, memory_map.DMA_BASE, memory_map.DMA_BYTES)
        self.bus.add_master("dma", dma.bus)
        self.comb += [
            bridge.request.connect(dma.commands),
            dma.request.connect(self.engine.request),
            self.engine.response.connect(dma.response, omit={"ready"}),
        ]

    def _add_registers(self, name: str, bus: Value, origin: int, size: int) -> None:
        self.bus.add_slave(name, bus, SoCRegion(origin=origin, size=size, cached=False))

    def _answer_stray_addresses(self) -> None:
        """A crossbar has no time-out, and even a discarded instruction fetch must end."""
        stray = wishbone.Interface(data_width=32, address_width=32, addressing="word")
        self.sync += stray.ack.eq(stray.cyc & stray.stb & ~stray.ack)
        self.bus.slaves["stray"] = stray
        self.bus.regions["stray"] = _Elsewhere()
