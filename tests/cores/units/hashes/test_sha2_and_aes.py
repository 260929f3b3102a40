"""SHA-512, SHA-256 and AES-256-CTR, as emitted Verilog, against hashlib and PyCryptodome."""

import hashlib
import random
import struct

import pytest
from Crypto.Cipher import AES

from benches.engine_bench import FULL, SVES, Program, engine_of
from kemsoc.isa.choices import Format, Hash, Port

BLOCK_BYTES = {Hash.SHA512: 128, Hash.SHA256: 64}
FUNCTIONS = (Hash.SHA512, Hash.SHA256, Hash.AES256_CTR)


def expected_output(function, message, length):
    if function == Hash.AES256_CTR:
        key = message[:32].ljust(32, b"\0")
        return AES.new(key, AES.MODE_CTR, nonce=b"").encrypt(bytes(length))
    if function == Hash.SHAKE256:
        return hashlib.shake_256(message).digest(length)
    return hashlib.new(function.name.lower(), message).digest().ljust(length, b"\0")[:length]


class Hashing(Program):
    def __init__(self):
        super().__init__()
        self.random = random.Random(0)
        self.cases = []

    def begin(self, function, pieces):
        self.hash_init(function=function)
        for piece in pieces:
            self.absorb(length=len(piece))
            self.send(piece)

    def hash(self, function, pieces, lengths):
        self.begin(function, pieces)
        outputs = []
        for length in lengths:
            self.squeeze(length=length)
            outputs.append(self.receive(length))
        self.expect(function, b"".join(pieces), outputs)

    def expect(self, function, message, outputs):
        self.cases.append((function, message, outputs))

    def check(self, stall_seed=0, spec=FULL):
        self.run(spec, stall_seed)
        assert self.cases
        for function, message, outputs in self.cases:
            output = b"".join(part() for part in outputs)
            expected = expected_output(function, message, len(output))
            assert output.hex() == expected.hex(), (function, len(message))


@pytest.mark.parametrize("stride", [11, pytest.param(1, marks=pytest.mark.slow)])
@pytest.mark.parametrize("function", BLOCK_BYTES, ids=str)
def test_all_lengths_to_two_blocks_and_one_split_everywhere(function, stride):
    program, block = Hashing(), BLOCK_BYTES[function]
    message = program.random.randbytes(2 * block + 1)
    for length in range(len(message) + 1):
        for cut in range(length % stride, length + 1, stride):
            program.hash(function, [message[:cut], message[cut:length]], [block // 2])
    # NTRU's engine also has Keccak, and so the 64-bit words of FULL.
    program.check(spec=engine_of("ntruhrss701-r1") if function == Hash.SHA512 else FULL)


def test_keys_of_every_length_split_everywhere():
    program = Hashing()
    for length in range(42):
        for cut in range(length + 1):
            key = program.random.randbytes(length)
            program.hash(Hash.AES256_CTR, [key[:cut], key[cut:]], [32])
    program.check()


@pytest.mark.parametrize("stall_seed", [0, 1])
@pytest.mark.parametrize("function", FUNCTIONS, ids=str)
def test_output_split_everywhere(function, stall_seed):
    program = Hashing()
    for cut in range(150):
        program.hash(function, [program.random.randbytes(32)], [cut, 149 - cut])
    program.check(stall_seed)


@pytest.mark.parametrize("function", FUNCTIONS, ids=str)
def test_long_streams_carry_into_the_third_byte_of_the_counters(function):
    program = Hashing()
    if function == Hash.AES256_CTR:
        program.hash(function, [program.random.randbytes(32)], [65535] * 17)
    else:
        program.hash(function, [program.random.randbytes(65535)] * 3, [64])
    program.check(spec=SVES if function == Hash.SHA256 else engine_of("sntrup761"))


@pytest.mark.parametrize("stall_seed", [0, 2])
def test_a_function_may_be_abandoned_for_another_at_any_point(stall_seed):
    program = Hashing()
    functions, rng = (*FUNCTIONS, Hash.SHAKE256), program.random
    for _ in range(600):
        function = rng.choice(functions)
        pieces = [rng.randbytes(rng.randrange(140)) for _ in range(rng.randrange(4))]
        if rng.randrange(3):
            program.hash(function, pieces, [rng.randrange(50) for _ in range(3)])
        else:
            program.begin(function, pieces)
        if not rng.randrange(20):
            program.wipe()
    program.check(stall_seed)


@pytest.mark.parametrize("function", FUNCTIONS, ids=str)
def test_registers_are_absorbed_and_loaded_at_their_own_pace(function):
    """One-bit fields make the hash wait for the codec, and 16-bit ones the codec for the hash."""
    program, n = Hashing(), 1000
    program.ring(n=n, q=2048)
    for width in (1, 16):
        message = program.random.randbytes(n * width // 8)
        shape = {"format": Format.BITS, "width": width, "count": n, "length": len(message)}
        program.load_bytes(0, message, n, width)
        program.begin(function, [b"abc"])
        program.store(a=0, port=Port.HASH, **shape)
        program.load(d=1, port=Port.HASH, **shape)
        program.expect(function, b"abc" + message, [program.store_bytes(1, len(message), n, width)])
    program.check()


@pytest.mark.parametrize(
    ("function", "block", "cycles"),
    [(Hash.SHA512, 128, 100), (Hash.SHA256, 64, 68), (Hash.AES256_CTR, 16, 15)],
    ids=str,
)
def test_cycles_a_block(function, block, cycles):
    program, times = Hashing(), []
    program.ring(n=8, q=2048)
    program.load_bytes(0, struct.pack("<8h", *range(8)), 8)
    shape = {"format": Format.BITS, "width": 16, "port": Port.HASH, "count": 8}
    for blocks in (10, 10, 30):
        program.begin(function, [])
        if function == Hash.AES256_CTR:
            program.load(d=1, length=blocks * block, **shape)
        else:
            program.store(a=0, length=blocks * block, **shape)
        times.append(program.now())
    program.run(FULL)
    first, second, third = (time() for time in times)
    assert (third - second) - (second - first) == 20 * cycles
