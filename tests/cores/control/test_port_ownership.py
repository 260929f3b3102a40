"""A call of the library owns the engine: nothing else can change its result unnoticed."""

import struct

import pytest

from benches.engine_bench import MEDIUM, Program, cause_of
from kemsoc.cores.control.command import instructions
from kemsoc.isa import limits, table
from kemsoc.isa.choices import Cause, Format, Modulus, Port, Property

VALUES = [3, -1, 4, 1, -5, 9, 2, 6]
SHAPE = {"format": Format.BITS, "width": 16, "port": Port.CPU, "count": 8, "length": 16}


def in_call(program, name, **fields):
    function_id, rs1, rs2 = table.BY_NAME[name].encode(**fields)
    return program.raw(function_id ^ limits.IN_CALL, rs1, rs2)


def call(program, meanwhile=lambda: None):
    """Doubles VALUES, unless F is set. Returns them and the status, for after the run."""
    in_call(program, "ring", n=8, q=1 << 16)
    in_call(program, "load", d=0, **SHAPE)
    program.send(struct.pack("<8h", *VALUES))
    meanwhile()
    in_call(program, "scale", d=1, a=0, factor=2, modulus=Modulus.WORD)
    in_call(program, "select", d=2, a=1, b=0)
    in_call(program, "store", a=2, **SHAPE)
    data, status = program.receive(16), in_call(program, "wipe")
    return lambda: (list(struct.unpack("<8h", data())), cause_of(status()))


DOUBLED = [2 * value for value in VALUES]


def test_every_bare_instruction_that_has_an_effect_makes_a_call_fail_and_leaves_the_next_alone():
    program, outcomes = Program(), {}
    for row in instructions(MEDIUM):
        outcomes[row.name] = call(program, getattr(program, row.name)), call(program)
    program.run(MEDIUM)
    others = dict.fromkeys(("status", "identify", *limits.WAITS), Cause.NONE)
    others |= {"put": Cause.NOTHING_TO_PUT, "get": Cause.NOTHING_TO_GET}
    for name, (interrupted, following) in outcomes.items():
        assert interrupted() == (DOUBLED, others.get(name, Cause.INTRUSION)), name
        assert following() == (DOUBLED, Cause.NONE), name


def test_a_stray_put_inside_a_transfer_makes_a_call_fail():
    program = Program()
    in_call(program, "ring", n=8, q=1 << 16)
    in_call(program, "load", d=0, **SHAPE)
    program.put()
    program.send(bytes(16))
    status = in_call(program, "wipe")
    program.run(MEDIUM)
    assert cause_of(status()) == Cause.NOTHING_TO_PUT


def set_the_flag(program):
    program.ring(n=8, q=2)
    program.check_scalar(value=1)


def leave_a_transfer_open(program):
    program.ring(n=8, q=2)
    program.store(a=0, **SHAPE)


def leave_an_error(program):
    program.get()


@pytest.mark.parametrize("before", [set_the_flag, leave_a_transfer_open, leave_an_error])
def test_a_call_starts_from_a_wiped_engine(before):
    program = Program()
    before(program)
    outcome = call(program)
    program.run(MEDIUM, stall_seed=1)
    assert outcome() == (DOUBLED, Cause.NONE)


def test_an_unknown_id_does_not_take_the_engine():
    program = Program()
    program.raw(714)
    status = program.wipe()
    program.run(MEDIUM)
    assert cause_of(status()) == Cause.UNKNOWN_INSTRUCTION


def test_a_call_does_not_wait_for_a_wipe_of_an_unused_engine():
    program = Program()
    program.identify(property=Property.MAGIC)
    program.status()
    call(program)
    program.run(MEDIUM)
    assert program.cycles[2] == program.cycles[1] + 1
