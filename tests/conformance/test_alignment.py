"""Every scheme gives its known answers in buffers at any offset from a word."""

import pytest

from running.measured import measured
from session.coverage_plan import FULL_DESIGNS, REPRESENTATIVES, on_designs

HPS, HRSS = "ntruhps2048509", "ntruhrss701"
# Each coupling meets two families. A whole exchange in software is slow, so the families that `sw`
# omits here are misaligned at a lower level, by test_rejection.py or by their own tests.
QUICK = {
    "sw": [HPS, "ml-kem-512", "lightsaber", "rsa-512"],
    "si/mul": ["lightsaber"],
    "si/hash": ["ntrulpr653", "ml-kem-512", "kyber512-r2", "lightsaber", "r5nd-1cca-5d"],
    # The tests of FrodoKEM and of the NTRUEncrypt KEM misalign their own calls.
    "si/full": [
        name for name in REPRESENTATIVES if name not in ("frodokem640shake", "ntru-kem-443")
    ],
    "mmio/mul": [HPS],
    "mmio/full": [HPS, HRSS],
    "dma/hash": ["kyber512-r1", "newhope512cca"],
    "dma/full": [HPS, HRSS, "ml-kem-512"],
    "si-mem/full": [HPS, "ml-kem-512"],
}


@on_designs(QUICK)
def test_buffers_one_byte_past_a_word(chosen, name):
    measured(chosen, name, count=1, offset=1)


@pytest.mark.parametrize("offset", [2, 3])
@on_designs(
    {
        "si/full": [HPS, "ntrulpr653", "ml-kem-512", "newhope512cca", "lightsaber", "rsa-512"],
        "mmio/full": [HPS],
        "dma/full": [HPS],
    },
    # Below `full`, software moves the bytes, and test_soft_codec.py tries it at every offset.
    designs=FULL_DESIGNS,
)
def test_the_other_offsets(chosen, name, offset):
    measured(chosen, name, count=offset + 1, offset=offset)
