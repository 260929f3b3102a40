"""Seeded random instructions, malformed ones among them, on the bare engine and every coupling."""

import functools
import struct
from dataclasses import replace

import pytest

from benches.engine_bench import FULL, Program, cause_of
from benches.random_streams import FUNCTION_IDS, Issue, Receive, Send, stream
from kemsoc.cores.control.command import instructions
from kemsoc.firmware.catalogue import DEFAULT_SCHEME, SCHEMES
from kemsoc.firmware.toolchain import build
from kemsoc.firmware.toolchain.recipe import Recipe
from kemsoc.isa import disassembler, fields, limits, table
from kemsoc.isa.choices import Cause, Unit
from kemsoc.isa.encoding import Flow
from kemsoc.sim import machines
from kemsoc.sim.runner import Options
from kemsoc.soc.cfu import engine_spec
from kemsoc.soc.design import design
from running.on_soc import ENGINE_COUPLINGS, FIRMWARE, case, label

EPISODES = 60
SEEDS = range(8)
_MOST_STEPS, _MOST_BYTES = 1 << 13, 1 << 19
_POST, _CALL, _SEND, _RECEIVE = range(1, 5)
_SYNC = table.BY_NAME["sync"].function_id
_GIVE_STATUS = {table.BY_NAME[name].function_id for name in ("status", "sync", "wipe")}
_WAITS = {table.BY_NAME[name].function_id for name in limits.WAITS}
_ALWAYS_VALID = fields.STATUS_CAUSE.mask | fields.STATUS_OPEN.mask | fields.STATUS_CULPRIT.mask


def seeds(quick):
    return [case(seed, quick=seed < quick) for seed in SEEDS]


def settled(step, result):
    """A result, less the status bits that depend on how far the engine has got."""
    if isinstance(step, Issue) and step.function_id in _WAITS:
        return result & ~1
    if not isinstance(step, Issue) or step.function_id not in _GIVE_STATUS:
        return result
    has_waited = step.function_id == _SYNC and not result & fields.STATUS_OPEN.mask
    return result if has_waited else result & _ALWAYS_VALID


def add_step(program, step):
    """Return a function that gives the step's result after the run, or None."""
    match step:
        case Issue(function_id, rs1, rs2, reads):
            result = program.raw(function_id, rs1, rs2)
            return result if reads else None
        case Send(data):
            for low, high in struct.iter_unpack("<II", data + bytes(-len(data) % 8)):
                program.put(low=low, high=high)
            return None
        case Receive(length):
            words = [program.get() for _ in range(-(-length // 4))]
            return lambda: b"".join(word().to_bytes(4, "little") for word in words)[:length]


def on_the_bench(spec, steps, stall_seed=0):
    """Results by step. The bench fails if an answer is missing, spare or 3 million cycles late."""
    program = Program()
    results = {place: add_step(program, step) for place, step in enumerate(steps)}
    program.run(spec, stall_seed)
    return {place: settled(steps[place], result()) for place, result in results.items() if result}


@functools.cache
def firmware(chosen):
    cases = " ".join(f"X({number})" for number in FUNCTION_IDS)
    header = f"#define FUNCTION_IDS(X) {cases}\n"
    header += f"#define MOST_STEPS {_MOST_STEPS}\n#define MOST_BYTES {_MOST_BYTES}\n"
    sources, ram_bytes = [FIRMWARE / "links/stream.c"], machines.ram_bytes(chosen)
    schemes = [SCHEMES[DEFAULT_SCHEME]]
    return build.build(Recipe(chosen, schemes, sources, ram_bytes, files={"stream.h": header}))


def on_a_coupling(chosen, steps):
    """Payload lies at every alignment, with zeros behind it."""
    rows, payload = [], bytearray()
    for step in steps:
        match step:
            case Issue(function_id, rs1, rs2, reads):
                rows.append((_CALL if reads else _POST, function_id, rs1, rs2))
            case Send(data):
                rows.append((_SEND, 0, len(payload), len(data)))
                payload += data + bytes(8)
            case Receive(length):
                rows.append((_RECEIVE, 0, len(payload), length))
                # A refused get returns zeros, and a refused receive writes nothing.
                payload += (b"\0" if chosen.has_mover else b"\xa5") * length + bytes(8)
    memory = {"steps": b"".join(struct.pack("<4I", *row) for row in rows), "bytes": payload}
    run = machines.simulate(chosen, firmware(chosen), Options(memory=memory)).checked()

    received, results = run.read("bytes"), {}
    for place, (kind, _, rs1, rs2) in enumerate(struct.iter_unpack("<4I", run.read("steps"))):
        if kind == _CALL:
            results[place] = settled(steps[place], rs2)
        elif kind == _RECEIVE:
            results[place] = received[rs1 : rs1 + rs2]
    return results


def assert_same(steps, expected, found):
    assert found.keys() == expected.keys()
    for place, result in expected.items():
        if found[place] != result:
            before = [step for step in steps[: place + 1] if isinstance(step, Issue)][-45:]
            listing = "\n".join(disassembler.describe(*step[:3]) for step in before)
            pytest.fail(f"step {place} gave {found[place]} and not {result}, after\n{listing}")


@pytest.mark.parametrize("seed", seeds(quick=1))
def test_no_stream_hangs_the_engine_and_back_pressure_changes_no_result(seed):
    steps = stream(FULL, seed, EPISODES)
    assert_same(steps, on_the_bench(FULL, steps), on_the_bench(FULL, steps, stall_seed=seed + 1))


def accepted_commands(spec, steps):
    """The causes that the status word showed, and the commands that made an idle engine busy."""
    program, probes = Program(), []
    for step in steps:
        if isinstance(step, Issue):
            before = program.sync()
            add_step(program, step)
            probes.append((step.function_id, before, program.status()))
        else:
            add_step(program, step)
    program.run(spec, expect=None)
    causes = {cause_of(after()) for *_, after in probes}
    assert causes >= {Cause.NONE, Cause.BAD_OPERAND, Cause.HASH_ORDER}
    return causes, {
        table.BY_ID[number].name
        for number, before, after in probes
        if not before() & fields.STATUS_OPEN.mask and after() & fields.STATUS_BUSY.mask
    }


def test_the_streams_get_every_command_accepted():
    missing = {row.name for row in instructions(FULL) if row.flow is Flow.QUEUED}
    unseen = {Cause.UNKNOWN_INSTRUCTION}
    for seed in SEEDS:
        if missing or unseen:
            causes, accepted = accepted_commands(FULL, stream(FULL, seed, EPISODES))
            missing -= accepted
            unseen -= causes
    assert missing == set()
    assert unseen == set()


@pytest.mark.parametrize("seed", seeds(quick=1))
@pytest.mark.parametrize(
    "chosen",
    [
        *map(design, ENGINE_COUPLINGS),
        pytest.param(replace(design("zynq"), units=frozenset(Unit)), marks=pytest.mark.slow),
    ],
    ids=label,
)
def test_every_coupling_gives_the_results_of_the_bare_engine(chosen, seed):
    spec = engine_spec(chosen)
    # A mover refuses a buffer of the wrong size as a whole, where puts and gets would go on.
    steps = stream(spec, seed, EPISODES, damages_payload=not chosen.has_mover)
    expected = on_the_bench(spec, steps)
    assert len({result for result in expected.values() if isinstance(result, bytes)}) > 2 * EPISODES
    assert_same(steps, expected, on_a_coupling(chosen, steps))
