"""The instruction set's executable definition, in plain integers.

`engine.EngineModel` runs commands one by one, with no timing. The tests run the same commands on
the Verilog and compare the results.
"""
