"""The coupling `dma`: commands are stores as with `mmio`, and the mover carries the payload."""

from kemsoc.soc.couplings import mmio
from kemsoc.soc.couplings.coupling import Coupling, Cpu, Link

COUPLING = Coupling(
    name="dma",
    summary="commands as on MMIO, but a bus master moves the data to and from RAM",
    cpu=Cpu.VEXRISCV,
    link=Link(header="dma/link.h", sources=("copy.c", "mover.c")),
    attach=mmio.attach,
    regions=(mmio.REGISTERS,),
    has_mover=True,
)
