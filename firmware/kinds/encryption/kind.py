"""Public-key encryption of short messages, in NIST's API: see schemes/encrypt.h."""

from kemsoc.firmware.kinds.description import Buffer, Coins, Command, Kind, Length, Operation
from kemsoc.firmware.kinds.jobs import Refusal
from kemsoc.firmware.kinds.kem.kind import KEYS
from kemsoc.firmware.scheme import Scheme
from kemsoc.firmware.toolchain.api_header import api_header


def _salt_bytes(scheme: Scheme) -> int:
    return scheme.draws["encrypt"][0]


def _api_header(scheme: Scheme) -> str:
    length = "unsigned long long"
    encrypt = f"uint8_t *c, {length} *clen, const uint8_t *m"
    decrypt = f"uint8_t *m, {length} *mlen, const uint8_t *c"
    functions = {
        "crypto_encrypt_keypair": "uint8_t *pk, uint8_t *sk",
        "crypto_encrypt": f"{encrypt}, {length} mlen, const uint8_t *pk",
        "crypto_encrypt_open": f"{decrypt}, {length} clen, const uint8_t *sk",
    }
    # The guard passes all buffers first, and then one word.
    bodies = {
        "crypto_encrypt": f"{encrypt}, const uint8_t *pk, size_t mlen",
        "crypto_encrypt_open": f"{decrypt}, const uint8_t *sk, size_t clen",
    }
    macros: dict[str, int | str] = {
        "CRYPTO_SEEDBYTES": scheme.draws["keygen"][0],
        "CRYPTO_SALTBYTES": _salt_bytes(scheme),
        "crypto_encrypt_scheme": f"{scheme.identifier}_crypto_encrypt_scheme",
    }
    table = "extern const encrypt_scheme crypto_encrypt_scheme;"
    return '#include "schemes/encrypt.h"\n' + api_header(
        scheme.name, scheme.sizes, functions, macros, [table], bodies
    )


ENCRYPTION = Kind(
    module=__name__,
    phrase="an encryption scheme",
    place=30,
    sizes=("pk", "sk", "ct", "msg"),
    own_buffers={
        **KEYS,
        "mlen": Buffer("length of the message to draw", lambda _: 1),
        "msg": Buffer("message", length=Length.VARYING, is_secret=True),
        "b": Buffer("salt that was accepted", _salt_bytes),
        "ct": Buffer("ciphertext"),
        "decrypted": Buffer("message", length=Length.PADDED, recovers="msg", is_secret=True),
    },
    operations={
        "keygen": Operation(
            "crypto_encrypt_keypair", ("pk", "sk"), summary="make a key pair", draws=True, redraws=2
        ),
        "encrypt": Operation(
            "crypto_encrypt",
            outputs=("ct",),
            inputs=("pk", "msg"),
            runner="run_encrypt",
            summary="encrypt a short message",
            options={"msg": "--in", "ct": "--out"},
            draws=True,
            redraws=1,
            record_inputs=("mlen",),
            record_outputs=("msg", "b"),
        ),
        "decrypt": Operation(
            "crypto_encrypt_open",
            outputs=("decrypted",),
            inputs=("ct", "sk"),
            runner="run_decrypt",
            summary="decrypt a message",
            options={"ct": "--in", "decrypted": "--out"},
            rejects="ct",
        ),
    },
    commands=lambda scheme: (
        Command(0x03, ("keygen",), Coins.FRESH),
        Command(0x30, ("encrypt",), Coins.FRESH),
        Command(0x31, ("decrypt",), Coins.GIVEN),
        Command(0x32, scheme.operations, Coins.OF_RECORD),
    ),
    refusals=(
        Refusal(-4, 0x8B, "pk", "the public key is not valid"),
        Refusal(-5, 0x8C, "sk", "the secret key is not valid"),
        Refusal(-6, 0x88, "mlen", "the message is too long"),
    ),
    api_header=_api_header,
    headers=("schemes/encrypt.h",),
)
