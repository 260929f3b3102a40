"""The programmable logic of the Zynq UltraScale+ design."""
