"""One exponentiation in the simulator or on a board. Its answer is checked on this computer."""

import struct
from typing import NamedTuple

from kemsoc.bench.measuring import batches
from kemsoc.firmware.catalogue import equipped
from kemsoc.firmware.powers import Power, known_power
from kemsoc.firmware.scheme import Scheme
from kemsoc.host.serial.board_client import BoardClient
from kemsoc.host.serial.frames import Command
from kemsoc.host.target import Result
from kemsoc.sim.modexp_job import METHODS, PREPARATION, firmware, run_power
from kemsoc.soc.design import Design
from kemsoc.support.errors import RunError
from kemsoc.support.parallel import Observer, Task, run_tasks

_ORDER = struct.Struct("<2H")
_COUNTS = struct.Struct("<2I")


class Answer(NamedTuple):
    power: bytes
    cycles: int
    preparation_cycles: int


def in_simulator(
    design: Design, scheme: Scheme, power: Power, method: str, observer: Observer
) -> Answer:
    image = firmware(design, scheme)
    batches.build_simulators([equipped(design, scheme)], observer)
    task = Task(method, lambda: run_power(design, scheme, power, [method], image))
    [outcome] = run_tasks(f"Simulating on {design.label}", [task], observer)
    if outcome.refusal:
        raise RunError(f"{design.label} refused the numbers: {outcome.refusal.name}")
    cycles = (outcome.calls[name].cycles for name in (method, PREPARATION))
    return _checked(Answer(outcome.powers[method], *cycles), power, design.label)


def on_board(board: BoardClient, scheme: Scheme, power: Power, method: str) -> Answer:
    order = _ORDER.pack(METHODS.index(method), len(power.modulus))
    payload = order + power.modulus + power.base + power.exponent
    reply = board.compute(Command.MODEXP, scheme, payload)
    if len(reply) != (expected := _COUNTS.size + len(power.modulus)):
        raise RunError(f"{board.place} answered with {len(reply)} bytes, and not {expected}")
    return _checked(Answer(reply[_COUNTS.size :], *_COUNTS.unpack_from(reply)), power, board.label)


def board_sample(board: BoardClient, scheme: Scheme, count: int) -> Result:
    """What `bench` measures."""
    power = known_power(scheme, count)
    cycles = {method: on_board(board, scheme, power, method).cycles for method in METHODS}
    return Result(cycles=cycles, random_cycles=dict.fromkeys(METHODS, 0))


def _checked(answer: Answer, power: Power, maker: str) -> Answer:
    """A faulty private operation can give the key away, so none leaves unchecked."""
    if answer.power != power.expected():
        raise RunError(f"wrong answer from {maker}: it is not that of Python's pow")
    return answer
