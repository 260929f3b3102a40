"""A scheme's API called on this computer: a reference that needs no simulator.

Each kind makes its own calls in its workload.py, through `call`.
"""

import contextlib
import ctypes
import functools
import hashlib
import threading
from collections.abc import Iterator

from kemsoc.firmware.kinds.description import SEED_BYTES
from kemsoc.firmware.scheme import Generator, Scheme
from kemsoc.firmware.toolchain import native_library

# A library has one known-answer generator, and refuses a call while another is under way.
_lock = threading.RLock()
# The seeds so far. They come from one generator, so they can only be made in order.
_seeds: list[bytes] = []


def kat_seed(count: int, generator: Generator = Generator.AES256) -> bytes:
    """The seed of a record in the known-answer files that this generator makes."""
    if generator is Generator.SHAKE256:
        stream = hashlib.shake_256(bytes(range(SEED_BYTES)) + bytes(1))
        return stream.digest(SEED_BYTES * (count + 1))[-SEED_BYTES:]
    with _lock:
        while len(_seeds) <= count:
            library, state = _seed_generator()
            seed = ctypes.create_string_buffer(SEED_BYTES)
            library.drbg_generate(state, seed, ctypes.c_size_t(SEED_BYTES))
            _seeds.append(seed.raw)
        return _seeds[count]


def record(scheme: Scheme, count: int) -> dict[str, bytes]:
    """The answers of a record in the known-answer sequence."""
    workload = scheme.kind.workload
    return workload.answers(scheme, workload.known_job(scheme, count))


@contextlib.contextmanager
def library_of(scheme: Scheme) -> Iterator[ctypes.CDLL]:
    """The scheme's native build, which no other thread uses meanwhile."""
    with _lock:
        yield native_library.of_scheme(scheme)


def call(scheme: Scheme, function: str, *arguments: object) -> int:
    """Call a public function by its name without the scheme's prefix, and return its status."""
    with library_of(scheme) as library:
        return int(library[f"{scheme.identifier}_{function}"](*arguments))


@functools.cache
def _seed_generator() -> tuple[ctypes.CDLL, ctypes.Array[ctypes.c_char]]:
    library = native_library.of_kernels()
    generator = ctypes.create_string_buffer(SEED_BYTES)
    library.drbg_init(generator, bytes(range(SEED_BYTES)))
    return library, generator
