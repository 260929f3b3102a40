"""The wrappers that keys of any algorithm have: PEM, SubjectPublicKeyInfo and PKCS#8."""

import base64
import binascii
import re
import textwrap
from typing import Any

from pyasn1.codec.der import decoder, encoder
from pyasn1.error import PyAsn1Error
from pyasn1.type import tag, univ
from pyasn1.type.namedtype import NamedType, NamedTypes, OptionalNamedType

ML_KEM_IDENTIFIERS = {
    "ml-kem-512": "2.16.840.1.101.3.4.4.1",
    "ml-kem-768": "2.16.840.1.101.3.4.4.2",
    "ml-kem-1024": "2.16.840.1.101.3.4.4.3",
}
_ALGORITHMS = {identifier: name for name, identifier in ML_KEM_IDENTIFIERS.items()} | {
    "1.2.840.113549.1.1.1": "RSA",
    "1.2.840.113549.1.1.10": "RSA-PSS",
    "1.2.840.10040.4.1": "DSA",
    "1.2.840.10045.2.1": "elliptic curves (EC)",
    "1.3.101.110": "X25519",
    "1.3.101.111": "X448",
    "1.3.101.112": "Ed25519",
    "1.3.101.113": "Ed448",
    "2.16.840.1.101.3.4.3.17": "ML-DSA-44",
    "2.16.840.1.101.3.4.3.18": "ML-DSA-65",
    "2.16.840.1.101.3.4.3.19": "ML-DSA-87",
}
_LABELS = {"pk": "PUBLIC KEY", "sk": "PRIVATE KEY"}
_ENCRYPTED_LABEL = "ENCRYPTED PRIVATE KEY"
ENCRYPTED = "is encrypted; `openssl pkey -in FILE -out PLAIN` decrypts it"
_NOT_PUBLIC = "holds a secret key; `openssl pkey -in FILE -pubout` gives its public key"
_NOT_SECRET = "holds a public key"
_PEM_COLUMNS = 64


class EncodingError(Exception):
    """Its text completes a sentence that begins with the file."""


def tagged(kind: Any, number: int) -> Any:
    return kind.subtype(implicitTag=tag.Tag(tag.tagClassContext, tag.tagFormatSimple, number))


def sequence(*members: Any) -> Any:
    return univ.Sequence(componentType=NamedTypes(*members))


_ALGORITHM = NamedType(
    "algorithm",
    sequence(
        NamedType("identifier", univ.ObjectIdentifier()),
        OptionalNamedType("parameters", univ.Any()),
    ),
)
_PUBLIC_KEY = sequence(_ALGORITHM, NamedType("key", univ.BitString()))
_PRIVATE_KEY = sequence(
    NamedType("version", univ.Integer()),
    _ALGORITHM,
    NamedType("key", univ.OctetString()),
    OptionalNamedType("attributes", tagged(univ.SetOf(componentType=univ.Any()), 0)),
    OptionalNamedType("public", tagged(univ.BitString(), 1)),
)
_ENCRYPTED_KEY = sequence(_ALGORITHM, NamedType("data", univ.OctetString()))


def wrap(field: str, identifier: str, key: bytes) -> bytes:
    """The SubjectPublicKeyInfo of a pk, or the PKCS#8 of an sk."""
    if field == "pk":
        info = _PUBLIC_KEY.clone()
        info["key"] = univ.BitString.fromOctetString(key)
    else:
        info = _PRIVATE_KEY.clone()
        info["version"], info["key"] = 0, key
    info["algorithm"]["identifier"] = identifier
    return bytes(encoder.encode(info))


def to_pem(field: str, der: bytes) -> bytes:
    body = textwrap.fill(base64.b64encode(der).decode(), _PEM_COLUMNS)
    return f"-----BEGIN {_LABELS[field]}-----\n{body}\n-----END {_LABELS[field]}-----\n".encode()


def pem_labels(text: str) -> list[str]:
    return re.findall(r"-----BEGIN ([A-Z0-9 ]{1,60})-----", text)


