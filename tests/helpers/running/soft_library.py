"""The software kernels built for the host, and guarded buffers to call them with."""

import contextlib
import ctypes
import functools
import mmap
import struct
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

from kemsoc.support import cache, tools

FIRMWARE = Path(__file__).resolve().parents[3] / "firmware"
KERNEL_SOURCES = sorted(FIRMWARE.glob("ops/*/**/*.c"))
DRBG_SOURCES = [FIRMWARE / "random" / "drbg.c", FIRMWARE / "ops" / "wipe.c"]
FLAGS = ["-std=c11", "-Og", "-Wall", "-Wextra", "-Werror", f"-I{FIRMWARE}"]

NTRU_SIZES = [509, 677, 701, 821]
PRIME_RINGS = [(653, 4621), (761, 4591), (857, 5167)]

# Macros and sizeof do not reach a shared library by themselves.
SIZES_SOURCE = """
#include "ops/hashing/aes_ctr.h"
#include "ops/hashing/mgf1.h"
#include "ops/arithmetic/products/multiply_long.h"
#include "ops/binary/binary_kernels.h"
#include "ops/prime/prime_kernels.h"
#include "ops/radix/radix_kernels.h"
#include "ops/hashing/sha2.h"
#include "ops/hashing/sponge.h"
#include "ops/trits/trits_kernels.h"
#include "random/drbg.h"
int padded(size_t n) { return SOFT_PADDED(n); }
int mul_scratch(size_t n) { return SOFT_MUL_SCRATCH(n); }
int invert_scratch(size_t n) { return SOFT_INVERT_SCRATCH(n); }
int sample_scratch(size_t n) { return SOFT_SAMPLE_SCRATCH(n); }
int prime_mul_scratch(size_t n) { return SOFT_PRIME_MUL_SCRATCH(n); }
int prime_invert_scratch(size_t n) { return SOFT_PRIME_INVERT_SCRATCH(n); }
int prime_invert3_scratch(size_t n) { return SOFT_PRIME_INVERT3_SCRATCH(n); }
int tree_scratch(size_t n) { return SOFT_TREE_SCRATCH(n); }
int long_scratch(size_t n) { return SOFT_LONG_SCRATCH(n); }
int sift_scratch(size_t length) { return SOFT_SIFT_SCRATCH(length); }
int binary_words(size_t degree) { return SOFT_BINARY_WORDS(degree); }
int binary_work(size_t degree) { return SOFT_BINARY_WORK(degree); }
int degree_reciprocal(size_t degree) { return SOFT_DEGREE_RECIPROCAL(degree); }
int mgf1_size(void) { return sizeof(soft_mgf1); }
void start_mgf1(soft_mgf1 *s, size_t sha256, size_t in_blocks) {
    soft_mgf1_init(s, sha256 ? &soft_sha256_compression : &soft_sha1_compression, in_blocks);
}
int prime_size(void) { return sizeof(soft_prime); }
void set_prime(soft_prime *out, uint32_t q) { *out = (soft_prime)SOFT_PRIME(q); }
int sha512_size(void) { return sizeof(soft_sha512); }
int sha256_size(void) { return sizeof(soft_sha256); }
int aes_ctr_size(void) { return sizeof(soft_aes_ctr); }
int sponge_size(void) { return sizeof(soft_sponge); }
int aes256_size(void) { return sizeof(aes256); }
int drbg_size(void) { return sizeof(drbg); }
"""

GUARD = 64
FILLER = bytes((151 * i + 89) % 251 for i in range(251))


