"""The engine's emitted Verilog in Verilator, driven one instruction at a time."""

import functools
import struct
import sys
from array import array
from dataclasses import replace
from itertools import chain
from pathlib import Path

import pytest

from kemsoc.cores.base import EngineSpec
from kemsoc.firmware.catalogue import SCHEMES
from kemsoc.firmware.fitting import equipped
from kemsoc.isa import table
from kemsoc.isa.choices import Cause, Format, Port, Unit
from kemsoc.isa.fields import STATUS_CAUSE
from kemsoc.sim.engine import library as engines
from kemsoc.soc.cfu import engine_spec
from kemsoc.soc.design import design
from kemsoc.support import cache, tools


def engine_of(scheme):
    """The engine that `si` simulates this scheme on. Other tests have built it."""
    return engine_spec(equipped(design(), SCHEMES[scheme]))


# Each spec costs 5 to 30 seconds to build, so the default suite shares these few. A cycle of FULL
# takes four times as long as one of MEDIUM, so a long test of one unit takes a smaller engine.
MEDIUM = EngineSpec()
FULL = EngineSpec(units=frozenset(Unit), widened=True)
# Every size at its lowest, and without the units whose Verilog is the same at every size.
_FIXED = {Unit.SHA512, Unit.SHA256, Unit.SHA1, Unit.MGF1_SHA256, Unit.AES, Unit.TRIT_FORMATS}
SMALLEST = EngineSpec(
    lanes=8,
    capacity=256,
    registers=8,
    inverter_width=16,
    units=FULL.units - _FIXED,
    butterflies=2,
    compact=True,
)
# What NTRU-SVES needs beside its products.
_SVES_UNITS = {Unit.SHA1, Unit.SHA256, Unit.MGF1_SHA256, Unit.TRIT_FORMATS, Unit.EXTRA_FORMATS}
SVES = EngineSpec(
    lanes=8, capacity=2048, registers=8, inverter_width=16, units=frozenset(_SVES_UNITS)
)
# What NewHope needs, by the number of butterflies.
_NTT_UNITS = frozenset({Unit.KECCAK, Unit.COMPARATOR, Unit.NTT, Unit.SAMPLER, Unit.REORDER})
NTT = {count: EngineSpec(units=_NTT_UNITS, butterflies=count) for count in (2, 8)}
NTT[4] = engine_of("newhope512cca")
# The units of NTRU and NTRU Prime, as FULL has them.
_RING_UNITS = {Unit.MULTIPLIER, Unit.NEGACYCLIC, Unit.PRIME_RING, Unit.ROUNDING}
_NTRU_UNITS = {Unit.INVERTER, Unit.PRIME_INVERTER, Unit.SORTER, Unit.RADIX}
_FORMAT_UNITS = {Unit.EXTRA_FORMATS, Unit.TRIT_FORMATS}
FULL_NTRU = replace(FULL, units=frozenset(_RING_UNITS | _NTRU_UNITS | _FORMAT_UNITS))
# Only slow tests use these, and NTT[2] and NTT[8].
LONG_NTT = {
    count: EngineSpec(registers=32, units=_NTT_UNITS | {Unit.LONG_PRIME}, butterflies=count)
    for count in (2, 8)
}
SMALL = EngineSpec(lanes=8, inverter_width=16)
WIDE = EngineSpec(lanes=768)
# The polynomial units of `wide`, with few lanes.
WIDENED = EngineSpec(
    lanes=72, inverter_width=128, units=frozenset(_RING_UNITS | _NTRU_UNITS), widened=True
)

# Valid fields under a ring with n = 8, for tests that change one of them.
LOAD = {"d": 0, "format": Format.BITS, "width": 16, "port": Port.CPU, "count": 8, "length": 16}
STORE = {"a": 0} | {name: value for name, value in LOAD.items() if name != "d"}
GROUPS = {"d": 0, "a": 1, "digits": 2, "bytes": 1, "groups": 4, "length": 4}

RAM_FIRST, RAM_BYTES = 0x4000_0000, 1 << 18

_DRIVER = [Path(__file__).with_name(name) for name in ("engine_bench.cpp", "bench_ram.hpp")]
_RESET, _IDLE, _REPEATED = 1024, 1025, 2048
_CANARY = b"\xc5"
# Most requests are these, so they skip the checks of `encode`.
_PUT, _GET = (table.BY_NAME[name].function_id for name in ("put", "get"))


@functools.cache
def _driver():
    """One program serves every engine."""

    def build(folder):
        command = ["g++", "-std=c++17", "-O1", f"-I{engines.INTERFACE.parent}", _DRIVER[0]]
        tools.run([*map(str, command), "-ldl", "-o", "bench"], what="compiling", cwd=folder)

    key = cache.digest(*_DRIVER, engines.INTERFACE, tools.version("g++"))
    return cache.cached("engine-bench", key, build) / "bench"


