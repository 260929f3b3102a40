"""Memory in which a test places the buffers of a native call as it likes."""

import ctypes

from kemsoc.firmware.toolchain import native_library

OVERLAP, MOST_COPIED_BYTES = -9, 2048
ELSEWHERE = 1 << 16


class Arena:
    def __init__(self, scheme, size=2 * ELSEWHERE):
        self.scheme, self.library = scheme, native_library.of_scheme(scheme)
        self.memory = ctypes.create_string_buffer(b"\xa5" * size)

    def at(self, offset, data=b""):
        self.memory[offset : offset + len(data)] = data
        return ctypes.byref(self.memory, offset)

    def read(self, offset, field):
        return self.memory[offset : offset + self.scheme.kind.size(self.scheme, field)]

    def call(self, name, *arguments):
        """The status. A refusal must leave all memory as it was."""
        before = self.memory.raw
        status = self.library[f"{self.scheme.identifier}_{name}"](*arguments)
        assert status != OVERLAP or self.memory.raw == before
        return status
