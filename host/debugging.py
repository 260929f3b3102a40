"""`kemsoc run --gdb`."""

import shlex
import sys
from collections.abc import Callable

from kemsoc.bench.measuring import batches
from kemsoc.firmware.toolchain.compiler import SOURCES
from kemsoc.firmware.toolchain.image import Image
from kemsoc.host.terminal import progress
from kemsoc.sim import simulators
from kemsoc.sim.analysis.history import History
from kemsoc.sim.debug import port, server
from kemsoc.sim.debug.cpu import Cpu
from kemsoc.sim.debug.target import Target
from kemsoc.soc.design import Design
from kemsoc.support import cache
from kemsoc.support.errors import RunError

DEFAULT_PORT = 3333


def debug(
    design: Design,
    image: Image,
    check_units: Callable[[History], None],
    tcp_port: int,
    cycle_limit: int,
) -> None:
    """Run the firmware under GDB. `cycle_limit` applies only after GDB has detached."""
    with server.listen(tcp_port) as listener, cache.plain_workdir() as folder:
        batches.build_simulators([design], progress.observer(), simulators.Variant.DEBUGGABLE)
        elf = folder / "firmware.elf"
        elf.write_bytes(image.elf)
        command = ["gdb-multiarch", str(elf), "-d", str(SOURCES.parent)]
        command += ["-ex", f"target remote {server.HOST}:{listener.getsockname()[1]}"]
        with port.opened(design, image) as debug_port:
            target = Target(Cpu(debug_port), design, image, _print_console)
            progress.say(f"Waiting for GDB. In another terminal:\n  {shlex.join(command)}")
            is_alive = server.serve(listener, target)
            if is_alive:
                target.run_to_end(cycle_limit)
            check_units(target.history())
    if target.stop.failure:
        raise RunError(f"{target.stop.failure} (cycle {target.cycles:,})")
    progress.say("The firmware ended." if is_alive else "GDB stopped the firmware.")


def _print_console(data: bytes) -> None:
    sys.stdout.buffer.write(data.replace(b"\r", b""))
    sys.stdout.buffer.flush()
