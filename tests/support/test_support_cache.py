"""Only a finished build counts, whatever happens to the builder or the folder."""

import os
import shutil
import signal
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from kemsoc.support import tools
from kemsoc.support.cache import cache_root, cached, digest, is_cached, plain_workdir
from kemsoc.support.errors import RunError, UsageError


@pytest.fixture(autouse=True)
def root(tmp_path, monkeypatch):
    monkeypatch.setenv("KEMSOC_CACHE", str(tmp_path / "a cache"))
    return tmp_path / "a cache"


def build(folder):
    assert not any(folder.iterdir())
    (folder / "inner").mkdir()
    (folder / "inner/product").write_text("whole")


def must_not_build(folder):
    pytest.fail("built again")


def folders(root):
    return sorted(path.stem for path in (root / "model").iterdir() if path.is_dir())


def builder_process(body):
    """Start a process whose build of model/key writes half a product and then runs `body`."""
    code = (
        "import os, sys\nfrom kemsoc.support.cache import cached\n"
        f"def build(folder):\n (folder / 'half').touch(); {body}\n"
        "cached('model', 'key', build)"
    )
    pipe = subprocess.PIPE
    return subprocess.Popen([sys.executable, "-c", code], stdin=pipe, stdout=pipe)


def test_root_is_absolute(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("KEMSOC_CACHE", "here")
    assert cache_root() == tmp_path / "here"
    monkeypatch.setenv("KEMSOC_CACHE", "")
    assert cache_root().name == "kemsoc"


def test_digest_keeps_parts_apart():
    assert len({digest("ab", "c"), digest("a", "bc"), digest("abc"), digest(b"abc")}) == 4


def test_digest_follows_names_and_content_but_not_place(tmp_path):
    first, second = tmp_path / "first", tmp_path / "second"
    first.mkdir()
    build(first)
    shutil.copytree(first, second)
    (second / "__pycache__").mkdir()
    (second / "__pycache__/a.pyc").touch()
    assert digest(first) == digest(second)
    assert digest(first / "inner/product") == digest(second / "inner/product")
    (second / "inner/product").write_text("other")
    assert digest(first) != digest(second)
    before = digest(first)
    (first / "inner").rename(first / "renamed")
    assert digest(first) != before
    with pytest.raises(RunError, match="cannot read"):
        digest(tmp_path / "absent")


def test_threads_build_once():
    builds = []

    def slow_build(folder):
        builds.append(folder)
        time.sleep(0.05)
        build(folder)

    with ThreadPoolExecutor(4) as pool:
        (entry,) = set(pool.map(lambda _: cached("model", "key", slow_build), range(4)))
    assert len(builds) == 1
    assert (entry / "inner/product").read_text() == "whole"


def test_build_of_another_process_is_left_alone_and_waited_for(root):
    with builder_process("print(flush=True); sys.stdin.read()") as other:
        other.stdout.readline()
        cached("model", "another", build)
        threading.Timer(0.3, other.stdin.close).start()
        assert (cached("model", "key", must_not_build) / "half").exists()
    assert other.returncode == 0


def test_waiting_for_another_process_can_be_interrupted(monkeypatch):
    monkeypatch.setattr(tools, "_stopped", False)
    with builder_process("print(flush=True); sys.stdin.read()") as other:
        other.stdout.readline()
        threading.Timer(0.1, tools.stop_children).start()
        with pytest.raises(RunError, match="interrupted"):
            cached("model", "key", must_not_build)


def test_interrupted_build_leaves_nothing(root):
    def interrupted(folder):
        build(folder)
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        cached("model", "key", interrupted)
    assert folders(root) == []


@pytest.mark.parametrize("next_key", ["key", "another"])
def test_killed_build_does_not_count_and_is_swept_up(root, next_key):
    with builder_process("os.kill(os.getpid(), 9)") as killed:
        assert killed.wait() == -signal.SIGKILL
    assert len(folders(root)) == 1
    assert not (cached("model", next_key, build) / "half").exists()
    assert folders(root) == [next_key]


DAMAGE = {
    "removed": os.remove,
    "cut": lambda path: os.truncate(path, 2),
    "same size": lambda path: path.write_bytes(path.read_bytes()[::-1]),
    "a folder": lambda path: (path.unlink(), path.mkdir()),
    **{
        text: lambda path, text=text: path.write_text(text)
        for text in ("{}", "[]", "null", '{"inner/product": 5}')
    },
}


@pytest.mark.parametrize("name", ["inner/product", ".manifest.json"])
@pytest.mark.parametrize("damage", DAMAGE)
def test_damaged_entry_is_rebuilt(root, damage, name):
    entry = cached("model", "key", build)
    DAMAGE[damage](entry / name)
    assert not is_cached("model", "key")
    assert (cached("model", "key", build) / "inner/product").read_text() == "whole"
    assert cached("model", "key", must_not_build) == entry
    assert folders(root) == ["key"]


def test_program_that_lost_its_execute_bit_is_rebuilt():
    def link(folder):
        (folder / "program").touch(0o755)

    (cached("model", "key", link) / "program").chmod(0o644)
    assert os.access(cached("model", "key", link) / "program", os.X_OK)


def user_process(*keys):
    """Start a process that uses these entries of 10 KiB each, and lives until its input ends."""
    code = (
        "import sys\nfrom kemsoc.support.cache import cached\n"
        "for key in sys.argv[1:]:\n"
        " cached('model', key, lambda folder: (folder / 'product').write_bytes(bytes(10240)))\n"
        "print(flush=True); sys.stdin.read()"
    )
    pipe = subprocess.PIPE
    process = subprocess.Popen([sys.executable, "-c", code, *keys], stdin=pipe, stdout=pipe)
    assert process.stdout.readline()
    return process


def test_least_recently_used_entries_go_first(root, monkeypatch):
    monkeypatch.setenv("KEMSOC_CACHE_LIMIT", "35K")
    for keys in ("a", "b", "c", "a", "d"):
        user_process(keys).communicate()
    assert folders(root) == ["a", "c", "d"]
    assert len(list((root / "model").iterdir())) == 6  # each entry, and its lock


def test_entries_in_use_and_other_files_outlast_any_limit(root, monkeypatch):
    (root / "model/notes").mkdir(parents=True)
    (root / "model/notes/.manifest.json").write_text("the user's own")
    monkeypatch.setenv("KEMSOC_CACHE_LIMIT", "0")
    with user_process("held", "too") as other:
        cached("model", "ours", build)
        user_process("new").communicate()
        assert folders(root) == ["held", "new", "notes", "ours", "too"]
        other.kill()
    cached("model", "last", build)
    assert folders(root) == ["last", "notes", "ours"]


@pytest.mark.parametrize("text", ["lots", "-1G", "4X", "1e9", "4,5G"])
def test_bad_limit_is_refused(monkeypatch, text):
    monkeypatch.setenv("KEMSOC_CACHE_LIMIT", text)
    with pytest.raises(UsageError, match="KEMSOC_CACHE_LIMIT"):
        cached("model", "key", must_not_build)


def test_unwritable_cache_says_what_to_do(root):
    root.touch()
    with pytest.raises(RunError, match=r"cannot write the cache .*KEMSOC_CACHE"):
        cached("model", "key", must_not_build)


@pytest.mark.parametrize("name", ["a space", "a#hash", "a:colon", "link", "absent"])
def test_plain_workdir_avoids_a_tmpdir_that_make_refuses(tmp_path, monkeypatch, name):
    for awkward in ("a space", "a#hash", "a:colon"):
        (tmp_path / awkward).mkdir()
    (tmp_path / "link").symlink_to("a space")
    monkeypatch.setenv("TMPDIR", str(tmp_path / name))
    with plain_workdir() as folder:
        (folder / "file").touch()
        assert not folder.resolve().is_relative_to(tmp_path)
    assert not folder.exists()
