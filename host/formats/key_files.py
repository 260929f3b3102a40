"""Keys, ciphertexts and messages in files: raw bytes, and for ML-KEM's keys also PEM or DER."""

import contextlib
import os
import re
from pathlib import Path

from kemsoc.firmware import native
from kemsoc.firmware.kinds.description import Length
from kemsoc.firmware.kinds.encryption.kind import ENCRYPTION
from kemsoc.firmware.kinds.jobs import Refusal
from kemsoc.firmware.kinds.kem.kind import KEYS
from kemsoc.firmware.scheme import Scheme
from kemsoc.firmware.schemes.sves import family as sves
from kemsoc.host.formats import pem
from kemsoc.support.errors import UsageError
from kemsoc.support.files import decode_text, read_limited

SIZE_LIMIT = 2**20
FORMATS = ("raw", "pem", "der")
SECRET_FORMS = ("both", "seed", "expanded")
ML_KEM = ("ml-kem-512", "ml-kem-768", "ml-kem-1024")

# How a key or a certificate begins in DER. Fewer than one random seed in 2**35 begins so.
_DER_START = re.compile(
    rb"\x30\x82..\x30.\x06[\1-\x0f]"
    rb"|\x30(\x82..|.)\x02\x01[\0\1]\x30.\x06"
    rb"|\x30\x82..\x30\x82..\xa0\x03",
    re.DOTALL,
)


def read_input(path: Path, scheme: Scheme, field: str) -> bytes:
    """The contents of an input buffer. A key's format is told from its bytes, not from its name."""
    buffer, length = scheme.kind.buffers[field], scheme.kind.size(scheme, field)
    what = buffer.noun
    if buffer.length is not Length.FIXED:
        return _read_at_most(path, what, scheme.name, length)
    if field not in KEYS or _is_too_large(path):
        return read_raw(path, what, scheme.name, length)
    data, text = read_bytes_and_text(path, what)
    # The ASN.1 modules are slow to load, and all DER begins with this byte.
    if data.startswith(b"\x30") or pem.is_pem(text) or "ML-KEM-" in text:
        from kemsoc.host.formats import ml_kem_keys

        try:
            if key := ml_kem_keys.read(scheme, field, data, text):
                return key
        except pem.EncodingError as error:
            raise UsageError(f"{what} {path} {error}") from None
    if field == "sk" and scheme.name in ML_KEM and _is_seed(scheme, data):
        return native.keypair_from_coins(scheme, data)[1]
    return _raw(data, path, what, scheme.name, length)


def read_bytes_and_text(path: Path, what: str) -> tuple[bytes, str]:
    """The text is empty if the file is not text."""
    data = read_limited(path, SIZE_LIMIT, what)
    with contextlib.suppress(UsageError):
        return data, decode_text(data, path, what)
    return data, ""


def failed_check(scheme: Scheme, refusal: Refusal, key: bytes) -> str:
    """Why the scheme refused this key of the right length."""
    if scheme.kind is not ENCRYPTION:
        return refusal.reason
    header = sves.key_header(scheme, refusal.buffer)
    if key.startswith(header):
        return f"no ciphertext under it passed the weight test in {sves.ENCRYPT_ATTEMPTS} attempts"
    return f"it begins with {key[: len(header)].hex(' ')}, and not with {header.hex(' ')}"


def read_raw(path: Path, what: str, scheme: str, length: int) -> bytes:
    """Read exactly `length` raw bytes. `what` names the file in errors: "public key"."""
    # The error gives the length even of a file that is too large to read.
    if _is_too_large(path):
        size = path.stat().st_size
        raise UsageError(f"{what} {path} has {size} bytes, but {scheme} needs {length}")
    return _raw(read_limited(path, SIZE_LIMIT, what), path, what, scheme, length)


def suggested_format(path: Path) -> str:
    suffix = path.suffix.lower().removeprefix(".")
    return suffix if suffix in FORMATS else "raw"


def format_key(
    scheme: Scheme, field: str, key: bytes, file_format: str, seed: bytes, secret_form: str
) -> bytes:
    """The contents of a file for a pk or sk. `seed` and `secret_form` matter only for an sk."""
    if file_format == "raw":
        return key
    from kemsoc.host.formats import ml_kem_keys

    if field == "pk":
        label, der = "PUBLIC KEY", ml_kem_keys.public_der(scheme, key)
    else:
        label, der = "PRIVATE KEY", ml_kem_keys.secret_der(scheme, key, seed, secret_form)
    return der if file_format == "der" else pem.block(label, der)


def _is_seed(scheme: Scheme, data: bytes) -> bool:
    """Any 64 bytes make a key, so hex text or a piece of DER would silently make a wrong one.

    Tests often fill d and z each with one byte, which may well be a hex digit.
    """
    is_filler = len(set(data)) <= 2
    return len(data) == scheme.coin_bytes("keygen") and (is_filler or not _format_hint(data))


def _read_at_most(path: Path, what: str, scheme: str, longest: int) -> bytes:
    data = b"" if _is_too_large(path) else read_limited(path, SIZE_LIMIT, what)
    size = path.stat().st_size if _is_too_large(path) else len(data)
    if size > longest:
        raise UsageError(
            f"{what} {path} is too long: it has {size} bytes, and {scheme} takes at most {longest}"
        )
    return data


def _is_too_large(path: Path) -> bool:
    return os.path.isfile(path) and path.stat().st_size > SIZE_LIMIT


def _raw(data: bytes, path: Path, what: str, scheme: str, length: int) -> bytes:
    if len(data) != length:
        hint = _hint(data, length)
        raise UsageError(f"{what} {path} has {len(data)} bytes, but {scheme} needs {length}{hint}")
    return data


def _hint(data: bytes, length: int) -> str:
    if data[length:] in (b"\n", b"\r\n"):
        return "; it ends with a line break, which an editor or `echo` may have added"
    return _format_hint(data)


def _format_hint(data: bytes) -> str:
    text = b"".join(data.split()).removeprefix(b"\xef\xbb\xbf")
    if re.fullmatch(rb"(0x)?[0-9A-Fa-f]{16,}", text):
        return "; it looks like hex text, which `xxd -r -p` turns into raw bytes"
    if text.startswith(b"-----BEGIN"):
        return "; it looks like PEM (base64 text), which only the keys of ML-KEM may be"
    if re.fullmatch(rb"[A-Za-z0-9+/]{16,}={0,2}", text):
        return "; it looks like base64 text, which `base64 -d` turns into raw bytes"
    if _DER_START.match(data):
        return "; it looks like DER that is damaged, cut short or followed by something else"
    return ""
