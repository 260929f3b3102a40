"""How an instruction gets from the CFU port to its unit: checks, the queue and the scoreboard."""
