"""SHA3, SHAKE and cSHAKE, as emitted Verilog."""

import hashlib
import re

import pytest
from Crypto.Hash import cSHAKE128, cSHAKE256

from benches.engine_bench import FULL, MEDIUM, SMALLEST, Program, slow
from benches.engine_lockstep import Lockstep
from kemsoc.isa.choices import SPONGES, Cause, Format, Hash, Port
from kemsoc.isa.limits import LONGEST_SEED
from samples.shared_vectors import vector_path

DIGEST_BYTES = {Hash.SHA3_224: 28, Hash.SHA3_256: 32, Hash.SHA3_384: 48, Hash.SHA3_512: 64}

on_each_sponge = pytest.mark.parametrize(
    "spec", [SMALLEST, MEDIUM, FULL], ids=["words", "lanes", "buffered"]
)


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


@on_each_sponge
def test_every_rate_around_the_ends_of_its_blocks_from_a_store(spec):
    both = Lockstep()
    both.ring(n=256, q=2)
    both.fill_randomly(0)
    shape = {"a": 0, "format": Format.BITS, "width": 16, "port": Port.HASH, "count": 256}
    for function in (Hash.SHAKE128, Hash.SHAKE256, *DIGEST_BYTES):
        rate, _ = SPONGES[function]
        for length in (*range(rate - 9, rate + 10), 2 * rate - 1, 2 * rate, 3 * rate):
            first = both.random.randrange(1, 9)
            both.hash_init(function=function)
            both.absorb(length=first, payload=bytes(range(first)))
            both.store(length=length - first, **shape)
            both.squeeze(length=DIGEST_BYTES.get(function, 8))
    both.check(spec)


@on_each_sponge
def test_seeds_and_numbers_of_every_length(spec):
    both = Lockstep()
    both.ring(n=32, q=2)
    both.fill_randomly(3)
    both.fill_randomly(4)
    functions = [Hash.SHA3_512, Hash.SHAKE128]
    if spec is FULL:
        functions += [Hash.SHA256, Hash.SHA512, Hash.AES256_CTR]

    def number():
        length = both.random.choice([0, 1, 2, 3, 4, 8, 255, both.random.randrange(256)])
        return {"number": both.random.getrandbits(32), "number_length": length}

    for length in range(LONGEST_SEED + 1):
        function = both.random.choice(functions)
        both.hash_seed(function=function, a=3, seed_length=length, **number())
        both.squeeze(length=32)
        both.hash_prefix(function=function, a=4, seed_length=length, **number())
        both.absorb_number(**number())
        both.absorb_seed(a=3, seed_length=LONGEST_SEED - length // 2, **number())
        both.absorb(length=3, payload=b"abc")
        both.absorb_seed(a=4, seed_length=length, **number())
        both.squeeze(length=32)
    both.check(spec)


def test_a_seed_is_hashed_as_hashlib_hashes_its_bytes():
    seed, program = bytes(range(100, 132)), Program()
    program.ring(n=16, q=2)
    program.load_bytes(1, seed, 16)
    program.hash_seed(function=Hash.SHAKE128, a=1, seed_length=32, number=0x70201, number_length=2)
    program.squeeze(length=200)
    output = program.receive(200)
    program.run()
    assert output() == hashlib.shake_128(seed + b"\x01\x02").digest(200)


@pytest.mark.parametrize(
    ("first", "second", "fields", "cause"),
    [
        ("hash_seed", "absorb_number", {}, Cause.HASH_ORDER),
        ("hash_seed", "absorb_seed", {}, Cause.HASH_ORDER),
        ("status", "absorb_number", {}, Cause.HASH_ORDER),
        ("hash_seed", "hash_prefix", {}, Cause.NONE),
        ("status", "hash_seed", {"seed_length": LONGEST_SEED + 1}, Cause.BAD_OPERAND),
    ],
)
def test_the_rules_for_seeds_and_numbers(first, second, fields, cause):
    program = Program()
    getattr(program, first)()
    getattr(program, second)(**fields)
    program.run(expect=cause)


@on_each_sponge
@pytest.mark.parametrize("function", [Hash.SHAKE128, *slow(Hash.SHAKE256)], ids=str)
def test_output_split_everywhere(function, spec):
    rate, _ = SPONGES[function]
    both = Lockstep()
    for cut in range(2 * rate + 2):
        both.hash_init(function=function)
        both.absorb(length=3, payload=b"abc")
        both.squeeze(length=cut)
        both.squeeze(length=2 * rate + 1 - cut)
    both.check(spec, stall_seed=2)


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
