"""The coupling `zynq-sw`: the Cortex-A53 does everything in software. It is `zynq`'s baseline."""

from kemsoc.soc.couplings.coupling import Coupling, Cpu

COUPLING = Coupling(
    name="zynq-sw", summary="a Zynq's Cortex-A53 with no engine; time is modelled", cpu=Cpu.A53
)
