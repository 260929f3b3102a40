"""Run the same commands on the engine's Verilog and on the integer model."""

import random
import struct

from engine_bench import MEDIUM, Program
from kemsoc.isa import table
from kemsoc.isa.model.engine import EngineModel
from kemsoc.isa.model.ntt import root_table
from kemsoc.isa.table import Format, Port


class Lockstep:
    """Each instruction is a method that goes to both. `check` compares every byte returned."""

    def __init__(self, seed=0):
        self.random = random.Random(seed)
        self.program = Program()
        self.model = EngineModel()
        self._expected = []

    def __getattr__(self, name):
        def issue(payload=None, **fields):
            self.program.raw(*table.BY_NAME[name].encode(**fields))
            if payload is not None:
                self.program.send(payload)
            extra = {} if payload is None else {"payload": payload}
            expected = getattr(self.model, name)(**fields, **extra)
            if expected is not None:
                received = self.program.receive(fields["length"])
                self._expected.append((f"{name} {fields} n={self.model.n}", received, expected))

        return issue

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
        self.show_status(table.STATUS_SINGULAR)

    def show_status(self, field):
        status = self.program.sync()
        self._expected.append(
            (
                f"{field.name} n={self.model.n}",
                lambda: bytes([field.extract(status(), 0)]),
                bytes([getattr(self.model, field.name)]),
            )
        )

    def wipe(self):
        self.program.wipe()
        self.model = EngineModel()

    def check(self, spec=MEDIUM, stall_seed=0, inspect=False):
        self.program.run(spec, stall_seed, inspect)
        assert self._expected
        for label, received, expected in self._expected:
            assert received().hex() == expected.hex(), label
