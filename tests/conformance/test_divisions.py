"""No scheme has a division instruction, which is slow and which other CPUs time by its data."""

import re

import pytest

from coverage_plan import ONE_OF_EACH_SOURCE
from kemsoc.firmware.catalogue import SCHEMES
from kemsoc.sim.job import job_firmware
from kemsoc.support import tools
from on_soc import DESIGNS, case, label

QUICK = {
    "sw": ONE_OF_EACH_SOURCE,
    "si/hash": ["ntruhps2048509", "ntrulpr653", "ml-kem-512", "newhope512cca", "r5nd-1cca-5d"],
    "si/full": ONE_OF_EACH_SOURCE,
    "mmio/full": ["ml-kem-768"],
    "dma/full": ["ml-kem-768"],
    "si-mem/full": ["ml-kem-512"],
}


@pytest.mark.parametrize(
    ("chosen", "name"),
    [
        case(chosen, name, quick=name in QUICK[chosen.label])
        for chosen in DESIGNS
        if chosen.label in QUICK
        for name in SCHEMES
    ],
    ids=label,
)
def test_no_division_outside_printf(chosen, name, tmp_path):
    scheme = SCHEMES[name]
    (tmp_path / "firmware.elf").write_bytes(job_firmware(chosen, scheme).elf)
    listing = tools.run([tools.riscv_tool("objdump"), "-d", "firmware.elf"], what="", cwd=tmp_path)
    bodies = dict(re.findall(r"<([\w.]+)>:\n(.*?)(?:\n\n|\Z)", listing, re.DOTALL))
    assert any(name.startswith((scheme.identifier, scheme.family)) for name in bodies)
    divides = r"\t(div|rem)u?\t|<__u(div|mod)di3>"
    dividing = {name for name, body in bodies.items() if re.search(divides, body)}
    # It makes printf's digits.
    assert dividing == {"__ultoa_invert"}