_library = functools.cache(engines.library)


def slow(*values):
    """Parameters that only `./kemsoc test --all` runs."""
    return [pytest.param(value, marks=pytest.mark.slow) for value in values]


def differences(first, second):
    """The names of all that differs between two states, with and without their parts' prefixes."""
    names = (name.rpartition(".")[2].split("_") for name in first if first[name] != second[name])
    return {"_".join(words[start:]) for words in names for start in range(len(words))}


def cause_of(status):
    return Cause(STATUS_CAUSE.extract(status, 0))


class Program:
    """Instructions are methods. Those with results return a function to call after `run`."""

    def __init__(self):
        self.requests = []
        self.results = []
        self.cycles = []
        self.state = {}
        self.words_written = 0
        self._ram = bytearray()

    def __getattr__(self, name):
        return lambda **fields: self.raw(*table.BY_NAME[name].encode(**fields))

    def raw(self, function_id, rs1=0, rs2=0):
        self.requests.append((function_id, rs1, rs2))
        place = len(self.requests) - 1
        return lambda: self.results[place]

    def idle(self, cycles):
        self.raw(_IDLE, cycles)

    def reset(self, after=0):
        self.raw(_RESET, after)

    def until(self, wait):
        """Loop on one of the waits until it succeeds."""
        self.raw(table.BY_NAME[wait].function_id | _REPEATED)

    def _place(self, data, offset):
        self._ram += _CANARY * (4 + (offset - len(self._ram)) % 4) + data
        return len(self._ram) - len(data)

    def from_ram(self, data, offset=0):
        """Have the mover send `data` from an address that is `offset` modulo 4."""
        address = RAM_FIRST + self._place(data, offset)
        self.raw(*table.BY_NAME["send"].encode(address=address, size=len(data)))

    def to_ram(self, size, offset=0):
        first = self._place(_CANARY * size, offset)
        self.raw(*table.BY_NAME["receive"].encode(address=RAM_FIRST + first, size=size))

        def data():
            around = self._ram[first - 4 : first] + self._ram[first + size :][:4]
            assert around == 8 * _CANARY
            return bytes(self._ram[first : first + size])

        return data

    def now(self):
        """The cycle at which the engine has next fallen idle."""
        self.sync()
        place = len(self.requests) - 1
        return lambda: self.cycles[place]

    def send(self, data):
        # The bytes beyond the length must be ignored.
        words = struct.iter_unpack("<II", data + b"\xee" * (-len(data) % 8))
        self.requests += [(_PUT, low, high) for low, high in words]

    def receive(self, length):
        first, count = len(self.requests), -(-length // 4)
        self.requests += [(_GET, 0, 0)] * count

        def data():
            padded = struct.pack(f"<{count}I", *self.results[first : first + count])
            assert not any(padded[length:])
            return padded[:length]

        return data

    def load_bytes(self, d, data, count, width=16, format=Format.BITS):
        self.load(d=d, format=format, width=width, port=Port.CPU, count=count, length=len(data))
        self.send(data)

    def store_bytes(self, a, length, count, width=16, format=Format.BITS):
        self.store(a=a, format=format, width=width, port=Port.CPU, count=count, length=length)
        return self.receive(length)

    def write(self, d, coefficients):
        self.load_bytes(d, struct.pack(f"<{len(coefficients)}h", *coefficients), len(coefficients))

    def read(self, a, n):
        data = self.store_bytes(a, 2 * n, n)
        return lambda: list(struct.unpack(f"<{n}h", data()))

    def run(self, spec=MEDIUM, stall_seed=0, inspect=False, expect=Cause.NONE):
        """With `expect=None`, any error may remain."""
        status = self.status()
        with cache.plain_workdir() as folder:
            packed = array("I", chain.from_iterable(self.requests))
            (folder / "requests.bin").write_bytes(packed)
            ram = self._ram.ljust(RAM_BYTES, _CANARY) if spec.has(Unit.MOVER) else b""
            (folder / "ram.bin").write_bytes(ram)
            command = [str(_driver()), str(_library(spec)), str(stall_seed), *["inspect"] * inspect]
            output = tools.run(command, what="the bench", cwd=folder)
            assert not output, output[:200]
            self._ram = (folder / "ram.bin").read_bytes()
            self.words_written = int.from_bytes(self._ram[-4:], sys.byteorder)
            numbers = memoryview((folder / "answers.bin").read_bytes()).cast("Q")
            self.state = dict(map(str.split, (folder / "state.txt").read_text().splitlines()))
        assert len(numbers) == 2 * len(self.requests)
        self.results, self.cycles = tuple(numbers[::2]), tuple(numbers[1::2])
        assert expect is None or cause_of(status()) == expect
        return self
