"""What an interrupt handler, and so a task switch, may do while a call has the engine."""

import functools
import struct
from collections import namedtuple
from enum import IntEnum

import pytest

from kemsoc.firmware import known_answers
from kemsoc.firmware.catalogue import KEMS
from kemsoc.soc.design import design
from reference.drbg import Drbg, kat_seed
from running import api_calls, residue
from running.api_calls import Call, Script
from running.on_soc import ENGINE_COUPLINGS

SCHEME = KEMS["ntruhps2048509"]
KEYGEN, ENCAPS, DECAPS = (
    Call(f"{SCHEME.identifier}_crypto_kem_{name}", arguments.split())
    for name, arguments in (("keypair", "pk sk"), ("enc", "ct ss pk"), ("dec", "key ct sk"))
)
NEXT = DECAPS._replace(arguments=["next", "ct", "sk"])
# Prime, so that it keeps step with no loop.
PERIOD = 499
# A handler that outlasts its period starves the call, which must fail the test and not hang it.
CYCLE_LIMIT = 5_000_000
ALWAYS = 1 << 31

every_coupling = pytest.mark.parametrize("coupling", ENGINE_COUPLINGS)

# Those of tests/programs/calls/handlers.c.
Action = IntEnum(
    "Action",
    "COUNT SET_MASK LOOK WIPE OVERWRITE RECEIVE DECAPSULATE READ_LINE SAVE_DEEPLY",
    start=0,
)
Seen = namedtuple("Seen", "interrupts longest_gap own_calls busy_calls line")


@functools.cache
def firmware(chosen):
    functions = [KEYGEN.function, ENCAPS.function, DECAPS.function, "wait_for_an_interrupt"]
    return api_calls.firmware(chosen, SCHEME, functions, "handlers.c")


@functools.cache
def record():
    answer = known_answers.verified_answer(SCHEME)
    # The ciphertext comes first in the firmware's buffers.
    return {"ct": answer["ct"]} | answer | dict.fromkeys(("key", "next"), answer["ss"])


def plan(
    action=Action.COUNT, first=0, times=ALWAYS, period=PERIOD, frame_bytes=0, erased_bytes=0, line=0
):
    words = (period, action, first, times, frame_bytes, erased_bytes, line)
    return {"plan": struct.pack("<7I", *words)}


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
    return Seen(*struct.unpack("<4I32s", ending.run.read("seen")))


@every_coupling
@pytest.mark.parametrize("offload", ["full", "hash"])
def test_setting_the_interrupt_mask_as_litex_does_changes_no_answer(coupling, offload):
    """The firmware overwrites the mask before the calls, and its handler changes a bit of it."""
    calls = [KEYGEN, ENCAPS, DECAPS] if offload == "full" else [ENCAPS, DECAPS]
    ending = interrupted(design(coupling, offload), calls, plan(Action.SET_MASK))
    assert is_right(ending)
    assert seen(ending).interrupts > 50


@every_coupling
def test_a_handlers_call_is_refused_as_busy_and_disturbs_nothing(coupling):
    ending = interrupted(design(coupling), [DECAPS], plan(Action.DECAPSULATE, first=1, times=5))
    assert is_right(ending)
    assert (seen(ending).own_calls, seen(ending).busy_calls) == (0, 5)
    assert not any(ending.run.read("own_ss"))


@every_coupling
def test_a_handler_may_call_while_nobody_else_does(coupling):
    idle = Call("wait_for_an_interrupt", [])
    ending = interrupted(design(coupling), [idle, DECAPS], plan(Action.DECAPSULATE, times=1))
    assert is_right(ending)
    assert (seen(ending).own_calls, ending.run.read("own_ss")) == (1, record()["ss"])


@every_coupling
def test_an_interrupt_waits_at_most_1000_cycles(coupling):
    """`measured` bounds the engine's blocks in every other test. Here a real timer agrees."""
    ending = interrupted(design(coupling), [KEYGEN, DECAPS], plan())
    assert is_right(ending)
    assert seen(ending).interrupts > 50
    assert seen(ending).longest_gap <= PERIOD + 1000


@every_coupling
def test_a_handler_may_read_the_status_and_the_properties(coupling):
    """On the bus, some interrupts fall between the call's store of rs1 and its instruction."""
    # Until the first call starts, the firmware has the custom instructions turned off.
    memory = plan(Action.LOOK, first=6, period=251)
    assert is_right(interrupted(design(coupling), [ENCAPS, DECAPS, NEXT], memory))


@every_coupling
@pytest.mark.parametrize(
    "action", [Action.WIPE, Action.OVERWRITE, Action.RECEIVE], ids=lambda item: item.name
)
def test_a_bare_instruction_fails_the_call_but_not_the_next(coupling, action):
    for interrupt in (2, 5):
        ending = interrupted(design(coupling), [DECAPS, NEXT], plan(action, interrupt, 1))
        ending.run.checked()
        assert ending.statuses == [-1, 0]
        assert not any(ending.buffers["key"])
        assert ending.buffers["next"] == record()["ss"]


@pytest.mark.parametrize("coupling", ["dma", "si-mem"])
def test_a_handler_may_read_a_cache_line_that_it_shares_with_an_output(coupling):
    """It reads just behind the ciphertext. The CPU then reads that line through its cache."""
    chosen, start = design(coupling), SCHEME.sizes["ct"] // 32 * 32
    line = firmware(chosen).address("buffers") + start
    ending = interrupted(chosen, [ENCAPS], plan(Action.READ_LINE, period=307, line=line))
    assert is_right(ending)
    assert seen(ending).line.startswith(record()["ct"][start:])


def left_by_handlers(chosen, operation, **settings):
    """Where secrets remain. Later frames overwrite earlier ones, so one period may leave none."""
    pair, found = residue.pairs_of(SCHEME)[operation], set()
    for period in (499, 997):
        memory = plan(Action.SAVE_DEEPLY, period=period, **settings)
        options = {"memory": memory, "cycle_limit": CYCLE_LIMIT}
        endings = residue.run_pair(chosen, SCHEME, firmware(chosen), pair, **options)
        assert seen(endings[0]).interrupts > 5
        found.update(residue.in_ram(endings))
    return found


@every_coupling
@pytest.mark.parametrize("offload", ["full", "hash"])
def test_a_call_erases_what_a_handler_has_saved_on_its_stack(coupling, offload):
    operation = "encaps" if offload == "full" else "decaps"
    assert left_by_handlers(design(coupling, offload), operation, frame_bytes=384) == set()


def test_the_user_can_raise_the_depth_that_is_erased():
    chosen = design("si", "hash")
    assert left_by_handlers(chosen, "decaps", frame_bytes=3000) == {"stack"}
    assert left_by_handlers(chosen, "decaps", frame_bytes=3000, erased_bytes=3200) == set()
