"""Why a run ended, in words."""

from collections.abc import Mapping
from typing import Any

from kemsoc.firmware.toolchain.image import Image
from kemsoc.isa.encoding import CUSTOM_0
from kemsoc.sim.analysis.history import History
from kemsoc.soc import couplings
from kemsoc.soc.design import Design

# A run has hung after this many cycles with no store, changed register or wait for the engine.
IDLE_LIMIT = 1_000_000

_A0, _A1, _A2 = 10, 11, 12
_ILLEGAL_INSTRUCTION, _BREAKPOINT = 2, 3
_TRAP_CAUSES = {
    0: "a jump to a misaligned address",
    _ILLEGAL_INSTRUCTION: "an illegal instruction",
    _BREAKPOINT: "a breakpoint or abort",
    4: "a misaligned load",
    6: "a misaligned store",
    11: "an environment call",
}
_EBREAK = 0x00100073


def explain(report: Mapping[str, Any], image: Image, history: History) -> str | None:
    """Why the run failed, or None if it ended well."""
    registers, ending = report["registers"], report["ending"]
    if ending == "exit":
        status = int.from_bytes(registers[_A0].to_bytes(4), signed=True)
        return at_exit(status, registers[_A1], history)
    if ending == "trap":
        return _explain_trap(report, image, history.design)

    place = image.describe(report["pc"])
    stack_bytes = image.address("stack_top") - image.address("stack_limit")
    return {
        "stack": f"stack overflow in {place}: the stack has {stack_bytes:,} bytes",
        "address": f"access to the unmapped address {report['address']:#010x} in {place}",
        "overwrite": f"store into the firmware's code, at {report['address']:#010x}, in {place}",
        "stuck": f"the firmware never ends: nothing changed for {IDLE_LIMIT:,} cycles in {place}",
        "limit": f"the firmware did not end within {report['cycles']:,} cycles; it was in {place}",
    }[ending]


def at_exit(status: int, engine_status: int, history: History) -> str | None:
    """None if main returned 0 and left no error in the engine."""
    problems = [history.error(engine_status) or (history.last_refusal() if status else None)]
    problems.append(f"the firmware ended with status {status}" if status else None)
    return "; ".join(filter(None, problems)) or None


def at_breakpoint(image: Image, pc: int) -> str:
    return f"trap: {_TRAP_CAUSES[_BREAKPOINT]} in {image.describe(pc)}"


def _explain_trap(report: Mapping[str, Any], image: Image, design: Design) -> str:
    cause, pc, value = (report["registers"][number] for number in (_A0, _A1, _A2))
    if image.function_at(pc) is None:
        origin = image.describe(report["pc_before_trap"])
        return f"trap: a jump to {pc:#010x}, where there is no code, from {origin}"
    what = (
        "an interrupt with no handler" if cause >> 31 else _TRAP_CAUSES.get(cause, f"cause {cause}")
    )
    if cause == _ILLEGAL_INSTRUCTION and value == _EBREAK:
        what = _TRAP_CAUSES[_BREAKPOINT]
    elif cause == _ILLEGAL_INSTRUCTION and value & 0x7F == CUSTOM_0:
        what = "a custom instruction " + (
            "while bit 31 of CSR 0xBC0 is clear"
            if couplings.BY_NAME[design.coupling].uses_custom_instructions
            else f"on the coupling {design.coupling}, which has none"
        )
    return f"trap: {what} in {image.describe(pc)}"
