"""What does not fit is refused before it runs, with the amount needed; and every scheme's sizes fit
the limits that are fixed."""

import os
import re
import subprocess
import threading
import time
import tty
from dataclasses import replace

import pytest

from kemsoc.bench.records import store
from kemsoc.boards.areas import capacity
from kemsoc.boards.exporting import export
from kemsoc.boards.programs.memory import stack_bytes
from kemsoc.firmware.catalogue import KEMS, SCHEMES
from kemsoc.firmware.fitting import equipped, tailored
from kemsoc.host.cli import main
from kemsoc.host.formats import key_files, vector_files
from kemsoc.host.serial import board_client, frames, serial_line
from kemsoc.isa import fields, limits
from kemsoc.sim import job
from kemsoc.sim.simulators import RAM_BYTES
from kemsoc.soc.design import design
from kemsoc.support import tools
from kemsoc.support.errors import UsageError

LARGEST = SCHEMES["frodokem1344shake"]
EVERY_KEM = pytest.mark.parametrize("scheme", KEMS.values(), ids=list(KEMS))
CALLER_STACK_BYTES = 512


def refusal(capsys, *arguments):
    assert main(list(map(str, arguments))) == 2
    return capsys.readouterr().err


def amount(message):
    return int(re.search(r"needs ([\d,]+) bytes of RAM", message)[1].replace(",", ""))


def test_the_stack_bounds_hold_for_every_measured_call():
    records = [record for record in store.load("cycles") if record["kind"] == "measured"]
    assert records
    for record in records:
        bound = stack_bytes(SCHEMES[record["scheme"]], record["offload"])
        assert record["stack_bytes"] + CALLER_STACK_BYTES <= bound, record


def test_a_board_is_refused_with_the_ram_that_would_do(capsys, tmp_path):
    options = ["--board", "radiona_ulx3s", "--schemes", "frodokem640shake", "--config", "small"]
    options += ["--output-dir", tmp_path]
    message = refusal(capsys, "build", *options)
    assert "small has 49,152" in message
    assert amount(message) > sum(SCHEMES["frodokem640shake"].sizes.values())
    enough = int(re.search(r"--integrated-main-ram-size (0x\w+)", message)[1], 16)
    assert enough - 1024 < amount(message) <= enough
    assert not any(path.is_file() for path in tmp_path.rglob("*"))


def test_a_simulated_board_is_refused_before_it_is_built(capsys, tmp_path):
    paths = ("--pk", tmp_path / "pk", "--sk", tmp_path / "sk")
    message = refusal(capsys, "keygen", LARGEST.name, *paths, "--port", "sim", "--config", "small")
    assert amount(message) > sum(LARGEST.sizes.values())
    assert list(tmp_path.iterdir()) == []


def test_the_simulator_refuses_firmware_that_leaves_no_room_for_the_stack(capsys, tmp_path):
    (tmp_path / "main.c").write_text(
        '#include "api.h"\n'
        f"uint8_t keys[{RAM_BYTES - 40_000}];\n"
        "int main(void) { return crypto_kem_keypair(keys, keys + CRYPTO_PUBLICKEYBYTES); }\n"
    )
    options = ("--scheme", LARGEST.name, "--coupling", "sw")
    message = refusal(capsys, "run", tmp_path / "main.c", *options)
    assert amount(message) > RAM_BYTES
    assert f"{stack_bytes(LARGEST, 'none'):,} are the stack of {LARGEST.name}" in message


def test_registers_longer_than_any_build_has_are_refused():
    too_long = replace(LARGEST, n=2056)
    for fit in (lambda: equipped(design(), too_long), lambda: tailored(design(), [too_long])):
        with pytest.raises(UsageError, match=r"registers of 2,056 coefficients.* hold 2,048"):
            fit()


def test_the_engines_memories_count_against_the_block_rams():
    # 16 blocks of main RAM, and 24 vectors of 2,048 words in blocks of 18 Kibit.
    chosen = tailored(design(config="small"), [LARGEST])
    with pytest.raises(UsageError, match="at least 59 block RAMs and the FPGA has 56"):
        capacity.check_before_synthesis(chosen, 32 * 1024, "LFE5U-25F")


