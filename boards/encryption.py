"""The known answers and the stack of a board that encrypts."""

import hashlib
from collections.abc import Sequence

from kemsoc.firmware import known_answers, native
from kemsoc.firmware.generated import c_bytes
from kemsoc.firmware.scheme import Scheme
from kemsoc.firmware.schemes.sves import family as sves
from kemsoc.soc.design import NO_OFFLOAD, Design

# Upper bounds in KiB: at full, at mul or hash, and in software. The tests measure them.
_STACK_KIB = {"ees401ep1": (1, 10, 15), "ees1087ep1": (2, 21, 32), "ees1499ep1": (2, 26, 44)}


def stack_bytes(scheme: Scheme, offload: str) -> int:
    return 1024 * _STACK_KIB[scheme.name][{"full": 0, NO_OFFLOAD: 2}.get(offload, 1)]


def answers(_design: Design, schemes: Sequence[Scheme]) -> str:
    def row(scheme: Scheme) -> str:
        record = known_answers.verified_answer(scheme)
        whole = b"".join(record[field] for field in ("pk", "sk", "ct", "msg"))
        return f"    {{&{symbol(scheme)}, {c_bytes(hashlib.sha3_256(whole).digest())}}},\n"

    def symbol(scheme: Scheme) -> str:
        return f"{scheme.identifier}_crypto_encrypt_scheme"

    largest = {field: max(s.sizes[field] for s in schemes) for field in ("pk", "sk", "ct", "msg")}
    largest["salt"] = max(sum(scheme.draws["encrypt"]) for scheme in schemes)
    return (
        '#include "schemes/encrypt.h"\n'
        + "".join(f"#define ENCRYPTION_MAX_{f.upper()}_BYTES {n}\n" for f, n in largest.items())
        + "".join(f"extern const encrypt_scheme {symbol(scheme)};\n" for scheme in schemes)
        + "/* The first known answer of each: SHA3-256 of pk, sk, ct and the message. */\n"
        f"#define ENCRYPTION_ANSWER_MESSAGE_BYTES {sves.DEFAULT_MESSAGE_BYTES}\n"
        f"static const uint8_t encryption_answer_seed[] = {c_bytes(native.kat_seed(0))};\n"
        "static const struct {\n"
        "    const encrypt_scheme *scheme;\n"
        "    uint8_t digest[32];\n"
        f"}} encryption_answers[] = {{\n{''.join(map(row, schemes))}}};\n"
    )
