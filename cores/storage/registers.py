"""The polynomial registers."""

from migen import Array, Cat, If, Mux, Signal
from migen.fhdl.specials import READ_FIRST

from kemsoc.cores.base import ROW_BITS, Core, EngineSpec, Value
from kemsoc.cores.control.wiper import BANKS, Wiper

READ_LATENCY = 2


class RowPort:
    """A unit's request to read or write one row (8 coefficients) of a register.

    The request is granted when `valid` and `ready` are both high. A write takes `data` in that
    cycle. A read delivers `data` READ_LATENCY cycles later, and for one cycle only.
    """

    def __init__(self, spec: EngineSpec, name: str) -> None:
        self.valid = Signal(name=f"{name}_valid")
        self.ready = Signal(name=f"{name}_ready")
        self.register = Signal(spec.register_bits, name=f"{name}_register")
        self.row = Signal(spec.row_bits, name=f"{name}_row")
        self.data = Signal(ROW_BITS, name=f"{name}_data")

    @property
    def granted(self) -> Value:
        return self.valid & self.ready


class RegisterFile(Core):
    """The polynomial registers, with one read and one write of a row in each cycle.

    `readers` and `writers` are in order of priority, so the first of each never stalls. Arbitration
    does not look at the data, and so leaks no secret.

    The banks share one address and add no bandwidth. They let a wipe clear several registers at
    once.
    """

    def __init__(
        self, spec: EngineSpec, readers: list[RowPort], writers: list[RowPort], wiper: Wiper
    ) -> None:
        bank_bits = BANKS.bit_length() - 1
        read = self._arbitrate(spec, readers, "read")
        write = self._arbitrate(spec, writers, "write")
        self.granted_ports = (read, write)
        self.comb += [If(port.valid, write.data.eq(port.data)) for port in reversed(writers)]

        writing = self.delay("writing", write.valid)
        write_register = self.delay("write_register", write.register)
        write_row = self.delay("write_row", write.row)
        write_data = self.delay("write_data", write.data)
        write_address = self.wire(
            "write_address",
            spec.row_bits + spec.register_bits - bank_bits,
            Mux(
                wiper.sweeping,
                Cat(wiper.row, wiper.group),
                Cat(write_row, write_register[bank_bits:]),
            ),
        )

        outputs = []
        for bank in range(BANKS):
            memory = self.memory(f"bank{bank}", ROW_BITS, spec.rows * spec.registers // BANKS)
            writer = memory.get_port(write_capable=True, async_read=True)
            reader = memory.get_port(mode=READ_FIRST)
            self.specials += writer, reader
            self.comb += [
                writer.we.eq(wiper.sweeping | (writing & (write_register[:bank_bits] == bank))),
                writer.adr.eq(write_address),
                writer.dat_w.eq(write_data),
                reader.adr.eq(Cat(read.row, read.register[bank_bits:])),
            ]
            outputs.append(reader.dat_r)

        read_bank = self.delay("read_bank", read.register[:bank_bits])
        read_data = self.register("read_data", ROW_BITS, Array(outputs)[read_bank])
        self.comb += [port.data.eq(read_data) for port in readers]

    def _arbitrate(self, spec: EngineSpec, ports: list[RowPort], name: str) -> RowPort:
        winner = RowPort(spec, name)
        for rank, port in enumerate(ports):
            ahead = [other.valid for other in ports[:rank]]
            self.comb += port.ready.eq(Cat(*ahead) == 0 if ahead else 1)
        self.comb += [
            If(
                port.valid,
                winner.valid.eq(1),
                winner.register.eq(port.register),
                winner.row.eq(port.row),
            )
            for port in reversed(ports)
        ]
        return winner
