"""Key encapsulation, in NIST's API."""

from typing import TYPE_CHECKING

from kemsoc.firmware.kinds.description import Buffer, Coins, Command, Kind, Operation
from kemsoc.firmware.kinds.jobs import Refusal
from kemsoc.firmware.toolchain.api_header import api_header

if TYPE_CHECKING:
    from kemsoc.firmware.scheme import Scheme

KEYS = {"pk": Buffer("public key"), "sk": Buffer("secret key", is_secret=True)}
# Only ML-KEM checks its keys. The statuses are those of schemes/kem.h.
INVALID_PK = Refusal(-4, 0x8B, "pk", "a coefficient is q or more (the modulus check of FIPS 203)")
INVALID_SK = Refusal(
    -5, 0x8C, "sk", "its stored hash is not that of its public key (the hash check of FIPS 203)"
)


def functions(scheme: "Scheme") -> dict[str, str]:
    """The C parameters of each public function."""
    found = {op.function: KEM.parameters(name) for name, op in KEM.operations.items()}
    for name in ("crypto_kem_keypair", "crypto_kem_enc") * scheme.derandomised:
        found[f"{name}_derand"] = f"{found[name]}, const uint8_t *coins"
    return found


def _api_header(scheme: "Scheme") -> str:
    macros: dict[str, int | str] = {}
    declarations = []
    if scheme.derandomised:
        macros["CRYPTO_KEYPAIRCOINBYTES"] = scheme.coin_bytes("keygen")
        macros["CRYPTO_ENCCOINBYTES"] = scheme.coin_bytes("encaps")
    if scheme.has_prepare_hook:
        macros["crypto_kem_prepare"] = hook = f"{scheme.identifier}_crypto_kem_prepare"
        declarations.append(f"void {hook}(unsigned operation);")
    return api_header(scheme.name, scheme.sizes, functions(scheme), macros, declarations)


def _commands(scheme: "Scheme") -> list[Command]:
    # Where a standard defines keys by their coins, those are the key's seed, and worth keeping.
    key_seed = ("keygen_coins",) * scheme.derandomised
    on_given_coins = [
        Command(0x11, ("keygen",), Coins.GIVEN),
        Command(0x12, ("encaps",), Coins.GIVEN),
    ]
    return [
        Command(0x03, ("keygen",), Coins.FRESH, key_seed),
        Command(0x04, ("encaps",), Coins.FRESH),
        Command(0x05, ("decaps",), Coins.GIVEN),
        Command(0x10, KEM.reported, Coins.OF_RECORD),
        *on_given_coins * scheme.derandomised,
    ]


KEM: Kind = Kind(
    module=__name__,
    phrase="a KEM",
    place=10,
    sizes=("pk", "sk", "ct", "ss"),
    own_buffers={
        **KEYS,
        "ct": Buffer("ciphertext"),
        "ss": Buffer("shared secret", is_secret=True),
        "decapsulated": Buffer("shared secret", recovers="ss", is_secret=True),
    },
    operations={
        "keygen": Operation(
            "crypto_kem_keypair", ("pk", "sk"), summary="make a key pair", draws=True, redraws=1
        ),
        "encaps": Operation(
            "crypto_kem_enc",
            outputs=("ct", "ss"),
            inputs=("pk",),
            summary="make a ciphertext and its shared secret",
            draws=True,
        ),
        "decaps": Operation(
            "crypto_kem_dec",
            outputs=("decapsulated",),
            inputs=("ct", "sk"),
            summary="recover the shared secret of a ciphertext",
            rejects="ct",
        ),
    },
    commands=_commands,
    refusals=(INVALID_PK, INVALID_SK),
    api_header=_api_header,
)
