"""RSA keys as PEM or DER: PKCS#1, PKCS#8 and SubjectPublicKeyInfo, as OpenSSL writes them."""

import contextlib
from dataclasses import dataclass, field
from pathlib import Path

from pyasn1.type import univ
from pyasn1.type.namedtype import NamedType, NamedTypes, OptionalNamedType

from kemsoc.host import key_encodings
from kemsoc.host.key_encodings import EncodingError
from kemsoc.host.key_files import SIZE_LIMIT
from kemsoc.support.errors import UsageError
from kemsoc.support.files import decode_text, read_limited

_ALGORITHMS = ("RSA", "RSA-PSS")
# A file may hold both halves of a key, and the private one has all that the public one has.
_LABELS = (("RSA PRIVATE KEY", "PRIVATE KEY"), ("RSA PUBLIC KEY", "PUBLIC KEY"))
_CONVERSIONS = {
    "CERTIFICATE": "`openssl x509 -in FILE -pubkey -noout` gives its key",
    "OPENSSH PRIVATE KEY": "`ssh-keygen -p -m PEM -f COPY` converts a copy of it",
}


def _integers(*names: str) -> list[NamedType]:
    return [NamedType(name, univ.Integer()) for name in names]


_PUBLIC = univ.Sequence(componentType=NamedTypes(*_integers("n", "e")))
_PRIVATE = univ.Sequence(
    componentType=NamedTypes(
        *_integers("version", "n", "e", "d", "p", "q", "dp", "dq", "q_inverse"),
        OptionalNamedType("other_primes", univ.SequenceOf(componentType=univ.Any())),
    )
)


@dataclass(frozen=True)
class RsaKey:
    modulus: int
    public_exponent: int
    private_exponent: int | None = field(default=None, repr=False)


def read_key(path: Path) -> RsaKey:
    """Its format is told from its contents, never from its name."""
    data, text = read_limited(path, SIZE_LIMIT, "key"), ""
    with contextlib.suppress(UsageError):
        text = decode_text(data, path, "key")
    try:
        if text.lstrip().startswith(("ssh-", "---- BEGIN SSH2")):
            raise EncodingError("is in SSH's format; `ssh-keygen -e -m PKCS8 -f FILE` converts it")
        return _from_der(_from_pem(text) if "-----BEGIN" in text else data)
    except EncodingError as error:
        raise UsageError(f"key {path} {error}") from None


def _from_pem(text: str) -> bytes:
    labels = key_encodings.pem_labels(text)
    if key_encodings.is_encrypted(text):
        raise EncodingError(key_encodings.ENCRYPTED)
    for wanted in _LABELS:
        found = [label for label in labels if label in wanted]
        if len(found) > 1:
            raise EncodingError(f"holds {len(found)} keys, and must hold one")
        if found:
            return key_encodings.pem_body(text, found[0])
    if not labels:
        raise EncodingError("is damaged PEM: its BEGIN line is not whole")
    advice = f"; {_CONVERSIONS[labels[0]]}" if labels[0] in _CONVERSIONS else ""
    raise EncodingError(f"holds a PEM block of {labels[0]}, and no RSA key{advice}")


def _from_der(der: bytes) -> RsaKey:
    if wrapped := key_encodings.unwrap(der):
        algorithm, der = wrapped
        if algorithm not in _ALGORITHMS:
            raise EncodingError(f"is a key for {algorithm}, and not for RSA")
    for structure, names in ((_PUBLIC, "ne"), (_PRIVATE, "ned")):
        if (key := key_encodings.decode(der, structure)) is not None:
            numbers = [int(key[name]) for name in names]
            if min(numbers) <= 0:
                raise EncodingError("is damaged: one of its numbers is not positive")
            return RsaKey(*numbers)
    raise EncodingError(
        "is damaged, or is no RSA key: it must be PKCS#1, PKCS#8 or a SubjectPublicKeyInfo, "
        "as PEM or DER"
    )
