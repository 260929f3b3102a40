"""A LiteX SoC that knows nothing of kemsoc: LiteX's own options, SoCCore, Builder and BIOS.

With --example, it is the SoC of examples/own_soc.py instead. With --engine, it calls
`add_engine` of that export. It leaves the paths of its Verilog files in sources.txt.

LiteX's simulator needs libevent and json-c, so `stock_litex.cpp` drives the Verilog instead.
"""

import argparse
import runpy
from pathlib import Path

from litex.build.generic_platform import Pins, Subsignal
from litex.build.io import CRG
from litex.build.sim import SimPlatform
from litex.soc.integration.builder import Builder, builder_argdict, builder_args
from litex.soc.integration.soc_core import SoCCore, soc_core_argdict, soc_core_args

_STREAM = {"valid": 1, "ready": 1, "data": 8}
_SERIAL = [
    Subsignal(f"{end}_{name}", Pins(bits))
    for end in ("source", "sink")
    for name, bits in _STREAM.items()
]


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("--example", type=Path, help="where that SoC exports the engine")
    parser.add_argument("--schemes", nargs="+")
    parser.add_argument("--engine", type=Path, help="an export's kemsoc_litex.py")
    builder_args(parser)
    soc_core_args(parser)
    arguments = parser.parse_args()
    platform = SimPlatform("SIM", [("sys_clk", 0, Pins(1)), ("serial", 0, *_SERIAL)])
    # One word, so that the Verilog reads a file of contents, which the test then writes.
    options = {"uart_name": "sim", "integrated_main_ram_init": [0]}
    clock = platform.request("sys_clk")
    if arguments.example:
        own_soc = runpy.run_path(Path(__file__).parents[3] / "examples" / "own_soc.py")["OwnSoC"]
        soc = own_soc(platform, clock, 1_000_000, arguments.example, arguments.schemes, **options)
    else:
        soc = SoCCore(platform, 1_000_000, **soc_core_argdict(arguments) | options)
        soc.crg = CRG(clock)
    if arguments.engine:
        runpy.run_path(arguments.engine)["add_engine"](soc)
    soc.add_constant("ROM_BOOT_ADDRESS", soc.mem_map["main_ram"])
    Builder(soc, **builder_argdict(arguments)).build(run=False, build_name="stock")
    Path(arguments.output_dir, "sources.txt").write_text("\n".join(s[0] for s in platform.sources))


if __name__ == "__main__":
    main()
