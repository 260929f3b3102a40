"""The software sponge against hashlib and PyCryptodome."""

import hashlib
import random
from collections.abc import Callable

import pytest
from Crypto.Hash import cSHAKE128

from running.soft_library import Buffer, Library, load, readable_page

# Rate, first padding byte, output length and reference.
FUNCTIONS: dict[str, tuple[int, int, int, Callable[[bytes], bytes]]] = {
    "sha3-256": (136, 0x06, 32, lambda m: hashlib.sha3_256(m).digest()),
    "sha3-512": (72, 0x06, 64, lambda m: hashlib.sha3_512(m).digest()),
    "shake128": (168, 0x1F, 337, lambda m: hashlib.shake_128(m).digest(337)),
    "shake256": (136, 0x1F, 273, lambda m: hashlib.shake_256(m).digest(273)),
}
MESSAGE = random.Random(0).randbytes(1200)


@pytest.fixture(scope="module")
def lib() -> Library:
    return load()


class Sponge:
    def __init__(self, lib: Library, rate: int, padding: int) -> None:
        self.lib, self.state = lib, Buffer(lib.sponge_size())
        lib.soft_sponge_init(self.state, rate, padding)

    def absorb(self, data: bytes, offset: int = 0) -> None:
        self.lib.soft_sponge_absorb(self.state, Buffer(data, offset), len(data))

    def squeeze(self, length: int, offset: int = 0) -> bytes:
        out = Buffer(length, offset)
        self.lib.soft_sponge_squeeze(self.state, out, length)
        return out.read()


@pytest.mark.parametrize("name", FUNCTIONS)
@pytest.mark.parametrize("offset", range(4))
def test_every_length_to_two_blocks_and_one(lib: Library, name: str, offset: int) -> None:
    rate, padding, size, reference = FUNCTIONS[name]
    for length in range(2 * rate + 2):
        sponge = Sponge(lib, rate, padding)
        sponge.absorb(MESSAGE[:length], offset)
        assert sponge.squeeze(size, offset) == reference(MESSAGE[:length]), length


@pytest.mark.parametrize("name", FUNCTIONS)
def test_input_and_output_split_everywhere(lib: Library, name: str) -> None:
    rate, padding, size, reference = FUNCTIONS[name]
    for length in (rate - 1, rate, rate + 1, 2 * rate - 1, 2 * rate, 2 * rate + 1):
        for split in range(length + 1):
            sponge = Sponge(lib, rate, padding)
            sponge.absorb(MESSAGE[:split])
            sponge.absorb(MESSAGE[split:length], length % 4)
            first = min(split, size)
            output = sponge.squeeze(first) + sponge.squeeze(size - first, length % 4)
            assert output == reference(MESSAGE[:length]), (length, split)


def test_two_contexts_interleaved(lib: Library) -> None:
    rng = random.Random(1)
    sponges = Sponge(lib, 168, 0x1F), Sponge(lib, 136, 0x1F)
    references = hashlib.shake_128(), hashlib.shake_256()
    outputs = [b"", b""]
    for turn in range(60):
        data = rng.randbytes(rng.randrange(60))
        sponges[turn % 2].absorb(data, turn % 4)
        references[turn % 2].update(data)
    for turn in range(60):
        outputs[turn % 2] += sponges[turn % 2].squeeze(rng.randrange(60), turn % 4)
    for output, reference in zip(outputs, references, strict=True):
        assert output == reference.digest(len(output))


def test_cshake_padding(lib: Library) -> None:
    sponge = Sponge(lib, 168, 0x04)
    # SP 800-185: the rate, an empty function name and a 16-bit customisation, padded to a block.
    sponge.absorb(b"\x01\xa8\x01\x00\x01\x10hi".ljust(168, b"\0") + MESSAGE)
    assert sponge.squeeze(200) == cSHAKE128.new(MESSAGE, custom=b"hi").read(200)


def test_no_read_past_the_message(lib: Library) -> None:
    with readable_page() as page:
        for length in range(150):
            sponge = Sponge(lib, 136, 0x06)
            lib.soft_sponge_absorb(sponge.state, page.stop - length, length)
            assert sponge.squeeze(32) == hashlib.sha3_256(bytes(length)).digest()
