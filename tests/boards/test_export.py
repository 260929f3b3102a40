"""The exported engine and library, away from the checkout. Nothing here has run on a board."""

import re
import shutil
import sys
from importlib import resources

import pyslang
import pytest

from benches.exported import export, run
from kemsoc.boards.exporting import export as exporting
from kemsoc.firmware.catalogue import find_schemes
from kemsoc.firmware.toolchain import compiler, generated, native_library
from kemsoc.firmware.toolchain.compiler import SOURCES
from kemsoc.firmware.toolchain.cpus import TARGET_FLAGS
from kemsoc.sim import verilator
from kemsoc.soc.design import design
from kemsoc.support import cache, tools
from running.on_soc import CHECKOUT, kemsoc

BENCHES = CHECKOUT / "tests" / "helpers" / "benches"
ONE_OF_EACH_FAMILY = ("ml-kem-512", "newhope512cca", "ntruhrss701", "sntrup761", "ntru-kem-443")
ONE_OF_EACH_FAMILY += ("lightsaber", "r5nd-1cca-5d", "frodokem640shake", "ees401ep1", "rsa-512")
ONE_OF_EACH_FAMILY += ("kyber512-r1", "hqc-1")
PROGRAM = """
#include "kemsoc.h"
#include "ml-kem-512/api.h"
uint8_t pk[CRYPTO_PUBLICKEYBYTES], sk[CRYPTO_SECRETKEYBYTES];
int main(void) { return kemsoc_init() || crypto_kem_keypair(pk, sk) || !kem_schemes[1].dec; }
"""


@pytest.mark.slow
@pytest.mark.parametrize("offload", ["full", "mul"])
def test_the_library_builds_alone_and_asks_only_for_randomness_and_memory_functions(
    tmp_path, offload
):
    folder = export(tmp_path, "--offload", offload, "--schemes", *ONE_OF_EACH_FAMILY)
    for path in folder.rglob("*.*"):
        assert str(CHECKOUT) not in path.read_text() and str(tmp_path) not in path.read_text()
    compilation = pyslang.ast.Compilation()
    compilation.addSyntaxTree(pyslang.syntax.SyntaxTree.fromFile(str(folder / "Cfu.v")))
    assert [item.code for item in compilation.getAllDiagnostics() if item.isError()] == []

    gcc = tools.riscv_tool("gcc")
    prefix = f"CROSS_COMPILE={gcc.removesuffix('gcc')}"
    warnings = "-Wall -Wextra -Wshadow -Werror"
    # The kernels take long to optimise, and test_soft_target.py checks what they need at -O2.
    sources = (folder / "sources.txt").read_text().split()
    kernels = [f"objects/{name[4:-2]}.o" for name in sources if re.match("lib/ops/.*/", name)]
    run("make", prefix, f"CFLAGS=-Og {warnings}", *kernels, cwd=folder)
    run("make", prefix, f"CFLAGS=-O2 {warnings}", cwd=folder)
    (folder / "user.c").write_text(PROGRAM)
    flags = (*TARGET_FLAGS, "-ffreestanding", "-nostdlib", "-Ilib")
    run(gcc, *flags, "-r", "user.c", "libkemsoc.a", "-o", "user.o", cwd=folder)
    wanted = set(run(tools.riscv_tool("nm"), "-uj", "user.o", cwd=folder).split())
    assert {"randombytes"} <= wanted <= {"randombytes", "memcpy", "memmove", "memset"}


@pytest.mark.parametrize("kem", ["ml-kem-512", "hqc-1"])
def test_the_example_checks_a_scheme_of_each_kind_and_can_fail(tmp_path, kem):
    """It runs on this computer here, with the schemes' native builds in place of the engine."""
    schemes = find_schemes([kem, "rsa-512", "ees401ep1", "ml-dsa-44", "x25519"])
    stand_ins = {
        "generated/soc.h": "",
        "irq.h": "",
        "libbase/uart.h": "#define uart_init()\n",
        "kemsoc.h": '#include "random/known_answer.h"\n#include "schemes/kem.h"\n'
        '#define kemsoc_init() 0\n#define kemsoc_shortage() ""\n',
    }
    example = exporting._example(design(), schemes)
    generated.write_files(tmp_path, generated.files(schemes) | example | stand_ins)
    libraries = [native_library.of_scheme(scheme)._name for scheme in schemes]
    flags = (*compiler.STRICT, "-I.", f"-I{SOURCES}")
    run("gcc", *flags, "main.c", *libraries, "-o", "example", cwd=tmp_path)
    program = tmp_path / "example"
    expected = [f"{scheme.name}: correct" for scheme in schemes]
    assert run(program, cwd=tmp_path).splitlines() == [*expected, "done"]

    for scheme in schemes:
        *_, answer = exporting._known_answer(design(), scheme).values()
        program.write_bytes(program.read_bytes().replace(answer, answer[::-1]))
    assert run(program, cwd=tmp_path).count("WRONG ANSWER") == len(schemes)


def test_a_folder_with_files_is_not_overwritten_unasked(tmp_path):
    (tmp_path / "Makefile").write_text("mine")
    assert "--force" in kemsoc("export", "--output-dir", tmp_path, status=2).stderr
    assert (
        "cannot export" in kemsoc("export", "--output-dir", tmp_path / "Makefile", status=2).stderr
    )
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]
    kemsoc("export", "--output-dir", tmp_path, "--force")
    assert "libkemsoc.a" in (tmp_path / "Makefile").read_text()


@pytest.mark.slow
@pytest.mark.parametrize("route", ["command line", "own_soc.py"])
def test_known_answers_in_a_stock_litex_soc_under_its_bios(route):
    with cache.plain_workdir() as work:
        schemes = ("--schemes", "ml-kem-768", "ntru-kem-443")
        if route == "own_soc.py":
            folder = work / "engine"
            options = ("--example", folder, *schemes)
        else:
            folder = export(work, *schemes)
            options = ("--cpu-variant", "full+cfu", "--cpu-cfu", folder / "Cfu.v")
            options += ("--integrated-main-ram-size", "0x20000")
        options += ("--output-dir", work / "soc")
        run(sys.executable, BENCHES / "stock_litex.py", *options, cwd=work)
        run("make", "-C", "example", f"BUILD_DIR={work / 'soc'}", cwd=folder)

        gateware, model = work / "soc" / "gateware", work / "model"
        model.mkdir()
        core = resources.files("pythondata_cpu_vexriscv") / "verilog" / "VexRiscv_FullCfu.v"
        for source in (gateware / "stock.v", folder / "Cfu.v", core, BENCHES / "stock_litex.cpp"):
            shutil.copy(source, model)
        verilator.compile_program(model, "stock", work / "simulator")

        def boot(image):
            words = (image[at : at + 4][::-1].hex() for at in range(0, len(image), 4))
            (gateware / "stock_main_ram.init").write_text("\n".join(words) + "\n")
            console = run(work / "simulator", cwd=gateware)
            assert "BIOS CRC passed" in console
            return console.partition("Liftoff!")[2].splitlines()[1:]

        image = (folder / "example" / "example.bin").read_bytes()
        assert boot(image) == ["ml-kem-768: correct", "ntru-kem-443: correct", "done"]

        # The check can fail: spoil the last shared secret that it expects.
        last = (folder / "example" / "answers.h").read_text().rpartition("(const uint8_t[])")[2]
        secret = bytes.fromhex("".join(re.findall(r"0x(..)", last)))
        assert boot(image.replace(secret, secret[::-1]))[1] == "ntru-kem-443: WRONG ANSWER"
