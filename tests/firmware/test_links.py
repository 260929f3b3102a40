"""Payload over each coupling, and the DMA."""

import hashlib
import struct

import pytest

from kemsoc.isa.table import Cause
from on_soc import numbers, run_firmware

SOURCE = bytes((i ^ i >> 8) & 0xFF for i in range(65535 + 8))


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
        pytest.param("dma", ["RAW_DMA"], marks=pytest.mark.slow),
    ],
)
def test_every_length_and_offset_between_canaries(coupling, defines):
    run = run_firmware("transfers.c", coupling=coupling, defines=defines)
    count = int.from_bytes(run.read("row_count"), "little")
    assert count == 4 * (54 + len(defines))
    for length, offset, seen in struct.iter_unpack("<3I", run.read("rows")[: 12 * count]):
        output = hashlib.shake_128(SOURCE[offset : offset + length]).digest(length)
        expected = b"\x5a" * (4 + offset) + output + b"\x5a" * (12 - offset)
        assert seen == checksum(expected), (length, offset)


def test_dma_faults():
    refusals, status, lone_send, lone_receive, caches = numbers(
        run_firmware("dma_faults.c", coupling="dma")
    )
    assert refusals == [0] * 10
    assert status == [1, 0], "a refused transfer must not reach the engine"
    assert lone_send == [1, Cause.NOTHING_TO_PUT]
    assert lone_receive == [1, Cause.NOTHING_TO_GET]
    assert caches == [0, 1], "the data is stale without the driver's flush, and fresh with it"


@pytest.fixture(scope="module")
def speeds():
    return {
        length: cycles for length, *cycles in numbers(run_firmware("dma_speed.c", coupling="dma"))
    }


def test_dma_moves_0_8_words_a_cycle_with_its_set_up_counted(speeds):
    _, _, send, _, _, receive = speeds[16384]
    assert 4096 / send >= 0.8
    assert 4096 / receive >= 0.8


def test_the_driver_takes_the_faster_way_at_every_length(speeds):
    choosing = 40  # the comparison, with its cache misses
    for length, cycles in speeds.items():
        for by_cpu, by_dma, by_driver in (cycles[:3], cycles[3:]):
            assert by_driver <= min(by_cpu, by_dma) + choosing, (length, cycles)
