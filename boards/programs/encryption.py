"""The known answers of a board that encrypts."""

import hashlib
from collections.abc import Sequence

from kemsoc.firmware import known_answers, native
from kemsoc.firmware.scheme import Scheme
from kemsoc.firmware.toolchain.generated import c_bytes
from kemsoc.soc.design import Design


def answers(_design: Design, schemes: Sequence[Scheme]) -> str:
    def row(scheme: Scheme) -> str:
        record = known_answers.verified_answer(scheme)
        whole = b"".join(record[field] for field in ("pk", "sk", "ct", "msg"))
        return f"    {{&{symbol(scheme)}, {c_bytes(hashlib.sha3_256(whole).digest())}}},\n"

    def symbol(scheme: Scheme) -> str:
        return f"{scheme.identifier}_crypto_encrypt_scheme"

    message_bytes = len(known_answers.verified_answer(schemes[0])["msg"])
    largest = {field: max(s.sizes[field] for s in schemes) for field in ("pk", "sk", "ct", "msg")}
    largest["salt"] = max(sum(scheme.draws["encrypt"]) for scheme in schemes)
    return (
        '#include "schemes/encrypt.h"\n'
        + "".join(f"#define ENCRYPTION_MAX_{f.upper()}_BYTES {n}\n" for f, n in largest.items())
        + "".join(f"extern const encrypt_scheme {symbol(scheme)};\n" for scheme in schemes)
        + "/* The first known answer of each: SHA3-256 of pk, sk, ct and the message. */\n"
        f"#define ENCRYPTION_ANSWER_MESSAGE_BYTES {message_bytes}\n"
        f"static const uint8_t encryption_answer_seed[] = {c_bytes(native.kat_seed(0))};\n"
        "static const struct {\n"
        "    const encrypt_scheme *scheme;\n"
        "    uint8_t digest[32];\n"
        f"}} encryption_answers[] = {{\n{''.join(map(row, schemes))}}};\n"
    )
