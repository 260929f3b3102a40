"""The coupling `sw`: the VexRiscv does everything in software. It is the others' baseline."""

from kemsoc.soc.couplings.coupling import Coupling, Cpu

COUPLING = Coupling(name="sw", summary="no engine", cpu=Cpu.VEXRISCV)
