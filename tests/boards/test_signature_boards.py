"""Signatures in a board's firmware, on the Zynq and in an export. None has run on a board."""

import json
import struct

import pytest

from benches.exported import export, run
from kemsoc import api
from kemsoc.boards.programs.self_test import board_firmware
from kemsoc.boards.simulation import simulated
from kemsoc.firmware.toolchain.cpus import TARGET_FLAGS
from kemsoc.soc.design import design
from kemsoc.support import tools
from kemsoc.support.errors import UsageError
from running.on_board import assert_forgotten, exchange, frame
from running.on_soc import kemsoc
from samples.damage import flipped
from samples.signature_samples import (
    NAME,
    SCHEME,
    SEED,
    formatted,
    keys,
    mu_of,
    prehashed,
    signature_of,
)

pytestmark = pytest.mark.slow

MESSAGE, RND = b"a message", bytes(range(32))
CONTEXT = b"c".ljust(255, b"\0") + b"\1"
DONE, WRONG_LENGTH, NOT_SEEDED, INVALID_KEY, FAILED = 0x80, 0x88, 0x89, 0x8C, 0x8D


@pytest.fixture(scope="module")
def board():
    with simulated.simulated_board(design(), [SCHEME], lambda line: None) as running:
        yield running


def test_the_frames_of_the_manual(board):
    def request(code, *fields):
        """The status, and what follows the count."""
        reply = exchange(board.port, frame(code, b"".join(fields)))
        return reply[3], reply[24 : 16 + struct.unpack_from("<I", reply, 8)[0]]

    (pk, sk), (_, digest) = keys(), prehashed("SHA2-256", MESSAGE)
    assert request(0x40, sk, CONTEXT) == (NOT_SEEDED, b"")
    assert request(0x11, SEED) == (DONE, pk + sk)
    for code, signed, m_prime in (
        (0x41, CONTEXT + MESSAGE, formatted(MESSAGE, b"c")),
        (0x44, mu_of(MESSAGE), MESSAGE),
        (0x47, CONTEXT + b"\2" + digest, formatted(MESSAGE, b"c", "SHA2-256")),
        (0x4A, b"", b""),
    ):
        sig = signature_of(m_prime, RND)
        assert request(code, sk, signed, RND) == (DONE, sig)
        assert request(code + 1, pk, sig, signed) == (DONE, b"")
    assert request(0x4B, pk, flipped(sig, 50)) == (FAILED, b"")
    assert request(0x41, sk, CONTEXT, RND[1:]) == (WRONG_LENGTH, b"")
    assert request(0x47, sk, CONTEXT, b"\0", digest, RND) == (0xA1, b"")
    assert request(0x47, sk, CONTEXT, b"\2", digest[1:], RND) == (0xA2, b"")
    assert request(0x4A, sk[:128], b"\xff", sk[129:], RND) == (INVALID_KEY, b"")


def test_the_commands_leave_no_key_on_the_board(board, tmp_path):
    def command(name, *arguments, status=0):
        return kemsoc(name, NAME, *arguments, "--port", board.port, cwd=tmp_path, status=status)

    (tmp_path / "message").write_bytes(bytes(8192))
    command("keygen", "--pk", "pk", "--sk", "sk.der", "--sk-form", "seed")
    command("sign", "--sk", "sk.der", "--in", "message", "--out", "sig")
    assert api.verify(NAME, tmp_path / "pk", bytes(8192), tmp_path / "sig")
    command("verify", "--pk", "pk", "--in", "/dev/null", "--signature", "sig", status=1)
    ours = json.loads(command("bench", "--json").stdout)[1]
    assert ours["mean_cycles"] == pytest.approx(api.bench(NAME)[1]["mean_cycles"], rel=0.05)
    assert_forgotten(board.stop(), {"K": keys()[1][32:64], "s1": keys()[1][128:512]})


def test_a_board_with_too_little_ram_is_refused():
    with pytest.raises(UsageError, match=r"needs [\d,]+ bytes of RAM with its stack, and small"):
        board_firmware(design("sw", config="small"), [SCHEME], 50_000_000, 115200)


@pytest.mark.parametrize("coupling", ["zynq", "zynq-sw"])
def test_the_zynq(coupling):
    sign = api.bench(NAME, coupling=coupling)[1]
    assert sign["kind"] == "modelled" and sign["mean_cycles"] > sign["cycles"]
    sig = api.sign(NAME, SEED, bytes(8192), context="c", deterministic=True, coupling=coupling)
    assert sig == signature_of(formatted(bytes(8192), b"c"))


def test_the_exported_library_builds_alone(tmp_path):
    folder = export(tmp_path, "--schemes", NAME)
    assert "crypto_sign_verify(" in (folder / "README.md").read_text()
    gcc = tools.riscv_tool("gcc")
    prefix = f"CROSS_COMPILE={gcc.removesuffix('gcc')}"
    run("make", prefix, "CFLAGS=-O1 -Wall -Wextra -Wshadow -Werror", cwd=folder)
    wanted = [f"-u{SCHEME.identifier}_crypto_sign{name}" for name in ("", "_keypair", "_open")]
    flags = (*TARGET_FLAGS, "-nostdlib", "-r", *wanted)
    run(gcc, *flags, "libkemsoc.a", "-o", "user.o", cwd=folder)
    undefined = set(run(tools.riscv_tool("nm"), "-uj", "user.o", cwd=folder).split())
    assert {"memmove"} <= undefined <= {"randombytes", "memcpy", "memmove", "memset"}
