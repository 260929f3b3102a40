"""Several open transfers, full queues, the waits and the mover's checks."""

import random

import pytest

from benches.engine_bench import (
    FULL,
    LOAD,
    MEDIUM,
    RAM_BYTES,
    RAM_FIRST,
    SMALLEST,
    STORE,
    Program,
    cause_of,
)
from kemsoc.isa import limits, table
from kemsoc.isa.choices import Cause, Modulus, Port

SPECS = pytest.mark.parametrize("spec", [SMALLEST, FULL], ids=["smallest", "full"])
WHOLE = {"count": 256, "length": 512}


def fill_the_queue(program, spec, register):
    for _ in range(spec.queue_depth + spec.window + 4):
        program.scale(d=register, a=register, factor=1, modulus=Modulus.WORD)


def longest_wait(program):
    return max(
        later - earlier
        for earlier, later in zip(program.cycles[1:], program.cycles[2:], strict=False)
    )


@SPECS
def test_a_full_queue_behind_missing_payload_refuses_the_command(spec):
    program = Program()
    program.ring(n=8, q=2)
    program.load(**LOAD)
    fill_the_queue(program, spec, LOAD["d"])
    program.run(spec, expect=Cause.TRANSFER_OPEN)
    assert longest_wait(program) < 10


@SPECS
@pytest.mark.parametrize(("spare", "cause"), [(0, Cause.NONE), (4, Cause.TRANSFER_OPEN)])
def test_a_full_queue_waits_only_while_the_open_transfers_fit_the_output(spec, spare, cause):
    program, data = Program(), random.Random(0).randbytes(512)
    program.ring(n=256, q=2)
    program.load_bytes(0, data, 256)
    for _ in range(limits.OUTPUT_BYTES // 512 - 1):
        program.store(**STORE | WHOLE)
    program.store(**STORE | WHOLE | {"length": 512 + spare})
    fill_the_queue(program, spec, 0)
    received = program.receive(limits.OUTPUT_BYTES + spare)
    program.run(spec, expect=cause)
    assert received() == 4 * data + bytes(spare)


@SPECS
@pytest.mark.parametrize("seed", range(3))
def test_no_mix_of_open_transfers_and_full_queues_hangs_the_cpu(spec, seed):
    """The program follows no rule. The bench fails if an answer is missing."""
    program, generator = Program(), random.Random(seed)
    pick, statuses = generator.choice, []
    for _ in range(12):
        program.ring(n=64, q=2)
        for _ in range(40):
            length, register = pick([1, 8, 100, 128, 2048, 2052, 5000]), pick(range(3))
            shape = {"count": 64, "length": length}
            match pick(["load", "store", "compare", "flood", "put", "get", "move", "wait"]):
                case "load":
                    program.load(**LOAD | shape | {"d": register})
                case "store":
                    program.store(**STORE | shape | {"a": register})
                case "compare":
                    program.store(**STORE | shape | {"a": register, "port": Port.COMPARE})
                case "flood":
                    fill_the_queue(program, spec, register)
                case "put":
                    program.send(bytes(length))
                case "get":
                    program.receive(length)
                case "move":
                    name = pick(["send", "receive"])
                    program.raw(*table.BY_NAME[name].encode(address=RAM_FIRST, size=length))
                case "wait":
                    program.until(pick(limits.WAITS))
        program.sync()
        statuses.append(program.wipe())
    program.run(spec, stall_seed=seed)
    assert len({cause_of(status()) for status in statuses}) >= 2


@pytest.mark.parametrize("wait", ["wait_idle", "wait_room", "wait_payload"])
@pytest.mark.parametrize("spec", [SMALLEST, MEDIUM], ids=["smallest", "core"])
def test_a_wait_gives_up_in_time_and_what_follows_its_success_is_quick(spec, wait):
    program = Program()
    program.ring(n=251, q=2048)
    program.invert(d=1, a=0, modulus=Modulus.THREE)
    if wait == "wait_room":
        for _ in range(spec.queue_depth + spec.window - 2):
            program.pick(a=1, index=0, factor=1)
    elif wait == "wait_payload":
        program.store(**STORE | {"a": 1})
    first = getattr(program, wait)()
    program.until(wait)
    place = len(program.requests)
    if wait == "wait_payload":
        program.receive(STORE["length"])
    for _ in range(limits.ROOM):
        program.pick(a=1, index=0, factor=1)
    program.run(spec)
    assert first() == 0
    assert program.cycles[place - 2] - program.cycles[place - 3] == limits.PATIENCE + 1
    assert program.cycles[-1] - program.cycles[place - 1] < limits.ROOM + 10


def test_a_wipe_is_answered_at_once_and_wait_idle_sees_it_out():
    program = Program()
    program.ring(n=1024, q=2)
    program.scale(d=15, a=0, factor=1, modulus=Modulus.WORD)
    start = program.now()
    program.store(**STORE)
    program.wipe()
    program.until("wait_idle")
    program.run(MEDIUM)
    wiped, idle, next_answer = (cycle - start() for cycle in program.cycles[-3:])
    assert wiped == 2
    assert 512 < idle < next_answer < idle + 4


@SPECS
def test_the_mover_takes_any_size_at_any_alignment_and_touches_nothing_else(spec):
    program, generator, trials = Program(), random.Random(1), []
    program.ring(n=256, q=2)
    for size in (*range(1, 14), 63, 64, 65, 67, 129, 511, 512):
        for offset in range(4):
            data = generator.randbytes(size)
            program.load(**LOAD | WHOLE | {"length": size})
            program.from_ram(data, offset)
            program.store(**STORE | WHOLE | {"length": size})
            trials.append((data, program.to_ram(size, generator.randrange(4))))
    program.sync()
    program.run(spec, stall_seed=1)
    assert [received() for _, received in trials] == [data for data, _ in trials]


@pytest.mark.parametrize(
    ("address", "size"),
    [
        (RAM_FIRST - 1, 16),
        (RAM_FIRST + RAM_BYTES - 15, 16),
        (0, 16),
        (0xFFFF_FFF8, 16),
        (RAM_FIRST, 15),
        (RAM_FIRST, 20),
        (RAM_FIRST, 16 + (1 << 16)),
    ],
)
def test_a_bad_buffer_is_refused_and_so_is_the_next(address, size):
    program = Program()
    program.ring(n=8, q=2)
    program.store(**STORE)
    program.raw(*table.BY_NAME["receive"].encode(address=address, size=size))
    program.raw(*table.BY_NAME["receive"].encode(address=RAM_FIRST, size=16))
    program.idle(100)
    program.run(FULL, expect=Cause.BAD_BUFFER)
    assert program.words_written == 0


def test_a_transfer_may_be_divided_between_the_mover_and_the_cpu():
    program, data = Program(), bytes(range(1, 22))
    program.ring(n=16, q=2)
    program.load(**LOAD | {"count": 16, "length": 21})
    program.from_ram(data[:8])
    program.send(data[8:16])
    program.from_ram(data[16:])
    program.store(**STORE | {"count": 16, "length": 21})
    parts = program.to_ram(4), program.receive(8), program.to_ram(9)
    program.sync()
    program.run(FULL)
    assert b"".join(part() for part in parts) == data


def test_a_wipe_says_so_if_it_cuts_the_mover_short():
    program = Program()
    program.ring(n=256, q=2)
    program.store(**STORE | WHOLE)
    program.to_ram(512)
    status = program.wipe()
    program.run(FULL)
    assert cause_of(status()) == Cause.TRANSFER_OPEN
