"""SHA-2 and AES-256-CTR in the shape of the sponge, against hashlib and PyCryptodome."""

import hashlib
import random
from collections.abc import Sequence

import pytest
from Crypto.Cipher import AES

from running.soft_library import Buffer, Library, load, readable_page

HASHES = ["sha512", "sha256"]


@pytest.fixture(scope="module")
def lib() -> Library:
    return load()


class Stream:
    def __init__(self, lib: Library, name: str) -> None:
        self._absorb = getattr(lib, f"soft_{name}_absorb")
        self._squeeze = getattr(lib, f"soft_{name}_squeeze")
        self._context = Buffer(getattr(lib, f"{name}_size")(), offset=4)
        getattr(lib, f"soft_{name}_init")(self._context)

    def absorb(self, *parts: bytes) -> "Stream":
        for part in parts:
            self.absorb_from(Buffer(part, len(part) // 4 % 4), len(part))
        return self

    def absorb_from(self, source: Buffer | int, length: int) -> None:
        self._absorb(self._context, source, length)

    def squeeze(self, lengths: Sequence[int]) -> bytes:
        parts = [Buffer(length, length // 4 % 4) for length in lengths]
        for part, length in zip(parts, lengths, strict=True):
            self._squeeze(self._context, part, length)
        return b"".join(part.read() for part in parts)


def keystream(key: bytes, length: int) -> bytes:
    return AES.new(key, AES.MODE_CTR, nonce=b"", initial_value=0).encrypt(bytes(length))


@pytest.mark.parametrize("name", HASHES)
def test_every_length_and_every_split(lib: Library, name: str) -> None:
    rng = random.Random(0)
    longest = 2 * hashlib.new(name).block_size + 1
    for size in range(longest + 1):
        for length, cut in (size, 0), (size, rng.randint(0, size)), (longest, size):
            message = rng.randbytes(length)
            digest = hashlib.new(name, message).digest()
            stream = Stream(lib, name).absorb(message[:cut], message[cut:])
            assert stream.squeeze([len(digest)]) == digest


@pytest.mark.parametrize("name", HASHES)
def test_zeros_follow_the_digest(lib: Library, name: str) -> None:
    expected = hashlib.new(name, b"abc").digest().ljust(303, b"\0")
    for cut in range(70):
        assert Stream(lib, name).absorb(b"abc").squeeze([cut, 0, 300 - cut, 3]) == expected


@pytest.mark.parametrize("name", HASHES)
def test_two_contexts_interleaved(lib: Library, name: str) -> None:
    rng = random.Random(1)
    pairs = [(Stream(lib, name), hashlib.new(name)) for _ in range(2)]
    for stream, reference in pairs * 60:
        part = rng.randbytes(rng.randrange(400))
        stream.absorb(part)
        reference.update(part)
    for stream, reference in pairs:
        assert stream.squeeze([reference.digest_size]) == reference.digest()


def test_keystream_split_everywhere(lib: Library) -> None:
    rng = random.Random(2)
    for cut in range(100):
        key = rng.randbytes(32)
        stream = Stream(lib, "aes_ctr").absorb(key[: cut % 33], key[cut % 33 :])
        assert stream.squeeze([cut, 0, 1, 130 - cut, 3]) == keystream(key, 134)


def test_the_counter_carries(lib: Library) -> None:
    key, length = bytes(range(32)), 16 * 2**16 + 64
    assert Stream(lib, "aes_ctr").absorb(key).squeeze([length]) == keystream(key, length)


@pytest.mark.parametrize("length", [0, 31, 33, 300])
def test_keys_of_the_wrong_length(lib: Library, length: int) -> None:
    key = random.Random(length).randbytes(length)
    expected = keystream(key[:32].ljust(32, b"\0"), 48)
    assert Stream(lib, "aes_ctr").absorb(key).squeeze([48]) == expected


@pytest.mark.parametrize("name", [*HASHES, "aes_ctr"])
def test_only_the_message_is_read(lib: Library, name: str) -> None:
    with readable_page() as page:
        for length in range(140):
            Stream(lib, name).absorb_from(page.stop - length, length)
