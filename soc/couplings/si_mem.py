"""The coupling `si-mem`: commands are instructions as with `si`, and the mover carries the payload.

The instructions `send` and `receive` take an address and a length.
"""

from migen import If

from kemsoc.cores.base import Value
from kemsoc.cores.control.command import names
from kemsoc.isa import table
from kemsoc.soc.couplings import si
from kemsoc.soc.couplings.coupling import Coupling, Cpu, Link


def attach(self: Value) -> None:
    """A store may still be on its way to RAM when the next custom instruction arrives.

    So an instruction that names a buffer waits until the CPU's data bus is quiet, which it is only
    once every earlier store has ended. On `dma`, the bus itself keeps that order.
    """
    si.attach(self)
    request, command = self.engine.request, self.cpu.cfu_bus.cmd
    sends, receives = (names(request.function_id, table.BY_NAME[n]) for n in ("send", "receive"))
    must_wait = command.valid & (sends | receives) & self.cpu.dbus.cyc
    self.comb += If(must_wait, request.valid.eq(0), command.ready.eq(0))


COUPLING = Coupling(
    name="si-mem",
    summary="special instructions with memory operands: a bus master moves the data",
    cpu=Cpu.VEXRISCV,
    link=Link(header="si_mem/link.h", sources=("copy.c", "mover.c")),
    attach=attach,
    uses_custom_instructions=True,
    has_mover=True,
)
