"""A refusal names its field. The words follow the rules that the engine's Verilog applies."""

import random
import struct
from dataclasses import replace

import pytest

from benches.engine_bench import FULL, Program, cause_of
from kemsoc import api
from kemsoc.isa import choices, limits, table
from kemsoc.isa.choices import Cause, Unit
from kemsoc.isa.encoding import Flow
from kemsoc.isa.fields import STATUS_CULPRIT
from kemsoc.sim.analysis.history import History
from kemsoc.soc.design import design

EVERY_UNIT = replace(design(), units=frozenset(Unit))
RINGS = [("ring", n, 2048) for n in (16, 24, 64, 101, 256, 512)] + [("ring_prime", 64, 4591)]


def encoded(name, **fields):
    return table.BY_NAME[name].encode(**fields)


def history(*instructions, chosen=EVERY_UNIT):
    return History(chosen, b"".join(struct.pack("=3I", *entry) for entry in instructions))


def near_the_limits(row, n, generator):
    """Operands that are mostly legal, so that each rule is often the only one broken."""
    values = {}
    for field in row.fields:
        lowest = field.minimum
        edges = [lowest - 1, n - 1, n, n + 1, n // 8, 15, 16, 127, 128, 1024, 1025, -1]
        edges += [field.maximum, field.maximum + 1] if isinstance(field.maximum, int) else []
        usual = field.choices or range(lowest, lowest + 5)
        value = generator.choice(edges if generator.random() < 0.2 else usual)
        values[field.name] = value % (1 << field.bits - field.signed)
    function_id, *operands = row.encode(**values)
    if generator.random() < 0.1:
        operands[generator.randrange(2)] |= 1 << generator.randrange(32)
    return function_id, *operands


def test_a_rule_is_named_just_when_the_engine_refuses_an_operand(monkeypatch):
    monkeypatch.setattr("kemsoc.sim.analysis.history.engine_spec", lambda _design: FULL)
    generator, program, trials = random.Random(1), Program(), []
    for row in (row for row in table.INSTRUCTIONS if row.fields and row.flow is not Flow.PAYLOAD):
        for name, n, q in RINGS * 6:
            sent = encoded(name, n=n, q=q), near_the_limits(row, n, generator)
            for instruction in sent:
                program.raw(*instruction)
            trials.append((sent, program.status()))
            program.wipe()
    program.run(FULL, expect=None)
    refused = [cause_of(status()) is Cause.BAD_OPERAND for _, status in trials]
    assert len(trials) / 4 < sum(refused) < len(trials) * 3 / 4
    for (sent, _), is_refused in zip(trials, refused, strict=True):
        assert bool(history(*sent).last_refusal()) == is_refused, sent


@pytest.mark.parametrize(
    ("instruction", "ending"),
    [
        (encoded("ring", n=64, q=100), "ring n=64 q=100: q is 100, and must be a power of two"),
        (encoded("place", index=101), "index is 101, and must be from 0 to 100 (n - 1)"),
        (encoded("multiply", d=1, b=1), "d is 1, and must be another register than b"),
        (encoded("reduce"), "the ring's n is 101, and must be a power of two from 64 up"),
        (encoded("scale", modulus=2), "must be one of 0 (q), 1 (three), 3 (word)"),
        ((encoded("shift")[0], 0, 4), "rs2 has the reserved bits 0x00000004 set, which must be 0"),
    ],
)
def test_the_field_its_value_and_the_rule(instruction, ending):
    assert history(encoded("ring", n=101, q=2048), instruction).last_refusal().endswith(ending)


def test_only_the_instructions_of_a_call_are_held_to_its_units():
    bare = encoded("sort", width=2)
    in_call = (bare[0] ^ limits.IN_CALL, *bare[1:])
    assert history(bare).of_calls().beyond(frozenset()) is None
    assert "SORTER" in history(bare, in_call).of_calls().beyond(frozenset())


def test_the_zynq_names_the_field_too(tmp_path):
    source = tmp_path / "main.c"
    source.write_text('#include "engine.h"\nint main(void) { engine_ring(5000, 2048); }\n')
    with pytest.raises(api.RunError, match="n is 5000, and must be from 2 to 1024"):
        api.run(source, coupling="zynq")


def test_the_status_word_has_the_first_error_since_the_last_wipe():
    erased, first, second = (encoded("ring", n=64, q=q) for q in (3, 5, 7))
    status = first[0] << STATUS_CULPRIT.lsb | Cause.BAD_OPERAND
    assert "q is 5" in history(erased, encoded("wipe"), first, second).error(status)


@pytest.mark.parametrize(
    ("instruction", "unit"),
    [
        (encoded("sort", width=2), Unit.SORTER),
        (encoded("hash_init", function=choices.Hash.SHA512), Unit.SHA512),
        (encoded("store", width=1, count=1, length=1, port=choices.Port.COMPARE), Unit.COMPARATOR),
        (encoded("invert", modulus=choices.Modulus.THREE), Unit.INVERTER),
    ],
)
def test_a_missing_unit_is_named(instruction, unit):
    others, ring = frozenset(Unit) - {unit}, encoded("ring", n=64, q=2048)
    assert history(instruction).beyond(frozenset(Unit)) is None
    assert history(instruction).beyond(others).endswith(f"needs the unit {unit.name}")
    lacking = history(ring, instruction, chosen=replace(design(), units=others))
    assert lacking.last_refusal().endswith(f"{unit.name}, which this engine lacks")
