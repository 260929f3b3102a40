"""Payload over each coupling, and the mover."""

import hashlib
import io
import struct

import pytest

from kemsoc.isa.choices import Cause
from kemsoc.isa.limits import PATIENCE
from kemsoc.support.errors import RunError
from running.on_soc import ENGINE_COUPLINGS, case, numbers, run_firmware

SOURCE = bytes((i ^ i >> 8) & 0xFF for i in range(65535 + 8))
CANARY = b"\x5a"
MOVER_COUPLINGS = ("dma", "si-mem")


def checksum(data):
    total = 0
    for byte in data:
        total = (total * 31 + byte) % 2**32
    return total


@pytest.mark.parametrize(
    ("coupling", "defines"),
    [
        ("si", []),
        ("mmio", []),
        ("dma", []),
        ("si-mem", ["ALWAYS_BY_MOVER"]),
        case("si-mem", [], quick=False),
        case("si-mem", ["ALWAYS_BY_MOVER", "WITH_THE_LONGEST"], quick=False),
        case("dma", ["ALWAYS_BY_MOVER", "WITH_THE_LONGEST"], quick=False),
    ],
)
def test_every_length_and_offset_between_canaries(coupling, defines):
    run = run_firmware("links/transfers.c", coupling=coupling, defines=defines)
    count = int.from_bytes(run.read("row_count"), "little")
    assert count == 4 * (54 + ("WITH_THE_LONGEST" in defines))
    for length, offset, seen in struct.iter_unpack("<3I", run.read("rows")[: 12 * count]):
        output = hashlib.shake_128(SOURCE[offset : offset + length]).digest(length)
        expected = CANARY * (4 + offset) + output + CANARY * (12 - offset)
        assert seen == checksum(expected), (length, offset)


@pytest.mark.parametrize("coupling", ENGINE_COUPLINGS)
def test_a_scheme_may_run_ahead_of_more_output_than_the_engine_holds(coupling):
    lengths = [*range(1, 41), 384, 1023, 1021, 642, 2049, 31, 7, 64]
    memory = {"lengths": struct.pack(f"<{len(lengths)}I", *lengths)}
    run = run_firmware("links/running_ahead.c", coupling=coupling, memory=memory, log_commands=True)
    stream, out, copy = io.BytesIO(hashlib.shake_128().digest(sum(lengths))), b"", b""
    for index, length in enumerate(lengths):
        piece = stream.read(length)
        out += piece + CANARY
        copy += (piece if index % 2 else CANARY * length) + CANARY
    digest = hashlib.sha3_256(out).digest()
    assert run.read("out") == out.ljust(8192, CANARY)
    assert run.read("copy") == copy.ljust(8192, CANARY)
    assert run.read("digest") == digest
    assert numbers(run) == [[0, sum(out[:2048]), sum(digest)]], "the CPU read stale lines"
    assert run.read("abandoned") == CANARY * 64, "an earlier call's receive was carried out"
    *_, after_the_call, _ = run.commands
    assert after_the_call.answered == after_the_call.issued + 1, "the engine was still wiping"


@pytest.mark.parametrize("coupling", MOVER_COUPLINGS)
def test_the_movers_faults(coupling):
    *refusals, lone, caches, stores = numbers(
        run_firmware("links/mover_faults.c", coupling=coupling)
    )
    # Each row has what the send and the receive returned, their causes, and the bytes changed.
    assert refusals == [[0, 0, Cause.BAD_BUFFER, Cause.BAD_BUFFER, 0]] * 9
    assert lone == [Cause.NOTHING_TO_PUT, Cause.NOTHING_TO_GET]
    assert caches == [0, 1], "the data is stale without the link's flush, and fresh with it"
    assert stores == [0], "a send must read what was stored just before it"


def test_the_harness_tells_a_long_block_from_short_waits():
    blocking, polling = run_firmware("links/blocking.c").calls
    assert blocking.cycles > 4000
    assert blocking.longest_block.cycles > blocking.cycles - 100
    assert PATIENCE - 4 <= polling.longest_block.cycles <= PATIENCE + 4


def test_a_call_wipes_the_largest_engine_in_short_waits_too():
    [call] = run_firmware("links/used_engine.c", scheme="ees1087ep1").calls
    assert call.longest_block.cycles <= PATIENCE + 4


def test_a_stray_buffer_is_named():
    with pytest.raises(RunError, match=r"refused send address=0x00001000 .* must lie in main RAM"):
        run_firmware("links/mover_faults.c", coupling="si-mem", defines=["LEAVE_A_REFUSAL"])


@pytest.fixture(scope="module", params=MOVER_COUPLINGS)
def speeds(request):
    rows = numbers(run_firmware("links/mover_speed.c", coupling=request.param))
    return {length: cycles for length, *cycles in rows}


def test_the_mover_carries_0_8_words_a_cycle_with_its_set_up_counted(speeds):
    _, _, send, _, _, receive = speeds[16384]
    assert 4096 / send >= 0.8
    assert 4096 / receive >= 0.8


def test_the_link_takes_the_faster_way_at_every_length(speeds):
    choosing = 40  # the comparison, with its cache misses
    for length, cycles in speeds.items():
        for by_cpu, by_mover, by_link in (cycles[:3], cycles[3:]):
            assert by_link <= min(by_cpu, by_mover) + choosing, (length, cycles)
