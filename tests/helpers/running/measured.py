"""Known answers on the simulated SoC. Tests that take them from here share their runs."""

from dataclasses import replace

from kemsoc.boards.programs.memory import stack_bytes
from kemsoc.firmware import known_answers
from kemsoc.firmware.catalogue import SCHEMES
from kemsoc.firmware.kinds.kem.kind import KEM
from kemsoc.firmware.kinds.modexp.kind import MODEXP
from kemsoc.firmware.kinds.modexp.workload import known_operands
from kemsoc.firmware.scheme import Generator
from kemsoc.sim.job import Job, run_job
from kemsoc.soc.memory_map import RAM_BASE
from reference import drbg, hqc

CALLER_STACK_BYTES = 512
# An interrupt may wait 1,000 cycles, of which the pipeline and the caches may take 50.
LONGEST_BLOCK = 950


# Its generator has a layer of its own between NIST's and the scheme.
_OWN_GENERATOR = "ntru_encrypt"


def measured(chosen, name, count=0, offset=0):
    """The calls of one known answer by operation, with every buffer misaligned by `offset`.

    It fails at a wrong answer, at a stack that is deeper than a board allows for, and if the engine
    holds off interrupts for too long.
    """
    scheme = SCHEMES[name]
    job = replace(_job(scheme, count), offset=offset)
    outcome = run_job(chosen, scheme, job)
    answers = known_answers.without_recovered(scheme, count, outcome.outputs, chosen.label)
    if scheme.kind.has_records:
        known_answers.check(scheme, count, answers, chosen.label)
    else:
        assert answers == scheme.kind.workload.answers(scheme, job)
    calls = {operation: outcome.calls[operation] for operation in scheme.operations}
    if not chosen.is_zynq:
        deepest = max(call.profile.stack_bytes for call in calls.values())
        assert deepest + CALLER_STACK_BYTES <= stack_bytes(scheme, chosen.offload)
        for operation, call in calls.items():
            cycles, address = call.profile.longest_block
            assert cycles <= LONGEST_BLOCK, f"{operation} blocks near {address:#x}"
    return calls


def _job(scheme, count):
    """That of `bench`, or a cheaper one."""
    if scheme.kind is KEM and scheme.family != _OWN_GENERATOR:
        return Job(inputs=coins(scheme, count))
    if scheme.kind is MODEXP:
        # Only the first record has an exponent of full length, which takes long.
        return known_operands(scheme, count, exponent_length=count).job()
    return scheme.kind.workload.known_job(scheme, count)


def decapsulate(chosen, name, sk, ct, offset=0):
    """The status and the shared secret, as the native build gives them, and the footprint."""
    outcome = run_job(chosen, SCHEMES[name], Job(["decaps"], {"sk": sk, "ct": ct}, offset=offset))
    return (-outcome.rejected, outcome.outputs["decapsulated"]), footprint(outcome.calls)


def stack(run):
    """What the stack holds once a run has ended."""
    return run.ram[run.image.address("stack_limit") - RAM_BASE :]


def cycles(calls):
    return [call.cycles for call in calls.values()]


def footprint(calls):
    """All that the calls showed of their timing, their path and their addresses."""
    return {name: (call.cycles, call.profile.fingerprint) for name, call in calls.items()}


def seed_of(scheme, count):
    """That of a known answer, from the reference of the scheme's generator."""
    return (hqc if scheme.generator is Generator.SHAKE256 else drbg).kat_seed(count)


def generator_of(scheme, count):
    seeded = hqc.Generator if scheme.generator is Generator.SHAKE256 else drbg.Drbg
    return seeded(seed_of(scheme, count))


def coins(scheme, count):
    """Those of a KEM's known answer, which take the SoC longer to make than most calls do."""
    generator = generator_of(scheme, count)
    return {
        f"{operation}_coins": b"".join(map(generator.generate, scheme.draws[operation]))
        for operation in ("keygen", "encaps")
    }
