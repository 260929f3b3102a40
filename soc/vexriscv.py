"""The VexRiscv SoC, for the simulator and for boards alike."""

import logging
import os
from collections.abc import Callable, Sequence
from pathlib import Path

from litex.soc.integration.soc import SoCRegion
from litex.soc.integration.soc_core import SoCCore
from litex.soc.interconnect import wishbone
from migen import ResetSignal

from kemsoc.cores.base import Value, any_of
from kemsoc.soc import couplings, memory_map
from kemsoc.soc.cfu import Cfu
from kemsoc.soc.couplings.coupling import Region
from kemsoc.soc.design import Design

# LiteX logs every step at level INFO.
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
            # On a shared bus, polling would slow the DMA, and a stalled MMIO access would stop
            # instruction fetches. Both would give the custom instructions an unfair advantage.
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

        if attach := couplings.BY_NAME[design.coupling].attach:
            ram = range(memory_map.RAM_BASE, memory_map.RAM_BASE + ram_bytes)
            self.engine = Cfu(platform, design, folder, self.cpu.reset, ram)
            attach(self)
            if design.has_mover:
                self.bus.add_master("mover", self.engine.bus)

    def cpu_reset(self) -> Value:
        """The reset for a coupling. LiteX's reset register leaves the system reset low."""
        return ResetSignal() | self.cpu.reset

    def add_registers(self, region: Region, bus: Value) -> None:
        uncached = SoCRegion(origin=region.origin, size=region.size, cached=False)
        self.bus.add_slave(region.name, bus, uncached)

    def _answer_stray_addresses(self) -> None:
        """Acknowledge every access to an unmapped address.

        The crossbar has no time-out, so even a prefetch that the CPU discards would hang the bus.
        """
        stray = wishbone.Interface(data_width=32, address_width=32, addressing="word")
        self.sync += stray.ack.eq(stray.cyc & stray.stb & ~stray.ack)
        self.bus.slaves["stray"] = stray
        self.bus.regions["stray"] = _Elsewhere()
