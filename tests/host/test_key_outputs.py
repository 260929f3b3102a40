"""A key, ciphertext, secret or message replaces a file only with --force, or the same bytes."""

import contextlib
import os
from pathlib import Path

import pytest

from kemsoc.firmware.catalogue import SCHEMES
from kemsoc.firmware.kinds.jobs import Result
from kemsoc.host import cli
from kemsoc.host.serial import ports
from kemsoc.support.errors import UsageError

KEM, CIPHER = SCHEMES["ntruhrss701"], SCHEMES["ees1087ep1"]
COMMANDS = [
    "keygen ntruhrss701 --pk OUT --sk other",
    "keygen ees1087ep1 --pk other --sk OUT",
    "encaps ntruhrss701 --pk kem.pk --ct OUT --ss other",
    "encaps ntruhrss701 --pk kem.pk --ct other --ss OUT --port sim",
    "decaps ntruhrss701 --sk kem.sk --ct kem.ct --ss OUT",
    "encrypt ees1087ep1 --pk cipher.pk --in cipher.msg --out OUT",
    "decrypt ees1087ep1 --sk cipher.sk --in cipher.ct --out OUT",
    "modexp --modulus f1 --exponent 3 --base 2 --out OUT",
]
REPEATABLE = [text for text in COMMANDS if text.startswith(("dec", "modexp"))]
KEY = b"a key" * 200


class StandIn:
    """Takes the place of the slow SoC. `meanwhile` is what happens while it works."""

    label, unit = "a stand-in", "cycles"

    def __init__(self):
        self.meanwhile = lambda: None

    def operate(self, scheme, operation, inputs):
        self.meanwhile()
        names = scheme.kind.operations[operation].outputs
        return Result({n: b"\1" * scheme.kind.size(scheme, n) for n in names}, {operation: 1})

    def test(self, scheme, job):
        self.meanwhile()
        return Result(scheme.kind.workload.answers(scheme, job), dict.fromkeys(job.operations, 1))


@pytest.fixture(autouse=True)
def soc(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for prefix, scheme in (("kem", KEM), ("cipher", CIPHER)):
        for field, size in scheme.sizes.items():
            Path(f"{prefix}.{field}").write_bytes(bytes(size))
    stand_in = StandIn()
    monkeypatch.setattr(ports, "open_target", lambda *_: contextlib.nullcontext(stand_in))
    return stand_in


def run(text, out="out"):
    cli._dispatch(text.replace("OUT", out).split())


@pytest.mark.parametrize("text", COMMANDS)
def test_a_file_in_the_way_is_refused_before_the_run_and_replaced_by_force(soc, text):
    Path("out").write_bytes(KEY)
    soc.meanwhile = lambda: pytest.fail("the SoC was started")
    with pytest.raises(UsageError, match=r"out exists.*--force"):
        run(text)
    assert Path("out").read_bytes() == KEY
    soc.meanwhile = lambda: None
    run(f"{text} --force")
    assert Path("out").read_bytes() != KEY


@pytest.mark.parametrize("text", COMMANDS)
def test_a_file_that_appears_during_the_run_is_kept(soc, text):
    before = os.listdir()
    soc.meanwhile = lambda: Path("out").write_bytes(KEY)
    with pytest.raises(UsageError, match="out exists"):
        run(text)
    assert Path("out").read_bytes() == KEY
    assert set(os.listdir()) == {*before, "out"}


@pytest.mark.parametrize("text", REPEATABLE)
def test_the_same_bytes_may_be_written_again_but_not_others_of_their_size(text):
    run(text)
    run(text)
    other = bytes(Path("out").stat().st_size)
    Path("out").write_bytes(other)
    with pytest.raises(UsageError, match="out exists"):
        run(text)
    assert Path("out").read_bytes() == other


def test_force_never_replaces_an_input():
    with pytest.raises(UsageError, match="is an input"):
        run("decaps ntruhrss701 --sk kem.sk --ct kem.ct --ss kem.sk --force")


@pytest.mark.parametrize(
    "text", [*COMMANDS, "kat ntruhrss701 a.req --out OUT", "digests ntruhrss701 a.rsp --out OUT"]
)
def test_a_name_that_ends_in_a_slash_makes_no_file(text):
    with pytest.raises(UsageError, match="cannot write newdir/: it names a folder"):
        run(text, "newdir/")
    assert not Path("newdir").exists()
