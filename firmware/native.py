"""The software back end built for this computer: a reference that needs no simulator."""

import ctypes
import threading
from collections.abc import Sequence
from functools import cache as once
from pathlib import Path

from kemsoc.firmware import build, generated
from kemsoc.firmware.catalogue import SCHEMES, SEED_BYTES
from kemsoc.firmware.families import sves
from kemsoc.firmware.scheme import Kind, Scheme
from kemsoc.support import cache, tools

# The known-answer generator is one global.
_lock = threading.Lock()


def kat_seed(count: int) -> bytes:
    """The seed of a record in NIST's known-answer files."""
    seed = ctypes.create_string_buffer(SEED_BYTES)
    with _lock:
        library = _library()
        library.randombytes_init(bytes(range(SEED_BYTES)))
        for _ in range(count + 1):
            library.randombytes(seed, ctypes.c_size_t(SEED_BYTES))
    return seed.raw


def answer(scheme: Scheme, seed: bytes) -> dict[str, bytes]:
    """The pk, sk, ct and ss that a seed leads to."""
    out = {field: ctypes.create_string_buffer(size) for field, size in scheme.sizes.items()}
    with _lock:
        library = _library()
        library.randombytes_init(seed)
        library[f"{scheme.identifier}_crypto_kem_keypair"](out["pk"], out["sk"])
        library[f"{scheme.identifier}_crypto_kem_enc"](out["ct"], out["ss"], out["pk"])
    return {field: buffer.raw for field, buffer in out.items()}


def record(scheme: Scheme, count: int) -> dict[str, bytes]:
    """The answers of a record in the known-answer sequence."""
    if scheme.kind is Kind.ENCRYPTION:
        return encryption_answer(scheme, kat_seed(count), sves.kat_message_bytes(scheme, count))
    return answer(scheme, kat_seed(count))


def encryption_answer(scheme: Scheme, seed: bytes, message_bytes: int) -> dict[str, bytes]:
    """The pk, sk, msg, b and ct that a seed leads to."""
    (salt_bytes,) = scheme.draws["encrypt"]
    pk, sk = (ctypes.create_string_buffer(scheme.sizes[field]) for field in ("pk", "sk"))
    with _lock:
        library = _library()
        library.randombytes_init(seed)
        library[f"{scheme.identifier}_crypto_encrypt_keypair"](pk, sk)
        message = _draw(message_bytes)
        salts = [_draw(salt_bytes) for _ in range(sves.ENCRYPT_ATTEMPTS)]
    _, ct, salt = encrypt(scheme, pk.raw, message, salts)
    return {"pk": pk.raw, "sk": sk.raw, "msg": message, "b": salt, "ct": ct}


def encrypt(
    scheme: Scheme, pk: bytes, message: bytes, salts: Sequence[bytes]
) -> tuple[int, bytes, bytes]:
    """The API's status, its ct, and the last of `salts` that it took, which must be enough."""
    ct, length = ctypes.create_string_buffer(scheme.sizes["ct"]), ctypes.c_ulonglong(1)
    coins = b"".join(salts)
    with _lock:
        library = _library()
        library.random_supply(coins, ctypes.c_size_t(len(coins)))
        status = library[f"{scheme.identifier}_crypto_encrypt"](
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
    status = _library()[f"{scheme.identifier}_crypto_encrypt_open"](
        message, ctypes.byref(length), ct, ctypes.c_ulonglong(len(ct)), sk
    )
    return status, length.value, message.raw


def _draw(length: int) -> bytes:
    out = ctypes.create_string_buffer(length)
    _library().randombytes(out, ctypes.c_size_t(length))
    return out.raw


def keypair_from_coins(scheme: Scheme, coins: bytes) -> tuple[bytes, bytes]:
    """The pk and sk of `crypto_kem_keypair_derand`."""
    pk, sk = (ctypes.create_string_buffer(scheme.sizes[field]) for field in ("pk", "sk"))
    _library()[f"{scheme.identifier}_crypto_kem_keypair_derand"](pk, sk, coins)
    return pk.raw, sk.raw


def encapsulate_with_coins(scheme: Scheme, pk: bytes, coins: bytes) -> tuple[int, bytes, bytes]:
    """The status, ct and ss of `crypto_kem_enc_derand`. Both start as all ones."""
    sizes = (scheme.sizes[field] for field in ("ct", "ss"))
    ct, ss = (ctypes.create_string_buffer(b"\xff" * size, size) for size in sizes)
    status = _library()[f"{scheme.identifier}_crypto_kem_enc_derand"](ct, ss, pk, coins)
    return status, ct.raw, ss.raw


def encapsulate(scheme: Scheme, pk: bytes, seed: bytes) -> tuple[bytes, bytes]:
    """The ct and ss for any public key, with the generator at `seed`."""
    ct, ss = (ctypes.create_string_buffer(scheme.sizes[field]) for field in ("ct", "ss"))
    with _lock:
        library = _library()
        library.randombytes_init(seed)
        library[f"{scheme.identifier}_crypto_kem_enc"](ct, ss, pk)
    return ct.raw, ss.raw


def decapsulate(scheme: Scheme, sk: bytes, ct: bytes) -> bytes:
    return decapsulate_with_status(scheme, sk, ct)[1]


def decapsulate_with_status(scheme: Scheme, sk: bytes, ct: bytes) -> tuple[int, bytes]:
    """The API's status, and its ss, which starts as all ones so that a missing write shows."""
    size = scheme.sizes["ss"]
    ss = ctypes.create_string_buffer(b"\xff" * size, size)
    status = _library()[f"{scheme.identifier}_crypto_kem_dec"](ss, ct, sk)
    return status, ss.raw


@once
def _library() -> ctypes.CDLL:
    def make(folder: Path) -> None:
        build.write_files(folder, files)
        command = [tools.require("gcc"), "-std=gnu11", "-O2", "-fPIC", *build.STRICT]
        command += ["-I.", f"-I{build.SOURCES}"]
        inputs = list(map(str, build.kernel_sources()))
        for scheme in build.compiled_schemes(list(SCHEMES.values())):
            for source in build.scheme_sources(scheme):
                inputs.append(f"{scheme.name}-{source.stem}.o")
                options = [*build.scheme_flags(scheme), "-c", str(source), "-o", inputs[-1]]
                tools.run(command + options, what=f"compiling {scheme.name}", cwd=folder)
        options = ["-shared", *inputs, "-o", "kemsoc.so"]
        tools.run(command + options, what="compiling the reference", cwd=folder)

    files = generated.files(list(SCHEMES.values()))
    key = cache.digest(build.sources_digest(), repr(files), tools.version("gcc"))
    return ctypes.CDLL(str(cache.cached("native", key, make) / "kemsoc.so"))
