"""The known answers of a board that exponentiates."""

from collections.abc import Sequence
from pathlib import Path

from kemsoc.firmware.powers import known_power
from kemsoc.firmware.scheme import Scheme
from kemsoc.soc.design import Design
from kemsoc.support.templates import render

_TEMPLATE = Path(__file__).with_name("templates") / "modexp_answers.h.j2"
# With an engine, the exponent is long enough to use the largest table of powers. In software it
# is short, so that the board boots quickly.
_ENGINE_EXPONENT_BYTES, _SOFTWARE_EXPONENT_BYTES = 40, 8


def answers(design: Design, schemes: Sequence[Scheme]) -> str:
    exponent_length = _ENGINE_EXPONENT_BYTES if design.has_engine else _SOFTWARE_EXPONENT_BYTES
    powers = {scheme.name: known_power(scheme, 0, exponent_length) for scheme in schemes}
    return render(_TEMPLATE, powers=powers, exponent_length=exponent_length)
