"""Codecs, samplers, the sorter and the sponge, as emitted Verilog."""

import re

import pytest
from Crypto.Hash import cSHAKE128, cSHAKE256

from engine_bench import Program
from engine_twin import Twin
from kemsoc.isa.table import SPONGES, Format, Hash, Port
from shared_vectors import vector_path

DIGEST_BYTES = {Hash.SHA3_224: 28, Hash.SHA3_256: 32, Hash.SHA3_384: 48, Hash.SHA3_512: 64}


@pytest.mark.parametrize("stall_seed", [0, 1])
def test_fields_of_every_width_with_exact_short_and_spare_lengths(stall_seed):
    twin = Twin()
    for width in range(1, 17):
        for n, count in ((2, 1), (9, 8), (17, 17), (40, 3), (701, 700), (1024, 1024)):
            exact = -(-count * width // 8)
            twin.ring(n=n, q=2)
            for length in (exact, max(1, exact // 2), exact + 37):
                shape = {"format": Format.BITS, "width": width, "count": count, "length": length}
                twin.load(d=3, port=Port.CPU, payload=twin.random.randbytes(length), **shape)
                twin.show(3)
                twin.fill_randomly(4)
                twin.store(a=4, port=Port.CPU, **shape)
    twin.check(stall_seed=stall_seed)


@pytest.mark.parametrize("format", [Format.TRITS, Format.MOD3])
def test_every_byte_decodes_to_digits(format):
    twin = Twin()
    twin.ring(n=1024, q=2)
    for data in (bytes(range(200)), bytes(range(55, 256))):
        for count in (*range(1, 23), 200, 1000, 1024):
            shape = {"width": 8, "port": Port.CPU, "count": count}
            twin.load(d=0, format=format, length=len(data), payload=data, **shape)
            twin.show(0)
            twin.store(a=0, format=Format.TRITS, length=-(-count // 5), **shape)
    twin.check()


@pytest.mark.parametrize("is_signed", [0, 1])
def test_sorting_any_count(is_signed):
    twin = Twin(is_signed)
    for count in (*range(1, 70), 127, 128, 129, 508, 512, 513, 676, 820, 1023, 1024):
        twin.ring(n=min(1024, count + twin.random.randint(1, 20)), q=2)
        width = twin.random.choice((30, 31, 32))
        length = -(-count * width // 8)
        # Ties and extreme keys as well as random ones.
        alphabet = twin.random.choice((range(256), range(256), (0, 255), (255,)))
        data = bytes(twin.random.choices(alphabet, k=length))
        shape = {"width": width, "count": count, "length": length}
        twin.sort_load(is_signed=is_signed, port=Port.CPU, payload=data, **shape)
        first, end = sorted(twin.random.randint(0, count) for _ in range(2))
        twin.sort_tag(first=first, end=end, keep=count & 3, set=count >> 2 & 3)
        twin.sort(d=9, width=twin.random.choice((2, 16, 16, 16)))
        twin.show(9)
    twin.check()


@pytest.mark.parametrize(
    ("function", "at_every_length"),
    [(f, f == Hash.SHA3_512) for f in SPONGES if "CSHAKE" not in f.name]
    + [pytest.param(Hash.SHA3_256, True, marks=pytest.mark.slow)],
    ids=str,
)
def test_all_lengths_to_two_blocks_and_one_split_everywhere(function, at_every_length):
    rate, _ = SPONGES[function]
    twin = Twin()
    message = twin.random.randbytes(2 * rate + 1)
    whole_lengths = [(length, length) for length in range(len(message) + 1)]
    splits = [(cut, length) for length in (rate - 1, rate, 2 * rate + 1) for cut in range(length)]
    if at_every_length:
        splits = [(cut, length) for length in range(len(message) + 1) for cut in range(length)]
    for cut, length in whole_lengths + splits:
        twin.hash_init(function=function)
        twin.absorb(length=cut, payload=message[:cut])
        twin.absorb(length=length - cut, payload=message[cut:length])
        twin.squeeze(length=DIGEST_BYTES.get(function, 8))
    twin.check()


@pytest.mark.parametrize("function", [Hash.SHAKE128, Hash.SHAKE256], ids=str)
def test_output_split_everywhere(function):
    rate, _ = SPONGES[function]
    twin = Twin()
    for cut in range(2 * rate + 2):
        twin.hash_init(function=function)
        twin.absorb(length=3, payload=b"abc")
        twin.squeeze(length=cut)
        twin.squeeze(length=2 * rate + 1 - cut)
    twin.check(stall_seed=2)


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
