"""Run the same commands on the engine's Verilog and on the integer model."""

import random
import struct
from collections import deque

from benches.engine_bench import MEDIUM, Program
from kemsoc.isa import limits, table
from kemsoc.isa.choices import Format, Port
from kemsoc.isa.encoding import Stream
from kemsoc.isa.fields import STATUS_SINGULAR
from kemsoc.isa.model.engine import EngineModel
from kemsoc.isa.model.ntt import root_table


class Lockstep:
    """Each instruction is a method that goes to both. `check` compares every byte returned.

    With `runs_ahead`, payload crosses at random later times, as far as the rules allow. With
    `has_mover`, most of it goes through RAM, at any alignment.
    """

    def __init__(self, seed=0, runs_ahead=False, has_mover=False):
        self.random = random.Random(seed)
        self.program = Program()
        self.model = EngineModel()
        self._expected = []
        self._runs_ahead, self._has_mover = runs_ahead, has_mover
        self._open = deque()
        self._room = 0

    def __getattr__(self, name):
        def issue(payload=None, **fields):
            row = table.BY_NAME[name]
            self._make_room()
            self.program.raw(*row.encode(**fields))
            extra = {} if payload is None else {"payload": payload}
            expected = getattr(self.model, name)(**fields, **extra)
            if way := table.transfer_of(row, {"length": 0} | fields):
                label = f"{name} {fields} n={self.model.n}"
                self._open.append((way, payload if way is Stream.IN else expected, label))
            while self._open and not (self._runs_ahead and self.random.random() < 0.8):
                self._close_oldest()

        return issue

    def _make_room(self):
        if not self._runs_ahead:
            return
        if len(self._open) == limits.MOST_TRANSFERS:
            self._close_oldest()
        if self._room == 0:
            while self._could_hold_up():
                self._close_oldest()
            self.program.until("wait_room")
            self._room = limits.ROOM
        self._room -= 1

    def _could_hold_up(self):
        words = sum(-(-len(data) // 4) for _, data, _ in self._open)
        return 4 * words > limits.OUTPUT_BYTES or any(way is Stream.IN for way, *_ in self._open)

    def _close_oldest(self):
        way, data, label = self._open.popleft()
        program, offset = self.program, self.random.randrange(4) if self._runs_ahead else 0
        by_mover = self._has_mover and self.random.random() < 0.8
        if way is Stream.OUT:
            length = len(data)
            received = program.to_ram(length, offset) if by_mover else program.receive(length)
            self._expected.append((label, received, data))
        elif by_mover:
            program.from_ram(data, offset)
        else:
            program.send(data)

    def _close_all(self):
        while self._open:
            self._close_oldest()
        if self._has_mover:
            self.program.until("wait_moved")

    def fill(self, d, values):
        data = struct.pack(f"<{len(values)}h", *values)
        shape = {"count": len(values), "length": len(data), "port": Port.CPU}
        self.load(d=d, format=Format.BITS, width=16, payload=data, **shape)

    def fill_randomly(self, d, lowest=-(1 << 15), highest=(1 << 15) - 1):
        self.fill(d, self.random.choices(range(lowest, highest + 1), k=self.model.n))

    def show(self, a):
        n = self.model.n
        self.store(a=a, format=Format.BITS, width=16, port=Port.CPU, count=n, length=2 * n)

    def set_roots(self, a, p, z, pairs=0):
        self.fill(a, root_table(z, self.model.n >> pairs, p))
        self.roots(a=a, pairs=pairs, p=p)

    def show_singular(self):
        self.show_status(STATUS_SINGULAR)

    def show_status(self, field):
        self._close_all()
        status = self.program.sync()
        self._expected.append(
            (
                f"{field.name} n={self.model.n}",
                lambda: bytes([field.extract(status(), 0)]),
                bytes([getattr(self.model, field.name)]),
            )
        )

    def wipe(self):
        self._close_all()
        self.program.wipe()
        self.model = EngineModel()

    def check(self, spec=MEDIUM, stall_seed=0, inspect=False):
        self._close_all()
        self.program.run(spec, stall_seed, inspect)
        assert self._expected
        for label, received, expected in self._expected:
            assert received().hex() == expected.hex(), label
