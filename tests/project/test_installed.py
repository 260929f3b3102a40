"""kemsoc installed outside the checkout. The tests' own environment lends the dependencies."""

import json
import os
import subprocess
import sys
import sysconfig
import tomllib

from kemsoc import api
from kemsoc.support import cache
from running.on_soc import CHECKOUT, copy_of_the_checkout

OFFLINE = ("--quiet", "--no-index", "--no-deps", "--no-build-isolation", "--no-cache-dir")
NARROW = {"coupling": "si", "offload": "full"}
NAME = "ml-kem-512"


def run(*command, env=None, **options):
    env = {name: value for name, value in (env or os.environ).items() if name[:4] != "GIT_"}
    done = subprocess.run(
        list(map(str, command)), capture_output=True, text=True, env=env, **options
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def repository(folder):
    copy = copy_of_the_checkout(folder)
    author = ("-c", "user.name=test", "-c", "user.email=", "-c", "commit.gpgsign=false")
    for words in (["init"], ["add", "."], [*author, "commit", "--no-verify", "-m", "All"]):
        run("git", *words, cwd=copy)
    return copy


def files_of_the_package(copy):
    parts = tomllib.loads((copy / "pyproject.toml").read_text())["tool"]["setuptools"]
    names = run("git", "ls-files", cwd=copy).splitlines()
    return {
        package.replace(".", "/") + name.removeprefix(part)
        for package, part in parts["package-dir"].items()
        for name in names
        if name.startswith(f"{part}/")
    }


def contents(folder):
    return {path: path.lstat().st_mtime_ns for path in folder.rglob("*") if not path.is_dir()}


def test_it_is_whole_and_writes_only_to_the_cache_and_the_folder_asked_for(tmp_path):
    """pip installs from Git by way of a wheel."""
    copy, user = repository(tmp_path / "repository"), tmp_path / "user"
    source = f"git+{copy.as_uri()}"
    venv, home, work, temporary = (user / name for name in ("venv", "home", "work", "tmp"))
    run(sys.executable, "-m", "venv", "--without-pip", venv)
    # A folder named in a .pth file has its own .pth files ignored, and so the checkout's.
    [packages] = venv.glob("lib/*/site-packages")
    (packages / "lent.pth").write_text(sysconfig.get_path("purelib"))
    # As for a user, pip leaves the bytecode beside the sources, so that no later run writes it.
    plain = {name: value for name, value in os.environ.items() if name != "PYTHONPYCACHEPREFIX"}
    install = (venv / "bin/python", "-m", "pip", "install", *OFFLINE, "--ignore-installed")
    run(*install, source, env=plain)
    paths = (path for path in contents(packages / "kemsoc") if path.suffix != ".pyc")
    names = {str(path.relative_to(packages)) for path in paths}
    assert names == files_of_the_package(copy) and "kemsoc/sim/debug/harness/main.cpp" in names
    family = (copy / "examples" / "newhope_cpa").rename(user / "family")
    copy.rename(tmp_path / "gone")

    expected = api.compare(NAME, **NARROW)
    for folder in (home / ".cache", work, temporary):
        folder.mkdir(parents=True)
    (home / ".cache" / "kemsoc").symlink_to(cache.cache_root())
    env = {"PATH": os.environ["PATH"], "HOME": str(home), "TMPDIR": str(temporary)}
    env["KEMSOC_FAMILIES"] = str(family)
    before = contents(user)

    def installed(program, *arguments):
        return run(venv / "bin" / program, *arguments, cwd=work, env=env)

    assert str(venv) in installed("python", "-c", "from kemsoc import api; print(api.__file__)")
    options = [f"--{name}={value}" for name, value in NARROW.items()]
    assert json.loads(installed("kemsoc", "compare", NAME, *options, "--json")) == expected
    assert "decaps" in installed("kemsoc", "bench", "newhope512cpa")
    assert contents(user) == before

    installed("kemsoc", "export", "--config", "small", "--output-dir", "out")
    assert (work / "out" / "LICENSE").read_text() == (CHECKOUT / "LICENSE").read_text()
    assert contents(user) == before | contents(work / "out")
