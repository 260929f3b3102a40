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
from kemsoc.support.cache import cache_root, cached, digest, plain_workdir
from kemsoc.support.errors import RunError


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
    return sorted(path.name for path in (root / "model").iterdir() if path.is_dir())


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


@pytest.mark.parametrize("name", ["inner/product", ".manifest.json"])
@pytest.mark.parametrize("damage", [os.remove, lambda path: os.truncate(path, 2)])
def test_damaged_entry_is_rebuilt(root, damage, name):
    entry = cached("model", "key", build)
    damage(entry / name)
    assert (cached("model", "key", build) / "inner/product").read_text() == "whole"
    assert cached("model", "key", must_not_build) == entry
    assert folders(root) == ["key"]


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
