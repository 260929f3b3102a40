"""The known answers of a board that exponentiates."""

from collections.abc import Sequence

from kemsoc.firmware.powers import known_power
from kemsoc.firmware.scheme import Scheme
from kemsoc.firmware.toolchain.generated import c_bytes
from kemsoc.soc.design import Design

# An engine's exponent is long enough for the largest table. Software's keeps the boot short.
_ENGINE_EXPONENT_BYTES, _SOFTWARE_EXPONENT_BYTES = 40, 8


def answers(design: Design, schemes: Sequence[Scheme]) -> str:
    exponent_length = _ENGINE_EXPONENT_BYTES if design.has_engine else _SOFTWARE_EXPONENT_BYTES

    def row(scheme: Scheme) -> str:
        power = known_power(scheme, 0, exponent_length)
        numbers = (power.modulus, power.base, power.exponent, power.expected())
        members = "".join(f",\n     (const uint8_t[]){c_bytes(number)}" for number in numbers)
        return f'    {{"{scheme.name}", {len(power.modulus)}, {exponent_length}{members}}},\n'

    return (
        "/* An exponentiation of each size, with the result of Python's integers. */\n"
        "typedef struct {\n"
        "    const char *name;\n"
        "    size_t length, exponent_length;\n"
        "    const uint8_t *modulus, *base, *exponent, *power;\n"
        "} modexp_answer;\n"
        f"static const modexp_answer modexp_answers[] = {{\n{''.join(map(row, schemes))}}};\n"
    )
