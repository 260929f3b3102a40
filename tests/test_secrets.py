"""Secrets steer nothing: two runs that differ only in their secrets must take the same path.

Each family's tests compare such runs. These show that the comparison works, and seek divisions.
"""

import random
import re

import pytest

from kemsoc.firmware import build, native
from kemsoc.firmware.catalogue import KEMS
from kemsoc.sim.job import Job, job_firmware, run_job
from kemsoc.sim.model import RAM_BYTES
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


# Sets that share their sources differ only in constants.
_ONE_OF_EACH = {(scheme.family, scheme.sources): scheme for scheme in KEMS.values()}.values()


@pytest.mark.parametrize(
    "scheme",
    [case(s, quick=s in _ONE_OF_EACH) for s in KEMS.values()],
    ids=label,
)
@pytest.mark.parametrize("chosen", [design("sw"), design("dma", "hash"), design()], ids=label)
def test_no_division_outside_printf(chosen, scheme, tmp_path):
    (tmp_path / "firmware.elf").write_bytes(job_firmware(chosen, scheme).elf)
    listing = tools.run([tools.riscv_tool("objdump"), "-d", "firmware.elf"], what="", cwd=tmp_path)
    bodies = dict(re.findall(r"<([\w.]+)>:\n(.*?)(?:\n\n|\Z)", listing, re.DOTALL))
    dividing = {name for name, body in bodies.items() if re.search(r"\t(div|rem)u?\t", body)}
    assert dividing - {"printf"} == {"__udivdi3", "__umoddi3"}
    callers = {name for name, body in bodies.items() if re.search(r"<__u(div|mod)di3>", body)}
    assert {name.partition(".")[0] for name in callers} <= {"printf", "put_number"}
