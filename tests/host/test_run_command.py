"""`kemsoc run`: users' firmware, good and bad."""

import os
import re
import struct
from dataclasses import replace
from pathlib import Path

import pytest

from kemsoc.firmware import family
from kemsoc.firmware.catalogue import SCHEMES
from kemsoc.firmware.toolchain.program import Program
from kemsoc.host import user_firmware
from kemsoc.soc.design import design
from kemsoc.support import tools
from kemsoc.support.errors import RunError
from running.on_soc import CHECKOUT, ENGINE_COUPLINGS, case, kemsoc

MULTIPLY = CHECKOUT / "examples" / "multiply.c"


@pytest.fixture
def run(tmp_path):
    folder = tmp_path / "my firmware; $(x) 'é'"
    folder.mkdir()

    def run_text(text, *arguments, status=0, encoding="utf-8"):
        (folder / "my demo.c").write_text(text, encoding)
        return kemsoc("run", "my demo.c", *arguments, status=status, cwd=folder)

    run_text.folder = folder
    return run_text


@pytest.mark.parametrize("coupling", ENGINE_COUPLINGS)
def test_multiply_example(coupling):
    assert "the product is right" in kemsoc("run", MULTIPLY, "--coupling", coupling).stdout


def test_exchange_example_agrees_with_software():
    arguments = ("run", CHECKOUT / "examples" / "exchange.c", "--scheme", "lightsaber")
    text = kemsoc(*arguments).stdout
    assert re.fullmatch(r"lightsaber: both sides hold [0-9a-f]{64}\n", text)
    assert kemsoc(*arguments, "--coupling", "sw").stdout == text


def test_profile_has_functions_and_decoded_commands():
    done = kemsoc("run", "--profile", MULTIPLY)
    for line in ("ring n=101 q=2048", "put x 26", "multiply d=p2 a=p0 b=p1 modulus=q", "get x 51"):
        assert line in done.stdout
    costs = dict(re.findall(r"^(\w+) +([\d,]+) +[\d.]+%", done.stdout, re.MULTILINE))
    total = re.search(r"ended after ([\d,]+) cycles", done.stderr)[1]
    assert {"main", "copy_to_engine", "copy_from_engine"} <= set(costs)
    assert sum(int(cycles.replace(",", "")) for cycles in costs.values()) == int(
        total.replace(",", "")
    )


# A simulator that can trace an engine takes three times as long to build.
@pytest.mark.parametrize("coupling", ["sw", case("si", quick=False)])
def test_trace_holds_just_its_window(tmp_path, coupling):
    (tmp_path / "count.c").write_text("int main(void) { for (volatile int i = 999; i; i--) {} }")
    program = ("count.c", "--coupling", coupling)
    kemsoc("run", "--trace", *program, "--trace-window", "2000:2500", cwd=tmp_path)
    kind, _, first, last = struct.unpack_from(">BQQQ", (tmp_path / "trace.fst").read_bytes())
    assert (kind, first, last) == (0, 20000, 24995)

    done = kemsoc(
        "run", *program, "--trace", "late.fst", "--trace-window", "9e6:", cwd=tmp_path, status=1
    )
    assert "before the window" in done.stderr
    assert not (tmp_path / "late.fst").exists()


FAULTS = {
    "an illegal instruction in culprit (my demo.c:3,": '__asm__ volatile(".word 0");',
    "a misaligned load in culprit": '__asm__ volatile("lw t0, 1(sp)" ::: "t0");',
    "a breakpoint or abort in culprit": "__builtin_trap();",
    "where there is no code, from culprit": "((void (*volatile)(void))(0x100 * n))(); keep++;",
    "unmapped address 0x00000004 in culprit": "*(volatile int *)(4 * n) = 1;",
    "store into the firmware's code": "*(volatile int *)culprit = n;",
    "stack overflow in culprit": "volatile char a[999]; *a = n; if (n) culprit(n); keep = *a;",
    "never ends: nothing changed for 1,000,000 cycles in culprit": "while (!keep) {}",
    "did not end within 2,000,000 cycles; it was in culprit": "for (;;) keep++;",
    "bit 31 of CSR 0xBC0 is clear in culprit": (
        '__asm__ volatile("csrw 0xBC0, x0; nop; nop; nop; nop"); engine_status();'
    ),
    "the engine refused get: get or receive, but the oldest open transfer is not": "engine_get();",
    "the engine refused multiply: no ring": "engine_multiply(0, 1, 2, 0);",
    "refused scale d=p16 a=p1 factor=2 modulus=q: d is 16, and must be from 0 to 15": (
        "engine_ring(64, 2048); engine_scale(16, 1, 2, 0);"
    ),
    "the firmware ended with status -3": "exit(-3);",
}


