"""The file that firmware/apps/calibrate.c prints, as the parameters of the Zynq's time model."""

import re
from pathlib import Path

from kemsoc.sim.zynq import timing
from kemsoc.support import files
from kemsoc.support.errors import UsageError, choose

SIZE_LIMIT = 2**20
FIRST_LINE, LAST_LINE = "# kemsoc calibration", "# end"

# These ranges allow any Zynq UltraScale+, but catch a value in the wrong unit.
_SANE = {
    "cpu_mhz": (100, 2000),
    "bus_mhz": (10, 500),
    "engine_mhz": (10, 1000),
    "cycles_per_instruction": (0.4, 20),
    "register_read_ns": (10, 10_000),
    "register_write_ns": (1, 10_000),
    "cache_operation_ns": (0, 5000),
    "barrier_ns": (0, 5000),
    "dma_read_latency_ns": (10, 20_000),
    "dma_write_latency_ns": (10, 20_000),
}
_TERMINAL_CODE = re.compile(r"\x1b\[[0-9;?]*[A-Za-z]")
_NUMBER = re.compile(r"[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?", re.ASCII)


def read_calibration(path: Path) -> timing.Model:
    values: dict[str, list[float]] = {}
    for number, line in _lines(path):
        try:
            name, equals, text = (part.strip() for part in line.partition("="))
            if not equals:
                raise UsageError(f"expected `field = value`, not {line[:60]!r}")
            name = choose("field", name[:60].lower(), _SANE)
            if name in values:
                raise UsageError(f"field {name} is given twice")
            values[name] = _spread(name, text)
        except UsageError as error:
            raise UsageError(f"calibration file {path}, line {number}: {error}") from None
    if missing := [name for name in _SANE if name not in values]:
        raise UsageError(f"calibration file {path} has no value for {', '.join(missing)}")

    def column(place: int, overlap: float) -> timing.Parameters:
        # The fastest clock belongs with the shortest times.
        chosen = {k: v[2 - place if k.endswith("_mhz") else place] for k, v in values.items()}
        return timing.Parameters(**chosen, overlap=overlap)

    return timing.Model(
        low=column(0, timing.LOW.overlap),
        nominal=column(1, timing.NOMINAL.overlap),
        high=column(2, timing.HIGH.overlap),
        calibrated=True,
    )


def _lines(path: Path) -> list[tuple[int, str]]:
    """The lines without comments. In a terminal's log, only the program's last output counts."""
    text = files.read_text(path, SIZE_LIMIT, "calibration file")
    lines = [line.strip() for line in _TERMINAL_CODE.sub("", text).split("\n")]
    first, end = 0, len(lines)
    if FIRST_LINE in lines:
        first = end - 1 - lines[::-1].index(FIRST_LINE)
        if LAST_LINE in lines[first:]:
            end = lines.index(LAST_LINE, first)
        elif lines[-1] and not lines[-1].startswith("#"):
            raise UsageError(f"calibration file {path} is cut short, at {lines[-1][:60]!r}")
    bare = ((place + 1, lines[place].partition("#")[0].strip()) for place in range(first, end))
    return [(number, line) for number, line in bare if line]


def _spread(name: str, text: str) -> list[float]:
    words = text.split()
    if len(words) not in (1, 3) or not all(map(_NUMBER.fullmatch, words)):
        raise UsageError(
            f"field {name} needs one number, or the least, the mean and the most, "
            f"with a decimal point and no unit; it has {text[:60]!r}"
        )
    numbers = [float(word) for word in words]
    lowest, highest = _SANE[name]
    for value in numbers:
        if not lowest <= value <= highest:
            raise UsageError(f"field {name} is {value:g}, and must be from {lowest} to {highest}")
    if numbers != sorted(numbers):
        raise UsageError(f"field {name} must go from the least to the most; it has {text!r}")
    return numbers if len(numbers) == 3 else numbers * 3
