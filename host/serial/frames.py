"""The frames of docs/serial.md. firmware/apps/frames.c is the other side."""

import struct
import zlib
from enum import IntEnum
from typing import NamedTuple

MAGIC = b"\xcb\x53"
VERSION = 1
HEADER_BYTES = 16
_FILL = bytes(16)
_FIELDS = struct.Struct("<2sBBHHI")
_CRC_BYTES = 4
TRAILER_BYTES = _CRC_BYTES + len(_FILL)


class Command(IntEnum):
    """The board's own commands. Each kind in firmware/kinds/ lists those of its schemes."""

    IDENTIFY = 0x01
    SEED = 0x02


class Status(IntEnum):
    """Each kind lists further statuses, as its refusals."""

    DONE = 0x80
    NOISE = 0x81
    DAMAGED = 0x82
    CUT_SHORT = 0x83
    TOO_LONG = 0x84
    UNKNOWN_VERSION = 0x85
    UNKNOWN_COMMAND = 0x86
    UNKNOWN_SCHEME = 0x87
    WRONG_LENGTH = 0x88
    NOT_SEEDED = 0x89
    SELF_TEST_FAILED = 0x8A
    FAILED = 0x8D


class Header(NamedTuple):
    version: int
    code: int
    scheme: int
    tag: int
    length: int


def encode(code: int, scheme: int, tag: int, payload: bytes) -> bytes:
    fields = _FIELDS.pack(MAGIC, VERSION, code, scheme, tag, len(payload))
    return fields + _crc(fields) + payload + _crc(payload) + _FILL


def decode_header(data: bytes) -> Header | None:
    fields, crc = data[: _FIELDS.size], data[_FIELDS.size :]
    if not fields.startswith(MAGIC) or crc != _crc(fields):
        return None
    return Header(*_FIELDS.unpack(fields)[1:])


def decode_payload(data: bytes) -> bytes | None:
    """The payload in the bytes that follow a header, or None if its CRC is wrong."""
    payload = data[:-TRAILER_BYTES]
    return payload if data[len(payload) :].startswith(_crc(payload)) else None


def _crc(data: bytes) -> bytes:
    return zlib.crc32(data).to_bytes(_CRC_BYTES, "little")