@pytest.mark.parametrize(("message", "code"), FAULTS.items(), ids=range(len(FAULTS)))
def test_a_fault_is_named_with_its_function(run, message, code):
    text = f"""#include <stdlib.h>
        volatile int keep;
        __attribute__((noipa)) void culprit(int n) {{ {code} }}
        int main(void) {{ puts("before"); culprit(1); return 0; }}"""
    text = text.replace("#include <stdlib.h>", '#include "all.h"')
    headers = ("stdlib.h", "stdio.h", "engine.h")
    (run.folder / "all.h").write_text("".join(f'#include "{name}"\n' for name in headers))
    done = run(text, "--max-cycles", "2e6", status=1)
    assert message in done.stderr
    assert done.stdout == "before\n"


def test_randombytes_refuses_to_work_unseeded(run):
    text = '#include "api.h"\nuint8_t k[4000];\nint main() { crypto_kem_keypair(k, k + 2000); }'
    assert "randombytes has no seed" in run(text, status=1).stdout


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_sources_as_windows_saves_them(run, encoding):
    (run.folder / "near.h").write_text("#define NEAR 1\n")
    text = (
        '#include <stdio.h>\r\n#include "near.h"\r\nint main(void) { printf("%d", NEAR + X); }\r\n'
    )
    assert run(text, "-DX=41", "--coupling", "sw", encoding=encoding).stdout == "42"


def test_a_string_in_latin_1_keeps_its_bytes(run):
    text = '#include <stdio.h>\nint main(void) { printf("%d", (unsigned char)*"é"); }'
    assert run(text, "--coupling", "sw", encoding="latin-1").stdout == "233"


def test_a_changed_header_is_noticed(run):
    for value in "12":
        (run.folder / "near.h").write_text(f'#include <stdio.h>\n#define TEXT "{value}"\n')
        assert run('#include "near.h"\nint main(void) { printf(TEXT); }').stdout == value


def test_compiler_messages_reach_the_user(run):
    assert "unused variable" in run("int main(void) { int spare; return 0; }").stderr
    assert "absent" in run("int main(void) { return 0; }", "-I", "absent").stderr
    assert "my demo.c:1:" in run("int main(void) { return missing; }", status=2).stderr
    assert "undefined reference to `main'" in run("", status=2).stderr
    assert "no engine" in run('#include "engine.h"', "--coupling", "sw", status=2).stderr
    assert (
        "the simulator has 1,048,576"
        in run("volatile char big[2000000]; int main(void) { return big[0]; }", status=1).stderr
    )
    assert "cannot read source file" in kemsoc("run", "absent.c", status=2).stderr


def test_a_missing_compiler_is_not_the_users_fault(tmp_path):
    done = kemsoc("run", MULTIPLY, status=1, env=os.environ | {"PATH": str(tmp_path)})
    assert "gcc was not found" in done.stderr


@pytest.mark.parametrize(
    "fault", ["exit 4", "kill -KILL $$", "echo 'error: No space left on device' >&2; exit 1"]
)
def test_nor_is_a_compiler_that_breaks_down_on_their_file(tmp_path, fault):
    real = Path(tools.riscv_tool("gcc"))
    fake = tmp_path / real.name
    fake.write_text(
        f'#!/bin/sh\ncase "$*" in *multiply.c*app0.o) {fault};; esac\nexec {real} "$@"\n'
    )
    fake.chmod(0o755)
    env = os.environ | {"PATH": f"{tmp_path}{os.pathsep}{os.environ['PATH']}"}
    assert "compiling multiply.c failed" in kemsoc("run", MULTIPLY, status=1, env=env).stderr


@pytest.mark.parametrize(
    ("code", "message"),
    [
        ("#error ours", "compiling round3.c failed"),
        ("void absent(void);\nvoid ours(void) { absent(); }", "undefined reference to `absent'"),
    ],
    ids=["compiling", "linking"],
)
def test_nor_is_a_mistake_in_our_sources(tmp_path, monkeypatch, code, message):
    (tmp_path / "main.c").write_text("void ours(void);\nint main(void) { ours(); }")
    (tmp_path / "ntru").mkdir()
    (tmp_path / "ntru" / "round3.c").write_text(code)
    monkeypatch.setattr(family, "BUILT_IN", tmp_path)
    scheme = replace(SCHEMES["ntruhrss701"], folder=tmp_path / "ntru")
    with pytest.raises(RunError, match=message):
        user_firmware.build_image(design(), [scheme], Program([tmp_path / "main.c"]), print)
