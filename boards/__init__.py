"""FPGA boards and their toolchain flows."""
