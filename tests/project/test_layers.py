"""Each part imports only from the parts before it."""

import ast
import tomllib
from importlib.util import resolve_name
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
ORDER = ["support", "isa", "cores", "soc", "firmware", "sim", "boards", "bench", "host", "api"]
FOLDERS = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["setuptools"]["package-dir"]


def imported_parts(source, package):
    names = []
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import):
            names += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            module = resolve_name("." * node.level + (node.module or ""), package)
            names += [f"{module}.{alias.name}" for alias in node.names]
    return {name.split(".")[1] for name in names if name.startswith("kemsoc.")}


def test_every_part_has_a_place_in_the_order():
    assert list(FOLDERS) == [f"kemsoc.{part}" for part in ORDER]


def test_editors_and_mypy_find_every_part():
    links = {f"kemsoc.{link.name}": link.resolve() for link in ROOT.glob(".typing/kemsoc/*")}
    assert links == {package: ROOT / folder for package, folder in FOLDERS.items()}


def test_every_form_of_import_is_seen():
    source = "import kemsoc.sim.x\nfrom kemsoc import soc\ndef f():\n from ..host import cli"
    assert imported_parts(source, "kemsoc.cores") == {"sim", "soc", "host"}


@pytest.mark.parametrize("part", ORDER)
def test_part_imports_only_from_those_before_it(part):
    folder = ROOT / FOLDERS[f"kemsoc.{part}"]
    allowed = set(ORDER[: ORDER.index(part) + 1])
    for path in folder.rglob("*.py"):
        package = ".".join(["kemsoc", part, *path.parent.relative_to(folder).parts])
        assert imported_parts(path.read_bytes(), package) <= allowed, path
