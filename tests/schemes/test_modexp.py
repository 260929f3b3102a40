"""The C API of modexp.h on the host, against Python's integers."""

import ctypes
import functools
import random

import pytest

from kemsoc.firmware.catalogue import SCHEMES
from kemsoc.firmware.kinds.modexp.kind import (
    BASE_OUT_OF_RANGE,
    EVEN_MODULUS,
    EXPONENT_OUT_OF_RANGE,
    UNSUPPORTED_SIZE,
)
from kemsoc.firmware.kinds.modexp.workload import Operands, known_operands
from kemsoc.firmware.toolchain import compiler, source_tree
from kemsoc.firmware.toolchain.compiler import SOURCES
from kemsoc.support import cache, tools
from running.on_soc import case

FUNCTIONS = ("modexp", "modexp_l2r_vartime", "modexp_r2l_vartime", "modexp_sliding_vartime")
UNTOUCHED = b"\xa5"
_SOURCES = (
    "schemes/modexp/modexp.c",
    "ops/numbers/numbers_kernels.c",
    "ops/wipe.c",
    "random/supply.c",
)
_SOURCES += ("call/run.c", "call/state.c", "call/overlap.c")


@functools.cache
def library():
    def make(folder):
        flags = ["-std=gnu11", "-O2", "-fPIC", "-shared", *compiler.STRICT, f"-I{SOURCES}"]
        flags += ["-fsanitize=undefined", "-fsanitize-undefined-trap-on-error"]
        sources = [str(SOURCES / name) for name in _SOURCES]
        tools.run([tools.require("gcc"), *flags, *sources, "-o", "m.so"], what="gcc", cwd=folder)

    key = cache.digest(source_tree.sources_digest(), tools.version("gcc"))
    return ctypes.CDLL(str(cache.cached("test-modexp", key, make) / "m.so"))


def prepare(modulus, prepared=None):
    prepared = prepared or (ctypes.c_uint32 * 258)()
    return library().modexp_prepare(prepared, modulus, ctypes.c_size_t(len(modulus))), prepared


def call(function, operands, prepared):
    out = ctypes.create_string_buffer(UNTOUCHED * len(operands.base), len(operands.base))
    length = ctypes.c_size_t(len(operands.exponent))
    return library()[function](out, operands.base, operands.exponent, length, prepared), out.raw


def check(modulus, bases, exponents, length):
    status, prepared = prepare(modulus.to_bytes(length))
    assert status == 0
    for base in bases:
        for exponent in exponents:
            operands = Operands(modulus.to_bytes(length), base.to_bytes(length), exponent)
            expected = pow(base, int.from_bytes(exponent), modulus).to_bytes(length)
            for function in FUNCTIONS:
                assert call(function, operands, prepared) == (0, expected), (
                    function,
                    vars(operands),
                )


@pytest.mark.parametrize("length", range(32, 513, 32))
@pytest.mark.parametrize("is_whole", [case(False, quick=True), case(True, quick=False)])
def test_seeded_operands_of_every_size(length, is_whole):
    """By default, only the largest of the large sizes has an exponent of full length."""
    exponent_length = length if is_whole or length == 512 else min(length, 96)
    generator = random.Random(length)
    modulus = generator.getrandbits(8 * length) | 1
    check(modulus, [generator.randrange(modulus)], [generator.randbytes(exponent_length)], length)


def test_exponents_of_every_length_and_every_small_value():
    """The windows' widths change with the length."""
    generator = random.Random(1)
    exponents = [generator.randbytes(length) for length in range(97)]
    exponents += [value.to_bytes(2) for value in range(300)]
    check(generator.getrandbits(768) | 1, [generator.getrandbits(700)], exponents, 96)


@pytest.mark.parametrize("length", [32, 64, 96])
def test_edge_operands(length):
    generator, top = random.Random(length), 256**length
    words = [0, 1, 0xFFFFFFFF, 0xFFFFFFFF, 0xFFFFFFFE]
    patterns = [
        sum(generator.choice(words) << 32 * place for place in range(length // 4)) for _ in range(8)
    ]
    exponents = [b"", bytes(length), b"\1", b"\2", b"\xff" * length, b"\x80" + bytes(length - 1)]
    for modulus in (1, 3, 9, top - 1, top // 2 + 1, top // 2 - 1, *(p | 1 for p in patterns[:4])):
        bases = {0, 1, 3, modulus - 1, modulus // 3, top - 1, *patterns[4:]}
        check(modulus, {base % modulus for base in bases}, exponents, length)


@pytest.mark.parametrize("function", FUNCTIONS)
@pytest.mark.parametrize("shared", ["base", "exponent"])
def test_the_result_may_replace_an_input(function, shared):
    operands = known_operands(SCHEMES["rsa-512"], 0)
    buffers = {name: ctypes.create_string_buffer(data, 64) for name, data in vars(operands).items()}
    inputs = buffers["base"], buffers["exponent"], ctypes.c_size_t(64), prepare(operands.modulus)[1]
    assert library()[function](buffers[shared], *inputs) == 0
    assert buffers[shared].raw == operands.expected()


@pytest.mark.parametrize(
    ("modulus", "refusal"),
    [
        *((b"\xff" * length, UNSUPPORTED_SIZE) for length in (0, 1, 31, 48, 65, 513, 544)),
        (b"\xff" * 63 + b"\xfe", EVEN_MODULUS),
        (bytes(64), EVEN_MODULUS),
    ],
    ids=lambda value: getattr(value, "name", None) or len(value),
)
def test_a_refused_modulus_cannot_be_used(modulus, refusal):
    _, prepared = prepare(b"\xff" * 64)
    assert prepare(modulus, prepared)[0] == refusal.status
    for function in FUNCTIONS:
        outcome = call(function, Operands(modulus, bytes(64), b"\3"), prepared)
        assert outcome == (UNSUPPORTED_SIZE.status, UNTOUCHED * 64)


@pytest.mark.parametrize("function", FUNCTIONS)
def test_operands_out_of_range_are_refused(function):
    modulus = 2**511 + 2**255 + 1
    _, prepared = prepare(modulus.to_bytes(64))
    for base, exponent_length, refusal in (
        *((base, 1, BASE_OUT_OF_RANGE) for base in (modulus, modulus + 1, 2**512 - 1)),
        (2**511 + 2**256, 1, BASE_OUT_OF_RANGE),
        (2, 65, EXPONENT_OUT_OF_RANGE),
    ):
        operands = Operands.of(modulus, base, 3, 64, exponent_length)
        assert call(function, operands, prepared) == (refusal.status, UNTOUCHED * 64)


@pytest.mark.parametrize("bits", [512, 1024, 1536, 2048])
def test_the_measured_exponent_is_full_length_with_half_its_bits_set(bits):
    first, second = (known_operands(SCHEMES[f"rsa-{bits}"], count) for count in (0, 1))
    exponent, modulus = int.from_bytes(first.exponent), int.from_bytes(first.modulus)
    assert (exponent.bit_length(), exponent.bit_count()) == (bits, bits // 2)
    assert modulus.bit_length() == bits
    assert first.exponent != second.exponent
