"""The hashes, the generator and the hooks in an export."""

import subprocess

import pytest

from benches.exported import export, run
from kemsoc.firmware.toolchain.cpus import TARGET_FLAGS
from kemsoc.support import tools

PROGRAM = """
#include "kemsoc.h"
#include "call/hooks.h"
uint8_t pk[ML_KEM_512_CRYPTO_PUBLICKEYBYTES + NTRUHRSS701_CRYPTO_PUBLICKEYBYTES];
"""


@pytest.mark.parametrize(
    ("options", "in_software", "has_hooks"),
    [
        ((), {"sha256", "sha512"}, False),
        (("--hashes", "sha256", "--hooks"), {"keccak", "sha512"}, True),
    ],
    ids=["default", "chosen"],
)
def test_the_options_choose_the_back_ends_and_the_hooks(tmp_path, options, in_software, has_hooks):
    folder = export(tmp_path, "--schemes", "ml-kem-512", "ntruhrss701", *options)
    gcc = tools.riscv_tool("gcc")
    objects = [f"objects/{name}.o" for name in ("library/sha2", "library/sha3", "links/copy")]
    settings = (f"CROSS_COMPILE={gcc.removesuffix('gcc')}", "CFLAGS=-O1 -Wall -Wextra -Werror")
    run("make", *settings, *objects, cwd=folder)
    wanted = run(tools.riscv_tool("nm"), "-uj", *objects, cwd=folder)
    assert {
        name for name in ("keccak", "sha256", "sha512") if f"soft_{name}" in wanted
    } == in_software
    assert ("kemsoc_yield" in wanted) == has_hooks
    assert "hash_state" in (folder / "README.md").read_text()

    (folder / "user.c").write_text(PROGRAM)
    command = [gcc, *TARGET_FLAGS, "-ffreestanding", "-Ilib", "-c", "user.c"]
    errors = subprocess.run(command, cwd=folder, capture_output=True, text=True).stderr
    assert errors == "" if has_hooks else "export it again with --hooks" in errors
