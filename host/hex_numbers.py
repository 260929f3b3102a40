"""Long numbers in hexadecimal, as people type them and as OpenSSL prints them."""

import re
from pathlib import Path

from kemsoc.support.errors import UsageError
from kemsoc.support.files import read_text

SIZE_LIMIT = 2**16


def read_number(argument: str, what: str) -> bytes:
    """Big-endian, with the leading zeros that were written. `@FILE` names a text file."""
    source, text = f"the {what}", argument
    if argument.startswith("@"):
        path = Path(argument[1:]).expanduser()
        source, text = f"{what} {path}", read_text(path, SIZE_LIMIT, what)
    # `openssl rsa -modulus` prints the label, and bc ends its lines with backslashes.
    digits = re.sub(r"[\s:_]|\\$", "", text, flags=re.MULTILINE)
    digits = re.sub(r"^(Modulus=)?(0[xX])?", "", digits)
    if "-----BEGIN" in digits:
        raise UsageError(f"{source} is PEM, and not a hexadecimal number: give it with --key")
    # The number may be a secret, so only the stray character is shown.
    if stray := re.search(r"[^0-9A-Fa-f]", digits):
        place = f"{stray[0]!r} after {stray.start()} digits"
        raise UsageError(f"{source} is not a hexadecimal number: it has {place}")
    if not digits:
        raise UsageError(f"{source} is not a hexadecimal number: it has no digits")
    return bytes.fromhex("0" * (len(digits) % 2) + digits)
