"""A key is raw bytes of one length; anything else is told both lengths."""

import base64
import random

import pytest

from kemsoc.host.formats.key_files import SIZE_LIMIT, read_raw
from kemsoc.support.errors import UsageError

KEY = random.Random(0).randbytes(699)
WRONG = {
    "empty": (b"", ""),
    "short": (KEY[:-1], ""),
    "long": (KEY + b"\0", ""),
    "huge": (bytes(SIZE_LIMIT + 5), ""),
    "line break": (KEY + b"\r\n", "; it ends with a line break.*"),
    "hex": (KEY.hex(" ").encode() + b"\n", "; it looks like hex.*"),
    "base64": (base64.encodebytes(KEY), "; it looks like base64.*"),
    "pem": (b"-----BEGIN KEY-----\n" + base64.encodebytes(KEY), "; it looks like PEM.*"),
}


def test_key_is_read_untouched(tmp_path):
    key = b"\xef\xbb\xbf \r\n" + KEY + b"\n"
    (tmp_path / "pk").write_bytes(key)
    assert read_raw(tmp_path / "pk", "public key", "toy", len(key)) == key


@pytest.mark.parametrize("case", WRONG)
def test_wrong_length_names_both(tmp_path, case):
    data, hint = WRONG[case]
    (tmp_path / "pk").write_bytes(data)
    message = f"^public key .*pk has {len(data)} bytes, but toy needs 699{hint}$"
    with pytest.raises(UsageError, match=message):
        read_raw(tmp_path / "pk", "public key", "toy", len(KEY))


@pytest.mark.parametrize(("name", "cause"), [("absent", "No such file"), (".", "Is a directory")])
def test_unreadable_key_names_the_cause(tmp_path, name, cause):
    with pytest.raises(UsageError, match=f"cannot read secret key .*{cause}"):
        read_raw(tmp_path / name, "secret key", "toy", 32)
