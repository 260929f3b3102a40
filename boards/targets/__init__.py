"""One module for each board: its FPGA, pins and clock."""
