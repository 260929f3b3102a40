"""The ways in which a CPU reaches the engine. Each is one module here and one firmware link."""

from kemsoc.soc.couplings import dma, mmio, si, sw, zynq, zynq_sw

# Tables and help texts list the couplings in this order.
BY_NAME = {module.COUPLING.name: module.COUPLING for module in (sw, mmio, dma, si, zynq_sw, zynq)}
