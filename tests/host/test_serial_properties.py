"""Both ends of the serial line, and GDB's packets, on any bytes."""

import contextlib
import itertools
import json
import socket
import struct
import subprocess
import zlib
from types import SimpleNamespace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kemsoc.boards.programs import self_test
from kemsoc.firmware.catalogue import SCHEMES
from kemsoc.firmware.toolchain import compiler, generated, native_library
from kemsoc.firmware.toolchain.compiler import SOURCES
from kemsoc.host.serial import frames, serial_line
from kemsoc.host.serial.board_client import BoardClient
from kemsoc.host.serial.frames import Status
from kemsoc.sim.debug.packets import Disconnected, Packets
from kemsoc.soc.design import design
from kemsoc.support import tools
from kemsoc.support.errors import KemsocError
from running.on_board import DK, EK, frame
from running.on_soc import FIRMWARE
from session.properties import altered, damaged, seeded

SCHEME = SCHEMES["ml-kem-512"]
TAG = 0x1234
CT = bytes(SCHEME.sizes["ct"])
# Sound payloads by command, from docs/serial.md.
REQUESTS = {
    0x01: b"",
    0x02: bytes(32),
    0x03: b"",
    0x04: EK,
    0x05: DK + CT,
    0x10: bytes(48),
    0x11: bytes(64),
    0x12: EK + bytes(32),
}
IDENTITY = {
    "coupling": "si",
    "offload": "full",
    "config": "small",
    "lanes": 8,
    "baseline": "tuned",
    "clock_hz": 4_000_000,
    "simulated": True,
    "schemes": [SCHEME.name],
}
_PINS = """#include <stdbool.h>
#include <stdint.h>
#include "board_settings.h"
bool board_has_byte(void);
uint8_t board_take_byte(void);
void board_set_led(bool level);
"""


@pytest.fixture(scope="module")
def board(tmp_path_factory):
    """The firmware's own parser, under the sanitisers: bursts in, and its replies out."""
    folder = tmp_path_factory.mktemp("board")
    headers = {
        "board_settings.h": self_test._settings_header(design(), [SCHEME], 4_000_000, True),
        **self_test._self_test_headers(design(), [SCHEME]),
        "platforms/board_pins.h": _PINS,
    }
    generated.write_files(folder, generated.files([SCHEME]) | headers)
    command = [tools.require("gcc"), "-std=gnu11", *compiler.STRICT, "-I.", f"-I{SOURCES}"]
    command += ["-fsanitize=address,undefined", "-fno-sanitize-recover=all"]
    command += ["-ffunction-sections", "-Wl,--gc-sections", "-o", "board"]
    sources = [
        FIRMWARE / "board_on_host.c",
        *(SOURCES / "apps" / name for name in ("frames.c", "served.c", "operation.c")),
    ]
    tools.run(
        [*command, *map(str, sources), native_library.of_scheme(SCHEME)._name],
        what="compiling",
        cwd=folder,
    )

    def replies(bursts):
        line = b"".join(struct.pack("<I", len(burst)) + burst for burst in bursts)
        done = subprocess.run(
            [folder / "board"],
            input=line,
            capture_output=True,
            env={"ASAN_OPTIONS": "detect_leaks=0"},
        )
        assert done.returncode == 0, done.stderr.decode()
        output = done.stdout
        while output:
            header = frames.decode_header(output[:16])
            assert frames.decode_payload(output[16 : 36 + header.length]) is not None
            assert header.length == 0 or header.code == Status.DONE
            yield header.code, header.tag
            output = output[36 + header.length :]

    return replies


def header_fault(version, code, scheme, length):
    faults = {
        Status.UNKNOWN_VERSION: version != 1,
        Status.TOO_LONG: length > len(DK + CT),
        Status.UNKNOWN_SCHEME: scheme != 0,
        Status.UNKNOWN_COMMAND: code not in REQUESTS,
        Status.WRONG_LENGTH: length != len(REQUESTS.get(code, b"")),
    }
    return next((status for status, holds in faults.items() if holds), None)


def replies_by_the_manual(burst, is_seeded):
    """The status and tag of each reply, with None for the status of work that was carried out."""
    while burst:
        _, magic, rest = burst.partition(b"\xcb\x53")
        if len(rest) < 14:
            yield Status.CUT_SHORT if magic else Status.NOISE, 0
            return
        version, code, scheme, tag, length, crc = struct.unpack_from("<BBHHII", rest)
        if crc != zlib.crc32(magic + rest[:10]):
            yield Status.DAMAGED, 0
            return
        payload, trailer = rest[14 : 14 + length], rest[14 + length :][:20]
        fault = header_fault(version, code, scheme, length)
        if not fault and len(trailer) < 20:
            fault = Status.CUT_SHORT
        if not fault and trailer[:4] != struct.pack("<I", zlib.crc32(payload)):
            fault = Status.DAMAGED
        if fault:
            yield fault, tag
            return
        if code == 0x02:
            is_seeded.append(True)
        yield Status.NOT_SEEDED if code in (0x03, 0x04) and not is_seeded else Status.DONE, tag
        burst = rest[34 + length :]


