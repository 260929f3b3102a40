"""Run one AArch64 image in the co-simulation."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, Literal

from kemsoc.firmware.toolchain.image import Image
from kemsoc.sim import streams
from kemsoc.sim.analysis import endings
from kemsoc.sim.analysis.history import History
from kemsoc.sim.analysis.profile import Cost, Profile
from kemsoc.sim.runner import Options, Run, console_text, initial_ram
from kemsoc.sim.zynq import programs
from kemsoc.sim.zynq.timing import Counts, Parameters
from kemsoc.soc.design import Design
from kemsoc.soc.memory_map import RAM_BASE
from kemsoc.soc.zynq import memory_map

_WATCHED_LABELS = (
    *("halt", "call_starts", "call_ends", "code_end"),
    *("data_start", "data_end", "stack_limit", "stack_top"),
)
_NEVER = 2**63
# The keys are the exception numbers that Unicorn inherits from QEMU.
_EXCEPTIONS = {
    "1": "an illegal instruction",
    "2": "a supervisor call",
    "3": "a jump to an unmapped address",
    "4": "an access to an unmapped or misaligned address",
    "7": "a breakpoint or abort",
    "OK (UC_ERR_OK)": "a wait for an interrupt, of which there are none,",
}


@dataclass(frozen=True)
class Conditions:
    """What surrounds the logic. Reported counts use the defaults; other values are for tests.

    timed           simulate the delays of these parameters, so that the counters show them
    engine_mhz      the engine's clock if `timed` is None
    jitter          a seed for random delays of the memory, or 0 for none
    engine_stops    the bus cycle at which the engine's clock fails
    """

    timed: Parameters | None = None
    engine_mhz: float = memory_map.BUS_HZ / 1e6
    jitter: int = 0
    fault: Literal["", "read_error", "write_error", "read_stall", "write_stall"] = ""
    engine_stops: int = _NEVER


@dataclass(frozen=True)
class ZynqProfile(Profile):
    """A profile that counts instructions as cycles. Its fingerprint hashes their addresses."""

    events: Counts

    def counts(self, image: Image) -> Counts:
        software = self.by_activity(image)["software"]
        driver = self.events.instructions - software
        return replace(self.events, software_instructions=software, driver_instructions=driver)


def simulate(
    design: Design,
    image: Image,
    options: Options | None = None,
    conditions: Conditions | None = None,
) -> Run:
    """Run the image, counting instructions as cycles. The limit also counts cycles of waiting.

    With `options.inspect`, its state has "ddr": the memory behind the cache, in hexadecimal.
    """
    options = options or Options()
    arguments = _addresses(image) | _surroundings(conditions or Conditions())
    arguments["limit"] = options.cycle_limit
    if options.inspect:
        arguments["inspect"] = 1
    program = programs.cosimulator()
    if design.has_engine:
        arguments["library"] = programs.logic(design)

    results = streams.run(
        streams.command_line(program, arguments),
        initial_ram(image, options, memory_map.RAM_BYTES),
        "the co-simulation",
        # The path is relative because the variable cannot hold one with a colon.
        cwd=programs.unicorn_folder(),
        env={"LD_LIBRARY_PATH": "lib"},
    )
    report, history = json.loads(results["report"]), History(design, results["history"])
    whole, *calls = map(_profile, report["profiles"])
    state = {name: str(report[name]) for name in ("system_control", "residue")}
    if options.inspect:
        state["ddr"] = results["ddr"].hex()
    return Run(
        image=image,
        failure=_explain(report, image, options, history),
        cycles=whole.events.instructions,
        console=console_text(results["console"]),
        ram=results["ram"],
        whole=whole,
        calls=list(calls),
        commands=[],
        history=history,
        trace=b"",
        state=state,
    )


def _profile(entry: Mapping[str, Any]) -> ZynqProfile:
    costs = [Cost(address, runs, 0, runs) for address, runs in entry["costs"]]
    return ZynqProfile(costs, entry["stack_bytes"], entry["fingerprint"], Counts(**entry["events"]))


def _addresses(image: Image) -> dict[str, object]:
    return {
        **{name: image.address(name) for name in _WATCHED_LABELS},
        **{name: memory_map.DMA_OFFSET + at for name, at in memory_map.DMA_CHANNELS.items()},
        **memory_map.DMA_REGISTERS,
        "code_start": RAM_BASE,
        "ram_bytes": memory_map.RAM_BYTES,
        "uart": memory_map.UART_BASE,
        "logic_base": memory_map.LOGIC_BASE,
        "logic_bytes": memory_map.LOGIC_BYTES,
        "patience_register": memory_map.TIMER_OFFSET + memory_map.TIMER_REGISTERS["patience"],
        "patience": memory_map.PATIENCE,
    }


def _surroundings(conditions: Conditions) -> dict[str, object]:
    """Times are in picoseconds, and latencies in cycles of the bus."""
    timed = conditions.timed
    bus_mhz = timed.bus_mhz if timed else memory_map.BUS_HZ / 1e6
    arguments: dict[str, object] = {
        "bus_period": round(1e6 / bus_mhz),
        "engine_period": round(1e6 / (timed or conditions).engine_mhz),
        "read_latency": round(timed.dma_read_latency_ns * bus_mhz / 1000) if timed else 0,
        "write_latency": round(timed.dma_write_latency_ns * bus_mhz / 1000) if timed else 0,
        "jitter": conditions.jitter,
        "fault": conditions.fault,
        "engine_stops": conditions.engine_stops,
    }
    if timed:
        arguments |= {
            "timed": 1,
            "cpu_period": 1e6 / timed.cpu_mhz,
            "instruction_time": 1e6 / timed.cpu_mhz * timed.cycles_per_instruction,
            "read_time": 1000 * timed.register_read_ns,
            "write_time": 1000 * timed.register_write_ns,
            "line_time": 1000 * timed.cache_operation_ns,
            "barrier_time": 1000 * timed.barrier_ns,
        }
    return arguments


def _explain(
    report: Mapping[str, Any], image: Image, options: Options, history: History
) -> str | None:
    """Why the run failed, or None. The place is known only to the start of its basic block."""
    ending, detail = report["ending"], report["detail"]
    if ending == "exit":
        return endings.at_exit(report["status"], report["engine_status"], history)

    place, address = image.describe(report["pc"]), f"{report['address']:#010x}"
    return {
        "trap": f"trap: {_EXCEPTIONS.get(detail, detail)} in {place}",
        "jump": f"trap: a jump to {address}, where there is no code, from {place}",
        "stack": f"stack overflow in {place}: the stack has {memory_map.STACK_BYTES:,} bytes",
        "address": f"access to the unmapped address {address} in {place}",
        "overwrite": f"store into the firmware's code, at {address}, in {place}",
        "narrow": f"store of less than a word to the register {address} in {place}",
        "silent": f"the engine stalled: the access to {address} in {place} timed out",
        "protocol": f"the DMA broke the rules of AXI: {detail}",
        "limit": f"the firmware did not end within {options.cycle_limit:,} instructions and "
        f"cycles of waiting; it was in {place}",
    }[ending]
