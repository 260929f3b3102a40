"""Parts of the engine as Verilog modules of their own, for proofs and exhaustive runs."""

from types import SimpleNamespace

from migen import ClockDomain, Signal

from kemsoc.cores.base import Core, EngineSpec
from kemsoc.cores.control.port import CommandPort
from kemsoc.cores.units.inversion import prime_lanes
from kemsoc.cores.units.ntt import butterfly
from kemsoc.cores.units.ntt.modulus import Modulus
from kemsoc.cores.units.ring import reducer, remainder
from kemsoc.cores.verilog.hierarchy import converted
from kemsoc.isa.choices import Unit


class Circuit(Core):
    def __init__(self):
        self.cd_sys = ClockDomain("sys")
        self.pins = []
        self.drive(clock=self.cd_sys.clk, reset=self.cd_sys.rst)

    def pin(self, name, bits):
        self.pins.append(Signal(bits, name_override=name))
        return self.pins[-1]

    def drive(self, **signals):
        self.comb += [signal.eq(self.pin(name, len(signal))) for name, signal in signals.items()]

    def show(self, **signals):
        self.comb += [self.pin(name, len(signal)).eq(signal) for name, signal in signals.items()]

    def verilog(self):
        return converted(self, self.pins, "circuit").main_source


def command_port():
    """With every unit. All that lies behind it becomes inputs."""
    top = Circuit()
    wiper = SimpleNamespace(start=Signal(), waits_while=lambda condition: None)
    wiper.busy, wiper.finishing = top.pin("wiping", 1), top.pin("wipe_ends", 1)
    top.port = port = CommandPort(EngineSpec(units=frozenset(Unit)), wiper)
    request, response = port.request, port.response
    top.drive(cmd_valid=request.valid, id=request.function_id, rs1=request.rs1, rs2=request.rs2)
    top.drive(rsp_ready=response.ready, idle=port.idle, verdict=port.singular)
    top.drive(queue_ready=port.queue.ready, put_ready=port.payload_in.ready)
    top.drive(get_valid=port.payload_out.valid, order_ready=port.orders.ready)
    top.drive(is_moving=port.is_moving, has_room=port.has_room, is_starved=port.is_starved)
    top.drive(ram_first=port.ram_first, ram_end=port.ram_end)
    top.show(orders=port.orders.valid, is_turning=port.transfers.is_turning)
    others = port._slot.is_("wait_idle", "wait_room", "wait_moved")
    top.show(awaits_payload=top.wire("awaits", 1, port.is_wait & ~others))
    top.show(cmd_ready=request.ready, rsp_valid=response.valid, queues=port.queue.valid)
    top.show(puts=port.payload_in.valid, gets=port.payload_out.ready)
    return top.verilog()


def small_reducers():
    top = Circuit()
    value, width = top.pin("value", 16), top.pin("width", 5)
    residue = reducer.residue_mod_3(top, value, signed=True)
    top.show(ternary=reducer.centred_digit(residue))
    top.show(of_byte=reducer.residue_mod_3(top, value[:8], signed=False))
    mask = top.wire("mask", 16, reducer.width_mask(width))
    top.show(extended=reducer.sign_extend(top, value, mask))
    return top.verilog()


def divider_stages():
    top = Circuit()
    bits = remainder.Q_BITS
    q, partial = top.pin("q", bits), top.pin("partial_in", bits + 1)
    step = remainder.division_step(partial, top.pin("digit", 1), q)
    top.show(stepped=top.wire("step", bits + 1, step), result=remainder.centred(top, partial, q))
    return top.verilog()


def product_reducers():
    """One lane each of the NTT's Barrett reduction and the inverter's Montgomery reduction."""
    top = Circuit()
    p, start = top.pin("modulus", 14), top.pin("start", 1)
    top.modulus = Modulus(start, p)
    top.barrett = barrett = butterfly.Butterflies(1, top.modulus)
    top.drive(left_factor=barrett.lanes[0].v, right_factor=barrett.lanes[0].w)
    top.show(barrett_result=barrett.low[0])
    top.lanes = lanes = prime_lanes.MontgomeryLanes(1, p)
    top.comb += [lanes.restart.eq(start), lanes.valid.eq(1)]
    top.comb += [lanes.x_weight.eq(-1), lanes.y_weight.eq(1 << 14)]
    top.drive(prepare=lanes.prepare, total_low=lanes.x[0], total_high=lanes.y[0])
    top.show(montgomery_result=lanes.results[0])
    return top.verilog()