SOUND = st.sampled_from([frame(code, payload) for code, payload in REQUESTS.items()])
# With CRCs that hold, so that the checks behind them are reached.
ODD = st.builds(
    frame,
    st.sampled_from(list(REQUESTS)) | st.integers(0, 255),
    st.sampled_from([*REQUESTS.values(), bytes(31), EK + b"\0", DK + CT + b"\0"]),
    scheme=st.sampled_from([0, 0, 0, 1, 0xFFFF]),
    version=st.sampled_from([1, 1, 1, 0, 2]),
    length=st.sampled_from([None, None, None, 0, 32, 1 << 31, (1 << 32) - 1]),
)
BURSTS = st.lists(SOUND | ODD | SOUND.flatmap(damaged) | st.binary(max_size=20), max_size=3).map(
    b"".join
)


@seeded
@given(st.lists(BURSTS, min_size=1, max_size=4))
def test_the_firmware_answers_any_bytes_as_the_manual_says_and_then_recovers(board, bursts):
    bursts, is_seeded = [*bursts, frame(0x01)], []
    expected = [reply for burst in bursts for reply in replies_by_the_manual(burst, is_seeded)]
    assert expected[-1] == (Status.DONE, TAG)
    assert list(board(bursts)) == expected


@pytest.fixture
def line_that_gives(monkeypatch):
    """A line whose every request is answered by these bytes, on a clock that never waits."""
    ticks = itertools.count()
    monkeypatch.setattr(serial_line, "secrets", SimpleNamespace(randbelow=lambda _: TAG - 1))
    monkeypatch.setattr(serial_line, "time", SimpleNamespace(monotonic=lambda: next(ticks) / 1e4))

    def line(reply, most_at_once=1 << 16):
        waiting = bytearray()

        def read(most):
            data = bytes(waiting[: min(most, most_at_once)])
            del waiting[: len(data)]
            return data

        port = SimpleNamespace(port="the port", baudrate=115200, write_timeout=0, read=read)
        port.reset_input_buffer, port.write = waiting.clear, lambda _: waiting.extend(reply)
        return serial_line.SerialLine(port, patience=0.1)

    return line


@seeded
@given(st.binary(max_size=40), st.integers(0x84, 0xFF), st.binary(max_size=99), st.integers(1, 50))
def test_the_host_finds_a_reply_behind_any_noise(line_that_gives, noise, status, payload, piece):
    line = line_that_gives(noise + frame(status, payload), piece)
    assert line.request(0x01) == (status, payload)


@seeded
@given(damaged(frame(0x80, b"a payload")))
def test_the_host_takes_a_damaged_reply_for_no_other(line_that_gives, reply):
    try:
        assert line_that_gives(reply).request(0x01) == (0x80, b"a payload")
    except serial_line.LineError as error:
        assert "the port" in str(error)


@seeded
@given(altered(IDENTITY).map(json.dumps).map(str.encode) | damaged(json.dumps(IDENTITY).encode()))
def test_any_identity_is_fit_to_print_or_refused(line_that_gives, text):
    try:
        client = BoardClient(line_that_gives(frame(0x80, b"\1" + text)))
        assert client.label.isprintable() and client.identity.clock_hz / 1e6 > 0
        client.require([SCHEMES["ntruhrss701"]])
    except KemsocError as error:
        assert "the port" in str(error) and str(error).isprintable()


@seeded
@given(
    st.sampled_from(["keygen", "encaps", "decaps"]), st.integers(0x80, 0x90), st.integers(38, 42)
)
def test_a_reply_of_any_status_and_length_is_a_result_or_refused(operation, status, length):
    replies = {0x01: (0x80, b"\1" + json.dumps(IDENTITY).encode()), 0x02: (0x80, b"")}
    line = SimpleNamespace(name="the port", patience=0)
    line.request = lambda code, *_: replies.get(code, (status, bytes(length)))
    with contextlib.suppress(KemsocError):
        result = BoardClient(line).operate(SCHEME, operation, {"pk": EK, "sk": DK, "ct": CT})
        if not result.refusal:
            assert (operation, status, length) == ("decaps", 0x80, 40)
            assert result.outputs == {"decapsulated": bytes(32)}


@seeded
@given(damaged(b"+$m40000000,4#51"), st.text(st.characters(codec="ascii", exclude_characters="$#")))
def test_a_gdb_packet_is_found_behind_any_bytes(noise, text):
    ours, theirs = socket.socketpair()
    with ours, theirs:
        theirs.sendall(noise + b"$%s#%02x" % (text.encode(), sum(text.encode()) % 256))
        theirs.shutdown(socket.SHUT_WR)
        packets, received = Packets(ours), []
        with contextlib.suppress(Disconnected):
            while True:
                received.append(packets.receive())
    assert received[-1] == text
