"""Ways to run firmware and commands: on the SoC, a board, the Zynq or this computer."""
