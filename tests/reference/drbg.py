"""The generator behind NIST's known answers: AES-256 CTR_DRBG with no derivation function."""

from Crypto.Cipher import AES

SEED_BYTES = 48


class Drbg:
    def __init__(self, seed: bytes) -> None:
        self._key = bytes(32)
        self._counter = 0
        self._refresh(seed)

    def generate(self, length: int) -> bytes:
        """One request. Each ends with a refresh, so two requests differ from one of their sum."""
        output = self._stream(length)
        self._refresh(bytes(SEED_BYTES))
        return output

    def _stream(self, length: int) -> bytes:
        blocks = bytearray()
        while len(blocks) < length:
            self._counter = (self._counter + 1) % 2**128
            blocks += self._counter.to_bytes(16, "big")
        return AES.new(self._key, AES.MODE_ECB).encrypt(blocks)[:length]

    def _refresh(self, data: bytes) -> None:
        state = bytes(x ^ y for x, y in zip(self._stream(SEED_BYTES), data, strict=True))
        self._key, self._counter = state[:32], int.from_bytes(state[32:], "big")


def kat_seed(count: int) -> bytes:
    """The seed of record `count`, which is the same for every scheme."""
    drbg = Drbg(bytes(range(SEED_BYTES)))
    for _ in range(count):
        drbg.generate(SEED_BYTES)
    return drbg.generate(SEED_BYTES)
