"""Users' firmware has picolibc, and the public headers suit strict C and C++ projects."""

import math

import pytest

from kemsoc.firmware.catalogue import SCHEMES
from kemsoc.firmware.toolchain import build, compiler, cpus, generated, libc, macros
from kemsoc.firmware.toolchain.compiler import SOURCES
from kemsoc.firmware.toolchain.recipe import Recipe
from kemsoc.sim import machines
from kemsoc.soc.design import design
from kemsoc.support import tools
from kemsoc.support.errors import UsageError
from running.on_soc import ENGINE_COUPLINGS, FIRMWARE, case

HEADERS = (
    *("api.h", "engine.h", "call/call.h", "platforms/platform.h"),
    *("random/random.h", "random/known_answer.h", "schemes.h", "call/hooks.h", "platforms/uart.h"),
    *("library/sha2.h", "library/sha3.h", "library/generator.h"),
    *("schemes/kem.h", "schemes/encrypt.h", "schemes/modexp.h"),
)


def users_program(source, coupling="sw", *flags):
    chosen = design(coupling)
    recipe = Recipe(
        chosen, [SCHEMES["ntruhrss701"]], [source], machines.ram_bytes(chosen), ["-fhosted", *flags]
    )
    return machines.simulate(chosen, build.build_afresh(recipe))


@pytest.mark.parametrize("coupling", ["sw", case("zynq-sw", quick=False)])
def test_printf_constructors_and_destructors(coupling):
    assert users_program(
        FIRMWARE / "library/ordinary.c", coupling
    ).checked().console.splitlines() == [
        f"{-(2**31)}|{42:5}|{42:<5}|{-42:05}|{2**32 - 1}|{-(2**63)}|{2**64 - 1}",
        "0XAB|ff|-25536|11|0a 7|ab 7|   5|+6",
        f"12.50 7|{1e-300:e}|0.1|{2**64 - 1}|beef",
        "0101234789 12",
        "destructed",
    ]


def test_a_failed_assertion_names_itself_and_fails_the_run():
    run = users_program(FIRMWARE / "library/ordinary.c", "sw", "-DFAILS")
    assert 'assertion "order == 21" failed' in run.console
    assert "abort" in run.failure


@pytest.mark.parametrize("coupling", [case(name, quick=False) for name in ("sw", "zynq-sw")])
def test_the_rest_of_the_library_comes_on_demand(coupling):
    console = users_program(FIRMWARE / "library/whole_libc.c", coupling).checked().console
    assert console == f"-123E {math.sqrt(2):.6f} {math.log(2):.6f} 1\n"


def test_a_misspelt_function_does_not_wait_for_the_rest_of_the_library():
    assert libc.parts_for(["crypto_kem_keypiar", "main"], cpus.VEXRISCV) == []


def test_an_old_definition_of_randombytes_does_not_compile(tmp_path):
    source = tmp_path / "old.c"
    source.write_text('#include "api.h"\nvoid randombytes(uint8_t *out, size_t length) {}\n')
    with pytest.raises(UsageError, match=r"conflicting types for .randombytes"):
        users_program(source)


@pytest.mark.parametrize("coupling", ENGINE_COUPLINGS)
@pytest.mark.parametrize("name", ["ml-kem-512", "ees401ep1"])
def test_the_public_headers_compile_as_cplusplus_with_c_linkage(tmp_path, coupling, name):
    generated.write_files(tmp_path, generated.files([SCHEMES[name]]))
    keypair = "crypto_kem_keypair" if name == "ml-kem-512" else "crypto_encrypt_keypair"
    used = (keypair, "randombytes", "randombytes_init", "modexp", "platform_cycles", "link_send")
    includes = "".join(f'#include "{header}"\n' for header in HEADERS)
    addresses = ", ".join(f"(void *){function}" for function in used)
    (tmp_path / "user.cpp").write_text(f"{includes}void *used[] = {{{addresses}}};\n")

    command = [tools.riscv_tool("gcc"), *cpus.TARGET_FLAGS, *compiler.STRICT, "-Wshadow", "-c"]
    command += [*macros.link_flags(design(coupling)), "-I.", f"-I{name}", f"-I{SOURCES}"]
    command += libc.include_flags(cpus.VEXRISCV)
    tools.run([*command, "user.cpp"], what="compiling C++", cwd=tmp_path)
    wanted = tools.run([tools.riscv_tool("nm"), "-uj", "user.o"], what="nm", cwd=tmp_path).split()
    assert "modexp" in wanted
    assert [symbol for symbol in wanted if symbol.startswith("_Z")] == []