def test_an_export_rounds_the_stack_up():
    def script(size):
        return export._linker_script(design(), [replace(LARGEST, stack_bytes={"full": size})])

    assert script(1024) != script(1025) == script(2048)


# A CFU that answers `identify` from the command line, in place of the instructions.
STAND_IN = """
#include <stdio.h>
#include <stdlib.h>
#include "engine_constants.h"
static unsigned answers[6];
static unsigned engine_identify(unsigned property) { return answers[property]; }
#include "check.c"
int main(int count, char **words) {
    for (int i = 1; i < count; i++) answers[i - 1] = strtoul(words[i], NULL, 0);
    printf("%d %s", kemsoc_init(), kemsoc_shortage() ? kemsoc_shortage() : "fits");
}
"""


def test_an_export_names_what_its_engine_and_its_stack_need(tmp_path):
    export.write(design(offload="hash"), [LARGEST], tmp_path, overwrite=False)
    kib = int(re.search(r"must leave (\d+) KiB", (tmp_path / "example/link.ld").read_text())[1])
    assert 0 < 1024 * kib - stack_bytes(LARGEST, "hash") <= 2048

    source = (tmp_path / "lib/kemsoc.c").read_text()
    (tmp_path / "check.c").write_text(source.replace('#include "engine.h"', ""))
    (tmp_path / "main.c").write_text(STAND_IN)
    tools.run([tools.require("gcc"), "-Ilib", "main.c", "-o", "check"], what="gcc", cwd=tmp_path)

    def verdict(units, length):
        answers = map(str, (limits.MAGIC, limits.REVISION, units, 32, 16, length))
        return subprocess.check_output([tmp_path / "check", *answers], text=True)

    assert verdict(2**32 - 1, 2048) == "0 fits"
    assert verdict(2**32 - 1, 1024) == "-1 the library needs 16 registers of 1344 coefficients"
    assert verdict(0xF, 2048) == "-1 the library needs the units keccak, matrix, hash_state"


@EVERY_KEM
def test_sizes_fit_the_fixed_limits(scheme):
    sizes = scheme.sizes
    # Whole keys and ciphertexts may go in one transfer, and the mailbox counts coins in 16 bits.
    assert max(sizes.values()) <= 2**fields.LENGTH.bits - 1
    assert max(map(scheme.coin_bytes, scheme.operations)) < 2**16
    assert max(sizes.values()) <= key_files.SIZE_LIMIT
    # A known answer's reply; and NIST's 100 records, in hexadecimal and as UTF-16.
    assert 24 + sum(sizes.values()) + sizes["ss"] <= serial_line.LONGEST_REPLY
    assert 100 * 2 * (2 * (48 + sum(sizes.values())) + 100) <= vector_files.SIZE_LIMIT


def test_the_cycle_limits_leave_room_for_the_slowest_measured_runs():
    totals = {}
    for record in store.load("cycles"):
        run = record["scheme"], record["offload"], record["coupling"], record["digest"]
        totals[run] = totals.get(run, 0) + record["cycles"] + record["random_cycles"]
    for (name, offload, *_), cycles in totals.items():
        is_full = offload == "full"
        on_board = board_client._FULL_OFFLOAD_CYCLE_LIMIT if is_full else board_client._CYCLE_LIMIT
        assert 1.2 * cycles < min(on_board, job.CYCLE_LIMIT), name


def test_the_longest_request_may_take_longer_to_send_than_the_patience():
    """The other end takes bytes steadily, but slowly."""
    request, reply = bytes(LARGEST.sizes["sk"] + LARGEST.sizes["ct"]), bytes(86_328)
    master, terminal = os.openpty()
    tty.setraw(terminal)

    def board():
        received = b""
        while len(received) < frames.HEADER_BYTES + len(request) + frames.TRAILER_BYTES:
            received += os.read(master, 1024)
            time.sleep(0.04)
        tag = frames.decode_header(received[: frames.HEADER_BYTES]).tag
        with open(master, "wb", closefd=False) as line:
            line.write(frames.encode(frames.Status.DONE, 0, tag, reply))

    threading.Thread(target=board, daemon=True).start()
    try:
        with serial_line.open_line(os.ttyname(terminal), 115200, patience=1) as line:
            assert line.request(5, 0, request, work_seconds=60) == (frames.Status.DONE, reply)
    finally:
        os.close(terminal)
        os.close(master)
