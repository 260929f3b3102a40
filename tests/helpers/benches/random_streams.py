"""Instruction streams made from the table alone: mostly well-formed, and damaged here and there."""

import random
from typing import NamedTuple

from kemsoc.isa import choices, table
from kemsoc.isa.choices import Format, Port
from kemsoc.isa.encoding import FUNCTION_ID_BITS, Flow, Limit, Stream

_FREE_IDS = [number for number in range(1 << FUNCTION_ID_BITS) if table.lookup(number) is None]
FUNCTION_IDS = [*table.BY_ID, *_FREE_IDS[::40], _FREE_IDS[-1]]

# So few that nearly every command depends on one that is still running.
_REGISTERS = 4
_COMMANDS = 25
_LONGEST_PAYLOAD = 2048


class Issue(NamedTuple):
    """With `reads`, the result counts. No coupling but `si` can then pass rs2."""

    function_id: int
    rs1: int = 0
    rs2: int = 0
    reads: bool = False


class Send(NamedTuple):
    data: bytes


class Receive(NamedTuple):
    length: int


def stream(spec, seed, episodes, damages_payload=True):
    """Each episode fills some registers, runs random commands, reads the registers and wipes."""
    maker = _Maker(spec, random.Random(seed), damages_payload)
    steps = [step for _ in range(episodes) for step in maker.episode()]
    # The status shows only an episode's first error, and by chance that is seldom an unknown id.
    return [*steps, Issue(_FREE_IDS[0]), *maker.issue(table.BY_NAME["wipe"])]


class _Maker:
    def __init__(self, spec, generator, damages_payload):
        self.spec, self.random, self.n = spec, generator, 0
        self.damages_payload = damages_payload
        self.rows = [row for row in table.INSTRUCTIONS if spec.has(*row.units)]
        self.queued = [row for row in self.rows if row.flow is Flow.QUEUED]
        # Among these are all that later commands build on: the hash, the roots and so on.
        self.preparing = [
            row
            for row in self.queued
            if not any(field.writes or field.name == "length" for field in row.fields)
        ]

    def episode(self):
        pick, chance = self.random.choice, self.random.random
        sizes = (64, 64, 128, self.random.randint(2, 16), self.random.randint(2, 130))
        self.n = n = self.spec.capacity - pick([0, 1]) if chance() < 0.03 else pick(sizes)
        if table.BY_NAME["ring_prime"] in self.rows and chance() < 0.3:
            q = pick([3, 4591, self.random.randrange(3, 1 << 14, 2)])
            yield from self.issue(table.BY_NAME["ring_prime"], n=n, q=q)
        else:
            yield from self.issue(table.BY_NAME["ring"], n=n, q=2 << pick(range(16)))

        whole = {"format": Format.BITS, "width": 16, "port": Port.CPU, "count": n, "length": 2 * n}
        for register in range(_REGISTERS):
            yield from self.issue(table.BY_NAME["load"], d=register, **whole)
        for row in self.preparing:
            if chance() < 0.6:
                yield from self.issue(row)
        for _ in range(_COMMANDS):
            if chance() < 0.85:
                yield from self.issue(pick(self.queued), damage=0.15)
            elif chance() < 0.7:
                yield from self.issue(pick(table.INSTRUCTIONS), damage=0.3)
            else:
                yield Issue(pick(FUNCTION_IDS), *(self.random.getrandbits(32) for _ in range(2)))
        # The others end in mid-operation.
        if chance() < 0.9:
            for register in range(_REGISTERS):
                yield from self.issue(table.BY_NAME["store"], a=register, **whole)
            yield from self.issue(table.BY_NAME["sync"])
        yield from self.issue(table.BY_NAME["wipe"])

    def issue(self, row, damage=0.0, **values):
        """One instruction with its payload. `damage` is the chance of a fault in either."""
        drawn = {field.name: self.value(field) for field in row.fields}
        function_id, rs1, rs2 = row.encode(**drawn | values)
        if self.random.random() < damage:
            rs2, rs1 = divmod((rs2 << 32 | rs1) ^ 1 << self.random.randrange(64), 1 << 32)
        yield Issue(function_id, rs1, rs2, reads=row.returns and rs2 == 0)

        fields = {field.name: field.extract(rs1, rs2) for field in row.fields}
        if fields.get("port", 0) not in list(Port) or not (way := table.transfer_of(row, fields)):
            return
        length, sends = fields["length"], way is Stream.IN
        if self.damages_payload:
            length = min(length, _LONGEST_PAYLOAD)
        if self.damages_payload and self.random.random() < damage / 3:
            length = max(0, length + self.random.choice([-8, 8, 8, 100]))
            sends ^= self.random.random() < 0.2
        if length:
            yield Send(self.random.randbytes(length)) if sends else Receive(length)

    def value(self, field):
        """In the field's range, and often at its edge. Rules that span fields are left to luck."""
        pick, between = self.random.choice, self.random.randint
        if field.choices:
            offered = [item for item in field.choices if self.spec.has(*choices.units_for(item))]
            return pick(offered or field.choices)
        if field.maximum is Limit.LAST_REGISTER:
            return between(
                0, _REGISTERS - 1 if self.random.random() < 0.95 else self.spec.registers - 1
            )
        if field.signed:
            half = 1 << field.bits - 1
            return pick([-half, half - 1, between(-3, 3), between(-half, half - 1)])

        lowest, highest = field.minimum, (1 << field.bits) - 1
        if isinstance(field.maximum, Limit):
            highest = min(highest, self.n - (field.maximum is Limit.LAST_INDEX))
        elif field.maximum is not None:
            highest = field.maximum
        if field.name == "length" and self.random.random() < 0.98:
            highest = 4 * self.n
        small = between(0, 1 << between(0, 4))
        wanted = pick(
            [lowest, highest, small, small, 1 << small, between(lowest, max(lowest, highest))]
        )
        wanted = max(lowest, min(wanted, highest))
        # Long binary products would take most of a stream's time. Flipped bits still make a few.
        return lowest + wanted % lowest if field.name == "degree" else wanted
