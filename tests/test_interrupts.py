"""What an interrupt handler, and so a task switch, may do while a call has the engine."""

import functools
import struct
from collections import namedtuple
from enum import IntEnum

import pytest

import api_calls
import residue
from api_calls import Call, Script
from kemsoc.firmware import known_answers
from kemsoc.firmware.catalogue import KEMS
from kemsoc.soc.design import design
from on_soc import ENGINE_COUPLINGS
from reference.drbg import Drbg, kat_seed

SCHEME = KEMS["ntruhps2048509"]
KEYGEN, ENCAPS, DECAPS = (
    Call(f"{SCHEME.identifier}_crypto_kem_{name}", arguments.split())
    for name, arguments in (("keypair", "pk sk"), ("enc", "ct ss pk"), ("dec", "key ct sk"))
)
NEXT = DECAPS._replace(arguments=["next", "ct", "sk"])
LOCKED = DECAPS._replace(function="decapsulate_under_lock")
# Prime, so that it keeps step with no loop.
PERIOD = 499
# A handler that outlasts its period starves the call, which must fail the test and not hang it.
CYCLE_LIMIT = 5_000_000
ALWAYS = 1 << 31

every_coupling = pytest.mark.parametrize("coupling", ENGINE_COUPLINGS)

# Those of tests/firmware/handlers.c.
Action = IntEnum(
    "Action",
    "COUNT SET_MASK CLEAR_CFU_BIT READ_STATUS WIPE OVERWRITE DECAPSULATE READ_LINE",
    start=0,
)
Seen = namedtuple("Seen", "interrupts longest_gap own_calls line")


@functools.cache
def firmware(chosen):
    functions = [call.function for call in (KEYGEN, ENCAPS, DECAPS, LOCKED)]
    return api_calls.firmware(chosen, SCHEME, functions, "handlers.c")


@functools.cache
def record():
    answer = known_answers.verified_answer(SCHEME)
    # The ciphertext comes first in the firmware's buffers.
    return {"ct": answer["ct"]} | answer | dict.fromkeys(("key", "next"), answer["ss"])


def plan(action=Action.COUNT, first=0, times=ALWAYS, period=PERIOD, erases=False, line=0):
    return {"plan": struct.pack("<6I", period, erases, action, first, times, line)}


def interrupted(chosen, calls, memory, **options):
    """The calls of the first known answer, with their outputs blank."""
    generator = Drbg(kat_seed(0))
    keygen, encaps = (
        b"".join(map(generator.generate, SCHEME.draws[name])) for name in ("keygen", "encaps")
    )
    buffers = record() | {"coins": keygen * (KEYGEN in calls) + encaps}
    for call in calls:
        for name in call.arguments[: 2 if call in (KEYGEN, ENCAPS) else 1]:
            buffers[name] = bytes(len(buffers[name]))
    memory = memory | {"own_sk": record()["sk"], "own_ct": record()["ct"]}
    script = Script(calls, buffers)
    options |= {"memory": memory, "cycle_limit": CYCLE_LIMIT}
    return api_calls.perform(chosen, SCHEME, firmware(chosen), script, **options)


def is_right(ending):
    ending.run.checked()
    has_answers = all(ending.buffers[name] == value for name, value in record().items())
    return has_answers and not any(ending.statuses)


def seen(ending):
    return Seen(*struct.unpack("<3I32s", ending.run.read("seen")))


@every_coupling
@pytest.mark.parametrize("offload", ["full", "hash"])
def test_a_handler_that_leaves_the_engine_alone_changes_no_answer(coupling, offload):
    calls = [KEYGEN, ENCAPS, DECAPS] if offload == "full" else [ENCAPS, DECAPS]
    ending = interrupted(design(coupling, offload), calls, plan(Action.SET_MASK))
    assert is_right(ending)
    assert seen(ending).interrupts > 50


@every_coupling
def test_two_tasks_share_the_engine_under_a_lock(coupling):
    calls = [LOCKED, LOCKED._replace(arguments=NEXT.arguments)]
    ending = interrupted(design(coupling), calls, plan(Action.DECAPSULATE))
    assert is_right(ending)
    assert (seen(ending).own_calls, ending.run.read("own_ss")) == (2, record()["ss"])


@every_coupling
def test_an_interrupt_waits_while_the_cpu_waits_for_the_engine(coupling):
    """Only a wait for the DMA, which the CPU polls, can be interrupted."""
    ending = interrupted(design(coupling), [DECAPS], plan(), log_commands=True)
    longest_wait = max(item.answered - item.issued for item in ending.run.commands)
    assert longest_wait > 10 * PERIOD
    assert abs(seen(ending).longest_gap - longest_wait) < 2 * PERIOD


@every_coupling
def test_only_custom_instructions_let_a_handler_read_the_status(coupling):
    """On the bus, a handler's instruction takes the rs1 that the call has stored for its own."""
    memory = plan(Action.READ_STATUS, period=223)
    ending = interrupted(design(coupling), [ENCAPS, DECAPS, NEXT], memory)
    assert is_right(ending) == (coupling == "si")


def test_a_handler_that_clears_the_enable_bit_makes_the_call_trap():
    ending = interrupted(design(), [DECAPS], plan(Action.CLEAR_CFU_BIT))
    assert "a custom instruction while bit 31 of CSR 0xBC0 is clear" in ending.run.failure


def spoilt_once(coupling, action, interrupt):
    """The status of the interrupted call, and whether its answer is right. The next call's is."""
    ending = interrupted(design(coupling), [DECAPS, NEXT], plan(action, interrupt, 1))
    ending.run.checked()
    assert (ending.statuses[1], ending.buffers["next"]) == (0, record()["ss"])
    return ending.statuses[0], ending.buffers["key"] == record()["ss"]


@every_coupling
@pytest.mark.parametrize("action", [Action.WIPE, Action.DECAPSULATE], ids=lambda item: item.name)
def test_a_handler_that_takes_the_engine_fails_the_call_but_not_the_next(coupling, action):
    assert spoilt_once(coupling, action, 2) == (-1, False)


def test_a_stray_command_can_go_unnoticed():
    assert (0, False) in (spoilt_once("dma", Action.OVERWRITE, number) for number in range(8))


@pytest.mark.parametrize("coupling", ["mmio", "dma"])
def test_a_handler_that_shares_a_cache_line_with_an_output_makes_the_dma_s_stale(coupling):
    """It reads just behind the ciphertext, whose bytes in RAM are right all the same."""
    chosen, start = design(coupling), SCHEME.sizes["ct"] // 32 * 32
    line = firmware(chosen).address("buffers") + start
    ending = interrupted(chosen, [ENCAPS], plan(Action.READ_LINE, period=307, line=line))
    assert is_right(ending)
    assert seen(ending).line.startswith(record()["ct"][start:]) == (coupling != "dma")


@every_coupling
@pytest.mark.parametrize("erases", [False, True])
def test_a_handler_leaves_secrets_on_the_stack_unless_it_erases_its_frames(coupling, erases):
    chosen, pair = design(coupling, "hash"), residue.pairs_of(SCHEME)["decaps"]
    found = set()
    # The erasing handler takes most of PERIOD. Later frames overwrite earlier ones, so one period
    # may happen to leave nothing.
    for period in (991, 997, 1009):
        options = {"memory": plan(erases=erases, period=period), "cycle_limit": CYCLE_LIMIT}
        endings = residue.run_pair(chosen, SCHEME, firmware(chosen), pair, **options)
        assert seen(endings[0]).interrupts > 50
        found.update(residue.in_ram(endings))
    assert found == (set() if erases else {"stack"})
