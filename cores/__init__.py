"""The engine, in Migen. Start at `engine.py`, which joins the command port to the datapath."""
