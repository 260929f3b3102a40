"""The containers of keys: SubjectPublicKeyInfo, PKCS#8, PKCS#1 and X.509, as PEM or DER."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from pyasn1.codec.der import decoder, encoder
from pyasn1.error import PyAsn1Error
from pyasn1.type import univ
from pyasn1_alt_modules import rfc5280, rfc5958, rfc8017, rfc9881, rfc9935

from kemsoc.host.formats import pem
from kemsoc.host.formats.pem import EncodingError

_ML_KEM = {
    "ml-kem-512": rfc9935.id_alg_ml_kem_512,
    "ml-kem-768": rfc9935.id_alg_ml_kem_768,
    "ml-kem-1024": rfc9935.id_alg_ml_kem_1024,
}
# The algorithm identifiers of kemsoc's own schemes.
_IDENTIFIERS = _ML_KEM | {
    "ml-dsa-44": rfc9881.id_ml_dsa_44,
    "ml-dsa-65": rfc9881.id_ml_dsa_65,
    "ml-dsa-87": rfc9881.id_ml_dsa_87,
    "x25519": univ.ObjectIdentifier("1.3.101.110"),
}
_ALGORITHMS = {str(identifier): name for name, identifier in _IDENTIFIERS.items()} | {
    str(rfc8017.rsaEncryption): "RSA",
    str(rfc8017.id_RSASSA_PSS): "RSA-PSS",
    "1.2.840.10040.4.1": "DSA",
    "1.2.840.10045.2.1": "elliptic curves (EC)",
    "1.3.101.110": "X25519",
    "1.3.101.111": "X448",
    "1.3.101.112": "Ed25519",
    "1.3.101.113": "Ed448",
}
_SECRET_LABELS = ("PRIVATE KEY", "RSA PRIVATE KEY", "ENCRYPTED PRIVATE KEY")
_PUBLIC_LABELS = ("PUBLIC KEY", "RSA PUBLIC KEY")
_CERTIFICATE_LABELS = ("CERTIFICATE", "X509 CERTIFICATE", "TRUSTED CERTIFICATE")
_CONVERSIONS = {
    "OPENSSH PRIVATE KEY": "`ssh-keygen -p -m PEM -f COPY` converts a copy of it",
    "CERTIFICATE REQUEST": "`openssl req -in FILE -pubkey -noout` gives its key",
    "PKCS7": "`openssl pkcs7 -in FILE -print_certs` gives its certificates",
}
_ENCRYPTED = "is encrypted; `openssl pkey -in FILE -out PLAIN` decrypts it"
# Decoding is slow, so this keeps a large file from taking long.
_MOST_CERTIFICATES = 32


@dataclass(frozen=True)
class Key:
    """A key out of its container. `data` is in the encoding that its algorithm defines.

    `public_half` is the public key that version 2 of PKCS#8 may keep beside a secret one.
    """

    algorithm: str
    is_secret: bool
    data: bytes = field(repr=False)
    has_parameters: bool = False
    public_half: bytes | None = None


def find_key(data: bytes, text: str, prefer_secret: bool) -> Key | None:
    """The key in a file, given as bytes and as text; None if the file is neither PEM nor DER."""
    return _from_pem(text, prefer_secret) if pem.is_pem(text) else _from_der(data)


def find_key_for(algorithm: str, data: bytes, text: str, prefer_secret: bool) -> Key | None:
    """As `find_key`, for one algorithm that has no parameters."""
    if key := find_key(data, text, prefer_secret):
        check_algorithm(key.algorithm, algorithm)
        if key.has_parameters:
            raise EncodingError(f"has algorithm parameters, and {algorithm} takes none")
    return key


def check_algorithm(found: str, wanted: str) -> None:
    if found.lower() != wanted:
        raise EncodingError(f"is a key for {found}, and not for {wanted}")


def public_key_info(algorithm: str, key: bytes) -> bytes:
    info = rfc5280.SubjectPublicKeyInfo()
    info["algorithm"]["algorithm"] = _IDENTIFIERS[algorithm]
    info["subjectPublicKey"] = univ.BitString.fromOctetString(key)
    return bytes(encoder.encode(info))


def private_key_info(algorithm: str, key: Any) -> bytes:
    """The PKCS#8 of `key`, which is an ASN.1 value."""
    info = rfc5958.OneAsymmetricKey()
    info["version"], info["privateKey"] = "v1", encoder.encode(key)
    info["privateKeyAlgorithm"]["algorithm"] = _IDENTIFIERS[algorithm]
    return bytes(encoder.encode(info))


def decode(data: bytes, kind: Any) -> Any:
    """Decode `data`, or return None unless all of it is one value of the given type."""
    value, rest = decode_first(data, kind)
    return None if rest else value


