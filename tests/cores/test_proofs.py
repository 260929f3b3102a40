"""Proofs by Yosys's SAT solver, and exhaustive runs, on the emitted Verilog.

Compression has its exhaustive run in units/ntt/test_ntt.py.
"""

import functools
import re
import shutil
from pathlib import Path

import pytest

from benches import circuits
from benches.engine_bench import slow
from kemsoc.cores.units.inversion import prime_lanes
from kemsoc.cores.units.ntt import butterfly
from kemsoc.sim import verilator
from kemsoc.support import cache, tools
from outside import yosys

HERE = Path(__file__).parent


@functools.cache
def port_with_its_slot_shown():
    text = circuits.command_port()
    [held] = set(re.findall(r"\b\w*held\b", text))
    text = text.replace("module circuit (", "module circuit (output wire is_held,")
    return text.replace("endmodule", f"assign is_held = {held};\nendmodule")


# The circuit, and how far to prove: for ever by induction, or for a number of cycles.
PROOFS = {
    "handshake": (port_with_its_slot_shown, "-tempinduct -maxsteps 7 -set-init-zero"),
    "small_reducers": (circuits.small_reducers, "-seq 1"),
    "divider_stages": (circuits.divider_stages, "-seq 4"),
}


def solver_log(name, verilog, folder):
    (folder / "circuit.v").write_text(verilog)
    shutil.copy(HERE / "proofs" / f"{name}.v", folder / "claims.v")
    script = "read_verilog circuit.v; read_verilog -formal -sv claims.v; prep -flatten -top claims"
    script += f"; memory_map; {yosys.lower_assertions()}; sat -prove-asserts {PROOFS[name][1]}"
    return yosys.run(script, folder)


@pytest.mark.parametrize("name", PROOFS)
def test_the_claims_hold(name, tmp_path):
    log = solver_log(name, PROOFS[name][0](), tmp_path)
    assert "Import proof for assert" in log
    assert "SUCCESS!" in log, log[-2000:]


@pytest.mark.parametrize(
    ("name", "output", "fault"),
    [
        ("handshake", "rsp_valid", "| (cmd_valid && rs1 == 32'h12345678)"),
        ("handshake", "rsp_valid", "& (rs2 != 32'h12345678)"),
        ("small_reducers", "ternary", "^ (value == 16'd40001)"),
        ("divider_stages", "stepped", "^ (q == 14'd4591 && partial_in == 15'd77)"),
    ],
)
def test_a_planted_fault_is_found(name, output, fault, tmp_path):
    text, count = re.subn(rf"(assign {output} = )(.*);", rf"\1(\2) {fault};", PROOFS[name][0]())
    assert count == 1
    assert "FAIL!" in solver_log(name, text, tmp_path)


@pytest.fixture(scope="module")
def sweep(tmp_path_factory):
    program = tmp_path_factory.mktemp("reducers") / "program"
    with cache.plain_workdir() as workdir:
        (workdir / "circuit.v").write_text(circuits.product_reducers())
        shutil.copy(HERE / "proofs" / "product_reducers.cpp", workdir)
        verilator.compile_program(workdir, "circuit", program)

    def run(*arguments):
        output = tools.run([str(program), *map(str, arguments)], what="the sweep")
        return tuple(map(int, output.split()))

    return run


@pytest.mark.parametrize("p", [3329, *slow(7681, 12289)])
def test_barrett_reduces_every_product(sweep, p):
    assert sweep("barrett", p, butterfly.LATENCY) == (p * p, 0)


@pytest.mark.parametrize("q", [4591, *slow(4621, 5167)])
def test_montgomery_reduces_every_total(sweep, q):
    assert sweep("montgomery", q, prime_lanes.LATENCY) == (4 * (q - 1) ** 2 + 1, 0)


@pytest.mark.parametrize("method", ["barrett", "montgomery"])
def test_the_sweep_sees_results_that_come_early(sweep, method):
    cases, wrong = sweep(method, 2053, 12)
    assert wrong > cases // 2
