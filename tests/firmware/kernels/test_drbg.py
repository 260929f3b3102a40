"""The known-answer generator and its AES, against PyCryptodome and NIST's first seed."""

import random

import pytest
from Crypto.Cipher import AES

from running.soft_library import Buffer, Library, load

FIRST_SEED = bytes.fromhex(
    "061550234D158C5EC95595FE04EF7A25767F2E24CC2BC479"
    "D09D86DC9ABCFDE7056A8C266F9EF97ED08541DBD2E1FFA1"
)


@pytest.fixture(scope="module")
def lib() -> Library:
    return load()


def reference(state: bytes, length: int) -> tuple[bytes, bytes]:
    """The output of one request, and the key and counter after it."""
    counter, blocks = int.from_bytes(state[32:], "big"), -(-length // 16) + 3
    counters = (((counter + i + 1) % 2**128).to_bytes(16, "big") for i in range(blocks))
    stream = AES.new(state[:32], AES.MODE_ECB).encrypt(b"".join(counters))
    return stream[:length], stream[-48:]


def seed_for(state: bytes) -> bytes:
    """The seed that gives this state; equally, the state that this seed gives."""
    return bytes(x ^ y for x, y in zip(state, reference(bytes(48), 0)[1], strict=True))


class Generator:
    def __init__(self, lib: Library, seed: bytes) -> None:
        self.lib, self.state = lib, Buffer(lib.drbg_size(), 1)
        lib.drbg_init(self.state, Buffer(seed, 3))

    def generate(self, length: int) -> bytes:
        out = Buffer(length, length % 4)
        self.lib.drbg_generate(self.state, out, length)
        return out.read()


def test_aes(lib: Library) -> None:
    rng = random.Random(0)
    for trial in range(100):
        key, blocks = rng.randbytes(32), rng.randbytes(32)
        cipher, out = Buffer(lib.aes256_size()), Buffer(32, trial % 4)
        lib.aes256_init(cipher, Buffer(key, trial % 4))
        lib.aes256_encrypt_pair(cipher, out, Buffer(blocks, trial % 4))
        assert out.read() == AES.new(key, AES.MODE_ECB).encrypt(blocks)


def test_first_seed_of_the_known_answer_files(lib: Library) -> None:
    assert Generator(lib, bytes(range(48))).generate(48) == FIRST_SEED


def test_requests_of_every_length_from_two_generators(lib: Library) -> None:
    seeds = FIRST_SEED, bytes(48)
    generators, states = [Generator(lib, s) for s in seeds], [seed_for(s) for s in seeds]
    for length in [*range(100), 1400, 3895]:
        for i, generator in enumerate(generators):
            expected, states[i] = reference(states[i], length)
            assert generator.generate(length) == expected


@pytest.mark.parametrize("bits", [8, 32, 64, 96, 128])
@pytest.mark.parametrize("distance", range(1, 8))
def test_counter_carries(lib: Library, bits: int, distance: int) -> None:
    state = bytes(range(32)) + (2**bits - distance).to_bytes(16, "big")
    generator = Generator(lib, seed_for(state))
    for _ in range(2):
        expected, state = reference(state, 40)
        assert generator.generate(40) == expected
