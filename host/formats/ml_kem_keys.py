"""ML-KEM keys in the forms of RFC 9935, and in the others that OpenSSL writes."""

import hashlib
import re
import secrets

from pyasn1.type import univ
from pyasn1_alt_modules import rfc9935

from kemsoc.firmware import native
from kemsoc.firmware.scheme import Scheme
from kemsoc.host.formats import key_encodings, pem
from kemsoc.host.formats.pem import EncodingError

_SEED_BYTES = 64
_SECRET_KEYS = {
    "ml-kem-512": rfc9935.ML_KEM_512_PrivateKey,
    "ml-kem-768": rfc9935.ML_KEM_768_PrivateKey,
    "ml-kem-1024": rfc9935.ML_KEM_1024_PrivateKey,
}
# What `openssl pkey -text -noout` prints: a title, and each part as a name and hex with colons.
_PRINTED_TITLE = re.compile(r"(ML-KEM-\d{3,4}) (?:Private|Public)-Key:")
_PRINTED_PART = re.compile(r"\b(seed|dk|ek):\s+((?:[0-9a-f]{2}:\s*)+[0-9a-f]{2})", re.IGNORECASE)
_NOT_SECRET = "holds a public key"

# What a file gives of a key, by the names of FIPS 203: any of seed, dk and ek.
_Parts = dict[str, bytes]


def public_der(scheme: Scheme, pk: bytes) -> bytes:
    return key_encodings.public_key_info(scheme.name, pk)


def secret_der(scheme: Scheme, sk: bytes, seed: bytes, form: str) -> bytes:
    secret = _SECRET_KEYS[scheme.name]()
    if form == "both":
        secret["both"]["seed"], secret["both"]["expandedKey"] = seed, sk
    elif form == "seed":
        secret["seed"] = seed
    else:
        secret["expandedKey"] = sk
    return key_encodings.private_key_info(scheme.name, secret)


def read(scheme: Scheme, field: str, data: bytes, text: str) -> bytes | None:
    """The raw pk or sk in a file, given as bytes and as text; None if it is in no container."""
    if not pem.is_pem(text) and (titles := _PRINTED_TITLE.findall(text)):
        parts = _printed_parts(scheme, titles, text)
    elif key := key_encodings.find_key(data, text, prefer_secret=field == "sk"):
        parts = _contained_parts(scheme, key)
    else:
        return None

    sizes = {"seed": _SEED_BYTES, "dk": scheme.sizes["sk"], "ek": scheme.sizes["pk"]}
    for name, value in parts.items():
        if len(value) != sizes[name]:
            what = "a seed" if name == "seed" else "a key"
            raise EncodingError(f"holds {what} of {len(value)} bytes, and not {sizes[name]}")
    if parts.keys() != {"ek"}:
        return _key_pair(scheme, parts)[field]
    if field == "sk":
        raise EncodingError(_NOT_SECRET)
    return parts["ek"]


def _check_algorithm(scheme: Scheme, algorithm: str) -> None:
    if algorithm != scheme.name:
        raise EncodingError(f"is a key for {algorithm}, and not for {scheme.name}")


def _printed_parts(scheme: Scheme, titles: list[str], text: str) -> _Parts:
    if len(titles) > 1:
        raise EncodingError(f"holds {len(titles)} keys, and must hold one")
    _check_algorithm(scheme, titles[0].lower())
    if not (found := _PRINTED_PART.findall(text)):
        raise EncodingError("has the title of a key that OpenSSL printed, but no key")
    return {name.lower(): bytes.fromhex(re.sub(r"[\s:]", "", value)) for name, value in found}


def _contained_parts(scheme: Scheme, key: key_encodings.Key) -> _Parts:
    _check_algorithm(scheme, key.algorithm)
    if key.has_parameters:
        raise EncodingError(f"has algorithm parameters, and {scheme.name} takes none")
    if not key.is_secret:
        return {"ek": key.data}
    beside = {} if key.public_half is None else {"ek": key.public_half}
    return beside | _secret_parts(scheme, key.data)


def _secret_parts(scheme: Scheme, inner: bytes) -> _Parts:
    """Each of the six forms has a length of its own, so none can be taken for another."""
    sk_bytes = scheme.sizes["sk"]
    # OpenSSL calls these bare-seed and bare-priv.
    if len(inner) in (_SEED_BYTES, sk_bytes):
        return {"seed" if len(inner) == _SEED_BYTES else "dk": inner}
    if (secret := key_encodings.decode(inner, _SECRET_KEYS[scheme.name]())) is not None:
        value = secret.getComponent()
        if secret.getName() == "both":
            return {"seed": bytes(value["seed"]), "dk": bytes(value["expandedKey"])}
        return {"seed" if secret.getName() == "seed" else "dk": bytes(value)}
    # OpenSSL calls this oqskeypair, after the provider that first wrote it.
    pair = key_encodings.decode(inner, univ.OctetString())
    if pair is not None and len(pair) == sk_bytes + scheme.sizes["pk"]:
        return {"dk": bytes(pair[:sk_bytes]), "ek": bytes(pair[sk_bytes:])}
    raise EncodingError(
        f"is damaged: its {len(inner)} bytes of key are neither a seed of {_SEED_BYTES} bytes, "
        f"nor an expanded key of {sk_bytes}, nor both"
    )


def _key_pair(scheme: Scheme, parts: _Parts) -> dict[str, bytes]:
    """The pk and sk, after checking that all the parts in the file belong together."""
    if "seed" in parts:
        pk, sk = native.keypair_from_coins(scheme, parts["seed"])
        if parts.get("dk", sk) != sk:
            raise EncodingError("holds a seed that disagrees with its expanded key")
    else:
        sk = parts["dk"]
        pk = _checked_public_half(scheme, sk)
    if parts.get("ek", pk) != pk:
        raise EncodingError("holds a public key that is not that of its secret key")
    return {"pk": pk, "sk": sk}


def _checked_public_half(scheme: Scheme, sk: bytes) -> bytes:
    """The pair-wise consistency test of FIPS 203, section 7.1.

    Decapsulation never reports a damaged secret vector: it just gives another shared secret.
    """
    # An expanded key ends with the public key, its hash, and z.
    pk, digest = sk[-64 - scheme.sizes["pk"] : -64], sk[-64:-32]
    if hashlib.sha3_256(pk).digest() != digest:
        raise EncodingError("is damaged: its stored hash is not that of its public key")
    coins = secrets.token_bytes(scheme.coin_bytes("encaps"))
    status, ct, ss = native.encapsulate_with_coins(scheme, pk, coins)
    if status or native.decapsulate(scheme, sk, ct) != ss:
        raise EncodingError("is damaged: the public and secret halves of the key do not match")
    return pk
