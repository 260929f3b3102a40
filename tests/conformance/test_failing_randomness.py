"""A failure of randombytes ends every scheme's call with a status and zeros."""

import struct

import pytest

from kemsoc.firmware.catalogue import SCHEMES
from kemsoc.soc.design import design
from running import api_calls, residue
from running.on_soc import case, label
from session.coverage_plan import REPRESENTATIVES

RANDOM_FAILED = -8
# sntrup draws until a sample suits it, SVES gives up in the end, and ntru-kem has a generator.
QUICK = ("ml-kem-512", "sntrup653", "ees401ep1", "ntru-kem-443", "ml-dsa-44")
# A set's constants do not change how it fails. FrodoKEM would take minutes on the CPU alone.
IN_SOFTWARE = [name for name in REPRESENTATIVES if SCHEMES[name].family != "frodo"]


def drawing(scheme):
    """The operations that take random bytes."""
    return [name for name in scheme.operations if scheme.kind.operations[name].draws]


def with_marked_outputs(script):
    outputs = script.calls[0].arguments[:2]
    marked = {name: b"\xa5" * len(script.buffers[name]) for name in outputs}
    return api_calls.Script(script.calls, script.buffers | marked), outputs


@pytest.mark.parametrize(
    ("chosen", "scheme"),
    [
        case(chosen, scheme, quick=chosen.has_engine and scheme.name in QUICK)
        for chosen in (design(), design("sw"))
        for scheme in SCHEMES.values()
        if drawing(scheme) and (chosen.has_engine or scheme.name in IN_SOFTWARE)
    ],
    ids=label,
)
def test_a_failure_of_the_first_or_the_last_request(chosen, scheme):
    image = residue.firmware(chosen, scheme)
    for operation in drawing(scheme):
        script, outputs = with_marked_outputs(residue.pairs_of(scheme)[operation].first)
        for request in {1, max(1, len(scheme.draws[operation]))}:
            memory = {"failing_request": struct.pack("<I", request)}
            ending = api_calls.perform(chosen, scheme, image, script, memory=memory)
            assert ending.run.checked().read("requests") == struct.pack("<I", request)
            assert ending.statuses == [RANDOM_FAILED]
            assert not any(b"".join(ending.buffers[name] for name in outputs))


def test_the_next_call_is_not_affected():
    chosen, scheme = design(), SCHEMES["ml-kem-512"]
    image, script = residue.firmware(chosen, scheme), residue.pairs_of(scheme)["keygen"].first
    twice = api_calls.Script([*script.calls, *script.calls], script.buffers)
    after = api_calls.perform(chosen, scheme, image, twice, memory={"failing_request": b"\1"})
    assert after.statuses == [RANDOM_FAILED, 0]
    assert after.buffers == api_calls.perform(chosen, scheme, image, script).buffers
