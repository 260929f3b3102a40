"""What commit e596080 wrote still opens. Its commands made every file in released/."""

import json
from pathlib import Path

import pytest

from kemsoc.bench.records import store
from running.on_soc import kemsoc

KEYS = Path(__file__).parent / "released/keys"
RESULTS = Path(__file__).parent / "released/results"


@pytest.mark.parametrize(
    ("scheme", "suffix"),
    [("ml-kem-768", ".pem"), ("ml-kem-512", ".der"), ("ntruhps2048509", ""), ("ntru-kem-443", "")],
)
def test_a_stored_key_pair_and_ciphertext_work(scheme, suffix, tmp_path):
    pk, sk = (KEYS / f"{scheme}.{half}{suffix}" for half in ("pk", "sk"))
    old, ct, sent, received = (tmp_path / name for name in ("old", "ct", "sent", "received"))
    kemsoc("decaps", scheme, "--sk", sk, "--ct", KEYS / f"{scheme}.ct", "--ss", old)
    assert old.read_bytes() == (KEYS / f"{scheme}.ss").read_bytes()

    kemsoc("encaps", scheme, "--pk", pk, "--ct", ct, "--ss", sent)
    kemsoc("decaps", scheme, "--sk", sk, "--ct", ct, "--ss", received)
    assert sent.read_bytes() == received.read_bytes()


def test_a_stored_message_decrypts(tmp_path):
    sk, ct, message = (KEYS / f"ees401ep1.{suffix}" for suffix in ("sk", "ct", "message"))
    files = "--sk", sk, "--in", ct, "--out", tmp_path / "message"
    kemsoc("decrypt", "ees401ep1", *files, "--coupling", "sw")
    assert (tmp_path / "message").read_bytes() == message.read_bytes()


@pytest.mark.parametrize("path", sorted(RESULTS.iterdir()), ids=lambda path: path.stem)
def test_stored_results_keep_every_field(path, monkeypatch):
    monkeypatch.setattr(store, "FOLDER", RESULTS)
    written = json.loads(path.read_text())["records"]
    loaded = store.load(path.stem)
    assert len(loaded) == len(written) == 2
    assert all(old.items() <= new.items() for old, new in zip(written, loaded, strict=True))
