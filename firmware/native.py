"""A scheme's API called on this computer: a reference that needs no simulator."""

import ctypes
import functools
import threading
from collections.abc import Callable, Sequence

from kemsoc.firmware.catalogue import SEED_BYTES
from kemsoc.firmware.scheme import Kind, Scheme
from kemsoc.firmware.schemes.sves.family import kat_message_bytes
from kemsoc.firmware.toolchain import native_library

# A library has one known-answer generator, and refuses a call while another is under way.
_lock = threading.RLock()
# Each comes from the state that the one before it left.
_seeds: list[bytes] = []


def kat_seed(count: int) -> bytes:
    """The seed of a record in NIST's known-answer files."""
    with _lock:
        while len(_seeds) <= count:
            library, generator = _seed_generator()
            seed = ctypes.create_string_buffer(SEED_BYTES)
            library.drbg_generate(generator, seed, ctypes.c_size_t(SEED_BYTES))
            _seeds.append(seed.raw)
        return _seeds[count]


def answer(scheme: Scheme, seed: bytes) -> dict[str, bytes]:
    """The pk, sk, ct and ss that a seed leads to."""
    out = {field: ctypes.create_string_buffer(size) for field, size in scheme.sizes.items()}
    with _lock:
        native_library.of_scheme(scheme).randombytes_init(seed)
        if scheme.has_prepare_hook:
            _function(scheme, "crypto_kem_prepare")(scheme.operations.index("keygen"))
        _function(scheme, "crypto_kem_keypair")(out["pk"], out["sk"])
        _function(scheme, "crypto_kem_enc")(out["ct"], out["ss"], out["pk"])
    return {field: buffer.raw for field, buffer in out.items()}


def record(scheme: Scheme, count: int) -> dict[str, bytes]:
    """The answers of a record in the known-answer sequence."""
    if scheme.kind is Kind.ENCRYPTION:
        return encryption_answer(scheme, kat_seed(count), kat_message_bytes(scheme, count))
    return answer(scheme, kat_seed(count))


def keypair_from_coins(scheme: Scheme, coins: bytes) -> tuple[bytes, bytes]:
    """The pk and sk of `crypto_kem_keypair_derand`."""
    pk, sk = (ctypes.create_string_buffer(scheme.sizes[field]) for field in ("pk", "sk"))
    _function(scheme, "crypto_kem_keypair_derand")(pk, sk, coins)
    return pk.raw, sk.raw


def encapsulate_with_coins(scheme: Scheme, pk: bytes, coins: bytes) -> tuple[int, bytes, bytes]:
    """The status, ct and ss of `crypto_kem_enc_derand`. Both start as all ones."""
    sizes = (scheme.sizes[field] for field in ("ct", "ss"))
    ct, ss = (ctypes.create_string_buffer(b"\xff" * size, size) for size in sizes)
    status = _function(scheme, "crypto_kem_enc_derand")(ct, ss, pk, coins)
    return status, ct.raw, ss.raw


def encapsulate(scheme: Scheme, pk: bytes, seed: bytes) -> tuple[bytes, bytes]:
    """The ct and ss for any public key, with the generator at `seed`."""
    ct, ss = (ctypes.create_string_buffer(scheme.sizes[field]) for field in ("ct", "ss"))
    with _lock:
        native_library.of_scheme(scheme).randombytes_init(seed)
        _function(scheme, "crypto_kem_enc")(ct, ss, pk)
    return ct.raw, ss.raw


def decapsulate(scheme: Scheme, sk: bytes, ct: bytes) -> bytes:
    return decapsulate_with_status(scheme, sk, ct)[1]


def decapsulate_with_status(scheme: Scheme, sk: bytes, ct: bytes) -> tuple[int, bytes]:
    """The API's status, and its ss, which starts as all ones so that a missing write shows."""
    size = scheme.sizes["ss"]
    ss = ctypes.create_string_buffer(b"\xff" * size, size)
    status = _function(scheme, "crypto_kem_dec")(ss, ct, sk)
    return status, ss.raw


def encryption_answer(scheme: Scheme, seed: bytes, message_bytes: int) -> dict[str, bytes]:
    """The pk, sk, msg, b and ct that a seed leads to."""
    (salt_bytes,) = scheme.draws["encrypt"]
    attempts = scheme.coin_bytes("encrypt") // salt_bytes
    pk, sk = (ctypes.create_string_buffer(scheme.sizes[field]) for field in ("pk", "sk"))
    with _lock:
        library = native_library.of_scheme(scheme)
        library.randombytes_init(seed)
        _function(scheme, "crypto_encrypt_keypair")(pk, sk)
        message = _draw(library, message_bytes)
        salts = [_draw(library, salt_bytes) for _ in range(attempts)]
    _, ct, salt = encrypt(scheme, pk.raw, message, salts)
    return {"pk": pk.raw, "sk": sk.raw, "msg": message, "b": salt, "ct": ct}


def encrypt(
    scheme: Scheme, pk: bytes, message: bytes, salts: Sequence[bytes]
) -> tuple[int, bytes, bytes]:
    """The API's status, its ct, and the last of `salts` that it took, which must be enough."""
    ct, length = ctypes.create_string_buffer(scheme.sizes["ct"]), ctypes.c_ulonglong(1)
    coins = b"".join(salts)
    with _lock:
        library = native_library.of_scheme(scheme)
        library.random_supply(coins, ctypes.c_size_t(len(coins)))
        status = _function(scheme, "crypto_encrypt")(
            ct, ctypes.byref(length), message, ctypes.c_ulonglong(len(message)), pk
        )
        # The probe that finds none stands for the salt that was taken last.
        left = 0
        while not library.random_supply_fell_short() & 1:
            library.random_take_supplied(ctypes.c_size_t(len(salts[0])))
            left += 1
    return status, ct.raw[: length.value], salts[len(salts) - left]


def decrypt(scheme: Scheme, sk: bytes, ct: bytes) -> tuple[int, int, bytes]:
    """The API's status, length and whole output, which start as all ones."""
    size, length = scheme.sizes["msg"], ctypes.c_ulonglong(-1)
    message = ctypes.create_string_buffer(b"\xff" * size, size)
    status = _function(scheme, "crypto_encrypt_open")(
        message, ctypes.byref(length), ct, ctypes.c_ulonglong(len(ct)), sk
    )
    return status, length.value, message.raw


def _function(scheme: Scheme, name: str) -> Callable[..., int]:
    function = native_library.of_scheme(scheme)[f"{scheme.identifier}_{name}"]

    def call(*arguments: object) -> int:
        with _lock:
            return int(function(*arguments))

    return call


def _draw(library: ctypes.CDLL, length: int) -> bytes:
    out = ctypes.create_string_buffer(length)
    library.randombytes(out, ctypes.c_size_t(length))
    return out.raw


@functools.cache
def _seed_generator() -> tuple[ctypes.CDLL, ctypes.Array[ctypes.c_char]]:
    library = native_library.of_kernels()
    generator = ctypes.create_string_buffer(SEED_BYTES)
    library.drbg_init(generator, bytes(range(SEED_BYTES)))
    return library, generator
