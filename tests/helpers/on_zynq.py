"""Test firmware in the Zynq's co-simulation."""

from kemsoc.firmware.catalogue import SCHEMES
from kemsoc.firmware.toolchain import build
from kemsoc.sim import machines
from on_soc import FIRMWARE

HRSS = SCHEMES["ntruhrss701"]


def build_firmware(name, chosen):
    return build.build(build.Recipe(chosen, [HRSS], [FIRMWARE / name], machines.ram_bytes(chosen)))
