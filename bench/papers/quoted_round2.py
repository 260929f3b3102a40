"""The figures in the text of the Round 2 study's slides. Its bar charts are not among them."""

from typing import NamedTuple

TITLE = (
    "Farahmand, Dang, Andrzejczak and Gaj, Implementing and Benchmarking Seven Round 2 "
    "Lattice-Based Key Encapsulation Mechanisms Using a Software/Hardware Codesign Approach"
)
OPERATIONS = ("encaps", "decaps")

# For each of its KEMs, our set of the lowest security category that it lists, and the bytes that
# encapsulation takes from randombytes there, in one call. It does not say which Round5 it ran.
RANDOM_BYTES = {
    "frodokem640shake": 16,
    "r5nd-1cca-0d": 16,
    "lightsaber": 32,
    "ntruhps2048677": 3211,
    "ntruhrss701": 1400,
    "sntrup653": 2612,
    "ntrulpr653": 32,
}
SCHEMES = tuple(RANDOM_BYTES)


class Speedups(NamedTuple):
    total: float
    accelerator: float | None = None
    offloaded: float | None = None  # in percent


SPEEDUPS = {
    # Its worked example.
    ("lightsaber", "decaps"): Speedups(9.0, 11.1, 97.60),
    # The ends of its ranges, for which it names a KEM but no parameter set.
    ("sntrup653", "encaps"): Speedups(2.4),
    ("frodokem640shake", "encaps"): Speedups(28.4),
    ("ntrulpr653", "decaps"): Speedups(3.9),
    ("ntruhps2048677", "decaps"): Speedups(119.3),
}
