"""The coupling `zynq`: the engine is in the programmable logic of a Zynq UltraScale+.

The CPU is a hard core, so there is no LiteX SoC to attach to. The gateware is a top-level module
of its own, in soc/zynq/.
"""

from kemsoc.soc.couplings.coupling import Coupling, Cpu, Link

COUPLING = Coupling(
    name="zynq",
    summary="a Zynq's Cortex-A53, with AXI-Lite commands and an AXI DMA; time is modelled",
    cpu=Cpu.A53,
    link=Link(
        header="zynq/link.h",
        sources=("copy.c", "deferred.c", "zynq/channel.c", "zynq/{driver}.c"),
        drivers={
            "tuned": "the fewest register accesses and barriers",
            "vendor": "the steps of AMD's polling example, for every transfer",
        },
    ),
)
