"""RSA keys and certificates as PEM or DER, as OpenSSL writes them."""

from dataclasses import dataclass, field
from pathlib import Path

from pyasn1_alt_modules import rfc8017

from kemsoc.firmware.kinds.modexp.kind import MOST_BYTES
from kemsoc.host.formats import key_encodings, key_files
from kemsoc.host.formats.pem import EncodingError
from kemsoc.support.errors import UsageError

_ALGORITHMS = ("RSA", "RSA-PSS")
_NO_KEY = (
    "is damaged, or is no RSA key: it must be PKCS#1, PKCS#8, a SubjectPublicKeyInfo or a "
    "certificate, as PEM or DER"
)


@dataclass(frozen=True)
class RsaKey:
    modulus: int
    public_exponent: int
    private_exponent: int | None = field(default=None, repr=False)


def read_key(path: Path) -> RsaKey:
    """Its format is told from its contents, never from its name."""
    data, text = key_files.read_bytes_and_text(path, "key")
    try:
        if text.lstrip().startswith(("ssh-", "---- BEGIN SSH2")):
            raise EncodingError("is in SSH's format; `ssh-keygen -e -m PKCS8 -f FILE` converts it")
        # A file may hold both halves of a key, and the private one has all that the other has.
        if (found := key_encodings.find_key(data, text, prefer_secret=True)) is None:
            raise EncodingError(_NO_KEY)
        return _numbers(found)
    except EncodingError as error:
        raise UsageError(f"key {path} {error}") from None


def _numbers(found: key_encodings.Key) -> RsaKey:
    if found.algorithm not in _ALGORITHMS:
        raise EncodingError(f"is a key for {found.algorithm}, and not for RSA")
    kind = rfc8017.RSAPrivateKey() if found.is_secret else rfc8017.RSAPublicKey()
    if (key := key_encodings.decode(found.data, kind)) is None:
        raise EncodingError(_NO_KEY)
    n, e = int(key["modulus"]), int(key["publicExponent"])
    d = int(key["privateExponent"]) if found.is_secret else None
    if min(n, e, 1 if d is None else d) <= 0:
        raise EncodingError("is damaged: one of its numbers is not positive")
    # Larger numbers would take long to test, and the command refuses them anyway.
    if d and max(n, e, d).bit_length() <= 8 * MOST_BYTES and pow(2, e * d, n) != 2 % n:
        raise EncodingError("is damaged: the public and private halves of the key do not match")
    return RsaKey(n, e, d)
