"""The doctor tells a usable tool from one that is merely present."""

import re
from importlib import metadata

from kemsoc.host import doctor
from kemsoc.support import tools


def test_machine_that_runs_the_tests_has_all_that_is_required():
    required = {item.name: item.version for item in doctor.findings() if item.required}
    assert all(required.values()), required
    needs = (text for text in metadata.requires("kemsoc") if "extra ==" not in text)
    assert {re.match(r"[\w-]+", text)[0] for text in needs} <= set(required)


def test_an_open_quote_in_the_compilers_flags_is_named(monkeypatch):
    monkeypatch.setenv("CPPFLAGS", "-DNAME='a")
    assert any("$CPPFLAGS" in item.remedy for item in doctor.findings())


def test_unusable_things_have_a_remedy(tmp_path, monkeypatch):
    fakes = {"verilator": "echo Verilator 4.038 2020-07-11", "riscv64-unknown-elf-gcc": "exit 1"}
    for name, body in fakes.items():
        (tmp_path / name).write_text(f"#!/bin/sh\n{body}\n")
        (tmp_path / name).chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setenv("KEMSOC_CACHE", str(tmp_path / "verilator"))
    monkeypatch.setattr(tools, "version", tools.version.__wrapped__)

    remedies = {item.name: item.remedy for item in doctor.findings() if item.version is None}
    assert "4.038 is too old" in remedies["verilator"]
    assert "cannot link for rv32im" in remedies["RISC-V gcc"]
    assert "Debian package make" in remedies["make"]
    assert "zlib1g-dev" in remedies["zlib headers"]
    assert "KEMSOC_CACHE" in remedies["cache"]
