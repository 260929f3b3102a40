"""Saber's model against the known answers, and the host build against the model."""

import ctypes
import random
import struct
import subprocess

import pytest

from kemsoc.firmware import known_answers
from kemsoc.firmware.catalogue import SCHEMES
from kemsoc.firmware.kinds.kem import workload as kem
from kemsoc.firmware.rings import negacyclic_ring
from reference import saber as model
from reference.drbg import Drbg, kat_seed
from reference.ntt_schemes import changed, fields, packed
from running.soft_library import FIRMWARE, FLAGS, Buffer

SETS = pytest.mark.parametrize("name", model.NAMES)
N = model.N


@SETS
@pytest.mark.parametrize("count", range(5))
def test_the_model_gives_the_known_answers(name, count):
    generator = Drbg(kat_seed(count))
    pk, sk = model.keypair(name, b"".join(generator.generate(32) for _ in range(3)))
    ct, ss = model.encaps(name, pk, generator.generate(32))
    record = {"pk": pk, "sk": sk, "ct": ct, "ss": ss}
    known_answers.check(SCHEMES[name], count, record, "the model")
    assert model.decaps(name, sk, ct) == ss


@SETS
def test_every_changed_byte_gives_the_rejection_key(name):
    record = known_answers.verified_answer(SCHEMES[name])
    sk = record["sk"]
    for place in range(len(record["ct"])):
        ct = changed(record["ct"], place)
        assert kem.decapsulate(SCHEMES[name], sk, ct) == model.rejection_key(sk, ct)
    assert model.decaps(name, sk, ct) == model.rejection_key(sk, ct)


@SETS
def test_any_bytes_serve_as_keys_and_ciphertexts(name):
    scheme, generator = SCHEMES[name], random.Random(name)
    for make in (bytes, lambda size: b"\xff" * size, generator.randbytes):
        pk, sk, ct = (make(scheme.sizes[field]) for field in ("pk", "sk", "ct"))
        seed = generator.randbytes(48)
        expected = model.encaps(name, pk, Drbg(seed).generate(32))
        assert kem.encapsulate(scheme, pk, seed) == expected
        assert kem.decapsulate(scheme, sk, ct) == model.decaps(name, sk, ct)


@SETS
def test_decryption_reads_the_secret_modulo_p(name):
    scheme, generator = SCHEMES[name], random.Random(name)
    record, length = known_answers.verified_answer(scheme), 416 * model.PARAMETERS[name][0]
    s = [x ^ generator.randrange(8) << 10 for x in fields(record["sk"][:length], 13)]
    sk = packed(s, 13) + record["sk"][length:]
    assert kem.decapsulate(scheme, sk, record["ct"]) == record["ss"]


_SUMS = """
#include "ops/negacyclic/multiply_exact.h"
#include "ops/arithmetic/products/schoolbook.h"
static const soft_exact_factor twiddles[] = RING_TWIDDLES;
void exact(int16_t *d, const int16_t *a, const int16_t *b, size_t terms) {
    uint32_t x[256], y[256], sum[256];
    for (size_t i = 0; i < terms; i++) {
        soft_exact_forward(x, a + 256 * i, 13, twiddles);
        soft_exact_forward(y, b + 256 * i, 13, twiddles);
        soft_exact_product(sum, x, y, i > 0);
    }
    soft_exact_inverse(d, sum, twiddles);
}
void schoolbook(int16_t *d, const int16_t *a, const int16_t *b, size_t terms) {
    uint32_t scratch[512];
    for (size_t i = 0; i < terms; i++)
        soft_schoolbook_negacyclic(d, a + 256 * i, b + 256 * i, i > 0, 256, scratch);
}
"""


@pytest.fixture(scope="module")
def kernels(tmp_path_factory):
    folder = tmp_path_factory.mktemp("kernels")
    (folder / "sums.c").write_text(negacyclic_ring.ring_header(8192) + _SUMS)
    names = ("multiply_exact", "schoolbook", "whole_codec", "codec")
    sources = ["sums.c", *(next(FIRMWARE.glob(f"ops/**/{name}.c")) for name in names)]
    command = ["gcc", *FLAGS, "-shared", "-fPIC", *sources, "-o", "kernels.so"]
    subprocess.run(command, cwd=folder, check=True)
    library = ctypes.CDLL(str(folder / "kernels.so"))

    def call(name, *arguments):
        library[name](*(ctypes.c_size_t(getattr(item, "address", item)) for item in arguments))

    return call


def coefficients(*polynomials):
    return Buffer(b"".join(struct.pack(f"<{N}h", *p) for p in polynomials))


@pytest.mark.parametrize("kernel", ["exact", "schoolbook"])
@pytest.mark.parametrize(("terms", "eta"), [(1, 14), (2, 5), (3, 4), (4, 3), (6, 2)])
def test_sums_of_products_are_exact_up_to_the_largest_coefficients(kernels, kernel, terms, eta):
    generator = random.Random(terms)

    def drawn(values):
        return [generator.choices(values, k=N) for _ in range(terms)]

    for public in ([-4096], [4095], [-4096, 4095], range(-4096, 4096)):
        for secret in ([eta], [-eta], range(-eta, eta + 1)):
            a, b, d = drawn(public), drawn(secret), Buffer(2 * N)
            kernels(kernel, d, coefficients(*a), coefficients(*b), terms)
            assert fields(d.read(), 16) == [x % (1 << 16) for x in model.dot(a, b)]


@pytest.mark.parametrize("width", range(1, 17))
def test_whole_polynomials_pack_and_unpack_at_every_width(kernels, width):
    values = random.Random(width).choices(range(-32768, 32768), k=N)
    low = [x % (1 << width) for x in values]
    out, back = Buffer(32 * width, offset=1), Buffer(2 * N)
    kernels("soft_pack_whole", out, coefficients(values), width, N)
    kernels("soft_unpack_whole", back, out, width, N)
    assert (out.read(), fields(back.read(), 16)) == (packed(low, width), low)
