"""Keys and ciphertexts in raw files."""

import os
import re
from pathlib import Path

from kemsoc.support.errors import UsageError
from kemsoc.support.files import read_limited

SIZE_LIMIT = 2**20

# Why ML-KEM refuses a key of the right length.
FAILED_CHECKS = {
    "pk": "a coefficient is q or more (the modulus check of FIPS 203)",
    "sk": "its stored hash is not that of its public key (the hash check of FIPS 203)",
}


def read_key(path: Path, what: str, scheme: str, length: int) -> bytes:
    """Read exactly `length` bytes. `what` names the file in errors: "public key"."""
    # A file too large to read is still told its length.
    if os.path.isfile(path) and (size := path.stat().st_size) > SIZE_LIMIT:
        hint = ""
    else:
        data = read_limited(path, SIZE_LIMIT, what)
        if len(data) == length:
            return data
        size, hint = len(data), _hint(data, length)
    raise UsageError(f"{what} {path} has {size} bytes, but {scheme} needs {length}{hint}")


def _hint(data: bytes, length: int) -> str:
    if data[length:] in (b"\n", b"\r\n"):
        return "; it ends with a line break, which an editor or `echo` may have added"
    text = b"".join(data.split()).removeprefix(b"\xef\xbb\xbf")
    if re.fullmatch(rb"(0x)?[0-9A-Fa-f]{16,}", text):
        return "; it looks like hex text, which `xxd -r -p` turns into raw bytes"
    if text.startswith(b"-----BEGIN"):
        return "; it looks like PEM (base64 text), and only raw bytes are read"
    if re.fullmatch(rb"[A-Za-z0-9+/]{16,}={0,2}", text):
        return "; it looks like base64 text, which `base64 -d` turns into raw bytes"
    return ""
