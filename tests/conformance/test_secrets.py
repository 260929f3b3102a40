"""Secrets steer nothing: two runs that differ only in their secrets must take the same path.

Each family's tests compare such runs. These show that the comparison works, and seek divisions.
"""

import random
import re

import pytest

from kemsoc.bench.workloads import WORKLOADS
from kemsoc.firmware import native
from kemsoc.firmware.catalogue import KEMS, SCHEMES
from kemsoc.firmware.toolchain import build
from kemsoc.sim.job import Job, run_job
from kemsoc.sim.simulators import RAM_BYTES
from kemsoc.soc.design import design
from kemsoc.soc.memory_map import RAM_BASE
from kemsoc.support import tools
from on_soc import FIRMWARE, case, label


def run_pair(chosen, scheme, operation, image=None):
    for count in (0, 1):
        record = native.answer(scheme, native.kat_seed(count))
        inputs = {name: record[name] for name in ("pk", "sk", "ct")}
        if operation != "decaps":
            inputs[f"{operation}_coins"] = random.Random(count).randbytes(
                sum(scheme.draws[operation])
            )
        yield run_job(chosen, scheme, Job([operation], inputs), image)


def stack(outcome):
    return outcome.run.ram[outcome.run.image.address("stack_limit") - RAM_BASE :]


def differing_bytes(first, second):
    return [place for place, (a, b) in enumerate(zip(first, second, strict=True)) if a != b]


def test_a_planted_leak_is_caught():
    scheme, chosen = KEMS["ntruhps2048509"], design()
    sources = [FIRMWARE / "own_coins.c", build.app_sources("job")[0]]
    image = build.build(build.Recipe(chosen, [scheme], sources, RAM_BYTES, ["-DLEAK"]))
    first, second = run_pair(chosen, scheme, "encaps", image)
    assert first.calls["encaps"].profile.fingerprint != second.calls["encaps"].profile.fingerprint


# Sets that share their sources differ only in constants. Other tests build the smallest too.
_ONE_OF_EACH = {
    (scheme.family, scheme.sources): scheme
    for scheme in sorted(SCHEMES.values(), key=lambda scheme: -sum(scheme.sizes.values()))
}.values()


@pytest.mark.parametrize(
    ("chosen", "scheme"),
    [
        *(
            case(chosen, scheme, quick=scheme in _ONE_OF_EACH)
            for chosen in (design("sw"), design("si", "hash"), design())
            for scheme in SCHEMES.values()
        ),
        *((design(coupling), KEMS["ml-kem-768"]) for coupling in ("mmio", "dma")),
    ],
    ids=label,
)
def test_no_division_outside_printf(chosen, scheme, tmp_path):
    (tmp_path / "firmware.elf").write_bytes(WORKLOADS[scheme.kind].firmware(chosen, scheme).elf)
    listing = tools.run([tools.riscv_tool("objdump"), "-d", "firmware.elf"], what="", cwd=tmp_path)
    bodies = dict(re.findall(r"<([\w.]+)>:\n(.*?)(?:\n\n|\Z)", listing, re.DOTALL))
    assert any(name.startswith((scheme.identifier, scheme.family)) for name in bodies)
    divides = r"\t(div|rem)u?\t|<__u(div|mod)di3>"
    dividing = {name for name, body in bodies.items() if re.search(divides, body)}
    # It makes printf's digits.
    assert dividing == {"__ultoa_invert"}
