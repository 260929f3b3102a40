"""How much of an FPGA a design takes, in all and by unit."""
