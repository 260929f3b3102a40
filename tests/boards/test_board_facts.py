"""Facts from others' documents that no simulator would notice. None was checked on a board."""

import re
import sys
from fractions import Fraction

import pytest

from kemsoc.boards import pll
from kemsoc.boards.catalogue import BOARDS
from kemsoc.firmware.toolchain import native_library
from kemsoc.firmware.toolchain.compiler import SOURCES
from kemsoc.support import tools
from kemsoc.support.errors import ToolError


def clock_of(board, clock_hz):
    """By the data sheets' formulas, from the parameters of the primitive that is instantiated."""
    made = pll.exact_clocking(board, board.platform(), clock_hz).pll
    made.finalize()
    given = {k[2:]: Fraction(v) for k, v in made.params.items() if re.match(r"p_.*(DIV|MULT)", k)}
    if board.toolchain == "trellis":
        feedback = given[f"CLK{made.params['p_FEEDBK_PATH'].removeprefix('INT_')}_DIV"]
        ratio = given["CLKFB_DIV"] * feedback / given["CLKI_DIV"] / given["CLKOP_DIV"]
    else:
        given = {name.removesuffix("_F"): value for name, value in given.items()}
        ratio = given["CLKFBOUT_MULT"] / given["DIVCLK_DIVIDE"] / given["CLKOUT0_DIVIDE"]
    return Fraction(made.clkin_freq) * ratio


@pytest.mark.parametrize("board", BOARDS.values(), ids=BOARDS)
def test_the_pll_makes_exactly_the_default_clock(board):
    """Left to itself, LiteX gives the evaluation board 50.4 MHz."""
    assert pll.nearest_clock(board, board.clock_hz) == board.clock_hz
    assert clock_of(board, board.clock_hz) == board.clock_hz


def test_the_zcu102_makes_exactly_200_mhz():
    """Left to itself, LiteX gives 199.22."""
    assert clock_of(BOARDS["xilinx_zcu102"], 200_000_000) == 200_000_000


@pytest.mark.parametrize("name", ["radiona_ulx3s", "digilent_arty"])
def test_a_clock_that_cannot_be_made_is_replaced_by_the_true_one(name):
    nearest = pll.nearest_clock(BOARDS[name], 61_803_399)
    assert nearest != 61_803_399 and nearest == pytest.approx(61_803_399, rel=0.01)
    assert round(clock_of(BOARDS[name], nearest)) == nearest


def test_the_ulx3s_holds_gpio0_of_its_esp32_high_on_every_revision():
    """By the makers' constraint files: L2 on v2 and v3.0, and F1 on v3.1."""
    platform = BOARDS["radiona_ulx3s"].platform()
    clocking = BOARDS["radiona_ulx3s"].clocking(platform, 50_000_000)
    constraints = platform.constraint_manager.get_sig_constraints()
    pins = {signal: names[0] for signal, names, *_ in constraints}
    driven = {pins[s.l]: s.r.value for s in clocking._fragment.comb if s.l in pins}
    assert driven == {"F1": 1, "L2": 1}


def test_the_a53_works_around_erratum_855873_before_it_leaves_el3(tmp_path):
    """QEMU and Unicorn ignore writes to CPUACTLR_EL1, so this reads the instructions."""
    source = SOURCES / "platforms" / "a53" / "start.S"
    compiler, objdump = map(tools.aarch64_tool, ("gcc", "objdump"))
    tools.run([compiler, "-c", str(source), "-o", "start.o"], what="assembling", cwd=tmp_path)
    listing = tools.run([objdump, "-dj", ".text.start", "start.o"], what="objdump", cwd=tmp_path)
    at_el3 = listing[listing.index("cptr_el3") : listing.index("eret")]
    steps = [
        r"mrs\s+x0, s3_1_c15_c2_0",
        rf"orr\s+x0, x0, #{1 << 44:#x}",
        r"msr\s+s3_1_c15_c2_0, x0",
    ]
    assert re.search(r"\n.*".join(steps), at_el3)


def test_the_native_link_refuses_a_missing_function_with_options_that_each_linker_knows(
    tmp_path, monkeypatch
):
    (tmp_path / "a.c").write_text("void missing(void);\nvoid f(void) { missing(); }\n")
    with pytest.raises(ToolError, match="missing"):
        native_library._gcc(tmp_path, "a test", "a.c", *native_library._link_options())
    monkeypatch.setattr(sys, "platform", "darwin")
    assert not [option for option in native_library._link_options() if "undefined" in option]
