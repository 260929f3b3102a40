"""A board's own Verilog in Verilator, for `--port sim`."""
