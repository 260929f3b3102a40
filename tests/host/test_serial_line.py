"""The client on ports that misbehave: pseudo-terminals with a script at the other end."""

import contextlib
import os
import select
import threading
import tty

import pytest

from kemsoc.host.serial import frames
from kemsoc.host.serial.board_client import BoardClient
from kemsoc.host.serial.serial_line import open_line
from kemsoc.support.errors import RunError
from running.on_soc import kemsoc


@contextlib.contextmanager
def scripted_port(*replies):
    """Each reply is a function of the request's tag. Later requests get none."""
    master, terminal = os.openpty()
    tty.setraw(terminal)
    ending = threading.Event()

    def answer():
        for reply in replies:
            while not select.select([master], [], [], 0.05)[0]:
                if ending.is_set():
                    return
            os.write(master, reply(frames.decode_header(os.read(master, 4096)[:16]).tag))

    thread = threading.Thread(target=answer)
    thread.start()
    try:
        yield os.ttyname(terminal)
    finally:
        ending.set()
        thread.join()
        os.close(master)
        os.close(terminal)


def good(tag):
    return frames.encode(0x80, 0, tag, b"payload")


FAULTS = {
    "is silent at 115200 baud": lambda tag: b"",
    "gives bytes but no reply": lambda tag: b"litex> \xcb\x53" * 9,
    "is damaged": lambda tag: good(tag).replace(b"payload", b"paiload"),
    "broke off": lambda tag: good(tag)[:20],
    "too long": lambda tag: frames.encode(0x80, 0, tag, bytes(140_000))[:16],
    "echoes what it is sent": lambda tag: frames.encode(1, 0, tag, b""),
    "received a damaged request": lambda tag: frames.encode(0x82, 0, 0, b""),
}


@pytest.mark.parametrize("message", FAULTS)
def test_a_bad_reply_is_named_and_the_next_request_works(message):
    with scripted_port(FAULTS[message], good) as port, open_line(port, 115200) as line:
        with pytest.raises(RunError, match=message):
            line.request(1)
        assert line.request(1) == (0x80, b"payload")


def test_noise_and_a_reply_to_another_program_are_skipped():
    def reply(tag):
        return b"\xcb\x53\0" + frames.encode(0x80, 0, tag % 0xFFFF + 1, b"stale") + good(tag)

    with scripted_port(reply) as port, open_line(port, 115200) as line:
        assert line.request(1) == (0x80, b"payload")


@pytest.mark.parametrize("identity", [b"", b"\1[]", b"\1{}", b"\1\xff"])
def test_a_board_that_does_not_say_what_it_is(identity):
    with (
        scripted_port(lambda tag: frames.encode(0x80, 0, tag, identity)) as port,
        open_line(port, 115200) as line,
        pytest.raises(RunError, match="does not say what it is"),
    ):
        BoardClient(line)


def test_silent_busy_missing_and_false_ports_are_named(tmp_path):
    def error(port, status=2):
        paths = ("--pk", tmp_path / "pk", "--sk", tmp_path / "sk")
        return kemsoc("keygen", "ml-kem-512", *paths, "--port", port, status=status).stderr

    with scripted_port() as port:
        assert f"{port} is silent" in error(port, status=1)
        with open_line(port, 115200):
            assert f"{port}: it is busy" in error(port)
    assert "there is no such port" in error(tmp_path / "ttyUSB9")
    (tmp_path / "file").touch()
    assert "it is no serial port" in error(tmp_path / "file")
    assert [path.name for path in tmp_path.iterdir()] == ["file"]
