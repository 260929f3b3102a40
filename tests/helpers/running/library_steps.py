"""Scripts for tests/programs/library/library_steps.c, with what each step must give."""

import ctypes
import functools
import hashlib
import random
import struct
from enum import IntEnum
from typing import NamedTuple

from kemsoc.firmware.catalogue import SCHEMES
from kemsoc.firmware.toolchain import build, compiler, generated, library, native_library
from kemsoc.firmware.toolchain.compiler import SOURCES
from kemsoc.firmware.toolchain.recipe import Recipe
from kemsoc.host import user_firmware
from kemsoc.sim import machines, runner
from kemsoc.support import cache, tools
from running.on_soc import FIRMWARE

SCHEME = SCHEMES["ml-kem-512"]
# By hashlib's names, in the order in which the program numbers them.
FUNCTIONS = (
    *("sha3_224", "sha3_256", "sha3_384", "sha3_512", "shake_128", "shake_256"),
    *("sha224", "sha256", "sha384", "sha512"),
)
ALL_HASHES = frozenset(library.HASHES)
BUSY, RANDOM_FAILED, BAD_CONTEXT = -7, -8, -10
CANARY = b"\xa5"

Action = IntEnum(
    "Action", "INIT UPDATE FINAL SQUEEZE COPY WHOLE SEED RANDOM FORGET STARVE KEYGEN BODY MEDDLE"
)
_STEP = struct.Struct("<7Ii2I")
_SOURCES = [FIRMWARE / "library/library_steps.c", FIRMWARE / "library/drawing_body.c"]


class Outcome(NamedTuple):
    status: int
    cycles: int
    residue: int


def digest(name, message, length=32):
    """`length` is for SHAKE."""
    return hashlib.new(name, message).digest(*[length] * name.startswith("shake"))


class GeneratorModel:
    """The generator as docs/library.md defines it."""

    def __init__(self):
        self.key = bytes(32)

    def mix(self, seed):
        self.key = hashlib.shake_256(b"\0" + self.key + seed[:64]).digest(32)

    def take(self, length):
        stream = hashlib.shake_256(b"\1" + self.key).digest(32 + length)
        self.key = stream[:32]
        return stream[32:]


class Script:
    """Buffers lie at random alignments unless `is_aligned`, and outputs between canaries."""

    def __init__(self, is_aligned=False):
        self._random, self._is_aligned = random.Random(0), is_aligned
        self._steps, self._statuses = [], []
        self._inputs, self._expected = bytearray(), bytearray()

    def add(self, action, name=FUNCTIONS[0], slot=0, data=b"", gives=b"", status=0, shift=0):
        """Return the step's number. `shift` moves the input's address, and not its bytes."""
        places = self._place(self._inputs, data), self._place(self._expected, gives)
        buffers = (places[0] + shift, len(data), places[1], len(gives))
        self._steps.append(_STEP.pack(action, FUNCTIONS.index(name), slot, *buffers, 1, 0, 0))
        self._statuses.append(status)
        return len(self._steps) - 1

    def finish(self, name, slot, message):
        action = Action.SQUEEZE if name.startswith("shake") else Action.FINAL
        return self.add(action, name, slot, gives=digest(name, message))

    def _place(self, area, data):
        if data:
            area += CANARY * (-len(area) % 4 if self._is_aligned else self._random.randint(1, 4))
        area += data
        return len(area) - len(data)

    def _memory(self):
        steps, outputs = b"".join(self._steps) + bytes(4), CANARY * (len(self._expected) + 8)
        return {"steps": steps, "inputs": bytes(self._inputs), "outputs": outputs}

    def _checked(self, steps, outputs):
        rows = list(_STEP.iter_unpack(steps[: len(self._steps) * _STEP.size]))
        assert [row[7] for row in rows] == self._statuses
        for number, (action, function, _, _, _, first, length, *_) in enumerate(rows):
            found, expected = (each[first : first + length] for each in (outputs, self._expected))
            assert found == expected, f"step {number}: {Action(action).name} {FUNCTIONS[function]}"
        assert outputs[: len(self._expected) + 8] == self._expected + 8 * CANARY
        return [Outcome(*row[7:]) for row in rows]

    def on_host(self):
        program, memory = _native(), self._memory()
        views = {}
        for name, data in memory.items():
            assert len(data) <= _HOST_BYTES
            views[name] = (ctypes.c_char * len(data)).in_dll(program, name)
            views[name].raw = data
        program.kemsoc_random_forget()
        program.main()
        return self._checked(views["steps"].raw, views["outputs"].raw)

    def on_soc(self, chosen, hashes=None, looks_for_residue=False):
        """The outcomes. `self.run` then has the rest."""
        hashes = library.offloaded_hashes(chosen) if hashes is None else hashes
        flags = [*compiler.STRICT, "-DMOST_STEPS=8192", "-DMOST_BYTES=0x30000"]
        ram_bytes = machines.ram_bytes(chosen)
        image = build.build(Recipe(chosen, [SCHEME], _SOURCES, ram_bytes, flags, hashes=hashes))
        memory = self._memory() | {"looks_for_residue": bytes([looks_for_residue])}
        simulator = user_firmware.simulated_design(chosen, [SCHEME], False, hashes)
        self.run = machines.simulate(simulator, image, runner.Options(memory)).checked()
        return self._checked(self.run.read("steps"), self.run.read("outputs"))


_HOST_BYTES = 1 << 24


@functools.cache
def _native():
    """The software back end, for this computer."""
    sources = [_SOURCES[0], *library.sources_for(["kemsoc_sha3", "kemsoc_sha256", "kemsoc_random"])]
    sources.append(library.FOLDER / "hash_call.c")
    flags = [f"-D{name}={value}" for name, value in library.defines(()).items()]
    flags += ["-DON_HOST", f"-DMOST_STEPS={_HOST_BYTES // _STEP.size + 1}"]
    flags += [f"-DMOST_BYTES={_HOST_BYTES}", "-O2", *compiler.STRICT, "-I.", f"-I{SOURCES}"]
    with cache.plain_workdir() as folder:
        generated.write_files(
            folder, generated.files([SCHEME]) | {"apps/mailbox.h": "#define MAILBOX"}
        )
        inputs = [*map(str, sources), native_library.of_kernels()._name]
        command = ["gcc", *flags, "-shared", "-fPIC", "-Wl,-Bsymbolic", *inputs, "-o", "steps.so"]
        tools.run(command, what="compiling the library", cwd=folder)
        return ctypes.CDLL(str(folder / "steps.so"))
