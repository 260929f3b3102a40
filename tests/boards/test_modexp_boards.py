"""Exponentiation in a board's firmware and in an export. Nothing here has run on a board."""

import hashlib
import json
import struct

import pytest

from benches.exported import export, run
from kemsoc.boards.programs.self_test import board_firmware, self_test_firmware
from kemsoc.boards.simulation import simulated
from kemsoc.firmware.catalogue import SCHEMES
from kemsoc.firmware.fitting import equipped
from kemsoc.firmware.kinds.modexp.workload import known_operands
from kemsoc.firmware.toolchain.cpus import TARGET_FLAGS
from kemsoc.host.serial.frames import Status
from kemsoc.sim import machines
from kemsoc.soc.design import design
from kemsoc.support import tools
from running.on_board import assert_forgotten, client, exchange, frame
from running.on_soc import kemsoc

RSA = SCHEMES["rsa-512"]
PROGRAM = """
#include "kemsoc.h"
#include "schemes/modexp.h"
modexp_modulus m;
uint8_t x[64];
int main(void) { return kemsoc_init() || modexp_prepare(&m, x, 64) || modexp(x, x, x, 64, &m); }
"""


@pytest.mark.slow
def test_the_self_test_needs_no_kem_and_can_fail():
    image = self_test_firmware(design(), [RSA], machines.ram_bytes(design()))
    lines = machines.simulate(equipped(design(), RSA), image).checked().console.splitlines()
    assert lines[1].startswith("rsa-512: correct; cycles with an exponent of 320 bits: l2r ")
    assert lines[2:] == ["self-test passed"]

    answer = hashlib.sha3_256(4 * known_operands(RSA, 0, 40).expected()).digest()
    spoilt = type(image)(image.elf.replace(answer, answer[::-1]))
    lines = machines.simulate(equipped(design(), RSA), spoilt).console.splitlines()
    assert lines[1:] == ["rsa-512: WRONG ANSWER", "SELF-TEST FAILED"]


@pytest.mark.parametrize("coupling", ["sw", "si"])
def test_all_sizes_share_one_copy_of_the_code_and_fit_small(coupling):
    schemes = [scheme for name, scheme in SCHEMES.items() if name.startswith("rsa-")]
    image = board_firmware(design(coupling, config="small"), schemes, 50_000_000, 115200)
    assert b'"schemes":["rsa-512","rsa-1024","rsa-1536","rsa-2048"]' in image.memory


@pytest.mark.slow
def test_the_exported_library_builds_alone_and_asks_only_for_memory_functions(tmp_path):
    folder = export(tmp_path, "--schemes", "rsa-2048", "rsa-512")
    assert "modexp_prepare" in (readme := (folder / "README.md").read_text())
    assert "crypto_kem" not in readme
    gcc = tools.riscv_tool("gcc")
    prefix = f"CROSS_COMPILE={gcc.removesuffix('gcc')}"
    run("make", prefix, "CFLAGS=-O2 -Wall -Wextra -Werror", cwd=folder)
    (folder / "user.c").write_text(PROGRAM)
    flags = (*TARGET_FLAGS, "-ffreestanding", "-nostdlib", "-Ilib")
    run(gcc, *flags, "-r", "user.c", "libkemsoc.a", "-o", "user.o", cwd=folder)
    wanted = run(tools.riscv_tool("nm"), "-uj", "user.o", cwd=folder).split()
    assert set(wanted) <= {"memcpy", "memmove", "memset"}
    assert "total_limbs0" in (folder / "Cfu.v").read_text()


def request(modulus, base=bytes(32), exponent=b"\3", method=3, scheme=0):
    """Written from docs/serial.md."""
    return frame(0x20, struct.pack("<2H", method, len(modulus)) + modulus + base + exponent, scheme)


@pytest.mark.slow
def test_a_board_with_no_kem():
    odd, secret = b"\x7f" * 32, known_operands(RSA, 7)
    with simulated.simulated_board(design(), [SCHEMES["rsa-1024"]], lambda _: None) as board:
        for data, status in (
            (request(odd), Status.DONE),
            (frame(0x02, bytes(32)), Status.DONE),
            (request(odd[1:], bytes(31)), 0x90),
            (request(odd * 17, bytes(544)), 0x90),
            (request(bytes(32)), 0x91),
            (request(odd, odd), 0x92),
            (request(odd, exponent=bytes(33)), 0x93),
            (request(odd, b"", b""), Status.WRONG_LENGTH),
            (frame(0x20, b"\3"), Status.WRONG_LENGTH),
            (frame(0x20, length=1541), Status.TOO_LONG),
            (request(odd, method=4), Status.UNKNOWN_COMMAND),
            (frame(0x03), Status.UNKNOWN_COMMAND),
            (request(odd, scheme=1), Status.UNKNOWN_SCHEME),
        ):
            assert exchange(board.port, data)[3] == status, status

        numbers = ("--modulus", "f1", "--exponent", "0b", "--base", "7")
        assert kemsoc("modexp", *numbers, "--port", board.port).stdout == f"{7**11 % 0xF1:02x}\n"
        records = json.loads(kemsoc("bench", "rsa-512", "--port", board.port, "--json").stdout)
        assert [record["cycles"] < 100_000 for record in records] == [True] * 4
        with client(board.port) as ours:
            answer = ours.test(RSA, secret.job(["fixed"])).outputs
        numbers = vars(secret) | answer
        assert_forgotten(
            board.stop(), numbers | {f"{k} as words": v[::-1] for k, v in numbers.items()}
        )


@pytest.mark.slow
def test_a_board_lists_its_kems_first():
    schemes, lines = [RSA, SCHEMES["ml-kem-512"]], []
    with simulated.simulated_board(design(config="small"), schemes, lines.append) as board:
        assert [line.partition(";")[0] for line in lines[-3:]] == [
            *("ml-kem-512: correct", "rsa-512: correct", "self-test passed"),
        ]
        assert exchange(board.port, request(b"\x7f" * 32))[3] == Status.UNKNOWN_COMMAND
        with client(board.port) as ours:
            assert ours.identity.schemes == ["ml-kem-512", "rsa-512"]
            operands = known_operands(RSA, 1, 2)
            assert ours.test(RSA, operands.job(["r2l"])).outputs == {"r2l": operands.expected()}
            assert len(ours.operate(schemes[1], "keygen", {}).outputs["pk"]) == 800
