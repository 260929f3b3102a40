"""The Zynq design's Vivado project, and the script that loads it."""
