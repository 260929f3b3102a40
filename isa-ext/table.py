"""The instruction table: the one source of the decoder, intrinsics, macros and reference page."""

from collections.abc import Mapping

from kemsoc.isa.choices import Port, Unit
from kemsoc.isa.encoding import Instruction, Stream
from kemsoc.isa.fields import LENGTH, PORT
from kemsoc.isa.limits import IN_CALL, WAITS
from kemsoc.isa.rows import (
    binary,
    control,
    hashing,
    long_numbers,
    matrix,
    mersenne,
    ntt,
    residues,
    ring,
    sampling,
    streams,
    vector,
)

# The title of each value of funct3 on the reference page.
GROUPS = {
    0: "Control",
    1: "Payload",
    2: "Loads and stores",
    3: "Hashing",
    4: "Ring arithmetic",
    5: "Coefficient-wise operations",
    6: "Sorting and placing",
    7: "Transforms, and arithmetic modulo p",
}

_TOPICS = (
    *(binary, control, hashing, long_numbers, matrix, mersenne),
    *(ntt, residues, ring, sampling, streams, vector),
)
INSTRUCTIONS = tuple(
    sorted(
        (row for topic in _TOPICS for row in topic.ROWS), key=lambda row: (row.funct3, row.funct7)
    )
)
BY_NAME = {instruction.name: instruction for instruction in INSTRUCTIONS}
BY_ID = {instruction.function_id: instruction for instruction in INSTRUCTIONS}

# Other code may issue these during a call of the library, because they cannot change its result
# unnoticed. A stray put or get gives the call's transfer a word too many, which is refused.
OPEN_TO_ALL = ("identify", "status", *WAITS, "put", "get")


def lookup(function_id: int) -> Instruction | None:
    """The instruction with this function id, bare or in a call."""
    return BY_ID.get(function_id) or BY_ID.get(function_id ^ IN_CALL)


def names_in(*units: Unit) -> tuple[str, ...]:
    """The instructions that belong to these units."""
    return tuple(row.name for row in INSTRUCTIONS if set(row.units) & set(units))


def names_on(unit: str) -> tuple[str, ...]:
    """The instructions that the functional unit of this name runs."""
    return tuple(row.name for row in INSTRUCTIONS if unit in row.effects.runs_on)


def port_of(row: Instruction, fields: Mapping[str, int]) -> Port | None:
    """The other end of a command's stream, if it has one."""
    port = fields.get(PORT.name, row.effects.port)
    return None if port is None else Port(port)


def transfer_of(row: Instruction, fields: Mapping[str, int]) -> Stream | None:
    """The direction of the payload of the transfer that a command opens, if it opens one."""
    port = port_of(row, fields)
    if port in (None, Port.HASH) or not fields[LENGTH.name]:
        return None
    return Stream.IN if port is Port.COMPARE else row.effects.stream
