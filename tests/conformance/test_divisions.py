"""No scheme has a division instruction, which is slow and which other CPUs time by its data."""

import re

import pytest

from kemsoc.firmware.catalogue import SCHEMES
from kemsoc.firmware.toolchain import build
from kemsoc.firmware.toolchain.recipe import Recipe
from kemsoc.sim.job import job_firmware
from kemsoc.sim.simulators import RAM_BYTES
from kemsoc.soc.design import design
from kemsoc.support import tools
from running.on_soc import DESIGNS, case, label
from session.coverage_plan import ONE_OF_EACH_SOURCE, meets

QUICK = {
    "sw": ONE_OF_EACH_SOURCE,
    "si/hash": ["ntruhps2048509", "ntrulpr653", "ml-kem-512", "newhope512cca", "r5nd-1cca-5d"],
    "si/full": ONE_OF_EACH_SOURCE,
    "mmio/full": ["ml-kem-768"],
    "dma/full": ["ml-kem-768"],
    "si-mem/full": ["ml-kem-512"],
}
PLANTED = """
volatile unsigned a;
volatile unsigned long long b;
__attribute__((noinline)) void narrow(void) { a %= a; }
__attribute__((noinline)) void wide(void) { b /= b; }
int main(void) { return narrow(), wide(), 0; }
"""


def functions_of(image, folder):
    """Each function's instructions, by its name."""
    (folder / "firmware.elf").write_bytes(image.elf)
    listing = tools.run([tools.riscv_tool("objdump"), "-d", "firmware.elf"], what="", cwd=folder)
    return dict(re.findall(r"<([\w.]+)>:\n(.*?)(?:\n\n|\Z)", listing, re.DOTALL))


def dividing(bodies):
    divides = r"\t(div|rem)u?\t|<__u(div|mod)di3>"
    return {name for name, body in bodies.items() if re.search(divides, body)}


@pytest.mark.parametrize(
    ("chosen", "name"),
    [
        case(chosen, name, quick=name in QUICK[chosen.label])
        for chosen in DESIGNS
        if chosen.label in QUICK
        for name in SCHEMES
        if name in QUICK[chosen.label] or meets(chosen, name)
    ],
    ids=label,
)
def test_no_division(chosen, name, tmp_path):
    scheme = SCHEMES[name]
    bodies = functions_of(job_firmware(chosen, scheme), tmp_path)
    assert any(name.startswith((scheme.identifier, scheme.family)) for name in bodies)
    assert dividing(bodies) == set()


def test_a_planted_division_is_found(tmp_path):
    (tmp_path / "divides.c").write_text(PLANTED)
    recipe = Recipe(design("sw"), [SCHEMES["ml-kem-512"]], [tmp_path / "divides.c"], RAM_BYTES)
    bodies = functions_of(build.build_afresh(recipe), tmp_path)
    assert {"narrow", "wide"} <= dividing(bodies) and "main" not in dividing(bodies)
