"""Writes are whole or absent, and reads are bounded and blind to the editor used."""

import contextlib
import errno
import fcntl
import os
import random
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from kemsoc.support import files
from kemsoc.support.errors import UsageError
from kemsoc.support.files import (
    Output,
    check_vacant,
    check_writable,
    decode_text,
    read_limited,
    read_text,
    write_all,
    write_whole,
)
from session.properties import seeded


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
        check_vacant(pipe)
        write_all([Output(pipe, b"data", secret=True)], force=False)
        assert reader.read() == b"data"
    assert pipe.is_fifo()


def test_null_device_takes_any_number_of_outputs():
    null = Path(os.devnull)
    write_all([Output(null, b"a"), Output(null, b"b", secret=True)], force=False)
    assert null.is_char_device()


def test_redirected_standard_output_is_appended_to_in_order(tmp_path):
    log = tmp_path / "log"
    log.write_bytes(b"1")
    code = (
        "from kemsoc.support.files import Output, Path, write_all\n"
        "print(2, end=''); write_all([Output(Path('/dev/stdout'), b'3')], force=False)\n"
        "print(4, end='')"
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
    (tmp_path / "before").write_bytes(b"old")
    with pytest.raises(UsageError, match="last: No space left"):
        write_all([Output(tmp_path / name, b"new") for name in ("before", "fresh", "last")])
    assert contents(tmp_path) == {"before": b"old"}


@pytest.fixture(params=["links and locks", "no hard links", "no locks"])
def any_file_system(request, monkeypatch):
    def unsupported(*_):
        raise OSError(errno.ENOTSUP, os.strerror(errno.ENOTSUP))

    if request.param == "no hard links":
        monkeypatch.setattr(os, "link", unsupported)
    if request.param == "no locks":
        monkeypatch.setattr(fcntl, "flock", unsupported)


@pytest.mark.parametrize("old", [b"odd", b"ne", b"newer"])
@pytest.mark.parametrize("name", ["key", "link"])
def test_without_force_nothing_is_lost_or_left_behind(tmp_path, any_file_system, name, old):
    (tmp_path / "key").write_bytes(old)
    (tmp_path / "link").symlink_to("key")
    (tmp_path / "empty").touch()
    with pytest.raises(UsageError, match=f"{name} exists.*--force"):
        write_all([Output(tmp_path / n, b"new") for n in ("fresh", "empty", name)], force=False)
    assert contents(tmp_path) == {"key": old, "link": old, "empty": b""}


def test_an_empty_file_or_the_same_bytes_need_no_force(tmp_path, any_file_system):
    (tmp_path / "same").write_bytes(b"new")
    (tmp_path / "empty").touch()
    (tmp_path / "link").symlink_to("fresh")
    write_all([Output(tmp_path / n, b"new", True) for n in ("same", "empty", "link")], force=False)
    assert contents(tmp_path) == dict.fromkeys(("same", "empty", "link", "fresh"), b"new")
    assert {path.stat().st_mode & 0o777 for path in tmp_path.iterdir()} == {0o600}


def race(folder, monkeypatch, names, force):
    """Write a pair for each rival at once, and return the rivals that succeeded."""
    folder.mkdir()
    start, replace = threading.Barrier(len(names)), os.replace

    def slow_replace(source, target):
        time.sleep(random.random() / 200)
        replace(source, target)

    def write(rival):
        start.wait()
        with contextlib.suppress(UsageError):
            write_all([Output(folder / name, rival) for name in names[rival]], force=force)
            return rival

    with monkeypatch.context() as patch, ThreadPoolExecutor(len(names)) as pool:
        patch.setattr(os, "replace", slow_replace)
        return list(filter(None, pool.map(write, names)))


@pytest.mark.parametrize("other", [("pk", "sk"), ("sk", "pk"), ("other pk", "sk")], ids=str)
def test_of_two_rivals_for_a_name_one_wins_whole(tmp_path, monkeypatch, any_file_system, other):
    names = {b"one": ("pk", "sk"), b"two": other}
    for attempt in range(10):
        [winner] = race(tmp_path / str(attempt), monkeypatch, names, force=False)
        assert contents(tmp_path / str(attempt)) == dict.fromkeys(names[winner], winner)


def test_forced_rivals_leave_no_mixed_pair(tmp_path, monkeypatch):
    names = dict.fromkeys((b"one", b"two"), ("pk", "sk"))
    for attempt in range(20):
        assert len(race(tmp_path / str(attempt), monkeypatch, names, force=True)) == 2
        assert len(set(contents(tmp_path / str(attempt)).values())) == 1


def test_a_folder_that_another_program_keeps_locked_is_still_written(tmp_path, monkeypatch):
    monkeypatch.setattr(files, "_LOCK_PATIENCE_SECONDS", 0.05)
    holder = os.open(tmp_path, os.O_RDONLY)
    fcntl.flock(holder, fcntl.LOCK_EX)
    write_all([Output(tmp_path / "key", b"new")], force=False)
    os.close(holder)
    assert contents(tmp_path) == {"key": b"new"}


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


def test_a_stray_byte_spoils_only_itself(tmp_path):
    (tmp_path / "text").write_bytes(b"caf\xe9 " + "café".encode())
    assert read_text(tmp_path / "text", 100, "file") == "caf\ufffd café"


@seeded
@given(st.text(st.characters(codec="utf-8", exclude_characters="\0\r\x1a\ufeff"), max_size=12))
@example("0b")
@example("+AGE-")
@example("~{ab~}")
@example("\x1b$B\x1b[0m")
@example("# coding: utf-16\né")
@example("a" * 300_000 + "é")
def test_plain_text_is_never_taken_for_another_encoding(text):
    assert decode_text(text.encode(), Path("text"), "file") == text


NOISE = random.Random(1).randbytes(99_999)


@pytest.mark.parametrize(
    "data",
    [bytes(range(256)), bytes(64), NOISE, NOISE.replace(b"\0", b""), b"\xff" * 50_000],
    ids=len,
)
def test_what_is_not_text_is_refused(tmp_path, data):
    (tmp_path / "data").write_bytes(data)
    with pytest.raises(UsageError, match="is not text"):
        read_text(tmp_path / "data", len(data), "file")
