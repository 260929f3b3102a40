"""The running hash, and the ports through which other commands take and give bytes."""

import hashlib

from kemsoc.isa.choices import SPONGES, Format, Hash, Port
from kemsoc.isa.limits import HASH_STATE_BYTES
from kemsoc.isa.model import compressions
from kemsoc.isa.model.formats import encode
from kemsoc.isa.model.state import State


def mgf1(name: str, seed: bytes, length: int) -> bytes:
    """MGF1 (RFC 8017) with the hash that hashlib knows by `name`."""
    blocks = range(-(-length // hashlib.new(name).digest_size))
    digests = (hashlib.new(name, seed + count.to_bytes(4, "big")).digest() for count in blocks)
    return b"".join(digests)[:length]


def in_blocks(message: bytes, spare: bytes = b"") -> bytes:
    """What the _MGF1_BLOCKS functions absorb: a count of blocks, the padded message, and spare."""
    padded = message + b"\x80" + bytes((55 - len(message)) % 64) + (8 * len(message)).to_bytes(8)
    return (len(padded) // 64).to_bytes(4, "little") + padded + spare


def _from_blocks(data: bytes) -> bytes:
    padded = data[4:][: 64 * int.from_bytes(data[:4], "little")]
    message = padded[: int.from_bytes(padded[-8:]) // 8]
    if not data.startswith(in_blocks(message)):
        raise ValueError("the model hashes only blocks that hold a properly padded message")
    return message


def output(function: Hash, message: bytes, length: int) -> bytes:
    """The first `length` bytes that squeezing gives after absorbing `message`."""
    match function:
        case Hash.SHAKE128:
            return hashlib.shake_128(message).digest(length)
        case Hash.SHAKE256:
            return hashlib.shake_256(message).digest(length)
        case Hash.CSHAKE128 | Hash.CSHAKE256:
            raise NotImplementedError("the model lacks cSHAKE, because hashlib does")
        case Hash.AES256_CTR:
            # Nothing else in the package needs PyCryptodome.
            from Crypto.Cipher import AES

            key = message[:32].ljust(32, b"\0")
            return AES.new(key, AES.MODE_CTR, nonce=b"").encrypt(bytes(length))
    name, expands, takes_blocks = function.name.lower().partition("_mgf1")
    digest = hashlib.new(name, _from_blocks(message) if takes_blocks else message).digest()
    return mgf1(name, digest, length) if expands else digest.ljust(length, b"\0")[:length]


_WORD_BITS = {Hash.SHA256: 32, Hash.SHA512: 64}


def _unit_of(function: Hash) -> Hash:
    """One function that stands for all that share its state."""
    return Hash.SHAKE128 if function in SPONGES else function


def _initial_state(function: Hash) -> bytes:
    if function in SPONGES:
        return bytes(HASH_STATE_BYTES)
    return compressions.initial_chain(_WORD_BITS[function])


def _block_bytes(function: Hash) -> int:
    return SPONGES[function][0] if function in SPONGES else 2 * _WORD_BITS[function]


def _after_blocks(function: Hash, state: bytes, blocks: bytes) -> bytes:
    step = compressions.absorbed if function in SPONGES else compressions.compressed
    size = _block_bytes(function)
    for first in range(0, len(blocks), size):
        state = step(state, blocks[first : first + size])
    return state


def _output_from(function: Hash, state: bytes, rest: bytes, total: int, length: int) -> bytes:
    """As `output`, from a state, the `rest` of the message, and its `total` length."""
    size = _block_bytes(function)
    if function not in SPONGES:
        zeros = bytes(-(len(rest) + 1 + size // 8) % size)
        padded = rest + b"\x80" + zeros + (8 * total).to_bytes(size // 8)
        return _after_blocks(function, state, padded)[::-1].ljust(length, b"\0")[:length]
    padding = bytearray([SPONGES[function][1]]).ljust(size - len(rest) % size, b"\0")
    padding[-1] |= 0x80
    states = [_after_blocks(function, state, rest + padding)]
    while len(states) * size < length:
        states.append(compressions.permuted(states[-1]))
    return b"".join(each[:size] for each in states)[:length]


class HashCommands(State):
    """The model can save, restore or permute a running hash only between its message's blocks."""

    def __init__(self) -> None:
        super().__init__()
        self.hash_init(Hash.AES256_CTR)

    def hash_init(self, function: int) -> None:
        self._function, self._message, self._squeezed = Hash(function), b"", 0
        # The states that have been saved, restored or permuted. That of the running hash has
        # absorbed the message's first `_folded` bytes.
        self._states: dict[Hash, bytes] = {}
        self._folded = 0

    def _state_of(self, function: Hash) -> bytes:
        unit = _unit_of(function)
        state = self._states.get(unit) or _initial_state(function)
        if unit is _unit_of(self._function):
            if self._squeezed or len(self._message) % _block_bytes(self._function):
                raise ValueError("the state depends on the build, except after whole blocks")
            state = _after_blocks(self._function, state, self._message[self._folded :])
            self._folded = len(self._message)
        self._states[unit] = state
        return state

    def hash_save(self, function: int, length: int) -> bytes:
        return self._state_of(Hash(function)).ljust(length, b"\0")[:length]

    def hash_restore(self, function: int, length: int, payload: bytes) -> None:
        size = len(self._state_of(Hash(function)))
        self._states[_unit_of(Hash(function))] = payload[:length].ljust(size, b"\0")[:size]

    def hash_permute(self, function: int) -> None:
        state = self._state_of(Hash(function))
        self._states[_unit_of(Hash(function))] = compressions.permuted(state)

    def absorb(self, length: int, payload: bytes) -> None:
        self._message += payload[:length]

    def absorb_number(self, number: int, number_length: int) -> None:
        self._message += number.to_bytes(4 + number_length, "little")[:number_length]

    def absorb_seed(self, a: int, seed_length: int, number: int, number_length: int) -> None:
        self._message += encode(self.registers.get(a, []), Format.BITS, 16, seed_length)
        self.absorb_number(number, number_length)

    def hash_prefix(
        self, function: int, a: int, seed_length: int, number: int, number_length: int
    ) -> None:
        self.hash_init(function)
        self.absorb_seed(a, seed_length, number, number_length)

    hash_seed = hash_prefix

    def squeeze(self, length: int) -> bytes:
        first, self._squeezed = self._squeezed, self._squeezed + length
        function, message = self._function, self._message
        if state := self._states.get(_unit_of(function)):
            rest = message[self._folded :]
            return _output_from(function, state, rest, len(message), self._squeezed)[first:]
        return output(function, message, self._squeezed)[first:]

    def _take(self, port: int, length: int, payload: bytes) -> bytes:
        """The bytes that a command reads from its port."""
        if port == Port.CPU:
            return payload
        return self.squeeze(length) if length else b""

    def _give(self, port: int, data: bytes, payload: bytes) -> bytes | None:
        """Send a command's bytes to its port, and return them if that is the CPU."""
        if port == Port.HASH:
            self._message += data
        self.flag |= port == Port.COMPARE and data != payload
        return data if port == Port.CPU else None
