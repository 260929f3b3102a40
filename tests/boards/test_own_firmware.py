"""A user's program in a board's project, and on the simulated board."""

import hashlib
import json
import subprocess

import pytest

from kemsoc.firmware.toolchain.image import Image
from running.on_soc import CHECKOUT, command, kemsoc

EXAMPLE = CHECKOUT / "examples" / "hash_input.c"
BUILD = ("build", "--board", "radiona_ulx3s", "--schemes", "ml-kem-512", "--config", "small")


def test_the_project_holds_the_program_and_the_hashes_that_it_calls(tmp_path):
    kemsoc(*BUILD, "--firmware", EXAMPLE, "--output-dir", tmp_path)
    image = Image((tmp_path / "software" / "firmware.elf").read_bytes())
    assert "kemsoc_sha256_final" in image.symbols and "soft_sha256_absorb" not in image.symbols
    words = (tmp_path / "gateware" / "radiona_ulx3s_main_ram.init").read_text().split()
    assert b"".join(int(word, 16).to_bytes(4, "little") for word in words) == image.memory
    report = json.loads((tmp_path / "report.json").read_text())
    assert (report["hashes"], list(report["firmware"])) == (["sha256"], [EXAMPLE.name])
    assert "sha2" in (tmp_path / "gateware" / "Cfu.v").read_text()


def test_a_program_that_does_not_fit_is_told_the_size_that_would_do(tmp_path):
    (tmp_path / "big.c").write_text("volatile char big[60000];\nint main(void) { return *big; }")
    done = kemsoc(*BUILD, "--firmware", "big.c", cwd=tmp_path, status=2)
    assert "This build has 49,152" in done.stderr
    assert "--integrated-main-ram-size 0x" in done.stderr
    assert not list(tmp_path.rglob("*.v"))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (("-DX",), "goes with --firmware"),
        (("--firmware", "absent.c"), "absent.c"),
        (("--firmware", EXAMPLE, "--hashes", "sha1"), "unknown hash"),
        (("--firmware", EXAMPLE, "--hashes", "none", "sha3"), "either none"),
    ],
)
def test_bad_options_are_named(tmp_path, options, message):
    assert message in kemsoc(*BUILD, *options, cwd=tmp_path, status=2).stderr


def served(source, data):
    options = ("serve", "ml-kem-512", "--config", "small", "--hashes", "sha256", "--firmware")
    return subprocess.run(command(*options, source), input=data, capture_output=True, timeout=900)


@pytest.mark.slow
def test_the_simulated_board_reads_standard_input_and_writes_standard_output():
    lines = [b"abc", bytes(range(11, 256)), b"\0\r\3\4\x11\x13" * 30]
    done = served(EXAMPLE, b"\n".join([*lines, b"", b""]))
    assert done.returncode == 0, done.stderr
    assert done.stdout.decode().split() == [hashlib.sha256(line).hexdigest() for line in lines]


@pytest.mark.slow
def test_polling_and_a_status_other_than_0(tmp_path):
    (tmp_path / "echo.c").write_text(
        '#include "platforms/platform.h"\n#include "platforms/uart.h"\n'
        "int main(void) { uint8_t b; uart_read(&b, 1); platform_write_character(b + 1); return b; }"
    )
    done = served(tmp_path / "echo.c", b"\x09")
    assert (done.stdout, done.returncode) == (b"\n", 1)
    assert b"a status other than 0" in done.stderr
