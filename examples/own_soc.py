"""The engine in a LiteX SoC of your own, here for a ULX3S with an ECP5-85F.

    python examples/own_soc.py build/own_soc
    make -C build/own_soc/engine/example BUILD_DIR="$PWD/build/own_soc"

The first command writes the gateware and builds LiteX's BIOS. The second builds a program for that
BIOS to boot, which checks a known answer.
"""

import argparse
from collections.abc import Sequence
from pathlib import Path

from litex.build.generic_platform import GenericPlatform
from litex.build.io import CRG
from litex.soc.integration.builder import Builder
from litex.soc.integration.soc_core import SoCCore
from litex_boards.platforms import radiona_ulx3s
from migen import Signal

from kemsoc import api


class OwnSoC(SoCCore):
    def __init__(
        self,
        platform: GenericPlatform,
        clock: Signal,
        clock_hz: int,
        engine_dir: Path,
        schemes: Sequence[str] = ("ml-kem-768",),
        **options: object,
    ) -> None:
        # All that kemsoc adds: the engine's Verilog, which has its C library beside it.
        cfu = api.export(schemes, config="small", output_dir=engine_dir, force=True)
        super().__init__(
            platform,
            clock_hz,
            cpu_type="vexriscv",
            cpu_variant="full+cfu",
            cpu_cfu=str(cfu),
            integrated_rom_size=64 * 1024,
            integrated_main_ram_size=128 * 1024,
            **options,
        )
        self.crg = CRG(clock)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("output_dir", type=Path)
    parser.add_argument("--build", action="store_true", help="also run Yosys and nextpnr")
    parser.add_argument("--no-compile-software", action="store_true", help="leave out the BIOS")
    options = parser.parse_args()

    platform = radiona_ulx3s.Platform(device="LFE5U-85F")
    soc = OwnSoC(platform, platform.request("clk25"), 25_000_000, options.output_dir / "engine")
    builder = Builder(soc, options.output_dir, compile_software=not options.no_compile_software)
    builder.build(run=options.build, build_name="own_soc")


if __name__ == "__main__":
    main()
