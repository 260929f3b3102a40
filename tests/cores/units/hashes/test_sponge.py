"""SHA3, SHAKE and cSHAKE, as emitted Verilog."""

import re

import pytest
from Crypto.Hash import cSHAKE128, cSHAKE256

from engine_bench import Program
from engine_lockstep import Lockstep
from kemsoc.isa.table import SPONGES, Hash
from shared_vectors import vector_path

DIGEST_BYTES = {Hash.SHA3_224: 28, Hash.SHA3_256: 32, Hash.SHA3_384: 48, Hash.SHA3_512: 64}


@pytest.mark.parametrize(
    ("function", "at_every_length"),
    [(f, f == Hash.SHA3_512) for f in SPONGES if "CSHAKE" not in f.name]
    + [pytest.param(Hash.SHA3_256, True, marks=pytest.mark.slow)],
    ids=str,
)
def test_all_lengths_to_two_blocks_and_one_split_everywhere(function, at_every_length):
    rate, _ = SPONGES[function]
    both = Lockstep()
    message = both.random.randbytes(2 * rate + 1)
    whole_lengths = [(length, length) for length in range(len(message) + 1)]
    splits = [(cut, length) for length in (rate - 1, rate, 2 * rate + 1) for cut in range(length)]
    if at_every_length:
        splits = [(cut, length) for length in range(len(message) + 1) for cut in range(length)]
    for cut, length in whole_lengths + splits:
        both.hash_init(function=function)
        both.absorb(length=cut, payload=message[:cut])
        both.absorb(length=length - cut, payload=message[cut:length])
        both.squeeze(length=DIGEST_BYTES.get(function, 8))
    both.check()


@pytest.mark.parametrize("function", [Hash.SHAKE128, Hash.SHAKE256], ids=str)
def test_output_split_everywhere(function):
    rate, _ = SPONGES[function]
    both = Lockstep()
    for cut in range(2 * rate + 2):
        both.hash_init(function=function)
        both.absorb(length=3, payload=b"abc")
        both.squeeze(length=cut)
        both.squeeze(length=2 * rate + 1 - cut)
    both.check(stall_seed=2)


def _cshake_cases():
    for bits, library in ((128, cSHAKE128), (256, cSHAKE256)):
        for length in (0, 135, 136, 167, 168, 400):
            message = bytes(i % 251 for i in range(length))
            yield bits, b"", b"kemsoc", message, library.new(message, b"kemsoc").read(200)
    if path := vector_path("sp800-185"):
        for text in path.read_text().split("\n\n"):
            record = dict(re.findall(r"^(\w+) = ?(.*)$", text, re.MULTILINE))
            if record.get("function", "").startswith("cSHAKE"):
                parts = (bytes.fromhex(record[name]) for name in ("N", "S", "msg", "out"))
                yield int(record["function"][-3:]), *parts


def test_cshake():
    def left_encode(number):
        size = max(1, -(-number.bit_length() // 8))
        return bytes([size]) + number.to_bytes(size, "big")

    program, answers = Program(), []
    for bits, name, customisation, message, expected in _cshake_cases():
        function = Hash[f"CSHAKE{bits}"]
        rate = 200 - bits // 4
        prefix = left_encode(rate) + b"".join(
            left_encode(8 * len(s)) + s for s in (name, customisation)
        )
        data = prefix + bytes(-len(prefix) % rate) + message
        program.hash_init(function=function)
        program.absorb(length=len(data))
        program.send(data)
        program.squeeze(length=len(expected))
        answers.append((program.receive(len(expected)), expected))
    program.run()
    assert [received() for received, _ in answers] == [expected for _, expected in answers]
