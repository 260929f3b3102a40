"""What the user gives to connect.py: a server, and a file of authorities."""

import contextlib
import ipaddress
import re
from pathlib import Path

from bridge import Peer
from pyasn1_alt_modules import rfc5280

from kemsoc.api import UsageError
from kemsoc.host.formats import key_encodings, key_files, pem

_ML_DSA = {f"2.16.840.1.101.3.4.3.{number}" for number in (17, 18, 19)}
# As in firmware/client.c.
_MOST_AUTHORITY_BYTES = 16384


def peer(text: str) -> Peer:
    parts = re.fullmatch(r"(?:\[(.*:.*)\]|([^:]+)):([0-9]{1,5})", text)
    if not parts or not 0 < int(parts[3]) < 65536:
        raise UsageError(f"{text!r} is not HOST:PORT, as in localhost:4433 or [::1]:4433")
    host, port = parts[1] or parts[2], int(parts[3])
    name = ""
    with contextlib.suppress(ValueError):
        # This comes first, because a socket encodes even an address in this way.
        name = host.encode("idna").decode().lower().removesuffix(".")
        return Peer(host, port, address=ipaddress.ip_address(host.partition("%")[0]).exploded)
    if len(name) > 253 or not re.fullmatch(r"([\w-]+\.)*[a-z][a-z0-9-]*", name):
        raise UsageError(f"{host!r} is neither a domain name nor an IP address")
    if "." not in name and name != "localhost":
        raise UsageError(f"wolfSSL cannot check the name {host!r}: give its domain, or an address")
    return Peer(host, port, name=name)


def authorities(path: Path) -> list[bytes]:
    """The file's certificates that have an ML-DSA key, as DER. The firmware could use no other."""
    data, text = key_files.read_bytes_and_text(path, "CA file")
    try:
        found = pem.bodies(text, ["CERTIFICATE"]) if pem.is_pem(text) else [data]
        usable = [der for der in found if _key_algorithm(der) in _ML_DSA]
    except pem.EncodingError as error:
        raise UsageError(f"{path} {error}") from None
    if not usable:
        raise UsageError(f"{path} holds no certificate with an ML-DSA key")
    if max(map(len, usable)) > _MOST_AUTHORITY_BYTES:
        raise UsageError(f"{path} holds a certificate of over {_MOST_AUTHORITY_BYTES:,} bytes")
    return list(dict.fromkeys(usable))


def _key_algorithm(der: bytes) -> str:
    certificate, rest = key_encodings.decode_first(der, rfc5280.Certificate())
    if certificate is None:
        raise pem.EncodingError("is not a certificate in PEM or DER, or is damaged")
    if rest:
        raise pem.EncodingError("has bytes after its certificate; a bundle must be PEM")
    return str(certificate["tbsCertificate"]["subjectPublicKeyInfo"]["algorithm"]["algorithm"])
