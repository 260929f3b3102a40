"""On the SoC, a damaged ciphertext is rejected exactly, and along the path of a good one. A damaged
signature is rejected too, by any path.

The native build gives the expected result. Each family's tests hold that build to the family's
model, and forge the ciphertexts that fail one of its checks alone.
"""

from kemsoc.firmware import known_answers
from kemsoc.firmware.catalogue import KEMS, SCHEMES
from kemsoc.firmware.kinds.encryption.kind import ENCRYPTION
from kemsoc.firmware.kinds.kem import workload as kem
from kemsoc.sim.job import Job, run_job
from running.measured import decapsulate, footprint
from samples.damage import flipped
from session.coverage_plan import REPRESENTATIVES, on_designs

QUICK = {
    "sw": ["ml-kem-512", "lightsaber", "ees401ep1"],
    "si/mul": ["ntru-kem-443"],
    # Below `full`, every level reaches its verdict by the code that `sw` has just tested.
    "si/hash": ["ml-kem-512", "newhope512cca", "r5nd-1cca-5d", "ees401ep1"],
    "si/full": REPRESENTATIVES,
    "dma/hash": ["kyber512-r1"],
    "dma/full": ["ml-kem-512"],
    "si-mem/full": ["ml-kem-512"],
}
# No polynomial of the module-lattice schemes is shorter.
POLYNOMIAL_BYTES = 320


def verifying(scheme):
    """The operations whose only result is a verdict."""
    found = ((name, scheme.kind.operations[name]) for name in scheme.operations)
    return {name: operation for name, operation in found if not operation.outputs}


def places(chosen, scheme):
    """At `si/full`, a byte in each part that the engine compares by a command of its own."""
    size = scheme.sizes["ct"]
    if chosen.label != "si/full" or scheme.family == "frodo":
        return [size // 2 + 1]
    if scheme.family in ("ml_kem", "kyber", "newhope", "saber"):
        starts = range(0, size, POLYNOMIAL_BYTES)
        return [*starts, *(start - 1 for start in starts), -33]
    if scheme.family == "ntru_prime" or scheme.name == "ntruhrss701-r1":
        # The hash at either end, the first and last passes of the encoding, and T.
        return [0, 32, size // 2, -161, -129, -33, -1]
    return [0, size // 2, -1]


def offset(chosen):
    """Below `full`, buffers are misaligned too, which spares test_alignment.py slow runs."""
    return int(chosen.offload != "full")


@on_designs(QUICK, KEMS)
def test_a_kem(chosen, name):
    scheme = KEMS[name]
    record = known_answers.verified_answer(scheme)
    sk = record["sk"]
    result, accepting = decapsulate(chosen, name, sk, record["ct"], offset(chosen))
    assert result == (0, record["ss"])
    for place in places(chosen, scheme):
        ct = flipped(record["ct"], place, place % 8)
        (status, ss), rejecting = decapsulate(chosen, name, sk, ct, offset(chosen))
        assert (status, ss) == kem.decapsulate_with_status(scheme, sk, ct), place
        assert status == -scheme.explicit_rejection and ss != record["ss"], place
        assert rejecting == accepting, place


@on_designs(QUICK, [name for name, scheme in SCHEMES.items() if scheme.kind is ENCRYPTION])
def test_an_encryption_scheme(chosen, name):
    scheme = SCHEMES[name]
    record = known_answers.verified_answer(scheme)
    accepted, rejected = (
        run_job(
            chosen, scheme, Job(["decrypt"], {"sk": record["sk"], "ct": ct}, offset=offset(chosen))
        )
        for ct in (record["ct"], flipped(record["ct"], 100))
    )
    assert (accepted.rejected, accepted.outputs["decrypted"]) == (False, record["msg"])
    assert (rejected.rejected, rejected.outputs["decrypted"]) == (True, b"")
    assert footprint(rejected.calls) == footprint(accepted.calls)


@on_designs(QUICK, [name for name, scheme in SCHEMES.items() if verifying(scheme)])
def test_a_verification(chosen, name):
    scheme = SCHEMES[name]
    record = {**scheme.kind.workload.known_job(scheme, 0).inputs}
    record |= known_answers.verified_answer(scheme)

    def is_rejected(step, inputs):
        return run_job(chosen, scheme, Job([step], inputs, offset=offset(chosen))).rejected

    for step, operation in verifying(scheme).items():
        good = {buffer: record[buffer] for buffer in operation.inputs}
        assert not is_rejected(step, good)
        # At `si/full`, each end of every input. Elsewhere, the middle of the signature.
        damages = [(operation.rejects, len(good[operation.rejects]) // 2)]
        if chosen.label == "si/full":
            damages += [(buffer, end) for buffer in good if good[buffer] for end in (0, -1)]
        for buffer, place in damages:
            assert is_rejected(step, good | {buffer: flipped(good[buffer], place)}), (buffer, place)
