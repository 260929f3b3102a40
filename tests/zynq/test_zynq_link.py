"""The Zynq's DMA, its drivers, the cache model, and every way in which a run can end."""

import copy
import functools
import hashlib
import struct

import pytest

from kemsoc.firmware import native
from kemsoc.firmware.catalogue import SCHEMES
from kemsoc.sim.job import Job, job_firmware, run_job
from kemsoc.sim.runner import Options
from kemsoc.sim.zynq import timing
from kemsoc.sim.zynq.runner import Conditions, simulate
from kemsoc.soc.design import DRIVERS, design
from kemsoc.soc.memory_map import RAM_BASE
from kemsoc.support.errors import RunError
from running.on_soc import numbers
from running.on_zynq import build_firmware

SCENES = "round_trip registers abort speeds sync formats overflow store jump trap spin stack"
NOP = struct.pack("<I", 0xD503201F)
# Less their register: dc cvac, dc civac and dsb sy.
UPKEEP = {0xD50B7A20: "clean", 0xD50B7E20: "flush", 0xD5033F80: "barrier"}


@functools.cache
def firmware(name, driver):
    return build_firmware(name, design("zynq", driver=driver))


def play(scene, *arguments, driver="tuned", **conditions):
    memory = {
        "scene": struct.pack("<I", SCENES.split().index(scene)),
        "argument": struct.pack(f"<{len(arguments)}Q", *arguments),
    }
    image = firmware("links/zynq_scenes.c", driver)
    return simulate(design("zynq"), image, Options(memory, 10**6), Conditions(**conditions))


@functools.cache
def expected_checksum(length):
    source = bytes((i ^ i >> 8 ^ length) & 0xFF for i in range(length))
    around = b"\x5a" * 80 + hashlib.shake_128(source).digest(length) + b"\x5a" * 80
    return functools.reduce(lambda total, byte: (total * 31 + byte) % 2**32, around, 0)


def wrong_transfers(image, **conditions):
    rows = numbers(simulate(design("zynq"), image, None, Conditions(**conditions)).checked())
    assert len(rows) == 10 * (2 * 26 + 11) + 2
    return [(length, offset) for length, offset, seen in rows if seen != expected_checksum(length)]


@pytest.mark.parametrize(
    ("driver", "conditions"),
    [
        ("tuned", {}),
        ("vendor", {}),
        ("tuned", {"engine_mhz": 51, "jitter": 1}),
        ("tuned", {"engine_mhz": 487, "jitter": 2}),
        ("vendor", {"engine_mhz": 203, "jitter": 3}),
        ("tuned", {"timed": timing.LOW}),
    ],
)
def test_every_length_and_offset_between_canaries(driver, conditions):
    assert wrong_transfers(firmware("links/zynq_transfers.c", driver), **conditions) == []


def upkeep(image, function):
    """The place and kind of each cache operation and barrier."""
    address, size = image.symbols[function]
    places = range(address - RAM_BASE, address - RAM_BASE + size, 4)
    words = {at: struct.unpack_from("<I", image.memory, at)[0] & ~31 for at in places}
    return [(at, UPKEEP[word]) for at, word in words.items() if word in UPKEEP]


@pytest.mark.parametrize(
    ("driver", "function", "kind", "sites"),
    [
        ("tuned", "driver_send", "clean", 1),
        ("tuned", "driver_send", "barrier", 1),
        ("tuned", "driver_receive", "clean", 1),
        ("tuned", "driver_receive", "flush", 1),
        ("vendor", "driver_send", "flush", 1),
        ("vendor", "driver_receive", "flush", 2),
    ],
)
def test_transfers_go_wrong_without_any_one_cache_operation(driver, function, kind, sites):
    image = firmware("links/zynq_transfers.c", driver)
    places = [at for at, found in upkeep(image, function) if found == kind]
    assert len(places) == sites
    for at in places:
        maimed = copy.copy(image)
        maimed.memory = image.memory[:at] + NOP + image.memory[at + 4 :]
        assert wrong_transfers(maimed)


def stack_in_ddr(chosen, image, count):
    job = Job(seed=native.kat_seed(count))
    run = run_job(chosen, SCHEMES["ntruhrss701"], job, image, Options(inspect=True)).run
    return run.state["ddr"][2 * (image.address("stack_limit") - RAM_BASE) :]


def test_no_secret_stays_in_ddr_once_the_dma_has_sent_it_from_the_stack():
    chosen = design("zynq", "hash")
    image = job_firmware(chosen, SCHEMES["ntruhrss701"])
    is_erased = stack_in_ddr(chosen, image, 0) == stack_in_ddr(chosen, image, 1)
    assert is_erased

    # The check can fail: without the write-back, the erased lines stay in the cache.
    maimed = copy.copy(image)
    [at] = [at for at, kind in upkeep(image, "wipe_write_back") if kind == "clean"]
    maimed.memory = image.memory[:at] + NOP + image.memory[at + 4 :]
    is_erased = stack_in_ddr(chosen, maimed, 0) == stack_in_ddr(chosen, maimed, 1)
    assert not is_erased


