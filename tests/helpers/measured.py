"""Known answers on the simulated SoC. Tests that take them from here share their runs."""

import pytest

from kemsoc.bench.measuring import measure
from kemsoc.boards.programs.memory import stack_bytes
from kemsoc.firmware import known_answers
from kemsoc.firmware.catalogue import SCHEMES
from kemsoc.firmware.scheme import Kind
from kemsoc.sim.job import Job, run_job
from on_soc import case
from reference.drbg import Drbg, kat_seed

CALLER_STACK_BYTES = 512
# Its generator has a layer of its own between NIST's and the scheme.
_OWN_GENERATOR = "ntru_encrypt"


def measured(chosen, name, count=0, offset=0):
    """The calls of one known answer by operation, with every buffer misaligned by `offset`.

    It fails at a wrong answer, and at a stack that is deeper than a board allows for.
    """
    scheme = SCHEMES[name]
    if scheme.kind is Kind.KEM and scheme.family != _OWN_GENERATOR:
        outcome = run_job(chosen, scheme, Job(inputs=coins(scheme, count), offset=offset))
        assert outcome.outputs.pop("decapsulated") == outcome.outputs["ss"]
        known_answers.check(scheme, count, outcome.outputs, chosen.label)
        calls = outcome.calls
    else:
        assert offset == 0
        calls = measure.sample(measure.our_subject(chosen, scheme), count)
    if not chosen.is_zynq:
        deepest = max(call.profile.stack_bytes for call in calls.values())
        assert deepest + CALLER_STACK_BYTES <= stack_bytes(scheme, chosen.offload)
    return calls


def counts(names, quick):
    """Parametrise a test by set, and by the counts of the known answers after the first.

    The native build is held to every record of every set, so by default the SoC runs all of them
    only for the sets in `quick`, and one for the others.
    """
    return pytest.mark.parametrize(
        ("name", "count"),
        [
            case(name, count, quick=count == 1 or name in quick)
            for name in names
            for count in range(1, 5)
        ],
    )


def cycles(calls):
    return [call.cycles for call in calls.values()]


def footprint(calls):
    """All that the calls showed of their timing, their path and their addresses."""
    return {name: (call.cycles, call.profile.fingerprint) for name, call in calls.items()}


def coins(scheme, count):
    """Those of a KEM's known answer, which take the SoC longer to make than most calls do."""
    generator = Drbg(kat_seed(count))
    return {
        f"{operation}_coins": b"".join(map(generator.generate, scheme.draws[operation]))
        for operation in ("keygen", "encaps")
    }
