"""Keys, ciphertexts and messages in files: raw bytes, and for some keys also PEM or DER."""

import contextlib
import os
import re
from importlib import import_module
from pathlib import Path
from types import ModuleType

from kemsoc.firmware.kinds.description import Length
from kemsoc.firmware.kinds.encryption.kind import ENCRYPTION
from kemsoc.firmware.kinds.jobs import Refusal
from kemsoc.firmware.kinds.kem import workload as kem
from kemsoc.firmware.kinds.kem.kind import KEYS
from kemsoc.firmware.kinds.signature import fips204, workload
from kemsoc.firmware.scheme import Scheme
from kemsoc.firmware.schemes.sves import family as sves
from kemsoc.host.formats import ml_dsa_check, pem
from kemsoc.support.errors import UsageError
from kemsoc.support.files import decode_text, read_limited

SIZE_LIMIT = 2**20
FORMATS = ("raw", "pem", "der")
SECRET_FORMS = ("both", "seed", "expanded")
ML_KEM = ("ml-kem-512", "ml-kem-768", "ml-kem-1024")
ML_DSA = tuple(fips204.PARAMETERS)
# Their standards define a key by a seed, which may stand for the secret key.
SEEDED = (*ML_KEM, *ML_DSA)
# The schemes whose keys may be PEM or DER. Each module has `read`, `public_der` and `secret_der`.
ENCODED = dict.fromkeys(ML_KEM, "ml_kem_keys") | dict.fromkeys(ML_DSA, "ml_dsa_keys")
ENCODED["x25519"] = "x25519_keys"
ENCODED_TITLES = "ML-KEM, ML-DSA and X25519"

# How a key or a certificate begins in DER. Fewer than one random seed in 2**35 begins so.
_DER_START = re.compile(
    rb"\x30\x82..\x30.\x06[\1-\x0f]"
    rb"|\x30(\x82..|.)\x02\x01[\0\1]\x30.\x06"
    rb"|\x30\x82..\x30\x82..\xa0\x03",
    re.DOTALL,
)


class LengthError(UsageError):
    """A file of raw bytes has too many or too few."""


def read_input(path: Path, scheme: Scheme, field: str) -> bytes:
    """The contents of an input buffer. A key's format is told from its bytes, not from its name."""
    buffer, length = scheme.kind.buffers[field], scheme.kind.size(scheme, field)
    what, field = buffer.noun, buffer.holds or field
    if buffer.length is not Length.FIXED:
        return _read_at_most(path, what, scheme.name, length)
    if field not in KEYS or _is_too_large(path):
        return read_raw(path, what, scheme.name, length)
    return key_in(read_limited(path, SIZE_LIMIT, what), f"{what} {path}", scheme, field)


def key_in(data: bytes, name: str, scheme: Scheme, field: str) -> bytes:
    """The raw pk or sk in a file's contents. `name` is for errors: "public key alice.pem"."""
    try:
        if key := _contained_key(data, scheme, field):
            return key
        if field == "sk" and scheme.name in SEEDED and _is_seed(scheme, data):
            return key_pair_of(scheme, data)[1]
        key = _raw(data, name, scheme.name, scheme.sizes[field])
        if field == "sk" and scheme.name in ML_DSA:
            ml_dsa_check.checked_public_half(scheme, key)
        return key
    except pem.EncodingError as error:
        raise UsageError(f"{name} {error}") from None


def key_pair_of(scheme: Scheme, seed: bytes) -> tuple[bytes, bytes]:
    """The pk and sk of a seed, made on this computer."""
    return (workload.keypair if scheme.name in ML_DSA else kem.keypair_from_coins)(scheme, seed)


def read_seed(path: Path, scheme: Scheme) -> bytes:
    return checked_seed(read_limited(path, SIZE_LIMIT, "seed"), f"seed {path}", scheme)


def checked_seed(data: bytes, name: str, scheme: Scheme) -> bytes:
    if scheme.name not in SEEDED:
        raise UsageError(f"only ML-KEM and ML-DSA make keys from a seed, and not {scheme.name}")
    _raw(data, name, scheme.name, scheme.coin_bytes("keygen"))
    if not _is_seed(scheme, data):
        raise UsageError(f"{name} must be raw bytes{_format_hint(data)}")
    return data


def read_bytes_and_text(path: Path, what: str) -> tuple[bytes, str]:
    """The text is empty if the file is not text."""
    data = read_limited(path, SIZE_LIMIT, what)
    return data, _text(data)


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
        raise LengthError(f"{what} {path} has {size} bytes, but {scheme} needs {length}")
    return _raw(read_limited(path, SIZE_LIMIT, what), f"{what} {path}", scheme, length)


def suggested_format(path: Path) -> str:
    suffix = path.suffix.lower().removeprefix(".")
    return suffix if suffix in FORMATS else "raw"


def format_key(
    scheme: Scheme, field: str, key: bytes, file_format: str, seed: bytes, secret_form: str
) -> bytes:
    """The contents of a file for a pk or sk. `seed` and `secret_form` matter only for an sk."""
    if file_format == "raw":
        return key
    if field == "pk":
        label, der = "PUBLIC KEY", _encodings(scheme).public_der(scheme, key)
    else:
        label, der = "PRIVATE KEY", _encodings(scheme).secret_der(scheme, key, seed, secret_form)
    return der if file_format == "der" else pem.block(label, der)


def check_format(scheme: Scheme, file_format: str) -> None:
    if file_format != "raw" and scheme.name not in ENCODED:
        raise UsageError(f"PEM and DER are only for {ENCODED_TITLES}, and not for {scheme.name}")


def _encodings(scheme: Scheme) -> ModuleType:
    return import_module(f"kemsoc.host.formats.{ENCODED[scheme.name]}")


def _contained_key(data: bytes, scheme: Scheme, field: str) -> bytes | None:
    text = _text(data)
    # The ASN.1 modules are slow to load, and all DER begins with this byte.
    if not (data.startswith(b"\x30") or pem.is_pem(text) or "-Key:" in text):
        return None
    if scheme.name in ENCODED:
        key: bytes | None = _encodings(scheme).read(scheme, field, data, text)
        return key
    from kemsoc.host.formats import key_encodings, seeded_keys

    # Whichever key these find is of another algorithm, and their error names it.
    seeded_keys.printed_parts(scheme, text)
    key_encodings.find_key_for(scheme.name, data, text, prefer_secret=field == "sk")
    return None


def _text(data: bytes) -> str:
    with contextlib.suppress(UsageError):
        return decode_text(data, Path(), "")
    return ""


def _is_seed(scheme: Scheme, data: bytes) -> bool:
    """Any bytes make a key, so hex text or a piece of DER would silently make a wrong one.

    Tests often fill a seed, or each half of it, with one byte, which may well be a hex digit.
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


def _raw(data: bytes, name: str, scheme: str, length: int) -> bytes:
    if len(data) != length:
        hint = _hint(data, length)
        raise LengthError(f"{name} has {len(data)} bytes, but {scheme} needs {length}{hint}")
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
        return f"; it looks like PEM (base64 text), which only the keys of {ENCODED_TITLES} may be"
    if re.fullmatch(rb"[A-Za-z0-9+/]{16,}={0,2}", text):
        return "; it looks like base64 text, which `base64 -d` turns into raw bytes"
    if _DER_START.match(data):
        return "; it looks like DER that is damaged, cut short or followed by something else"
    return ""
