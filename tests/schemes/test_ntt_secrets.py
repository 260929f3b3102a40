"""Secrets steer nothing in ML-KEM, Kyber and NewHope.

The matrix takes a time that depends on its public seed, so each pair of runs has one public key.
Key generation derives that seed along with its secrets, and runs with the seed pinned.
"""

import functools
import random
import re
from dataclasses import replace

import pytest

from kemsoc.firmware import family, known_answers
from kemsoc.firmware.catalogue import OPERATIONS, SCHEMES
from kemsoc.firmware.toolchain import generated
from kemsoc.firmware.toolchain.compiler import SOURCES
from kemsoc.sim.job import Job, run_job
from kemsoc.support import cache
from reference import ntt_schemes as model
from session.coverage_plan import on_designs

ONE_OF_EACH_KIND = ["ml-kem-512", "kyber512-r2", "kyber512-r1", "newhope512cca"]
QUICK = {
    "si/full": ONE_OF_EACH_KIND,
    "si/hash": ["ml-kem-512", "newhope512cca"],
    "dma/full": ["ml-kem-512"],
    "sw": ["kyber512-r2"],
}


@functools.cache
def with_a_pinned_matrix(scheme):
    """The scheme in a copy of its folder, with an empty seed for the matrix."""
    texts = family.c_texts(scheme.folder)
    for path in family.borrowed_headers(scheme.folder):
        texts[path.relative_to(SOURCES).as_posix()] = path.read_text("utf-8")
    seeded = r"hash_begin_seeded\(ws, (\w+), rho, SEED_BYTES, (.+), (\d)\);"
    pinned = r"(void)rho; hash_begin(ws, \1); hash_absorb_number(ws, \2, \3);"
    (name,) = (name for name, text in texts.items() if re.search(seeded, text))
    texts[name], count = re.subn(seeded, pinned, texts[name])
    assert count == 1
    copy = cache.cached(
        "family", cache.digest(repr(texts)), lambda f: generated.write_files(f, texts)
    )
    return replace(scheme, folder=copy)


def run_pair(chosen, scheme, operation):
    record, generator = known_answers.verified_answer(scheme), random.Random(operation)
    public = slice(-64 - scheme.sizes["pk"], -32)
    other_sk = bytearray(generator.randbytes(scheme.sizes["sk"]))
    other_sk[public] = record["sk"][public]
    for sk in (record["sk"], bytes(other_sk)):
        inputs = {"pk": record["pk"], "sk": sk, "ct": record["ct"]}
        if operation != "decaps":
            inputs[f"{operation}_coins"] = generator.randbytes(scheme.coin_bytes(operation))
        built = with_a_pinned_matrix(scheme) if operation == "keygen" else scheme
        yield run_job(chosen, built, Job([operation], inputs))


@pytest.mark.parametrize("operation", OPERATIONS)
@on_designs(QUICK, model.NAMES)
def test_same_path(chosen, name, operation):
    first, second = run_pair(chosen, SCHEMES[name], operation)
    assert first.outputs != second.outputs
    assert first.calls[operation].profile.fingerprint == second.calls[operation].profile.fingerprint
