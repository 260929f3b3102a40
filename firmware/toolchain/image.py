"""A linked firmware image: its bytes, symbols and source lines."""

import bisect
import functools
import io
import struct
from collections.abc import Iterator
from typing import NamedTuple

from elftools.elf.elffile import ELFFile

from kemsoc.soc.memory_map import RAM_BASE

# ELF's STT_FUNC.
_FUNCTION = 2


class Symbol(NamedTuple):
    address: int
    size: int


class Image:
    def __init__(self, elf: bytes) -> None:
        self.elf = elf
        parsed = ELFFile(io.BytesIO(elf))
        self.symbols: dict[str, Symbol] = {}
        functions = []
        for name, symbol, is_function in _symbols(parsed):
            self.symbols[name] = symbol
            if is_function:
                # GCC names its specialised copies like `name.constprop.0`.
                functions.append((*symbol, name.partition(".")[0]))
        self._functions = sorted(functions)

        memory = bytearray()
        for segment in parsed.iter_segments("PT_LOAD"):
            if data := segment.data():
                start = segment["p_paddr"] - RAM_BASE
                memory.extend(bytes(max(0, start + len(data) - len(memory))))
                memory[start : start + len(data)] = data
        self.memory = bytes(memory)

    def address(self, name: str) -> int:
        return self.symbols[name].address

    @property
    def static_bytes(self) -> int:
        """All of the RAM that the stack cannot have."""
        return self.address("stack_limit") - RAM_BASE

    def function_at(self, address: int) -> tuple[str, int] | None:
        """The name and size of the function that holds an address."""
        place = bisect.bisect_right(self._functions, address, key=lambda entry: entry[0])
        if place:
            start, size, name = self._functions[place - 1]
            if address < start + size:
                return name, size
        return None

    def line_at(self, address: int) -> tuple[str, int] | None:
        """The source file and line of an instruction; of the innermost function if inlined."""
        lines = _source_lines(self.elf)
        place = bisect.bisect_right(lines, address, key=lambda entry: entry[0])
        return lines[place - 1][1] if place else None

    def describe(self, address: int) -> str:
        """For example `main (demo.c:12, 0x40000123)`."""
        function, line = self.function_at(address), self.line_at(address)
        if function is None:
            return f"no function ({address:#010x})"
        source = f"{line[0].rpartition('/')[2]}:{line[1]}, " if line else ""
        return f"{function[0]} ({source}{address:#010x})"


def _symbols(parsed: ELFFile) -> Iterator[tuple[str, Symbol, bool]]:
    """Each symbol with its name, and whether it is a function. pyelftools reads them slowly."""
    table, names = (parsed.get_section_by_name(name) for name in (".symtab", ".strtab"))
    assert table is not None and names is not None
    text = names.data()
    if parsed.elfclass == 32:
        rows = struct.iter_unpack("<IIIB3x", table.data())
    else:
        entries = struct.iter_unpack("<IB3xQQ", table.data())
        rows = ((start, address, size, info) for start, info, address, size in entries)
    for start, address, size, info in rows:
        name = text[start : text.index(0, start)].decode(errors="replace")
        yield name, Symbol(address, size), info & 15 == _FUNCTION


@functools.lru_cache(maxsize=32)
def _source_lines(elf: bytes) -> list[tuple[int, tuple[str, int] | None]]:
    dwarf = ELFFile(io.BytesIO(elf)).get_dwarf_info()
    rows: dict[int, tuple[str, int] | None] = {}
    for unit in dwarf.iter_CUs():
        program = dwarf.line_program_for_CU(unit)
        if program is None:
            continue
        # DWARF 5 counts files and folders from 0, earlier versions from 1.
        shift = int(program["version"] < 5)
        folders = [b"."] * shift + list(program["include_directory"])
        names = [
            (folders[entry.dir_index] + b"/" + entry.name).decode(errors="replace")
            for entry in program["file_entry"]
        ]
        for state in (entry.state for entry in program.get_entries() if entry.state):
            if state.end_sequence:
                rows.setdefault(state.address, None)
            else:
                rows[state.address] = names[state.file - shift], state.line
    return sorted(rows.items())
