"""ML-KEM keys in the forms of RFC 9935, and in the others that OpenSSL writes."""

import hashlib
import secrets

from pyasn1_alt_modules import rfc9935

from kemsoc.firmware.kinds.kem import workload as kem
from kemsoc.firmware.scheme import Scheme
from kemsoc.host.formats.pem import EncodingError
from kemsoc.host.formats.seeded_keys import SeededKeys

_SECRET_TYPES = {
    "ml-kem-512": rfc9935.ML_KEM_512_PrivateKey,
    "ml-kem-768": rfc9935.ML_KEM_768_PrivateKey,
    "ml-kem-1024": rfc9935.ML_KEM_1024_PrivateKey,
}


def _checked_public_half(scheme: Scheme, sk: bytes) -> bytes:
    """The pair-wise consistency test of FIPS 203, section 7.1.

    Decapsulation never reports a damaged secret vector: it just gives another shared secret.
    """
    # An expanded key ends with the public key, its hash, and z.
    pk, digest = sk[-64 - scheme.sizes["pk"] : -64], sk[-64:-32]
    if hashlib.sha3_256(pk).digest() != digest:
        raise EncodingError("is damaged: its stored hash is not that of its public key")
    coins = secrets.token_bytes(scheme.coin_bytes("encaps"))
    status, ct, ss = kem.encapsulate_with_coins(scheme, pk, coins)
    if status or kem.decapsulate(scheme, sk, ct) != ss:
        raise EncodingError("is damaged: the public and secret halves of the key do not match")
    return pk


_KEYS = SeededKeys(_SECRET_TYPES, kem.keypair_from_coins, _checked_public_half)
read, public_der, secret_der = _KEYS.read, _KEYS.public_der, _KEYS.secret_der
