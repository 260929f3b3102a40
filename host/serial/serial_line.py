"""Requests and their replies on a serial port."""

import contextlib
import errno
import os
import secrets
import termios
import time
from collections.abc import Iterator

import serial

from kemsoc.host.serial import frames
from kemsoc.host.serial.frames import Status
from kemsoc.support.errors import RunError, UsageError

# How long the line may be silent within a reply, or before a reply that needs no computing.
PATIENCE_SECONDS = 1.5
_POLL_SECONDS = 0.05
# A known answer of FrodoKEM-1344 takes 86,328 bytes.
LONGEST_REPLY = 1 << 17
# A long frame is written in pieces, each of which may wait for a driver's full buffer to drain.
_PIECE_BYTES, _DRIVER_BUFFER_BYTES = 1024, 8192
_BITS_PER_BYTE = 10

_LINE_FAULTS = {
    Status.NOISE: "received noise in place of the request",
    Status.DAMAGED: "received a damaged request",
    Status.CUT_SHORT: "received only part of the request",
}
_OPEN_FAULTS = {
    errno.ENOENT: "there is no such port",
    errno.EBUSY: "it is busy; close the program that has it open",
    errno.EAGAIN: "it is busy; close the program that has it open",
    errno.EACCES: "permission denied; on Debian, join the group dialout",
}


class LineError(RunError):
    """A request or its reply was lost on the way, so another try may work."""


class SerialLine:
    def __init__(self, port: serial.Serial, patience: float) -> None:
        self.name = port.port
        self._port, self.patience = port, patience

    def request(
        self, code: int, scheme: int = 0, payload: bytes = b"", work_seconds: float = 0
    ) -> tuple[int, bytes]:
        """Return the reply's status and payload."""
        # The tag is random, so that a reply to an interrupted program is not taken for ours.
        tag = 1 + secrets.randbelow(0xFFFF)
        frame = frames.encode(code, scheme, tag, payload)
        sending = len(frame) * _BITS_PER_BYTE / self._port.baudrate
        try:
            self._port.reset_input_buffer()
            self._write(frame)
            deadline = time.monotonic() + sending + work_seconds + self.patience
            header, reply = self._read_frame(deadline)
            while header.tag not in (tag, 0):
                header, reply = self._read_frame(deadline)
        except serial.SerialTimeoutException:
            raise RunError(f"the port {self.name} takes no data") from None
        except (OSError, termios.error):
            raise RunError(f"the port {self.name} went away; is the board unplugged?") from None
        if header.code in _LINE_FAULTS:
            fault = _LINE_FAULTS[Status(header.code)]
            raise LineError(f"the board on {self.name} {fault}; check the cable, and try again")
        return header.code, reply

    def _write(self, frame: bytes) -> None:
        timeout = self.patience + _DRIVER_BUFFER_BYTES * _BITS_PER_BYTE / self._port.baudrate
        if self._port.write_timeout != timeout:
            self._port.write_timeout = timeout
        for first in range(0, len(frame), _PIECE_BYTES):
            self._port.write(frame[first : first + _PIECE_BYTES])

    def _read_frame(self, deadline: float) -> tuple[frames.Header, bytes]:
        header = self._find_header(deadline)
        if header.version != frames.VERSION:
            raise RunError(
                f"the board on {self.name} speaks version {header.version} of the protocol and "
                f"this kemsoc version {frames.VERSION}: build its bitstream again"
            )
        if header.code < Status.DONE:
            raise RunError(f"{self.name} echoes what it is sent, so no board is listening there")
        if header.length > LONGEST_REPLY:
            raise LineError(f"the reply on {self.name} is too long: {header.length:,} bytes")
        rest = b""
        while missing := header.length + frames.TRAILER_BYTES - len(rest):
            if not (more := self._read(missing, time.monotonic() + self.patience)):
                raise LineError(f"the reply on {self.name} broke off; check the cable")
            rest += more
        payload = frames.decode_payload(rest)
        if payload is None:
            raise LineError(f"the reply on {self.name} is damaged; check the cable, and try again")
        return header, payload

    def _find_header(self, deadline: float) -> frames.Header:
        window = b""
        while byte := self._read(1, deadline):
            if not window:
                arriving = frames.HEADER_BYTES * _BITS_PER_BYTE / self._port.baudrate
                deadline = time.monotonic() + arriving + self.patience
            window = (window + byte)[-frames.HEADER_BYTES :]
            if header := frames.decode_header(window):
                return header
        rate = f"{self._port.baudrate} baud"
        if window:
            raise LineError(
                f"{self.name} gives bytes but no reply at {rate}: --baudrate is not the build's, "
                "the line is noisy, or the board is still in its self-test"
            )
        raise LineError(
            f"{self.name} is silent at {rate}: check that the bitstream is loaded, that its LED "
            "blinks, and that --baudrate is the build's"
        )

    def _read(self, most: int, deadline: float) -> bytes:
        while time.monotonic() < deadline:
            if data := self._port.read(most):
                return data
        return b""


@contextlib.contextmanager
def open_line(name: str, baudrate: int, patience: float = PATIENCE_SECONDS) -> Iterator[SerialLine]:
    """The port is locked while it is open."""
    try:
        port = serial.Serial(name, baudrate, timeout=_POLL_SECONDS, exclusive=True)
    except (OSError, termios.error) as error:
        number = getattr(error, "errno", None)
        cause = _OPEN_FAULTS.get(number, os.strerror(number)) if number else "it is no serial port"
        raise UsageError(f"cannot open the port {name}: {cause}") from None
    except ValueError:
        raise UsageError(f"the port {name} cannot run at {baudrate} baud") from None
    with port:
        yield SerialLine(port, patience)
