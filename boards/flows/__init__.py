"""The tools that make and load a bitstream: Yosys, nextpnr, Vivado and openFPGALoader."""
