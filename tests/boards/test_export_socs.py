"""Exports with a bus port, in stock LiteX SoCs in Verilator. Each boots the example directly."""

import re
import shutil
import sys

import pytest

from benches.exported import run
from kemsoc import api
from kemsoc.firmware.toolchain.compiler import SOURCES
from kemsoc.sim import verilator
from kemsoc.support import cache, tools
from running.on_soc import CHECKOUT

pytestmark = pytest.mark.slow

BENCHES = CHECKOUT / "tests" / "helpers" / "benches"
WITHOUT_BIOS = "--integrated-rom-size 0 --cpu-reset-address 0x40000000 --no-compile-software"
MOST_CYCLES = 10_000_000
UART_FIFO = 16
CORRECT = ["ready", "ml-kem-512: correct", "done"]


class StockSoc:
    def __init__(self, work, coupling, bus, options):
        self.folder, self.soc = work / "engine", work / "soc"
        engine = api.export(
            "ml-kem-512", output_dir=self.folder, config="small", coupling=coupling, bus=bus
        )
        options = f"{options} {WITHOUT_BIOS} --integrated-main-ram-size 0x10000".split()
        options += ["--cpu-cfu", engine, "--engine", self.folder / "kemsoc_litex.py"]
        run(
            sys.executable, BENCHES / "stock_litex.py", *options, "--output-dir", self.soc, cwd=work
        )

        model, self.simulator = work / "model", work / "simulator"
        model.mkdir()
        for source in (self.soc / "sources.txt").read_text().splitlines():
            shutil.copy(source, model)
        shutil.copy(BENCHES / "stock_litex.cpp", model)
        verilator.compile_program(model, "stock", self.simulator)

        # The example calls no software kernel but AES, and they take most of the library's build.
        sources = self.folder / "sources.txt"
        sources.write_text(re.sub(r"lib/(ops/.*|library)/(?!aes256).*\n", "", sources.read_text()))
        shutil.copy(BENCHES / "stock_litex.c", self.folder / "example")
        makefile = self.folder / "example" / "Makefile"
        makefile.write_text(makefile.read_text().replace("main.o", "main.o stock_litex.o"))
        libc = self.soc / "software" / "libc"
        libc.mkdir(exist_ok=True)
        shutil.copy(SOURCES / "platforms" / "libc" / "picolibc.h", libc)
        gcc = (tools.riscv_tool("gcc"), "-march=rv32i", "-mabi=ilp32")
        shutil.copy(run(*gcc, "-print-libgcc-file-name", cwd=work).strip(), libc)

    def image(self, *settings):
        run(
            "make",
            "-C",
            "example",
            f"BUILD_DIR={self.soc}",
            "LIBS=libgcc",
            *settings,
            cwd=self.folder,
        )
        return (self.folder / "example" / "example.bin").read_bytes()

    def boot(self, image, least_typed=2 * UART_FIFO):
        words = (image[at : at + 4][::-1].hex() for at in range(0, len(image), 4))
        (self.soc / "gateware" / "stock_main_ram.init").write_text("\n".join(words) + "\n")
        *lines, typed = run(self.simulator, MOST_CYCLES, cwd=self.soc / "gateware").splitlines()
        assert int(typed) >= least_typed, f"interrupts were not served: {lines}"
        return lines


@pytest.fixture
def work():
    with cache.plain_workdir() as folder:
        yield folder


@pytest.mark.parametrize(
    ("coupling", "bus", "options"),
    [
        ("si-mem", None, "--cpu-variant full+cfu --bus-bursting"),
        ("mmio", "wishbone", "--cpu-type picorv32"),
        ("mmio", "axi-lite", "--cpu-variant minimal --bus-standard axi-lite"),
        ("dma", "axi-lite", "--cpu-type picorv32 --bus-standard axi-lite"),
    ],
    ids=["si-mem", "mmio-wishbone-picorv32", "mmio-axi-rv32i", "dma-axi-picorv32"],
)
def test_a_known_answer_under_interrupts(work, coupling, bus, options):
    soc = StockSoc(work, coupling, bus, options)
    assert soc.boot(soc.image()) == CORRECT


def test_the_mover_on_a_shared_wishbone_behind_a_data_cache(work):
    soc = StockSoc(work, "dma", "wishbone", "--cpu-variant standard")
    assert soc.boot(soc.image()) == CORRECT

    # As for an unknown CPU whose cache writes back. This cache needs no cleaning, and nothing
    # invalidates it now, so the mover must not write.
    port = work / "port.h"
    port.write_text("#define KEMSOC_BASE 0x80000000\n#define KEMSOC_CACHE_CLEAN(bytes, length)\n")
    assert soc.boot(soc.image("LITEX_FLAGS=", f"PORT_FLAGS=-include {port}")) == CORRECT


def test_an_axi_mover_in_a_wishbone_soc_and_keys_that_it_cannot_reach(work):
    soc = StockSoc(work, "dma", "axi-lite", "--cpu-variant standard")
    assert soc.boot(soc.image()) == CORRECT

    # LiteX's own linker scripts put variables in the SRAM. The call must end, and fail.
    script = soc.folder / "example" / "link.ld"
    script.write_text(re.sub(r"(_ebss = \.;\s+\} >) main_ram", r"\1 sram", script.read_text()))
    assert soc.boot(soc.image(), least_typed=0) == ["ready", "ml-kem-512: WRONG ANSWER", "done"]
