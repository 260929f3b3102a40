"""An ML-KEM key pair in DER containers that are assembled here by hand, and an RSA key."""

import random

from Crypto.PublicKey import RSA
from kyber_py.ml_kem import ML_KEM_768

from kemsoc.firmware.catalogue import SCHEMES

RSA_KEY = RSA.generate(1024, random.Random(1).randbytes)
SCHEME = SCHEMES["ml-kem-768"]
SEED = random.Random(3).randbytes(64)
EK, DK = ML_KEM_768.key_derive(SEED)


def item(tag, *contents):
    body = b"".join(contents)
    length = bytes([len(body)]) if len(body) < 128 else b"\x82" + len(body).to_bytes(2, "big")
    return bytes([tag]) + length + body


def algorithm(identifier="608648016503040402", parameters=b""):
    return item(0x30, item(0x06, bytes.fromhex(identifier)), parameters)


def public(key=EK, **options):
    return item(0x30, algorithm(**options), item(0x03, b"\0", key))


def certificate(key_info, subject="end", issuer="issuer"):
    def name(text):
        return item(0x30, item(0x31, item(0x30, b"\6\3\x55\4\3", item(0x0C, text.encode()))))

    signed_by, validity = algorithm("2b6570"), item(0x30, 2 * item(0x17, b"250101000000Z"))
    fields = (b"\xa0\3\2\1\2\2\1\1", signed_by, name(issuer), validity, name(subject), key_info)
    return item(0x30, item(0x30, *fields), signed_by, item(0x03, bytes(65)))


END = certificate(public())
ISSUER = certificate(public(bytes(32), identifier="2b6570"), subject="issuer")
