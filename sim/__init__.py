"""The Verilator harness, tracing and profiling."""
