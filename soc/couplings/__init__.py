"""The ways in which a CPU reaches the engine. Each is one module here and one firmware link."""

from kemsoc.soc.couplings import dma, mmio, si, si_mem, sw, zynq, zynq_sw

# Tables and help texts list the couplings in this order.
_MODULES = (sw, mmio, dma, si, si_mem, zynq_sw, zynq)
BY_NAME = {module.COUPLING.name: module.COUPLING for module in _MODULES}
