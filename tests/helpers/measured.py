"""Known answers on the simulated SoC. Tests that take them from here share their runs."""

from dataclasses import replace

from kemsoc.bench.workloads import encryption
from kemsoc.boards.programs.memory import stack_bytes
from kemsoc.firmware import known_answers
from kemsoc.firmware.catalogue import SCHEMES
from kemsoc.firmware.powers import known_power
from kemsoc.firmware.scheme import Kind
from kemsoc.sim import encryption_job
from kemsoc.sim.job import Job, run_job
from kemsoc.sim.modexp_job import run_power
from kemsoc.soc.memory_map import RAM_BASE
from reference.drbg import Drbg, kat_seed

CALLER_STACK_BYTES = 512


# Its generator has a layer of its own between NIST's and the scheme.
_OWN_GENERATOR = "ntru_encrypt"


def measured(chosen, name, count=0, offset=0):
    """The calls of one known answer by operation, with every buffer misaligned by `offset`.

    It fails at a wrong answer, and at a stack that is deeper than a board allows for.
    """
    scheme = SCHEMES[name]
    calls = _CALLS[scheme.kind](chosen, scheme, count, offset)
    if not chosen.is_zynq:
        deepest = max(call.profile.stack_bytes for call in calls.values())
        assert deepest + CALLER_STACK_BYTES <= stack_bytes(scheme, chosen.offload)
    return calls


def _kem_calls(chosen, scheme, count, offset):
    if scheme.family == _OWN_GENERATOR:
        job = Job(seed=kat_seed(count), offset=offset)
    else:
        job = Job(inputs=coins(scheme, count), offset=offset)
    outcome = run_job(chosen, scheme, job)
    assert outcome.outputs.pop("decapsulated") == outcome.outputs["ss"]
    known_answers.check(scheme, count, outcome.outputs, chosen.label)
    return outcome.calls


def _encryption_calls(chosen, scheme, count, offset):
    job = replace(encryption.record_job(scheme, count), offset=offset)
    outcome = encryption_job.run_job(chosen, scheme, job)
    encryption.check(scheme, count, outcome.outputs, chosen.label)
    return outcome.calls


def _exponentiation_calls(chosen, scheme, count, offset):
    """Only the first record has an exponent of full length, which takes long."""
    power = known_power(scheme, count, exponent_length=count)
    outcome = run_power(chosen, scheme, power, offset=offset)
    assert outcome.powers == dict.fromkeys(scheme.operations, power.expected())
    return {method: outcome.calls[method] for method in scheme.operations}


_CALLS = {
    Kind.KEM: _kem_calls,
    Kind.ENCRYPTION: _encryption_calls,
    Kind.EXPONENTIATION: _exponentiation_calls,
}


def decapsulate(chosen, name, sk, ct):
    """The status and the shared secret, as the native build gives them, and the footprint."""
    outcome = run_job(chosen, SCHEMES[name], Job(["decaps"], {"sk": sk, "ct": ct}))
    return (-outcome.rejected, outcome.outputs["decapsulated"]), footprint(outcome.calls)


def stack(run):
    """What the stack holds once a run has ended."""
    return run.ram[run.image.address("stack_limit") - RAM_BASE :]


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