@pytest.mark.parametrize("driver", DRIVERS)
@pytest.mark.parametrize("timed", [None, timing.LOW], ids=["one poll", "many polls"])
def test_the_drivers_own_stack_does_not_dirty_a_buffer_next_to_it(driver, timed):
    play("stack", driver=driver, timed=timed).checked()


def test_registers_behave_as_in_pg021():
    assert play("registers").checked().console.splitlines() == [
        "reset 0 0x1 0 0x1",
        "halted 0 0x1 0 0x1",
        "running 0x1 0 0x1 0",
        "done 0x1 0x1002 0x1 0x1002",
        "1 2048 2048",
        "acknowledged 0x1 0x2 0 0x1001",
        "failed 0 0x4041 0 0x1001",
        "reset 0 0x1 0 0x1",
    ]


@pytest.mark.parametrize("delay", [0, 3, 20, 50])
def test_a_reset_in_mid_transfer_leaves_the_dma_sound(delay):
    play("abort", delay, jitter=delay).checked()


@pytest.mark.parametrize("driver", DRIVERS)
@pytest.mark.parametrize(
    ("arguments", "conditions", "message"),
    [
        ((), {"fault": "read_error"}, "send of 2048 .* refused it \\(SLVERR"),
        ((), {"fault": "write_error"}, "receive of 2048 .* refused it \\(SLVERR"),
        ((), {"fault": "read_stall"}, "send of 2048 .* stalled"),
        ((), {"fault": "write_stall"}, "receive of 2048 .* stalled"),
        ((), {"engine_stops": 800}, "send of 2048 .* stalled"),
        ((), {"engine_stops": 1600}, "receive of 2048 .* stalled"),
        ((0x5000_0000, 0), {}, "send of 2048 bytes at 0x50000000 .*DECERR"),
        ((0, 0x5000_0000), {}, "receive of 2048 bytes at 0x50000000 .*DECERR"),
    ],
)
def test_a_dma_error_or_a_stall_is_named(driver, arguments, conditions, message):
    with pytest.raises(RunError, match=f"status 1\na DMA {message}"):
        play("round_trip", *arguments, driver=driver, **conditions).checked()


@pytest.mark.parametrize(
    ("scene", "arguments", "conditions", "message"),
    [
        ("sync", (), {"engine_stops": 2000}, "the engine stalled: the access to 0xa00000"),
        ("overflow", (), {}, "stack overflow in recurse"),
        ("store", (0,), {}, "unmapped"),
        ("store", (0x5000_0000,), {}, "access to the unmapped address 0x50000000 in main"),
        ("store", (0xA000_4000,), {}, "access to the unmapped address 0xa0004000 in main"),
        ("store", (RAM_BASE,), {}, "store into the firmware's code"),
        ("jump", (0x5000_0000,), {}, "a jump to 0x50000000, where there is no code, from main"),
        ("trap", (), {}, "a breakpoint or abort in main"),
        ("spin", (), {}, "did not end within 1,000,000"),
    ],
)
def test_other_failures_are_named(scene, arguments, conditions, message):
    assert message in play(scene, *arguments, **conditions).failure


def test_printf_knows_64_bit_longs():
    expected = f"{-(2**40)} {2**64 - 1:x} {2**33} {2**36:#x} -1 {2**32 - 1}\n"
    assert play("formats").checked().console == expected


def transfer_counts(driver):
    """By length: the CPU's, the DMA's and the driver's way of sending, then of receiving."""
    run = play("speeds", driver=driver).checked()
    counts = [call.counts(run.image) for call in run.calls]
    return {4 + 4 * row: counts[6 * row :][:6] for row in range(16)}


def test_the_tuned_driver_takes_the_faster_way_at_every_length():
    for length, counts in transfer_counts("tuned").items():
        times = list(map(timing.microseconds, counts))
        for by_cpu, by_dma, by_driver in (times[:3], times[3:]):
            assert by_driver <= 1.05 * min(by_cpu, by_dma), (length, times)


@pytest.mark.parametrize(
    ("driver", "send", "receive"),
    [("tuned", (1, 2, 1, 1), (1, 2, 2, 3)), ("vendor", (4, 3, 1, 1), (4, 3, 2, 2))],
)
def test_counts_of_one_line_are_those_of_the_source(driver, send, receive):
    _, _, sent, _, _, received = transfer_counts(driver)[64]
    for c, expected in ((sent, send), (received, receive)):
        assert (c.register_reads, c.register_writes, c.cache_operations, c.barriers) == expected
    assert (sent.dma_sends, sent.dma_sent_bytes, sent.dma_receives) == (1, 64, 0)
    assert (received.dma_receives, received.dma_received_bytes, received.dma_sends) == (1, 64, 0)
