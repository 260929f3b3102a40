"""Benches that drive the emitted Verilog without our SoC."""
