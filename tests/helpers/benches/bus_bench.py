"""An exported `kemsoc_engine` in Verilator, between a CPU and a RAM that stall at random.

The RAM checks the rules of its bus on every cycle.
"""

import ctypes
import functools
import random
import re

from kemsoc.boards.exporting import top
from kemsoc.boards.exporting.interfaces import AXI_LITE, BUSES
from kemsoc.isa import table
from kemsoc.sim import verilator
from kemsoc.soc.design import Design
from kemsoc.support import cache

RAM_FIRST, RAM_BYTES = 0x4000_0000, 1024
LANES = 8
OKAY, SLVERR = 0, 2
WHOLE_WORD = 0b1111
_AXI_OUTPUTS = [
    port.pin(name) for port in (AXI_LITE.slave, AXI_LITE.master) for name in port.outputs
]
_PATIENCE = 20_000
_ENTRY = 'extern "C" __attribute__((visibility("default")))'


@functools.cache
def _model(coupling, bus):
    """The library, and each port's value as a ctypes integer."""
    text = top.verilog(
        Design(coupling, "full", "small", LANES, frozenset(), butterflies=2), BUSES[bus]
    )
    ports = re.findall(r"put +\w+ +(?:\[(\d+):0\] )?(\w+)", text.partition(");")[0])
    addresses = ", ".join(f"&model.{name}" for _, name in ports)
    with cache.plain_workdir() as work:
        (work / "engine.v").write_text(text)
        (work / "pins.cpp").write_text(
            f'#include "Vtop.h"\nstatic Vtop model;\nstatic void *pins[] = {{{addresses}}};\n'
            f"{_ENTRY} void *pin(int index) {{ return pins[index]; }}\n"
            f"{_ENTRY} void settle() {{ model.eval(); }}\n"
        )
        verilator.compile_library(work, top.MODULE, "settle", work / "model.so")
        library = ctypes.CDLL(str(work / "model.so"))
    library.pin.restype = ctypes.c_void_p
    types = (ctypes.c_uint8, ctypes.c_uint16, ctypes.c_uint32, ctypes.c_uint32)
    return library, {
        name: types[int(highest or 0) // 8].from_address(library.pin(index))
        for index, (highest, name) in enumerate(ports)
    }


class Bench:
    """`ram_is_stalled` and `ram_fails` change what the RAM answers."""

    def __init__(self, coupling, bus, seed=0):
        self._library, self._pins = _model(coupling, bus)
        self.random = random.Random(seed)
        self.ram = bytearray(self.random.randbytes(RAM_BYTES))
        self.ram_is_stalled = self.ram_fails = False
        self._offers, self._taken = {}, {}
        self.set(**dict.fromkeys(self._pins, 0) | {"ram_first": RAM_FIRST})
        self.set(ram_end=RAM_FIRST + RAM_BYTES)
        self.reset()

    def __getitem__(self, name):
        return self._pins[name].value

    def set(self, **values):
        for name, value in values.items():
            self._pins[name].value = value

    def cycle(self, *watched):
        """Return what the watched pins were just before the clock's edge."""
        self.set(clk=0)
        if not self["reset"]:
            self._serve_ram()
        self._library.settle()
        seen = [self[name] for name in watched]
        self.set(clk=1)
        self._library.settle()
        return seen

    def idle(self, cycles):
        for _ in range(cycles):
            self.cycle()

    def until(self, flag, *watched):
        for _ in range(_PATIENCE):
            is_set, *seen = self.cycle(flag, *watched)
            if is_set:
                return seen
        raise AssertionError(f"{flag} never rose")

    def reset(self, pin="reset"):
        """For one cycle. The bus's reset also resets the RAM's port."""
        self.set(**{pin: 1})
        self.cycle()
        self.set(**{pin: 0})
        if pin == "reset":
            self._offers.clear()
            self._taken.clear()

    def post(self, name, **fields):
        function_id, rs1, rs2 = table.BY_NAME[name].encode(**fields)
        self.store(8 * function_id, rs1)
        self.store(8 * function_id + 4, rs2)

    def call(self, name):
        self.start_load(address_of(name))
        return self.finish_load()

    def _is_willing(self):
        return not self.ram_is_stalled and self.random.random() < 0.6

    def _takes(self, valid, *payload):
        """Check that an offer stands until it is taken. Return the payload if it is taken now."""
        offer = tuple(self[name] for name in payload) if self[valid] else None
        assert self._offers.pop(valid, offer) == offer, f"{valid} was withdrawn or changed"
        if offer is not None and not self._is_willing():
            self._offers[valid] = offer
            return None
        return offer

    def _access(self, address, data=0, lanes=0):
        """Write the lanes, and return the word."""
        at = address - RAM_FIRST
        assert 0 <= at < RAM_BYTES and at % 4 == 0
        for lane in range(4):
            if lanes >> lane & 1:
                self.ram[at + lane] = data >> 8 * lane & 0xFF
        return int.from_bytes(self.ram[at : at + 4], "little")

    def _serve_ram(self):
        taken = self._takes("ram_cyc", "ram_stb", "ram_adr", "ram_we", "ram_sel", "ram_dat_w")
        self.set(ram_ack=0, ram_err=0, ram_dat_r=self.random.getrandbits(32))
        if taken and self.ram_fails:
            self.set(ram_err=1)
        elif taken:
            _, word, writes, lanes, data = taken
            self.set(ram_ack=1, ram_dat_r=self._access(4 * word, data, lanes * writes))


class WishboneBench(Bench):
    def offer(self, address, value=None, lanes=WHOLE_WORD):
        self.set(wb_cyc=1, wb_stb=1, wb_adr=address // 4, wb_sel=lanes)
        self.set(wb_we=value is not None, wb_dat_w=value or 0)

    def withdraw(self):
        self.set(wb_cyc=0, wb_stb=0)

    def store(self, address, value, lanes=WHOLE_WORD):
        self.offer(address, value, lanes)
        return self.finish_load()

    def start_load(self, address):
        self.offer(address)

    def finish_load(self):
        (value,) = self.until("wb_ack", "wb_dat_r")
        self.withdraw()
        for _ in range(self.random.randrange(3)):
            assert self.cycle("wb_ack") == [0]
        return value


class AxiLiteBench(Bench):
    """It also checks on every cycle that no output follows an input."""

    _outputs_after_edge = None

    def cycle(self, *watched):
        before = self._outputs_after_edge
        seen = super().cycle(*_AXI_OUTPUTS, *watched)
        assert before in (None, seen[: len(_AXI_OUTPUTS)])
        if seen[_AXI_OUTPUTS.index("s_axi_arready")]:
            self.set(s_axi_arvalid=0)
        self._outputs_after_edge = [self[name] for name in _AXI_OUTPUTS]
        return seen[len(_AXI_OUTPUTS) :]

    def offer(self, delays):
        """Raise each channel's valid after its delay, until all have been taken."""
        delays = dict(delays)
        for cycle in range(_PATIENCE):
            offered = [channel for channel, delay in delays.items() if cycle >= delay]
            self.set(**{f"s_axi_{channel}valid": 1 for channel in offered})
            taken = self.cycle(*(f"s_axi_{channel}ready" for channel in offered))
            for channel, is_taken in zip(offered, taken, strict=True):
                if is_taken:
                    self.set(**{f"s_axi_{channel}valid": 0})
                    del delays[channel]
            if not delays:
                return
        raise AssertionError(f"{list(delays)} was never taken")

    def answer(self, channel, payload):
        """It must stand while we are not ready."""
        pins = (f"s_axi_{channel}valid", f"s_axi_{channel}{payload}")
        (value,) = self.until(*pins)
        for _ in range(self.random.randrange(3)):
            assert self.cycle(*pins) == [1, value]
        self.set(**{f"s_axi_{channel}ready": 1})
        assert self.cycle(*pins) == [1, value]
        self.set(**{f"s_axi_{channel}ready": 0})
        return value

    def store(self, address, value, lanes=WHOLE_WORD):
        self.set(s_axi_awaddr=address, s_axi_wdata=value, s_axi_wstrb=lanes)
        self.offer({channel: self.random.randrange(3) for channel in ("aw", "w")})
        self.set(s_axi_wstrb=self.random.getrandbits(4))
        return self.answer("b", "resp")

    def start_load(self, address):
        """`cycle` withdraws the address once it has been taken."""
        self.set(s_axi_araddr=address, s_axi_arvalid=1)

    def finish_load(self):
        return self.answer("r", "data")

    def _serve_ram(self):
        """Writes are posted: one reaches the RAM only with its response, some cycles later."""
        taken = self._taken
        self.set(m_axi_bvalid=0, m_axi_rvalid=0, m_axi_rdata=self.random.getrandbits(32))
        self.set(m_axi_bresp=SLVERR * self.ram_fails, m_axi_rresp=SLVERR * self.ram_fails)
        if {"aw", "w"} <= taken.keys() and self["m_axi_bready"] and self._is_willing():
            self._access(*taken.pop("aw"), *taken.pop("w"))
            self.set(m_axi_bvalid=1)
        if "ar" in taken and self["m_axi_rready"] and self._is_willing():
            self.set(m_axi_rvalid=1, m_axi_rdata=self._access(*taken.pop("ar")))
        for channel, payload in {"aw": ["addr"], "w": ["data", "strb"], "ar": ["addr"]}.items():
            prefix = f"m_axi_{channel}"
            offer = self._takes(f"{prefix}valid", *(prefix + name for name in payload))
            self.set(**{f"{prefix}ready": offer is not None})
            if offer is not None:
                assert channel not in taken
                taken[channel] = offer


def address_of(name):
    return 8 * table.BY_NAME[name].function_id
