"""A scheme's `api.h`: NIST's sizes and names, as a program and as the scheme itself sees them."""

from collections.abc import Mapping, Sequence

SIZE_MACROS = {
    "pk": "CRYPTO_PUBLICKEYBYTES",
    "sk": "CRYPTO_SECRETKEYBYTES",
    "ct": "CRYPTO_CIPHERTEXTBYTES",
    "ss": "CRYPTO_BYTES",
    "msg": "CRYPTO_MAX_MESSAGEBYTES",
}


def api_header(
    name: str,
    sizes: Mapping[str, int],
    functions: Mapping[str, str],
    macros: Mapping[str, int | str],
    declarations: Sequence[str] = (),
    bodies: Mapping[str, str] | None = None,
) -> str:
    """The text of the header.

    `functions` maps each function's name to its parameters. `declarations` follow the prototypes.

    A program that calls `crypto_kem_enc` reaches a public function in firmware/kinds/, which calls
    the scheme's `crypto_kem_enc_body` under the guard. In the scheme's own sources, the plain name
    stands for that body. `bodies` gives the parameters of bodies that differ from their function.
    """
    prefix = name.replace("-", "_")
    values = {SIZE_MACROS[field]: size for field, size in sizes.items()} | dict(macros)
    lines = [
        '#include "call/call.h"',
        '#include "random/random.h"',
        f'#define CRYPTO_ALGNAME "{name}"',
        *(f"#define {macro} {value}" for macro, value in values.items()),
        "#ifdef __cplusplus",
        'extern "C" {',
        "#endif",
        *(f"int {prefix}_{function}({parameters});" for function, parameters in functions.items()),
        *declarations,
        "#ifdef KEMSOC_IN_CALL",
        f"#define KEMSOC_PUBLIC(function) {prefix}_##function",
        *(f"#define {function} {prefix}_{function}_body" for function in functions),
        *(
            f"__attribute__((noinline)) int {f}({parameters});"
            for f, parameters in {**functions, **(bodies or {})}.items()
        ),
        "#else",
        *(f"#define {function} {prefix}_{function}" for function in functions),
        "#endif",
        "#ifdef __cplusplus",
        "}",
        "#endif",
    ]
    return "\n".join(lines)
