"""Writes are whole or absent, and reads are bounded and blind to the editor used."""

import errno
import os
import subprocess
import sys
from pathlib import Path

import pytest

from kemsoc.support.errors import UsageError
from kemsoc.support.files import (
    Output,
    check_writable,
    read_limited,
    read_text,
    write_all,
    write_whole,
)


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def test_replacing_keeps_the_mode_unless_the_data_is_secret(tmp_path):
    path = tmp_path / "key"
    path.write_bytes(b"a longer old content")
    path.chmod(0o664)
    write_whole(path, b"public")
    assert path.stat().st_mode & 0o777 == 0o664
    write_whole(path, b"secret", secret=True)
    assert path.stat().st_mode & 0o777 == 0o600
    assert contents(tmp_path) == {"key": b"secret"}


def test_link_is_written_through_even_when_dangling(tmp_path):
    link = tmp_path / "link"
    link.symlink_to("target")
    for data in (b"first", b"second"):
        write_whole(link, data)
        assert link.is_symlink()
        assert (tmp_path / "target").read_bytes() == data


def test_pipe_is_written_in_place(tmp_path):
    pipe = tmp_path / "pipe"
    os.mkfifo(pipe)
    with open(os.open(pipe, os.O_RDONLY | os.O_NONBLOCK), "rb") as reader:
        write_whole(pipe, b"data", secret=True)
        assert reader.read() == b"data"
    assert pipe.is_fifo()


def test_null_device_takes_any_number_of_outputs():
    write_all([Output(Path(os.devnull), b"a"), Output(Path(os.devnull), b"b", secret=True)])
    assert Path(os.devnull).is_char_device()


def test_redirected_standard_output_is_appended_to_in_order(tmp_path):
    log = tmp_path / "log"
    log.write_bytes(b"1")
    code = (
        "from kemsoc.support.files import Path, write_whole\n"
        "print(2, end=''); write_whole(Path('/dev/stdout'), b'3'); print(4, end='')"
    )
    with log.open("ab") as output:
        subprocess.run([sys.executable, "-c", code], stdout=output, check=True)
    assert log.read_bytes() == b"1234"


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("absent/key", "there is no folder"),
        (".", "it is a folder"),
        ("file/key", "Not a directory"),
        ("loop", "symbolic links"),
        ("x" * 300, "too long"),
    ],
    ids=lambda value: value[:20],
)
def test_unwritable_path_is_named_and_nothing_is_written(tmp_path, name, cause):
    (tmp_path / "file").touch()
    (tmp_path / "loop").symlink_to("loop")
    with pytest.raises(UsageError, match=cause):
        check_writable(tmp_path / name)
    with pytest.raises(UsageError, match=cause):
        write_all([Output(tmp_path / "good", b"a"), Output(tmp_path / name, b"b")])
    assert sorted(os.listdir(tmp_path)) == ["file", "loop"]


def test_two_outputs_may_not_share_a_file(tmp_path):
    (tmp_path / "link").symlink_to("key")
    with pytest.raises(UsageError, match="same file"):
        write_all([Output(tmp_path / "key", b"a"), Output(tmp_path / "link", b"b")])
    assert os.listdir(tmp_path) == ["link"]


def test_late_failure_restores_every_file(tmp_path, monkeypatch):
    replace = os.replace

    def fail_on_last(source, target):
        if target.name == "last":
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
        replace(source, target)

    monkeypatch.setattr(os, "replace", fail_on_last)
    (tmp_path / "old").write_bytes(b"old")
    with pytest.raises(UsageError, match="last: No space left"):
        write_all([Output(tmp_path / name, b"new") for name in ("old", "fresh", "last")])
    assert contents(tmp_path) == {"old": b"old"}


def test_reads_are_bounded_and_failures_named(tmp_path):
    path = tmp_path / "key"
    with pytest.raises(UsageError, match=r"cannot read public key .*No such file"):
        read_limited(path, 4, "public key")
    path.write_bytes(b"1234")
    assert read_limited(path, 4, "key") == b"1234"
    for large in (path, Path("/dev/zero")):
        with pytest.raises(UsageError, match="limit of 3 bytes"):
            read_limited(large, 3, "key")


@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r", "\r\r\n"])
@pytest.mark.parametrize("mark", ["", "\ufeff"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"])
def test_text_reads_the_same_however_saved(tmp_path, encoding, mark, ending):
    text = "€ café\n\ncount = 0\n"
    path = tmp_path / "text"
    path.write_bytes((mark + text.replace("\n", ending)).encode(encoding))
    assert read_text(path, 1000, "file") == text


def test_stray_latin_1_is_read_beside_utf_8(tmp_path):
    (tmp_path / "text").write_bytes(b"caf\xe9 " + "café".encode())
    assert read_text(tmp_path / "text", 100, "file") == "café café"


@pytest.mark.parametrize("data", [bytes(range(256)), bytes(64), "cut short".encode("utf-16")[:-1]])
def test_what_is_not_text_is_refused(tmp_path, data):
    (tmp_path / "data").write_bytes(data)
    with pytest.raises(UsageError, match="is not text"):
        read_text(tmp_path / "data", 1000, "file")
