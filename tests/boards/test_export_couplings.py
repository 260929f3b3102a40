"""The files of `export --coupling`: the Verilog's ports, LiteX's glue and the porting header."""

import functools
import re
import runpy
import subprocess
from fnmatch import fnmatch

import pyslang
import pytest
from litex.build.sim import SimPlatform
from litex.soc.integration.soc_core import SoCCore
from migen import Instance

from benches.exported import run
from kemsoc import api
from kemsoc.firmware.toolchain import compiler
from kemsoc.support import tools
from running.on_soc import kemsoc

FENCE, SYSTEM, CUSTOM_0 = 0x0F, 0x73, 0x0B
STRICT = "-Wall -Wextra -Wshadow -Werror"
# Every kind of scheme, and a hybrid.
SEVERAL = ("ml-kem-512", "hqc-1", "ml-dsa-44", "x25519", "x-wing", "ees401ep1", "rsa-512")
FROM_THE_PROGRAM = {"randombytes", "memcpy", "memmove", "memset"}


def slow(*values):
    return pytest.param(*values, marks=pytest.mark.slow)


@pytest.fixture(scope="module")
def verilog_of(tmp_path_factory):
    @functools.cache
    def exported(coupling, bus):
        folder = tmp_path_factory.mktemp("export")
        return api.export("x25519", output_dir=folder, config="small", coupling=coupling, bus=bus)

    return exported


def stock_soc(**options):
    options = {"integrated_main_ram_size": 4096, "with_uart": False, **options}
    return SoCCore(SimPlatform("SIM", []), 1_000_000, **options)


def add_engine(verilog, soc):
    runpy.run_path(verilog.with_name("kemsoc_litex.py"))["add_engine"](soc)


def elaborated(verilog):
    """The top module's name, and the width of each of its ports."""
    compilation = pyslang.ast.Compilation()
    compilation.addSyntaxTree(pyslang.syntax.SyntaxTree.fromFile(str(verilog)))
    assert [item.code for item in compilation.getAllDiagnostics() if item.isError()] == []
    (top,) = compilation.getRoot().topInstances
    return top.name, {port.name: port.type.bitWidth for port in top.body.portList}


@pytest.mark.parametrize(
    ("coupling", "bus"),
    [
        ("si-mem", None),
        ("dma", "axi-lite"),
        slow("dma", "wishbone"),
        slow("mmio", "axi-lite"),
        slow("mmio", "wishbone"),
    ],
)
def test_the_verilog_has_the_ports_that_litex_connects_and_the_readme_describes(
    verilog_of, coupling, bus
):
    verilog = verilog_of(coupling, bus)
    name, ports = elaborated(verilog)
    assert not re.search(r"module (?!kemsoc_)\w+ *\(", verilog.read_text())

    variant = "full+cfu" if coupling == "si-mem" else "standard"
    soc = stock_soc(cpu_variant=variant, cpu_cfu=str(verilog))
    add_engine(verilog, soc)
    (instance,) = (item for item in soc._fragment.specials if isinstance(item, Instance))
    assert (instance.of, {item.name: len(item.expr) for item in instance.items}) == (name, ports)

    described = re.findall(r"`([\w*]+)`", verilog.with_name("README.md").read_text())
    assert [port for port in ports if not any(fnmatch(port, each) for each in described)] == []


@pytest.mark.parametrize(
    ("export", "options", "message"),
    [
        (("si-mem", None), {}, "full.cfu"),
        (("dma", "axi-lite"), {"bus_data_width": 64}, "32 bits"),
        (("dma", "axi-lite"), {"integrated_main_ram_size": 0}, "no RAM named main_ram"),
    ],
)
def test_a_soc_that_does_not_suit_is_refused(verilog_of, export, options, message):
    with pytest.raises(ValueError, match=message):
        add_engine(verilog_of(*export), stock_soc(**options))


def compile_ported(verilog, folder, flags, *sources):
    lib = verilog.with_name("lib")
    command = [tools.riscv_tool("gcc"), "-march=rv32i", "-mabi=ilp32", "-ffreestanding", "-O1"]
    command += [
        *compiler.STRICT,
        f"-I{lib}",
        *flags.split(),
        "-c",
        *(lib / name for name in sources),
    ]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True)