def filler(length: int) -> bytes:
    """Bytes that no kernel should depend on, or write by chance."""
    return (FILLER * (length // len(FILLER) + 1))[:length]


class Buffer:
    """Bytes between two canaries, `offset` past an aligned address. A size gives filler."""

    def __init__(self, content: bytes | int, offset: int = 0) -> None:
        data = filler(content) if isinstance(content, int) else content
        self._before, self._after = filler(GUARD + offset), filler(GUARD)
        self._memory = ctypes.create_string_buffer(self._before + data + self._after)
        self._length = len(data)
        self.address = ctypes.addressof(self._memory) + len(self._before)

    def read(self) -> bytes:
        """The content, once the canaries have been checked."""
        raw = self._memory.raw
        assert raw.startswith(self._before), "written before the buffer"
        assert raw[:-1].endswith(self._after), "written past the buffer"
        return raw[len(self._before) :][: self._length]


@contextlib.contextmanager
def readable_page() -> Iterator[range]:
    """The addresses of a page of zeros. A read just outside it stops the test run with SIGSEGV."""
    page = mmap.PAGESIZE
    with mmap.mmap(-1, 3 * page) as memory:
        start = ctypes.addressof(ctypes.c_char.from_buffer(memory))
        for guard in (start, start + 2 * page):
            assert ctypes.CDLL(None).mprotect(ctypes.c_void_p(guard), ctypes.c_size_t(page), 0) == 0
        yield range(start + page, start + 2 * page)


class Poly(Buffer):
    """A polynomial with filler in its padding, and no more than the promised 4-byte alignment."""

    def __init__(self, n: int, padded: int, values: Sequence[int]) -> None:
        data = struct.pack(f"<{len(values)}h", *values)
        super().__init__(data + filler(2 * padded - len(data)), offset=4)
        self._n = n

    def values(self) -> list[int]:
        return list(struct.unpack_from(f"<{self._n}h", self.read()))


class Library:
    """Calls C functions by attribute, then checks the canaries of every buffer passed."""

    def __init__(self, path: Path) -> None:
        self._library = ctypes.CDLL(str(path))

    def __getattr__(self, name: str) -> Any:
        return functools.partial(self._call, getattr(self._library, name))

    @staticmethod
    def _call(function: Any, *arguments: Buffer | int) -> int:
        words = (a.address if isinstance(a, Buffer) else a for a in arguments)
        result: int = function(*map(ctypes.c_ssize_t, words))
        for argument in arguments:
            if isinstance(argument, Buffer):
                argument.read()
        return result

    def poly(self, values: Sequence[int]) -> Poly:
        return Poly(len(values), self.padded(len(values)), values)

    def output(self, n: int) -> Poly:
        return Poly(n, self.padded(n), [])

    def prime(self, q: int) -> Buffer:
        modulus = Buffer(self.prime_size(), offset=4)
        self.set_prime(modulus, q)
        return modulus


@functools.cache
def load() -> Library:
    # The host forgives a misaligned word; the target does not.
    flags = [*FLAGS, "-fsanitize=alignment", "-fsanitize-undefined-trap-on-error"]

    def build(folder: Path) -> None:
        (folder / "sizes.c").write_text(SIZES_SOURCE)
        sources = map(str, (*KERNEL_SOURCES, *DRBG_SOURCES, "sizes.c"))
        command = ["gcc", *flags, "-shared", "-fPIC", "-o", "soft.so", *sources]
        tools.run(command, what="compiling the kernels", cwd=folder)

    key = cache.digest(FIRMWARE / "ops", FIRMWARE / "random", Path(__file__), tools.version("gcc"))
    return Library(cache.cached("soft-library", key, build) / "soft.so")


def centred(values: Iterable[int], modulus: int) -> list[int]:
    return [(x + modulus // 2) % modulus - modulus // 2 for x in values]


def _full_product(a: Sequence[int], b: Sequence[int], modulus: int) -> Sequence[int]:
    """2n coefficients congruent to those of a * b, by one product of Python integers."""
    n = len(a)
    x, y = (
        int.from_bytes(struct.pack(f"<{n}Q", *(c % modulus for c in p)), "little") for p in (a, b)
    )
    return struct.unpack(f"<{2 * n}Q", (x * y).to_bytes(16 * n, "little"))


def cyclic_product(a: Sequence[int], b: Sequence[int], modulus: int) -> list[int]:
    """a * b mod (modulus, x^n - 1), centred."""
    n, full = len(a), _full_product(a, b, modulus)
    return centred((full[i] + full[n + i] for i in range(n)), modulus)


def prime_product(a: Sequence[int], b: Sequence[int], modulus: int) -> list[int]:
    """a * b mod (modulus, x^n - x - 1), centred."""
    n, full = len(a), _full_product(a, b, modulus)
    low, high = full[:n], full[n:]
    return centred(map(sum, zip(low, high, [0, *high], strict=False)), modulus)


def mod_phi(a: Sequence[int], modulus: int) -> list[int]:
    return centred((x - a[-1] for x in a), modulus)
