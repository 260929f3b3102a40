"""The NTRUEncrypt KEM of Round 1."""

from kemsoc.firmware.kinds.kem.kind import KEM
from kemsoc.firmware.scheme import Scheme
from kemsoc.isa.table import Unit

_SEED_BYTES = 32


def _kem(identifier: int, n: int, d: int, message_bytes: int, padded_n: int) -> Scheme:
    packed, ternary = 1 + -(-n * 11 // 8), 1 + -(-n // 5)
    return Scheme(
        name=f"ntru-kem-{n}",
        description="NTRUEncrypt, Round 1",
        n=n,
        sizes={"pk": packed, "sk": ternary + packed, "ct": packed, "ss": message_bytes},
        draws={"keygen": (_SEED_BYTES,), "encaps": (), "decaps": ()},
        defines={
            "NTRU_ID": identifier,
            "NTRU_N": n,
            "NTRU_D": d,
            "NTRU_MESSAGE_BYTES": message_bytes,
            "NTRU_PADDED_N": padded_n,
        },
        units=frozenset(
            {Unit.MULTIPLIER, Unit.INVERTER, Unit.SHA512, Unit.EXTRA_FORMATS, Unit.ROUNDING}
        ),
        spare_coins={"encaps": _SEED_BYTES},
        explicit_rejection=True,
        has_prepare_hook=True,
        forced_leaks=dict.fromkeys(KEM.reported, "its samplers retry secret positions and values"),
    )


SCHEMES = (_kem(0, 443, 115, 32, 448), _kem(1, 743, 247, 48, 768))
PLACE = 30
