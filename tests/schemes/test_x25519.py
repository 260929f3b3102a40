"""X25519 against RFC 7748, OpenSSL and integer arithmetic, natively and on the SoC."""

import ctypes
import itertools
import random

import pytest

from kemsoc.firmware import native
from kemsoc.firmware.catalogue import SCHEMES
from kemsoc.firmware.kinds.agreement.workload import derive, public_key
from kemsoc.firmware.toolchain import native_library
from kemsoc.soc.design import design
from reference.drbg import Drbg, kat_seed
from reference.hybrids import BASE_POINT, SMALL_ORDER, P, openssl_x25519, x25519
from running import api_calls, residue
from running.api_calls import Call, Script
from running.on_soc import case, label

X25519 = SCHEMES["x25519"]
REFUSED = (-40, b"\xff" * 32)
# RFC 7748, sections 5.2 and 6.1: k, u and the result.
RFC_VECTORS = [
    tuple(map(bytes.fromhex, vector))
    for vector in (
        (
            "a546e36bf0527c9d3b16154b82465edd62144c0ac1fc5a18506a2244ba449ac4",
            "e6db6867583030db3594c1a424b15f7c726624ec26b3353b10a903a6d0ab1c4c",
            "c3da55379de9c6908e94ea4df28d084f32eccf03491c71f754b4075577a28552",
        ),
        (
            "4b66e9d4d1b4673c5ad22691957d6af5c11b6421e0ea01d42ca4169e7918ba0d",
            "e5210f12786811d3f4b7959d0538ae2c31dbe7106fc03c3efc4cd549c715a493",
            "95cbde9476e8907d7aade45cb4b873f88b595a68799fa152e6f8f7647aac7957",
        ),
        (
            "77076d0a7318a57d3c16c17251b26645df4c2f87ebc0992ab177fba51db92c2a",
            "de9edb7d7b7dc1b4d35b61c2ece435373f8343c85b78674dadfc7e146f882b4f",
            "4a5d9d5ba4ce2de1728e3bf480350f25e07e21c947d19e3376f09b3c1e161742",
        ),
    )
]
ITERATED = {
    1: "422c8e7a6227d7bca1350b3e2bb7279f7897b87bb6854b783c60e80311ae3079",
    1_000: "684cf59ba83309552800ef566f2f4d3c1c3887c49360e3875f2eb94d99532c51",
}
KEY = RFC_VECTORS[0][0]


def encoded(number):
    return number.to_bytes(32, "little")


def with_result(result):
    """A u that KEY takes to this point of the curve's main subgroup."""
    order = 2**252 + 27742317777372353535851937790883648493
    inverse = pow(int.from_bytes(KEY, "little") % 2**255 & ~7 | 2**254, -1, order)
    scalars = (sign * inverse + turns * order for sign in (1, -1) for turns in range(3, 9))
    return x25519(encoded(next(k for k in scalars if k % 8 == 0 and k >> 254 == 1)), result)


def test_the_rfcs_vectors():
    for k, u, result in RFC_VECTORS:
        assert derive(X25519, u, k) == (0, result)
        assert x25519(k, u) == result
    alice = "8520f0098930a754748b7ddcb43ef75a0dbf3a0d26381af4eba4a98eaa9b4e6a"
    assert public_key(X25519, RFC_VECTORS[2][0]).hex() == alice


@pytest.mark.parametrize("rounds", ITERATED)
def test_the_rfcs_iteration(rounds):
    function = native_library.of_scheme(X25519).x25519_crypto_dh_derive
    k, u, out = BASE_POINT, BASE_POINT, ctypes.create_string_buffer(32)
    for _ in range(rounds):
        function(out, u, k)
        k, u = out.raw, k
    assert k.hex() == ITERATED[rounds]


def test_random_and_extreme_keys_give_what_openssl_gives():
    generator = random.Random(0)
    keys = [bytes(32), b"\xff" * 32, *(generator.randbytes(32) for _ in range(100))]
    for k, u in itertools.pairwise([*keys, keys[1]]):
        assert public_key(X25519, k) == openssl_x25519(k)
        assert derive(X25519, u, k) == (0, openssl_x25519(k, u))


def test_every_u_from_p_on_and_bit_255_count_as_their_residue():
    for excess, top in itertools.product(range(2, 19), (0, 2**255)):
        expected = x25519(KEY, encoded(excess))
        assert derive(X25519, encoded(P + excess + top), KEY) == (0, expected)
        assert derive(X25519, encoded(excess + top), KEY) == (0, expected)


def test_a_small_result_is_fully_reduced():
    assert derive(X25519, with_result(BASE_POINT), KEY) == (0, BASE_POINT)


def test_every_point_of_small_order_is_refused_and_nothing_is_written():
    for u in SMALL_ORDER:
        assert x25519(KEY, u) == bytes(32)
        assert derive(X25519, u, KEY) == REFUSED


def test_a_record_is_a_secret_key_and_then_a_peer_from_nists_generator():
    generator = Drbg(kat_seed(7))
    sk, peer = generator.generate(32), generator.generate(32)
    expected = {"sk": sk, "pk": openssl_x25519(sk), "peer": peer, "ss": openssl_x25519(sk, peer)}
    assert native.record(X25519, 7) == expected


def test_a_result_may_replace_either_input():
    k, u, result = RFC_VECTORS[0]
    for place in (0, 1):
        inputs = [ctypes.create_string_buffer(data, 32) for data in (u, k)]
        assert native.call(X25519, "crypto_dh_derive", inputs[place], *inputs) == 0
        assert inputs[place].raw == result


@pytest.mark.parametrize("c", [1, 38, 255])
def test_the_software_kernels_where_carries_wrap_twice(c):
    kernels, m, top = native_library.of_kernels(), 2**256 - c, 2**256
    edges = [0, 1, c - 1, c, m - 1, m, top - 1, 2**255, 2**32 - 1, top - 2**32, top // 3]

    def result(name, *arguments):
        out = (ctypes.c_uint32 * 8)()
        kernels[f"soft_mersenne_{name}"](out, *arguments, c)
        return int.from_bytes(out, "little") % m

    for a, b in itertools.product(edges, repeat=2):
        for name, expected in (("add", a + b), ("subtract", a - b), ("multiply", a * b)):
            assert result(name, encoded(a), encoded(b)) == expected % m, name
        assert result("square", encoded(a)) == a * a % m
        assert result("scale", encoded(a), 2**17 - 1) == a * (2**17 - 1) % m


@pytest.mark.parametrize(
    ("chosen", "small_order"),
    [
        case(design(), SMALL_ORDER[1::4], quick=True),
        case(design(), SMALL_ORDER, quick=False),
        case(design(config="small"), SMALL_ORDER[:1], quick=False),
        case(design("sw"), SMALL_ORDER[:1], quick=False),
    ],
    ids=label,
)
def test_vectors_and_edges_on_the_soc(chosen, small_order):
    edges = [b"\xff" * 32, with_result(BASE_POINT)]
    cases = [(k, u, (0, result)) for k, u, result in RFC_VECTORS[1:]]
    cases += [(KEY, u, (0, x25519(KEY, u))) for u in edges]
    cases += [(KEY, u, REFUSED) for u in small_order]
    image, call = (
        residue.firmware(chosen, X25519),
        Call("x25519_crypto_dh_derive", ["ss", "u", "k"]),
    )
    for k, u, expected in cases:
        script = Script([call], {"ss": REFUSED[1], "u": u, "k": k})
        ending = api_calls.perform(chosen, X25519, image, script)
        assert (*ending.statuses, ending.buffers["ss"]) == expected