def is_encrypted(pem: str) -> bool:
    return _ENCRYPTED_LABEL in pem_labels(pem) or "Proc-Type: 4,ENCRYPTED" in pem


def from_pem(field: str, text: str) -> bytes:
    """The DER of the one block that holds the wanted kind of key. Other text is skipped."""
    labels = pem_labels(text)
    label = _LABELS[field]
    if labels.count(label) > 1:
        raise EncodingError(f"holds {labels.count(label)} keys, and must hold one")
    if label not in labels:
        if field == "sk" and is_encrypted(text):
            raise EncodingError(ENCRYPTED)
        if _LABELS["sk"] in labels or _ENCRYPTED_LABEL in labels:
            raise EncodingError(_NOT_PUBLIC)
        if _LABELS["pk"] in labels:
            raise EncodingError(_NOT_SECRET)
        if not labels:
            raise EncodingError("is damaged PEM: its BEGIN line is not whole")
        raise EncodingError(f"holds a PEM block of {labels[0]}, and none of {label}")
    return pem_body(text, label)


def pem_body(text: str, label: str) -> bytes:
    body, end, _ = text.partition(f"-----BEGIN {label}-----")[2].partition(f"-----END {label}-----")
    if not end:
        raise EncodingError("is PEM that was cut short: it has no END line")
    try:
        return base64.b64decode("".join(body.split()), validate=True)
    except (binascii.Error, ValueError):
        raise EncodingError("is damaged PEM: its body is not base64") from None


def is_der(data: bytes) -> bool:
    """Whether it is a key of any algorithm."""
    return any(
        decode(data, kind) is not None for kind in (_PUBLIC_KEY, _PRIVATE_KEY, _ENCRYPTED_KEY)
    )


def unwrap(der: bytes) -> tuple[str, bytes] | None:
    """The algorithm's name and the inner key, if this is a SubjectPublicKeyInfo or PKCS#8."""
    if decode(der, _ENCRYPTED_KEY) is not None:
        raise EncodingError(ENCRYPTED)
    for kind in (_PUBLIC_KEY, _PRIVATE_KEY):
        if (info := decode(der, kind)) is not None:
            return _algorithm_name(info), info["key"].asOctets()
    return None


def _algorithm_name(info: Any) -> str:
    identifier = str(info["algorithm"]["identifier"])
    return _ALGORITHMS.get(identifier, f"the algorithm {identifier}")


def unwrap_exactly(field: str, algorithm: str, der: bytes) -> bytes:
    """The inner key, which must be the pk or sk of an algorithm that takes no parameters."""
    public, private = decode(der, _PUBLIC_KEY), decode(der, _PRIVATE_KEY)
    if decode(der, _ENCRYPTED_KEY) is not None:
        raise EncodingError(ENCRYPTED if field == "sk" else _NOT_PUBLIC)
    if public is None and private is None:
        raise EncodingError("is damaged: it is neither a SubjectPublicKeyInfo nor PKCS#8")
    info = public if field == "pk" else private
    if info is None:
        raise EncodingError(_NOT_PUBLIC if field == "pk" else _NOT_SECRET)

    if (name := _algorithm_name(info)) != algorithm:
        raise EncodingError(f"is a key for {name}, and not for {algorithm}")
    if info["algorithm"]["parameters"].isValue:
        raise EncodingError(f"has algorithm parameters, and {algorithm} takes none")
    if field == "sk" and info["version"] not in (0, 1):
        raise EncodingError("is of an unknown version of PKCS#8")
    if field == "pk" and len(info["key"]) % 8:
        raise EncodingError("is damaged: its key is not whole bytes")
    return bytes(info["key"].asOctets())


def decode(data: bytes, kind: Any) -> Any:
    """None unless all of `data` is one such value."""
    try:
        value, rest = decoder.decode(data, asn1Spec=kind)
    # pyasn1 lets some of Python's own errors through, for absurd lengths and nesting.
    except (PyAsn1Error, OverflowError, RecursionError, ValueError, TypeError):
        return None
    return None if rest else value
