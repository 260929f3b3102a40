"""The coupling `si` (special instructions): the engine is on the CPU's custom instruction port.

Commands are instructions, and the CPU moves the payload through its own registers.
"""

from kemsoc.cores.base import Value
from kemsoc.soc.couplings.coupling import Coupling, Cpu, Link


def attach(self: Value) -> None:
    self.comb += self.engine.connect_cpu(self.cpu.cfu_bus)


COUPLING = Coupling(
    name="si",
    summary="special instructions: commands and data pass through CPU registers",
    cpu=Cpu.VEXRISCV,
    link=Link(header="si/link.h", sources=("copy.c", "deferred.c")),
    attach=attach,
    uses_custom_instructions=True,
)
