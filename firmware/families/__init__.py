"""One module for each folder of `schemes/`, listing its parameter sets as `SCHEMES`."""
