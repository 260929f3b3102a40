"""No secret outlasts an API call, for every scheme of the catalogue. See docs/security.md."""

import struct

import pytest

import api_calls
import residue
from api_calls import Call, Script
from kemsoc.firmware.catalogue import SCHEMES
from kemsoc.soc.design import design
from on_soc import DESIGNS, label

# Sets that share their sources differ only in constants. These are the smallest.
ONE_OF_EACH = {
    (scheme.family, scheme.sources): scheme
    for scheme in sorted(SCHEMES.values(), key=lambda scheme: -sum(scheme.sizes.values()))
}.values()
QUICK = {
    "si/full": [
        *("ntru-kem-443", "ntrulpr653", "ml-kem-512", "newhope512cca"),
        *("lightsaber", "r5nd-1cca-5d", "ees401ep1", "rsa-512"),
    ],
    "si/hash": ["ml-kem-512"],
    # Here a callee saves the verdict in the words that only wipe_stack_top reaches.
    "sw": ["kyber512-r2"],
}
# It has the bridge and the DMA as well. Each set of units is a long build of its own.
INSPECTED = design("dma")
INSPECTED_QUICKLY = ["ntruhps2048509"]
# NTRUEncrypt's generator waits for the next encapsulation.
KEPT = {("ntru_encrypt", "keygen"): ["generator"]}
# A reset stops these before they have overwritten the exponent's digits in the queue.
QUEUE_OUTLASTS_A_RESET = ("modexp",)


def case(*values, quick):
    return pytest.param(*values, marks=() if quick else pytest.mark.slow)


def check_every_call(chosen, scheme, inspect):
    image = residue.firmware(chosen, scheme)
    for name, pair in residue.pairs_of(scheme).items():
        endings = residue.run_pair(chosen, scheme, image, pair, inspect=inspect)
        assert [ending.statuses[-1] for ending in endings] == [pair.status] * 2, name
        found = residue.in_ram(endings)
        assert list(found) == KEPT.get((scheme.family, name), []), (name, found)
        assert not inspect or residue.in_hardware(endings) == [], name


@pytest.mark.parametrize(
    ("chosen", "scheme"),
    [
        case(chosen, scheme, quick=scheme.name in QUICK.get(chosen.label, ()))
        for chosen in DESIGNS
        for scheme in (SCHEMES.values() if chosen.coupling in ("sw", "si") else ONE_OF_EACH)
        if chosen != INSPECTED
    ],
    ids=label,
)
def test_nothing_remains_in_ram(chosen, scheme):
    check_every_call(chosen, scheme, inspect=False)


every_scheme = pytest.mark.parametrize(
    "scheme", [case(s, quick=name in INSPECTED_QUICKLY) for name, s in SCHEMES.items()], ids=label
)


@every_scheme
def test_nothing_remains_in_the_engine_the_bridge_the_dma_or_ram(scheme):
    check_every_call(INSPECTED, scheme, inspect=True)


@every_scheme
def test_a_reset_in_the_middle_of_a_call_erases_the_engine(scheme):
    image = residue.firmware(INSPECTED, scheme, "resets.c")
    pair = residue.pairs_of(scheme)[scheme.operations[-1]]
    whole = api_calls.perform(INSPECTED, scheme, image, pair.first, memory=reset_after(1 << 31))
    start = whole.run.checked().cycles // 5
    for cycles in (start, 2 * start):
        options = {"memory": reset_after(cycles), "inspect": True}
        endings = residue.run_pair(INSPECTED, scheme, image, pair, **options)
        assert {ending.run.read("boots") for ending in endings} == {struct.pack("<I", 2)}
        # The register does not reset the DMA.
        found = [name for name in residue.in_hardware(endings) if ".Cfu." in name]
        if scheme.family in QUEUE_OUTLASTS_A_RESET:
            found = [name for name in found if not residue.QUEUE.search(name)]
        assert found == []


def reset_after(cycles):
    return {"cycles_to_reset": struct.pack("<I", cycles)}


def test_a_planted_residue_is_found_where_it_lies():
    scheme, functions = (
        SCHEMES["ntruhps2048509"],
        ("on_the_stack", "in_a_variable", "in_the_engine"),
    )
    image = api_calls.firmware(INSPECTED, scheme, functions, "planted.c")

    def left_by(function):
        scripts = (
            Script([Call(function, ["sk"])], {"sk": bytes([bit, 0, 0, 0])}) for bit in (0, 1)
        )
        endings = residue.run_pair(INSPECTED, scheme, image, residue.Pair(*scripts), inspect=True)
        return list(residue.in_ram(endings)), residue.in_hardware(endings)

    assert left_by("on_the_stack")[0] == ["stack"]
    assert left_by("in_a_variable")[0] == ["variable"]
    in_ram, in_hardware = left_by("in_the_engine")
    assert in_ram == [] and "TOP.soc.Cfu.bank1" in in_hardware


def test_the_cpu_s_registers_are_not_cleared():
    """A limit that the manual states."""
    scheme = SCHEMES["ml-kem-512"]
    image, pair = residue.firmware(design(), scheme), residue.pairs_of(scheme)["decaps"]
    assert residue.in_registers(residue.run_pair(design(), scheme, image, pair))
