"""The host's end of firmware/line.h. It carries bytes between the UART and a socket."""

import contextlib
import os
import socket
import struct
import time
from collections.abc import Iterator, Sequence
from typing import IO, NamedTuple

from kemsoc.api import RunError

_FRAME = struct.Struct("<cH")


class Peer(NamedTuple):
    """`name` or `address` is what the certificate must show, in the form that wolfSSL compares."""

    host: str
    port: int
    name: str = ""
    address: str = ""

    @property
    def host_field(self) -> str:
        host = f"[{self.address}]" if ":" in self.address else self.name or self.address
        return host if self.port == 443 else f"{host}:{self.port}"


class Connection:
    """The server may keep us waiting for `timeout` seconds in all, until `patience` is renewed."""

    def __init__(self, peer: Peer, timeout: float) -> None:
        self.peer = peer
        self.timeout = self.patience = timeout
        self.has_timed_out = False
        self._open()

    def _open(self) -> None:
        host, port = self.peer.host, self.peer.port
        try:
            self._socket = socket.create_connection((host, port), self.timeout)
        except OSError as error:
            cause = error.strerror or error
            raise RunError(f"cannot connect to {host}, port {port}: {cause}") from None

    def close(self) -> None:
        self._socket.close()

    def reopen_if_dropped(self) -> None:
        """We connect before the build, to fail early, and a server may give up meanwhile."""
        self._socket.setblocking(False)
        try:
            is_open = bool(self._socket.recv(1, socket.MSG_PEEK))
        except OSError as error:
            is_open = isinstance(error, BlockingIOError)
        if not is_open:
            self.close()
            self._open()

    def send(self, data: bytes) -> None:
        # A server that has closed may have sent an alert first, which the firmware has yet to read.
        with contextlib.suppress(OSError):
            self._socket.settimeout(self.timeout)
            self._socket.sendall(data)

    def receive(self, length: int) -> bytes:
        """Wait for all `length` bytes, so that no cycle count depends on how TCP divides them."""
        data, deadline = b"", time.monotonic() + self.patience
        try:
            while len(data) < length and not self.has_timed_out:
                self._socket.settimeout(max(deadline - time.monotonic(), 0.001))
                if not (more := self._socket.recv(length - len(data))):
                    break
                data += more
        except TimeoutError:
            self.has_timed_out = True
        except OSError:
            pass  # To the firmware, this is the end of the connection, as a time-out is.
        self.patience = deadline - time.monotonic()
        return data


class Bridge:
    """Serves the firmware's frames.

    failure  why the firmware gave up, or empty
    answers  all that went to the firmware before the reply began, which --profile replays
    """

    def __init__(self, server: Connection, authorities: Sequence[bytes]) -> None:
        self._server, self._authorities = server, iter(authorities)
        self.answers = bytearray()
        self.failure = ""

    def carry(self, from_uart: IO[bytes], to_uart: IO[bytes]) -> Iterator[bytes | str]:
        """Yield the reply's bytes, and the firmware's notes as text, until the firmware ends.

        The server's bytes travel only inside frames, so they can never be taken for a note.
        """
        has_reply = False
        while len(frame := from_uart.read(_FRAME.size)) == _FRAME.size:
            kind, length = _FRAME.unpack(frame)
            match kind:
                case b"S":
                    self._server.send(from_uart.read(length))
                case b"P":
                    has_reply = True
                    self._server.patience = self._server.timeout
                    yield from_uart.read(length)
                case b"N":
                    yield from_uart.read(length).decode()
                case b"F":
                    step, _, cause = from_uart.read(length).decode().partition(": ")
                    if self._server.has_timed_out:
                        cause = f"timed out after waiting {self._server.timeout:g} s for the server"
                    self.failure = f"{step}: {cause}"
                    return
                case b"D":
                    return
                case _:
                    answer = self._answer(kind, length)
                    answer = struct.pack("<H", len(answer)) + answer
                    if not has_reply:
                        self.answers += answer
                    # If the board has stopped, the next read shows it.
                    with contextlib.suppress(BrokenPipeError):
                        to_uart.write(answer)
                        to_uart.flush()
        raise RunError("the simulated SoC stopped before its firmware had finished")

    def _answer(self, kind: bytes, most: int) -> bytes:
        match kind:
            case b"r":
                return self._server.receive(most)
            case b"e":
                return os.urandom(most)
            case b"w":
                return struct.pack("<q", int(time.time()))
            case b"n":
                # This is the firmware's first request, so the build is over.
                self._server.reopen_if_dropped()
                return self._server.peer.name.encode()
            case b"a":
                return self._server.peer.address.encode()
            case b"h":
                return self._server.peer.host_field.encode()
            case b"c":
                return next(self._authorities, b"")
        raise RunError("the firmware has crashed: it sent something that is not a frame")
