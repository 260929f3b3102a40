"""The headers and tables that a firmware build generates."""

from collections.abc import Sequence

from kemsoc.firmware.scheme import Kind, Scheme
from kemsoc.isa import assembler, c_header
from kemsoc.soc import memory_map

_NOTICE = "/* Generated from firmware/catalogue.py. Do not edit. */"
_SIZE_MACROS = {
    "pk": "CRYPTO_PUBLICKEYBYTES",
    "sk": "CRYPTO_SECRETKEYBYTES",
    "ct": "CRYPTO_CIPHERTEXTBYTES",
    "ss": "CRYPTO_BYTES",
}
_FUNCTIONS = {
    "keypair": "uint8_t *pk, uint8_t *sk",
    "enc": "uint8_t *ct, uint8_t *ss, const uint8_t *pk",
    "dec": "uint8_t *ss, const uint8_t *ct, const uint8_t *sk",
}
_DERANDOMISED = {
    f"{name}_derand": f"{_FUNCTIONS[name]}, const uint8_t *coins" for name in ("keypair", "enc")
}


def files(schemes: Sequence[Scheme]) -> dict[str, str]:
    """Text by relative path. `api.h` in a scheme's folder is NIST's header for it."""
    kems = [scheme for scheme in schemes if scheme.kind is Kind.KEM]
    return {
        "engine.h": c_header.intrinsics(),
        "engine_constants.h": c_header.constants(),
        "engine.inc": assembler.macros(),
        "memory_map.h": memory_map.c_header(),
        "kem_sizes.h": _sizes(kems),
        "kem_schemes.c": _table(kems),
        **{f"{scheme.name}/api.h": _api(scheme) for scheme in kems},
        **{
            f"{scheme.name}/{name}": _text("#pragma once", text)
            for scheme in schemes
            for name, text in scheme.headers.items()
        },
    }


def c_bytes(data: bytes) -> str:
    return "{" + ", ".join(f"{byte:#04x}" for byte in data) + "}"


def _text(*lines: str) -> str:
    return "\n".join((_NOTICE, *lines)) + "\n"


def _functions(scheme: Scheme) -> dict[str, str]:
    return _FUNCTIONS | _DERANDOMISED if scheme.derandomised else _FUNCTIONS


def _prototypes(scheme: Scheme) -> list[str]:
    hook = [f"void {_hook(scheme)}(unsigned operation);"] if scheme.has_prepare_hook else []
    return hook + [
        f"int {scheme.identifier}_crypto_kem_{name}({parameters});"
        for name, parameters in _functions(scheme).items()
    ]


def _hook(scheme: Scheme) -> str:
    return f"{scheme.identifier}_crypto_kem_prepare"


def _api(scheme: Scheme) -> str:
    return _text(
        "#pragma once",
        "#include <stdint.h>",
        f'#define CRYPTO_ALGNAME "{scheme.name}"',
        *(f"#define {macro} {scheme.sizes[field]}" for field, macro in _SIZE_MACROS.items()),
        *(f"#define crypto_kem_{f} {scheme.identifier}_crypto_kem_{f}" for f in _functions(scheme)),
        *[f"#define crypto_kem_prepare {_hook(scheme)}"] * scheme.has_prepare_hook,
        *_prototypes(scheme),
    )


def _sizes(schemes: Sequence[Scheme]) -> str:
    coins = max((sum(draws) for scheme in schemes for draws in scheme.draws.values()), default=0)
    spare = max((count for scheme in schemes for count in scheme.spare_coins.values()), default=0)
    return _text(
        "#pragma once",
        f"#define KEM_SCHEME_COUNT {len(schemes)}",
        f"#define KEM_MAX_COIN_BYTES {coins}",
        f"#define KEM_MAX_SPARE_COIN_BYTES {spare}",
        *(
            f"#define KEM_MAX_{field.upper()}_BYTES {max([0, *(s.sizes[field] for s in schemes)])}"
            for field in _SIZE_MACROS
        ),
    )


def _table(schemes: Sequence[Scheme]) -> str:
    def entry(scheme: Scheme) -> str:
        draws = (", ".join(map(str, (*scheme.draws[name], 0))) for name in ("keygen", "encaps"))
        members = (
            f'"{scheme.name}"',
            *(str(scheme.sizes[field]) for field in _SIZE_MACROS),
            *(f"(const uint16_t[]){{{lengths}}}" for lengths in draws),
            *(f"{scheme.identifier}_crypto_kem_{name}" for name in _FUNCTIONS),
            _hook(scheme) if scheme.has_prepare_hook else "NULL",
        )
        return f"    {{{', '.join(members)}}},"

    return _text(
        '#include "schemes/kem.h"',
        *(line for scheme in schemes for line in _prototypes(scheme)),
        "const kem_scheme kem_schemes[KEM_SCHEME_COUNT] = {",
        *map(entry, schemes),
        "};",
    )
