"""The firmware that goes into a bitstream, and the known answers of its self-test."""
