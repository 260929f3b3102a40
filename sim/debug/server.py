"""Answers to GDB's remote protocol."""

import contextlib
import re
import socket
from collections.abc import Callable

from kemsoc.sim.debug.cpu import PC
from kemsoc.sim.debug.packets import LONGEST_PACKET, Disconnected, Packets
from kemsoc.sim.debug.target import Target
from kemsoc.support.errors import UsageError

HOST = "127.0.0.1"

_DONE, _REFUSED, _UNSUPPORTED = "OK", "E0e", ""
_NUMBER = "([0-9a-f]{1,8})"
_REGISTERS = "".join(f'<reg name="x{number}" bitsize="32"/>' for number in range(PC))
_DESCRIPTION = (
    "<target><architecture>riscv:rv32</architecture><osabi>none</osabi>"
    f'<feature name="org.gnu.gdb.riscv.cpu">{_REGISTERS}'
    '<reg name="pc" bitsize="32" type="code_ptr"/></feature></target>'
)


def listen(port: int) -> socket.socket:
    try:
        return socket.create_server((HOST, port))
    except OSError as error:
        cause = str(error.strerror).partition(" (")[0].lower()
        raise UsageError(
            f"cannot serve GDB on port {port}: {cause}; choose another with --gdb-port"
        ) from None


def serve(listener: socket.socket, target: Target) -> bool:
    """Serve one GDB until it leaves. False if it killed the firmware."""
    connection, _ = listener.accept()
    with connection, contextlib.suppress(Disconnected):
        connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        packets = Packets(connection)
        session = _Session(packets, target)
        while target.stop.signal is not None:
            request = packets.receive()
            if request == "k":
                return False
            if request.startswith("D"):
                packets.send(_DONE)
                break
            packets.send(session.answer(request))
    return True


class _Session:
    def __init__(self, packets: Packets, target: Target) -> None:
        self._packets, self._target, self._cpu = packets, target, target.cpu
        self._handlers: dict[str, Callable[..., str]] = {
            r"\?": self._stop_reason,
            "qSupported.*": lambda: f"PacketSize={LONGEST_PACKET:x};qXfer:features:read+",
            f"qXfer:features:read:target.xml:{_NUMBER},{_NUMBER}": self._describe,
            "g": lambda: b"".join(r.to_bytes(4, "little") for r in self._cpu.registers).hex(),
            f"P{_NUMBER}=([0-9a-f]{{8}})": self._set_register,
            f"m{_NUMBER},{_NUMBER}": self._read,
            f"M{_NUMBER},{_NUMBER}:((?:[0-9a-f]{{2}})*)": self._write,
            f"([Zz])[01],{_NUMBER},.*": self._breakpoint,
            # The upper-case forms carry a signal, which means nothing to firmware.
            "(?i)([cs])(?:[0-9a-f]{2})?": self._resume,
        }

    def answer(self, request: str) -> str:
        for pattern, handler in self._handlers.items():
            if match := re.fullmatch(pattern, request):
                return handler(*match.groups())
        return _UNSUPPORTED

    def _stop_reason(self) -> str:
        signal, failure = self._target.stop
        return f"W{bool(failure):02x}" if signal is None else f"S{signal:02x}"

    def _describe(self, start: str, length: str) -> str:
        rest, size = _DESCRIPTION[int(start, 16) :], int(length, 16)
        return ("m" if len(rest) > size else "l") + rest[:size]

    def _set_register(self, name: str, value: str) -> str:
        number = int(name, 16)
        if number > PC:
            return _REFUSED
        if number:
            self._cpu.registers[number] = int.from_bytes(bytes.fromhex(value), "little")
        return _DONE

    def _read(self, start: str, length: str) -> str:
        span = int(start, 16), min(int(length, 16), LONGEST_PACKET // 2)
        return self._cpu.read(*span).hex() if Target.reaches(*span) else _REFUSED

    def _write(self, start: str, length: str, text: str) -> str:
        address, data = int(start, 16), bytes.fromhex(text)
        if len(data) != int(length, 16) or not Target.reaches(address, len(data)):
            return _REFUSED
        self._cpu.write(address, data)
        return _DONE

    def _breakpoint(self, letter: str, place: str) -> str:
        address, target = int(place, 16), self._target
        if address % 4 or not Target.reaches(address, 4):
            return _REFUSED
        (target.set_breakpoint if letter == "Z" else target.clear_breakpoint)(address)
        return _DONE

    def _resume(self, letter: str) -> str:
        self._target.resume(letter.lower() == "s", self._packets.interrupted)
        if failure := self._target.stop.failure:
            self._packets.send("O" + f"{failure}\n".encode().hex())
        return self._stop_reason()
