"""The firmware that goes into a bitstream."""

import hashlib
from collections.abc import Sequence

from kemsoc.firmware import build, known_answers, native
from kemsoc.firmware.generated import c_bytes
from kemsoc.firmware.image import Image
from kemsoc.firmware.scheme import Scheme
from kemsoc.soc.design import CONFIGURATIONS, Design
from kemsoc.support.errors import UsageError

# Upper bounds by offload level, and NTRU Prime's; the tests hold them against measurements.
STACK_BYTES = {"full": 6 * 1024, "hash": 24 * 1024, "mul": 24 * 1024, "none": 34 * 1024}
_PRIME_STACK_BYTES = STACK_BYTES | {"hash": 29 * 1024, "mul": 29 * 1024}


def stack_bytes(scheme: Scheme, offload: str) -> int:
    return (_PRIME_STACK_BYTES if scheme.family == "ntru_prime" else STACK_BYTES)[offload]


def self_test_firmware(design: Design, schemes: Sequence[Scheme], ram_bytes: int = 0) -> Image:
    ram_bytes = ram_bytes or CONFIGURATIONS[design.config].ram_bytes
    lanes = f", {design.lanes} lanes" if design.has_engine else ""
    digests = ", ".join(c_bytes(_record_digest(scheme)) for scheme in schemes)
    header = (
        f'#define SELF_TEST_BUILD "{design.label}, {design.config}{lanes}"\n'
        f"static const uint8_t self_test_seed[] = {c_bytes(native.kat_seed(0))};\n"
        f"static const uint8_t self_test_digests[][32] = {{{digests}}};\n"
    )
    app = build.app_sources("self_test")
    image = build.build(
        build.Recipe(design, schemes, app, ram_bytes, files={"self_test.h": header})
    )

    if design.is_zynq:
        return image  # its linker script sets the stack aside

    needed = image.static_bytes + max(stack_bytes(scheme, design.offload) for scheme in schemes)
    if needed > ram_bytes:
        raise UsageError(
            f"the firmware needs {needed:,} bytes of RAM with its stack, and {design.config} has "
            f"{ram_bytes:,}: choose fewer schemes, a higher offload level or a larger configuration"
        )
    return image


def _record_digest(scheme: Scheme) -> bytes:
    record = known_answers.verified_answer(scheme)
    return hashlib.sha3_256(b"".join(record[f] for f in ("pk", "sk", "ct", "ss", "ss"))).digest()
