"""Residues modulo a long p, for tests that run the engine and its model in lockstep."""

import struct

from benches.engine_lockstep import Lockstep
from kemsoc.isa.choices import Port

# The prime of ML-DSA, and a root of order 512.
P, ROOT = 8380417, 1753
PLAIN = {"reflects": 0, "power": 0}


class LongLockstep(Lockstep):
    """It starts in a ring of 256 coefficients, modulo P."""

    def __init__(self, *arguments, **options):
        super().__init__(*arguments, **options)
        self.ring(n=256, q=2)
        self.roots_long(root=ROOT, p=P)

    def fill_long(self, d, values):
        data = struct.pack(f"<{len(values)}i", *values)
        self.load_long(d=d, width=32, port=Port.CPU, length=len(data), payload=data, **PLAIN)

    def random_residues(self):
        return self.random.choices(range(self.model.long_p), k=self.model.n)

    def show_long(self, a):
        self.store_long(a=a, width=24, length=3 * self.model.n, **PLAIN)
