"""The engine in a LiteX SoC of your own, here for a ULX3S with an ECP5-85F.

    .venv/bin/python examples/own_soc.py build/own_soc
    make -C build/own_soc/engine/example BUILD_DIR="$PWD/build/own_soc"

The first command writes the gateware and builds LiteX's BIOS. The second builds a program for that
BIOS to boot, which checks a known answer.
"""

import argparse
import os
import shlex
import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Sequence
from importlib.util import find_spec
from pathlib import Path

from litex.build.generic_platform import GenericPlatform
from litex.build.io import CRG
from litex.soc.cores.cpu.vexriscv import VexRiscv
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


def missing_prerequisites(compiles_bios: bool, routes: bool) -> list[str]:
    """LiteX would find each of these missing only late, and end with a traceback."""
    # Its builder asks for both packages even when it compiles nothing.
    packages = ["pythondata-software-picolibc", "pythondata-software-compiler-rt"]
    remedies = {
        name: f"pip install {name}" for name in packages if not find_spec(name.replace("-", "_"))
    }
    programs = {}
    if compiles_bios:
        programs |= {name: f"pip install {name}" for name in ("meson", "ninja")}
        programs["make"] = "install the Debian package make"
        if not any(shutil.which(f"{triple}-gcc") for triple in VexRiscv.gcc_triple):
            remedies["a RISC-V GCC"] = "install the Debian package gcc-riscv64-unknown-elf"
    if routes:
        flow = ("yosys", "nextpnr-ecp5", "ecppack")
        programs |= dict.fromkeys(flow, "--build runs it from PATH; the OSS CAD Suite has it")
    remedies |= {name: remedy for name, remedy in programs.items() if not shutil.which(name)}
    return [f"{name} was not found: {remedy}" for name, remedy in remedies.items()]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("output_dir", type=Path)
    parser.add_argument("--build", action="store_true", help="also run Yosys and nextpnr")
    parser.add_argument("--no-compile-software", action="store_true", help="leave out the BIOS")
    options = parser.parse_args()

    # pip puts meson and ninja beside this Python, and LiteX looks for them only on PATH.
    os.environ["PATH"] = os.pathsep.join([*os.get_exec_path(), sysconfig.get_path("scripts")])
    # LiteX's makefiles would otherwise run the first python3 of the PATH, which may lack LiteX.
    os.environ["PYTHON"] = shlex.quote(sys.executable)
    if missing := missing_prerequisites(not options.no_compile_software, options.build):
        sys.exit("\n".join(missing))

    platform = radiona_ulx3s.Platform(device="LFE5U-85F")
    soc = OwnSoC(platform, platform.request("clk25"), 25_000_000, options.output_dir / "engine")
    builder = Builder(soc, options.output_dir, compile_software=not options.no_compile_software)
    builder.build(run=options.build, build_name="own_soc")


if __name__ == "__main__":
    try:
        main()
    except (api.KemsocError, OSError, subprocess.CalledProcessError) as error:
        sys.exit(f"own_soc.py: {error}")
