"""The C tables of firmware/apps/served.h, which say what a board does for each of its schemes."""

import hashlib
import json
from collections.abc import Iterable, Sequence

from kemsoc.firmware import known_answers
from kemsoc.firmware.kinds.description import Coins, Command, Length, mask
from kemsoc.firmware.kinds.jobs import Job
from kemsoc.firmware.native import kat_seed
from kemsoc.firmware.scheme import Generator, Scheme
from kemsoc.support.templates import c_array, c_bytes

_ALIGNMENT = 32
_STATUS_FAILED = 0x8D


def board_order(schemes: Iterable[Scheme]) -> list[Scheme]:
    """The schemes in the order in which a board numbers them."""
    return sorted(schemes, key=lambda scheme: scheme.kind.place)


def longest_request(kin: Sequence[Scheme]) -> int:
    """The longest payload of any command, with each field as long as any of these schemes has it.

    The schemes are of one kind.
    """
    requests = (s.kind.inputs(c.operations, c.coins) for s in kin for c in s.kind.commands(s))
    lengths = (sum(max(s.kind.room(s, name) for s in kin) for name in names) for names in requests)
    return max(lengths, default=0)


def headers(schemes: Sequence[Scheme], has_engine: bool, banner: str) -> dict[str, str]:
    sizes = [_sizes(scheme) for scheme in schemes]
    area = max(_area(scheme, has_engine) for scheme in schemes)
    draws = any(map(_draws, schemes))
    return {
        "served_sizes.h": (
            f"#pragma once\n#define SCHEME_COUNT {len(schemes)}\n#define SERVED_BYTES {area}\n"
            f"#define SERVED_DRAW_COINS {int(draws)}\n"
            f'#define SELF_TEST_BUILD "{banner}"\n'
            f"typedef uint{16 if max(map(max, sizes)) < 2**16 else 32}_t buffer_size;\n"
        ),
        "served_tables.h": _tables(board_order(schemes), has_engine),
    }


def first_digest(scheme: Scheme, has_engine: bool) -> bytes:
    """The digest that the self-test expects of the outputs, as they lie in their buffers."""
    kind, job = scheme.kind, known_answers.boot_job(scheme, has_engine)[0]
    answers = known_answers.boot_answers(scheme, job)
    names = kind.outputs(job.operations, Coins.OF_RECORD)
    outputs = (kind.packed(scheme, name, answers[kind.field_of(name)]) for name in names)
    return hashlib.sha3_256(b"".join(outputs)).digest()


def _tables(schemes: Sequence[Scheme], has_engine: bool) -> str:
    lists: dict[tuple[str, str], str] = {}

    def shared(c_type: str, items: Iterable[str]) -> str:
        """The name of an array of these items. Schemes share equal arrays, to save RAM."""
        return lists.setdefault((c_type, c_array(items)), f"list_{len(lists)}")

    rows = []
    for scheme in schemes:
        kind, kin = scheme.kind, [other for other in schemes if other.kind is scheme.kind]
        job, remark = known_answers.boot_job(scheme, has_engine)
        commands = [_command(scheme, command) for command in kind.commands(scheme)]
        refusals = [(item.status, item.reply) for item in kind.refusals] + [(0, _STATUS_FAILED)]
        first_answer = (
            _seed_name(scheme.generator) if _draws(scheme) else "NULL",
            shared("served_input", [*_inputs(scheme, job), "{0}"]),
            shared("char *const", _labels(scheme, job, remark)),
            mask(job.operations, kind.operations),
            mask(kind.outputs(job.operations, Coins.OF_RECORD), kind.buffers),
            mask(_written(scheme, job.operations, Coins.OF_RECORD), kind.buffers),
            c_bytes(first_digest(scheme, has_engine)),
        )
        row = (
            json.dumps(scheme.name),
            scheme.generator.seeder if _draws(scheme) else "NULL",
            f"{(kin[0] if kind.shares_code else scheme).identifier}_operations",
            shared("served_command", [*commands, "{0}"]),
            shared("served_refusal", map(c_array, refusals)),
            longest_request(kin),
            c_array(_sizes(scheme)),
            c_array(first_answer),
        )
        rows.append(c_array(row))
    lines = [
        '#include "operation_tables.h"',
        '#include "random/known_answer.h"',
        *(f"const uint8_t {_seed_name(g)}[] = {c_bytes(kat_seed(0, g))};" for g in Generator),
        *(f"static const {c_type} {name}[] = {items};" for (c_type, items), name in lists.items()),
        f"const served_scheme served_schemes[] = {c_array(rows)};",
    ]
    return "\n".join(lines) + "\n"


def _seed_name(generator: Generator) -> str:
    return f"self_test_seed_{generator.name.lower()}"


def _draws(scheme: Scheme) -> bool:
    return any(operation.draws for operation in scheme.kind.operations.values())


def _sizes(scheme: Scheme) -> list[int]:
    return [scheme.kind.room(scheme, name) for name in scheme.kind.buffers]


def _written(scheme: Scheme, operations: Sequence[str], coins: Coins) -> set[str]:
    drawn = (f"{name}_coins" for name in operations if scheme.kind.operations[name].draws)
    return {*scheme.kind.outputs(operations, coins), *drawn}


def _used(scheme: Scheme, command: Command) -> set[str]:
    request = scheme.kind.inputs(command.operations, command.coins)
    return _written(scheme, command.operations, command.coins).union(request)


def _area(scheme: Scheme, has_engine: bool) -> int:
    """The bytes of buffers that any command needs, or the self-test, whose inputs are constants."""
    job, _ = known_answers.boot_job(scheme, has_engine)
    uses = [_used(scheme, command) for command in scheme.kind.commands(scheme)]
    uses.append(_written(scheme, job.operations, Coins.OF_RECORD))
    rooms = ([scheme.kind.room(scheme, name) for name in used] for used in uses)
    return max(sum(room + -room % _ALIGNMENT for room in row) for row in rooms)


def _command(scheme: Scheme, command: Command) -> str:
    kind = scheme.kind
    request = kind.inputs(command.operations, command.coins)
    varying = [name for name in request if kind.buffers[name].length is Length.VARYING]
    assert len(varying) <= 1, "only one field of a request may vary in length"
    fields = (
        command.code,
        int(command.coins),
        list(kind.buffers).index(varying[0]) if varying else "MOST_BUFFERS",
        mask(command.operations, kind.operations),
        mask(request, kind.buffers),
        mask(kind.reply(command), kind.buffers),
        mask(_used(scheme, command), kind.buffers),
    )
    return c_array(fields)


def _inputs(scheme: Scheme, job: Job) -> Iterable[str]:
    for name, contents in job.inputs.items():
        held = scheme.kind.packed(scheme, name, contents)
        place = list(scheme.kind.buffers).index(name)
        yield c_array([f"(const uint8_t[]){c_bytes(held or bytes(1))}", len(held), place])


def _labels(scheme: Scheme, job: Job, remark: str) -> Iterable[str]:
    """The text before each count in a line such as "cycles: keygen 5525, encaps 6546"."""
    separator = f"{remark}:"
    for name in (name for name in scheme.kind.operations if name in job.operations):
        if name in scheme.operations:
            yield json.dumps(f"{separator} {name} ")
            separator = ","
        else:
            yield "NULL"
