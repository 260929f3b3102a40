"""The Zynq co-simulation: the A53 in Unicorn, the logic in Verilator, and a model of time."""