def decode_first(data: bytes, kind: Any) -> tuple[Any, bytes]:
    """The value at the start of `data`, or None if there is none, and the bytes after it."""
    try:
        value, rest = decoder.decode(data, asn1Spec=kind)
    # pyasn1 lets some of Python's own errors through, for absurd lengths and nesting.
    except (PyAsn1Error, OverflowError, RecursionError, ValueError, TypeError):
        return None, data
    return (value, rest) if value.isValue else (None, data)


def _from_pem(text: str, prefer_secret: bool) -> Key:
    public = (_PUBLIC_LABELS, _CERTIFICATE_LABELS)
    for wanted in (_SECRET_LABELS, *public) if prefer_secret else (*public, _SECRET_LABELS):
        if wanted is _SECRET_LABELS and "Proc-Type: 4,ENCRYPTED" in text:
            raise EncodingError(_ENCRYPTED)
        if not (bodies := pem.bodies(text, wanted)):
            continue
        if wanted is _CERTIFICATE_LABELS:
            return _from_pem_certificates(bodies)
        if len(bodies) > 1:
            raise EncodingError(f"holds {len(bodies)} keys, and must hold one")
        if (key := _from_der(bodies[0])) is None:
            raise EncodingError(f"is damaged: its PEM block holds no {wanted[0].lower()}")
        return key
    if not (labels := pem.labels(text)):
        raise EncodingError("is damaged PEM: its BEGIN line is not whole")
    advice = f"; {_CONVERSIONS[labels[0]]}" if labels[0] in _CONVERSIONS else ""
    raise EncodingError(f"holds a PEM block of {labels[0]}, which cannot be used here{advice}")


def _from_pem_certificates(bodies: Sequence[bytes]) -> Key:
    _check_count(len(bodies))
    # OpenSSL's trust settings may follow a certificate within its block.
    chain = [decode_first(body, rfc5280.Certificate())[0] for body in bodies]
    if any(certificate is None for certificate in chain):
        raise EncodingError("is damaged: its PEM block holds no certificate")
    return _certified_key(chain)


def _from_der(der: bytes) -> Key | None:
    if decode(der, rfc5958.EncryptedPrivateKeyInfo()) is not None:
        raise EncodingError(_ENCRYPTED)
    if (info := decode(der, rfc5280.SubjectPublicKeyInfo())) is not None:
        return _public_key(info)
    if (info := decode(der, rfc5958.OneAsymmetricKey())) is not None:
        return _secret_key(info)
    for is_secret, kind in ((False, rfc8017.RSAPublicKey()), (True, rfc8017.RSAPrivateKey())):
        if decode(der, kind) is not None:
            return Key("RSA", is_secret, der)
    chain = []
    while der:
        certificate, der = decode_first(der, rfc5280.Certificate())
        if certificate is None:
            return None
        chain.append(certificate)
        _check_count(len(chain))
    return _certified_key(chain) if chain else None


def _check_count(certificates: int) -> None:
    if certificates > _MOST_CERTIFICATES:
        raise EncodingError(f"holds more than the limit of {_MOST_CERTIFICATES} certificates")


def _certified_key(chain: Sequence[Any]) -> Key:
    """The key at the end of a chain, whatever the order of its certificates."""
    bodies = [certificate["tbsCertificate"] for certificate in chain]
    keys = [_public_key(body["subjectPublicKeyInfo"]) for body in bodies]
    names = [[encoder.encode(body[role]) for role in ("subject", "issuer")] for body in bodies]
    issuers = {issuer for subject, issuer in names if issuer != subject}
    # A key of ML-KEM cannot sign, so it ends the chain even if its issuer has the same name.
    ends = {key for key in keys if key.algorithm in _ML_KEM} or {
        key for key, (subject, _) in zip(keys, names, strict=True) if subject not in issuers
    }
    if len(ends) != 1:
        raise EncodingError(f"holds certificates of {len(ends or keys)} keys, and not one chain")
    return ends.pop()


def _public_key(info: Any) -> Key:
    name, has_parameters = _algorithm(info["algorithm"])
    return Key(name, False, _whole_bytes(info["subjectPublicKey"]), has_parameters)


def _secret_key(info: Any) -> Key:
    if info["version"] not in (0, 1):
        raise EncodingError("is of an unknown version of PKCS#8")
    name, has_parameters = _algorithm(info["privateKeyAlgorithm"])
    public = _whole_bytes(info["publicKey"]) if info["publicKey"].isValue else None
    return Key(name, True, bytes(info["privateKey"]), has_parameters, public)


def _algorithm(algorithm: Any) -> tuple[str, bool]:
    """The algorithm's name, and whether it has parameters."""
    identifier = str(algorithm["algorithm"])
    name = _ALGORITHMS.get(identifier, f"the algorithm {identifier:.80}")
    return name, algorithm["parameters"].isValue


def _whole_bytes(bits: Any) -> bytes:
    if len(bits) % 8:
        raise EncodingError("is damaged: its key is not whole bytes")
    return bytes(bits.asOctets())
