"""Requests to a board's firmware over its serial port."""

import contextlib
import random
import struct
import zlib

import serial
from kyber_py.ml_kem import ML_KEM_512

from kemsoc.boards.simulation import simulated
from kemsoc.host.serial.board_client import BoardClient
from kemsoc.host.serial.serial_line import open_line

# Only a hang waits this long.
PATIENCE = 300
KEY_SEED = random.Random(7).randbytes(64)
EK, DK = ML_KEM_512.key_derive(KEY_SEED)


def frame(code, payload=b"", scheme=0, version=1, length=None):
    """Written from docs/serial.md, and not with the client's code."""
    length = len(payload) if length is None else length
    header = b"\xcb\x53" + struct.pack("<BBHHI", version, code, scheme, 0x1234, length)
    header += struct.pack("<I", zlib.crc32(header))
    return header + payload + struct.pack("<I", zlib.crc32(payload)) + bytes(16)


def exchange(port, data):
    with serial.Serial(port, simulated.BAUDRATE, timeout=PATIENCE) as line:
        line.write(data)
        header = line.read(16)
        return header + line.read(int.from_bytes(header[8:12], "little") + 20)


@contextlib.contextmanager
def client(port):
    with open_line(port, simulated.BAUDRATE, PATIENCE) as line:
        yield BoardClient(line)


def assert_forgotten(ram, secrets):
    assert ram[-32:-16] == bytes(16), "the FIFO that sends"
    for name, secret in secrets.items():
        assert not any(secret[i : i + 8] in ram for i in range(0, len(secret) - 7, 4)), name
