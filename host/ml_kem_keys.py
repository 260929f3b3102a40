"""ML-KEM keys as DER, as in OpenSSL 3.5 and later."""

from pyasn1.codec.der import encoder
from pyasn1.type import univ
from pyasn1.type.namedtype import NamedType, NamedTypes

from kemsoc.firmware import native
from kemsoc.firmware.scheme import Scheme
from kemsoc.host import key_encodings
from kemsoc.host.key_encodings import ML_KEM_IDENTIFIERS, EncodingError, sequence, tagged

SECRET_FORMS = ("both", "seed", "expanded")
_SEED_BYTES = 64
_BOTH = sequence(NamedType("seed", univ.OctetString()), NamedType("expanded", univ.OctetString()))
_SECRET = univ.Choice(
    componentType=NamedTypes(
        NamedType("seed", tagged(univ.OctetString(), 0)),
        NamedType("expanded", univ.OctetString()),
        NamedType("both", _BOTH),
    )
)


def public_der(scheme: Scheme, pk: bytes) -> bytes:
    return key_encodings.wrap("pk", ML_KEM_IDENTIFIERS[scheme.name], pk)


def secret_der(scheme: Scheme, sk: bytes, seed: bytes, form: str) -> bytes:
    secret = _SECRET.clone()
    if form == "both":
        secret["both"]["seed"], secret["both"]["expanded"] = seed, sk
    else:
        secret[form] = seed if form == "seed" else sk
    return key_encodings.wrap("sk", ML_KEM_IDENTIFIERS[scheme.name], encoder.encode(secret))


def from_der(scheme: Scheme, field: str, der: bytes) -> bytes:
    """The raw pk or sk."""
    inner = key_encodings.unwrap_exactly(field, scheme.name, der)
    if field == "pk":
        return _sized(inner, scheme.sizes["pk"], "a key")
    return _secret_key(scheme, inner)


def _secret_key(scheme: Scheme, inner: bytes) -> bytes:
    secret = key_encodings.decode(inner, _SECRET)
    if secret is None:
        raise EncodingError("holds neither a seed, nor an expanded key, nor both")
    parts = (
        secret["both"] if secret.getName() == "both" else {secret.getName(): secret.getComponent()}
    )
    keys = set()
    if "expanded" in parts:
        keys.add(_sized(bytes(parts["expanded"]), scheme.sizes["sk"], "an expanded key"))
    if "seed" in parts:
        seed = _sized(bytes(parts["seed"]), _SEED_BYTES, "a seed")
        keys.add(native.keypair_from_coins(scheme, seed)[1])
    if len(keys) > 1:
        raise EncodingError("holds a seed that disagrees with its expanded key")
    return keys.pop()


def _sized(data: bytes, length: int, what: str) -> bytes:
    if len(data) != length:
        raise EncodingError(f"holds {what} of {len(data)} bytes, and not {length}")
    return data
