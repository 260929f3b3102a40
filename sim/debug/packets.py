"""The framing of GDB's remote protocol."""

import re
import select
import socket

LONGEST_PACKET = 4096

_INTERRUPT = b"\x03"
_PACKET = re.compile(rb"\$([^$#]*)#([0-9a-fA-F]{2})")


class Disconnected(Exception):
    pass


class Packets:
    """TCP loses nothing, so a sent packet is never repeated."""

    def __init__(self, connection: socket.socket) -> None:
        self._connection = connection
        self._received = b""

    def receive(self) -> str:
        while True:
            if match := _PACKET.search(self._received):
                self._received = self._received[match.end() :]
                is_whole = sum(match[1]) % 256 == int(match[2], 16)
                self._write(b"+" if is_whole else b"-")
                if is_whole:
                    return match[1].decode("latin-1")
            else:
                self._read()

    def send(self, text: str) -> None:
        data = text.encode()
        self._write(b"$%s#%02x" % (data, sum(data) % 256))

    def interrupted(self) -> bool:
        """Whether GDB has asked to stop, or is gone."""
        try:
            if select.select([self._connection], [], [], 0)[0]:
                self._read()
        except Disconnected:
            return True
        asked = _INTERRUPT in self._received
        self._received = self._received.replace(_INTERRUPT, b"")
        return asked

    def _read(self) -> None:
        try:
            data = self._connection.recv(LONGEST_PACKET)
        except OSError:
            data = b""
        if not data:
            raise Disconnected
        self._received = self._received[-2 * LONGEST_PACKET :] + data

    def _write(self, data: bytes) -> None:
        try:
            self._connection.sendall(data)
        except OSError:
            raise Disconnected from None
