"""Long numbers in hexadecimal, as people type them and as OpenSSL prints them."""

import os
import re
from pathlib import Path

from kemsoc.host.formats import pem
from kemsoc.support.errors import UsageError
from kemsoc.support.files import read_text

SIZE_LIMIT = 2**16

# A word at the start or after white space, then a colon or an equals sign, then the next word.
_POSSIBLE_LABEL = re.compile(r"(?<!\S)(\w++)(?=(\s*+[:=]\s*+)(\w*))")
_FIRST_WORDS = re.compile(r"\s*([A-Za-z]\w*)\s+(\w+)")
_LONGEST_SHOWN_LABEL = 16


def file_named_by(argument: str) -> Path | None:
    """The file of `@FILE`. The shell leaves a tilde after the @ alone, so it is expanded here."""
    return Path(os.path.expanduser(argument[1:])) if argument.startswith("@") else None


def read_number(argument: str, what: str) -> bytes:
    """The number as big-endian bytes, leading zeros included. `@FILE` names a text file."""
    source, text = f"the {what}", argument
    if path := file_named_by(argument):
        source, text = f"{what} {path}", read_text(path, SIZE_LIMIT, what)
    if pem.is_pem(text):
        raise UsageError(f"{source} is PEM, and not a hexadecimal number: give it with --key")
    # `openssl rsa -modulus` prints this one label, and bc ends its lines with backslashes.
    text = re.sub(r"\\$\n?", "", re.sub(r"^\s*Modulus\s*=", "", text), flags=re.MULTILINE)
    # The number may be a secret, so messages show only a short label or a stray character.
    if label := _label(text):
        shown = f", {label!r}" if len(label) <= _LONGEST_SHOWN_LABEL else ""
        advice = "remove it"
        if re.fullmatch(r"[0-9A-Fa-f]+", label):
            advice += ", or join it to the digits after it if it belongs to the number"
        raise UsageError(f"{source} has what looks like a label{shown}: {advice}")
    digits = re.sub(r"^0[xX]", "", re.sub(r"[\s:_]", "", text))
    if stray := re.search(r"[^0-9A-Fa-f]", digits):
        place = f"{stray[0]!r} after {stray.start()} digits"
        raise UsageError(f"{source} is not a hexadecimal number: it has {place}")
    if not digits:
        raise UsageError(f"{source} is not a hexadecimal number: it has no digits")
    return bytes.fromhex("0" * (len(digits) % 2) + digits)


def _label(text: str) -> str | None:
    """The first word that may be a name, such as `d` or `e1`, though it is made of hex digits.

    A label is refused and not skipped, since the number after one is often decimal.
    """
    is_spaced = _is_spaced_throughout(text)
    for word, mark, following in _POSSIBLE_LABEL.findall(text):
        if mark == ":":
            is_digits = word[0].isdigit() or len(word) == len(following) > 1
        else:
            is_digits = "=" not in mark and is_spaced
        if not is_digits:
            return str(word)
    words = _FIRST_WORDS.match(text)
    return words[1] if words and len(words[1]) < max(2, len(words[2])) else None


def _is_spaced_throughout(text: str) -> bool:
    """Whether white space beside a colon is only layout, as in `ab: cd: ef` or `00:` on a line."""
    first, *others = groups = text.strip().removesuffix(":").split(":")
    if len({len(group.strip()) for group in groups}) > 1 or len(first.strip()) < 2:
        return False
    return first[0].isdigit() or (len(others) > 1 and all(g[0].isspace() for g in others))
