"""Test firmware in the Zynq's co-simulation."""

from dataclasses import asdict

from kemsoc.firmware.catalogue import SCHEMES
from kemsoc.firmware.toolchain import build
from kemsoc.firmware.toolchain.recipe import Recipe
from kemsoc.sim import machines
from kemsoc.sim.zynq import timing
from running.on_soc import FIRMWARE

HRSS = SCHEMES["ntruhrss701"]
# A made-up board, and the calibration file that describes it.
BOARD = timing.Parameters(1000, 200, 250, 0.8, 170, 90, 25, 60, 300, 120)
CALIBRATION = "".join(
    f"{name} = {value}\n" for name, value in asdict(BOARD).items() if name != "overlap"
)


def build_firmware(name, chosen):
    return build.build(Recipe(chosen, [HRSS], [FIRMWARE / name], machines.ram_bytes(chosen)))
