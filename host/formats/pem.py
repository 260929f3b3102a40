"""PEM: blocks of base64 between BEGIN and END lines, with any other text around them."""

import base64
import re
import textwrap
from collections.abc import Container

_BEGIN = re.compile(r"-----BEGIN ([A-Z0-9 ]{1,60})-----")
_COLUMNS = 64


class EncodingError(Exception):
    """Its text continues a sentence that the caller begins with the file's name."""


def is_pem(text: str) -> bool:
    return "-----BEGIN" in text


def labels(text: str) -> list[str]:
    return _BEGIN.findall(text)


def bodies(text: str, wanted: Container[str]) -> list[bytes]:
    """The contents of each block that has one of the wanted labels."""
    _, *parts = _BEGIN.split(text)
    blocks = zip(parts[::2], parts[1::2], strict=True)
    return [_body(label, rest) for label, rest in blocks if label in wanted]


def block(label: str, der: bytes) -> bytes:
    body = textwrap.fill(base64.b64encode(der).decode(), _COLUMNS)
    return f"-----BEGIN {label}-----\n{body}\n-----END {label}-----\n".encode()


def _body(label: str, rest: str) -> bytes:
    body, end, _ = rest.partition(f"-----END {label}-----")
    if not end:
        raise EncodingError("is PEM that was cut short: it has no END line")
    try:
        return base64.b64decode("".join(body.split()), validate=True)
    except ValueError:
        raise EncodingError("is damaged PEM: its body is not base64") from None
