"""No secret outlasts an API call, for every scheme of the catalogue. See docs/security.md."""

import struct

import pytest

from kemsoc.firmware.catalogue import SCHEMES
from kemsoc.soc.design import design
from running import api_calls, residue
from running.api_calls import Call, Script
from running.on_soc import DESIGNS, case, label
from session.coverage_plan import meets

QUICK = {
    "si/full": [
        *("ntru-kem-443", "ntrulpr653", "ml-kem-512", "newhope512cca"),
        *("lightsaber", "r5nd-1cca-5d", "ees401ep1", "rsa-512", "hqc-1", "x25519"),
        "ml-dsa-44",
    ],
    "si/hash": ["ml-kem-512"],
    # Here a callee saves the verdict in the words that wipe_stack skips.
    "sw": ["kyber512-r2"],
}
# It has the bridge and the DMA as well. Each set of units is a simulator of its own.
INSPECTED = design("dma")
INSPECTED_QUICKLY = ["ntruhps2048509"]
# Start-up erases the stack after a reset, which takes long in a large RAM.
RESET_RAM_BYTES = 3 << 16


def is_affordable(chosen, name):
    """FrodoKEM takes minutes wherever the CPU hashes its matrix, so only one such case is kept."""
    cpu_hashes = not chosen.has_engine or chosen.offload == "mul"
    if SCHEMES[name].family == "frodo" and cpu_hashes:
        return (chosen.label, name) == ("sw", "frodokem640shake")
    return True


def check_every_call(chosen, scheme, inspect):
    image = residue.firmware(chosen, scheme)
    for name, pair in residue.pairs_of(scheme).items():
        endings = residue.run_pair(chosen, scheme, image, pair, inspect=inspect)
        assert [ending.statuses[-1] for ending in endings] == [pair.status] * 2, name
        assert residue.in_ram(endings) == {}, name
        assert residue.in_registers(endings) == [], name
        assert not inspect or residue.in_hardware(endings) == [], name


@pytest.mark.parametrize(
    ("chosen", "scheme"),
    [
        case(chosen, SCHEMES[name], quick=name in QUICK.get(chosen.label, ()))
        for chosen in DESIGNS
        for name in SCHEMES
        if chosen != INSPECTED and meets(chosen, name) and is_affordable(chosen, name)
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
def test_nothing_outlasts_a_reset_in_the_middle_of_a_call(scheme):
    """Once by LiteX's register, and once by the pin."""
    image = residue.firmware(INSPECTED, scheme, "resets.c", ram_bytes=RESET_RAM_BYTES)
    pair = residue.pair_to_interrupt(scheme)
    never = reset_after(1 << 31)
    whole = api_calls.perform(INSPECTED, scheme, image, pair.first, memory=never)
    cycles = whole.run.checked().cycles // 5
    for options in ({"memory": reset_after(cycles)}, {"memory": never, "reset_at": 3 * cycles}):
        endings = residue.run_pair(INSPECTED, scheme, image, pair, inspect=True, **options)
        assert {ending.run.read("boots") for ending in endings} == {struct.pack("<I", 2)}
        assert (residue.in_ram(endings), residue.in_hardware(endings)) == ({}, [])


def reset_after(cycles):
    return {"cycles_to_reset": struct.pack("<I", cycles)}


def test_the_known_answer_generator_leaves_nothing_of_its_key():
    chosen, scheme = design("sw"), SCHEMES["ntruhps2048509"]
    image = api_calls.firmware(chosen, scheme, ["drbg_generate"])
    call = Call("drbg_generate", ["state", "out", 40])
    scripts = (Script([call], {"state": bytes([n]) * 48, "out": bytes(40)}) for n in (1, 2))
    endings = residue.run_pair(chosen, scheme, image, residue.Pair(*scripts))
    assert (residue.in_ram(endings), residue.in_registers(endings)) == ({}, [])


def test_a_planted_residue_is_found_where_it_lies():
    scheme, functions = (
        SCHEMES["ntruhps2048509"],
        ("on_the_stack", "in_a_variable", "in_a_register", "in_the_engine"),
    )
    image = api_calls.firmware(INSPECTED, scheme, functions, "planted.c")

    def left_by(function):
        scripts = (
            Script([Call(function, ["sk"])], {"sk": bytes([bit, 0, 0, 0])}) for bit in (0, 1)
        )
        endings = residue.run_pair(INSPECTED, scheme, image, residue.Pair(*scripts), inspect=True)
        in_ram = list(residue.in_ram(endings))
        return in_ram, residue.in_registers(endings), residue.in_hardware(endings)

    assert left_by("on_the_stack")[0] == ["stack"]
    assert left_by("in_a_variable")[0] == ["variable"]
    assert "t6" in left_by("in_a_register")[1]
    in_ram, _, in_hardware = left_by("in_the_engine")
    assert in_ram == [] and "TOP.soc.Cfu.registers.bank1" in in_hardware