@pytest.mark.parametrize(
    ("flags", "error"),
    [
        ("-DKEMSOC_CACHE_IS_COHERENT", "define KEMSOC_BASE"),
        ("-DKEMSOC_BASE=0", "needs to know your data cache"),
        ("-DKEMSOC_CACHE_IS_COHERENT -DKEMSOC_CACHE_INVALIDATE()=", "only one of"),
        ("-DKEMSOC_INTERRUPTS_OFF()=0", "or neither"),
        ("-march=rv64i -mabi=lp64", "addresses of 32 bits"),
        ("-mbig-endian", "little-endian"),
    ],
)
def test_a_port_that_is_incomplete_or_unsafe_does_not_compile(verilog_of, tmp_path, flags, error):
    done = compile_ported(verilog_of("dma", "axi-lite"), tmp_path, f"-E {flags}", "kemsoc.c")
    assert done.returncode != 0 and error in done.stderr


def test_an_unknown_cpu_gets_fences_and_neither_csrs_nor_custom_instructions(verilog_of, tmp_path):
    flags = "-DKEMSOC_BASE=0x90000000 -DKEMSOC_CACHE_IS_COHERENT"
    verilog = verilog_of("dma", "axi-lite")
    done = compile_ported(verilog, tmp_path, flags, "call/run.c", "ported_cpu.c", "kemsoc.c")
    assert done.returncode == 0, done.stderr
    code = run(tools.riscv_tool("objdump"), "-d", *tmp_path.glob("*.o"), cwd=tmp_path)
    opcodes = {int(word, 16) & 0x7F for word in re.findall(r":\t(\w{8}) ", code)}
    assert FENCE in opcodes and not opcodes & {SYSTEM, CUSTOM_0}


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--bus axi-lite", "the bus axi-lite needs the coupling mmio or dma: with si,"),
        ("--coupling dma --bus axi", "unknown bus 'axi'; did you mean axi-lite?"),
        ("--coupling zynq", "the coupling zynq cannot be exported"),
        ("--coupling wishbone", "unknown coupling 'wishbone'"),
    ],
)
def test_a_bad_choice_is_refused_by_name(tmp_path, options, message):
    assert message in kemsoc("export", *options.split(), "--output-dir", tmp_path, status=2).stderr
    assert not any(tmp_path.iterdir())


@pytest.mark.slow
@pytest.mark.parametrize(
    ("coupling", "hooks", "port"),
    [
        ("si-mem", False, ""),
        ("mmio", False, "-DKEMSOC_BASE=0x80000000"),
        ("dma", True, "-DKEMSOC_BASE=0x80000000 -DKEMSOC_CACHE_IS_COHERENT"),
    ],
    ids=["si-mem", "mmio", "dma"],
)
def test_several_schemes_of_every_kind_link_into_one_program(tmp_path, coupling, hooks, port):
    api.export(SEVERAL, output_dir=tmp_path, config="small", coupling=coupling, hooks=hooks)
    gcc = tools.riscv_tool("gcc")
    target = ("-march=rv32im", "-mabi=ilp32")
    settings = (f"CROSS_COMPILE={gcc.removesuffix('gcc')}", f"ARCH_FLAGS={' '.join(target)}")
    settings += (f"PORT_FLAGS={port}",)
    # The kernels take long to optimise, and are the same for every coupling.
    sources = (tmp_path / "sources.txt").read_text().split()
    kernels = [f"objects/{name[4:-2]}.o" for name in sources if re.match("lib/ops/.*/", name)]
    run("make", *settings, f"CFLAGS=-Og {STRICT}", *kernels, cwd=tmp_path)
    run("make", *settings, f"CFLAGS=-O2 {STRICT}", cwd=tmp_path)

    whole = ("-Wl,--whole-archive", "libkemsoc.a", "-Wl,--no-whole-archive", "-lgcc")
    run(gcc, *target, "-nostdlib", "-r", *whole, "-o", "all.o", cwd=tmp_path)
    nm = tools.riscv_tool("nm")
    assert set(run(nm, "-uj", "all.o", cwd=tmp_path).split()) <= FROM_THE_PROGRAM
    defined = run(nm, "-gj", "--defined-only", "all.o", cwd=tmp_path)
    assert [name for name in SEVERAL[:5] if name.replace("-", "_") not in defined] == []
