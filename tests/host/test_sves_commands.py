"""`encrypt`, `decrypt`, and `kat` of an encryption scheme, in the simulator and on a board."""

import json
import stat

import pytest

from kemsoc.firmware import known_answers
from kemsoc.firmware.catalogue import SCHEMES
from kemsoc.host.formats.vector_files import read_records
from reference import sves as model
from reference.drbg import kat_seed
from running.on_soc import kemsoc
from samples import sves_forgeries as forgeries
from samples.shared_vectors import vector_path

# Its simulator is that of test_sves_rtl.py.
NAME = "ees1087ep1"
P = model.SETS[NAME]
SEED = f"seed = {kat_seed(0).hex()}\n"


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, data in known_answers.verified_answer(SCHEMES[NAME]).items():
        (tmp_path / name).write_bytes(data)
    return tmp_path


def command(text, status=0):
    return kemsoc(*text.replace("SET", NAME).split(), status=status)


def response(**changed):
    record = known_answers.verified_answer(SCHEMES[NAME])
    fields = {name: value.hex() for name, value in record.items()} | changed
    return f"count = 0\n{SEED}" + "".join(
        f"{k} = {v}\n" for k, v in fields.items() if v is not None
    )


def test_a_key_and_a_message_cannot_share_a_pipe(folder):
    done = command("encrypt SET --pk /dev/null --in /dev/null --out sealed", status=2)
    assert "can be read only once" in done.stderr


def test_messages_go_there_and_back_through_files(folder):
    command("keygen SET --pk new.pk --sk new.sk")
    for message in (b"", b"\0\r\n\xff".ljust(P.longest, b"\0")):
        (folder / "message").write_bytes(message)
        command("encrypt SET --pk new.pk --in message --out sealed --force")
        command("decrypt SET --sk new.sk --in sealed --out opened")
        sk, ct = (folder / "new.sk").read_bytes(), (folder / "sealed").read_bytes()
        assert model.decrypt(P, sk, ct) == (message, set())
        assert (folder / "opened").read_bytes() == message
    command("decrypt SET --sk new.sk --in sealed --out opened")
    assert "--force" in command("decrypt SET --sk sk --in ct --out opened", status=2).stderr
    assert (folder / "opened").read_bytes() == message
    assert {stat.S_IMODE((folder / name).stat().st_mode) for name in ("new.sk", "opened")} == {
        0o600
    }


def test_a_failed_decryption_has_one_error_and_no_output(folder):
    forged, errors = dict(forgeries.malformed(NAME)), set()
    for ct in (forged["blinding"], forged["length"], forged["pair"][:-1] + b"\xff"):
        (folder / "ct").write_bytes(ct)
        done = command("decrypt SET --sk sk --in ct --out opened", status=1)
        errors.add((done.stdout, done.stderr))
        assert not (folder / "opened").exists()
    assert errors == {("", f"kemsoc: {NAME} rejected the ciphertext; no message was written\n")}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (
            "encrypt SET --pk pk --in long --out x",
            "too long: it has 179 bytes, and ees1087ep1 takes",
        ),
        ("encrypt SET --pk pk --in huge --out x", "too long: it has 2000000 bytes"),
        ("encrypt SET --pk sk --in msg --out x", "has 1674 bytes, but ees1087ep1 needs 1500"),
        ("encrypt SET --pk foreign --in msg --out x", "and not with 01 03 00 05 05"),
        ("encrypt SET --pk pk --in msg --out msg", "is an input"),
        ("decrypt SET --sk sk --in msg --out x", "ciphertext msg has 32 bytes"),
        ("decrypt ntruhrss701 --sk sk --in ct --out x", "is a KEM, and this needs an encryption"),
        ("encaps SET --pk pk --ct x --ss y", "is an encryption scheme, and this needs a KEM"),
    ],
)
def test_bad_input_is_refused_by_name(folder, text, cause):
    (folder / "long").write_bytes(bytes(P.longest + 1))
    (folder / "huge").write_bytes(bytes(2_000_000))
    (folder / "foreign").write_bytes(b"\2" + (folder / "pk").read_bytes()[1:])
    assert cause in command(text, status=2).stderr
    assert not (folder / "x").exists()


def test_a_request_is_answered_and_its_response_checked(folder):
    blanks = "msg =\npk =\nsk = \nb =\nct =\n"
    request = f"count = 0\n{SEED}{blanks}\ncount = 1\n{SEED}mlen = 0\n"
    (folder / "a.req").write_text(request, encoding="utf-16", newline="\r\n")
    command("kat SET a.req --out a.rsp")
    records = read_records(folder / "a.rsp", {"seed": 48, "b": P.s, **SCHEMES[NAME].sizes})
    assert [len(record.fields["msg"]) for record in records] == [32, 0]
    assert list(records[0].fields) == ["seed", "pk", "sk", "msg", "b", "ct"]
    assert all(model.is_record(P, kat_seed(0), record.fields) for record in records)
    assert "2 records reproduced" in command("kat SET a.rsp").stdout

    (folder / "b.rsp").write_text(response(b=bytes(P.s).hex(), mlen="32"))
    assert "record 0, field b: byte 0" in command("kat SET b.rsp", status=1).stderr


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: f"count = 0\n{SEED}mlen = 179\n", "too long: mlen is 179"),
        (lambda: f"count = 0\n{SEED}mlen = 0x20\n", "mlen must be a whole number"),
        (lambda: f"count = 0\n{SEED}mlen = 3\n2\n", "expected `name = value`"),
        (lambda: f"count = 0\n{SEED}msg = 00\n", "field pk is missing"),
        (lambda: response(msg="00" * 179), "field msg is too long"),
        (lambda: response(msg="abc"), "odd number of hex digits"),
        (lambda: response(msg=None), "field msg is missing"),
        (lambda: response(mlen="31"), "mlen is 31, but field msg has 32 bytes"),
    ],
)
def test_a_bad_vector_file_is_refused_by_name(folder, make, cause):
    (folder / "vectors").write_text(make())
    assert cause in command("kat SET vectors", status=2).stderr


@pytest.mark.slow
@pytest.mark.parametrize("name", model.SETS)
def test_the_outside_files_are_reproduced_byte_for_byte(folder, name):
    if (path := vector_path(name)) is None:
        pytest.skip("the vector files are not beside this checkout")
    kemsoc("kat", name, path, "--out", "again.rsp")
    assert (folder / "again.rsp").read_text().strip() == path.read_text().strip()


@pytest.mark.slow
def test_on_a_board(folder):
    name, p = "ees401ep1", model.SETS["ees401ep1"]

    def on_board(text, status=0):
        return command(text.replace("SET", name) + " --port sim --config small", status)

    (folder / "a.req").write_text(f"count = 22\nseed = {kat_seed(22).hex()}\nmlen = 1\n")
    on_board("kat SET a.req --out a.rsp")
    (record,) = read_records(folder / "a.rsp", {"seed": 48, "b": p.s, **SCHEMES[name].sizes})
    del record.fields["seed"]
    known_answers.check(SCHEMES[name], 22, record.fields, "the board")
    assert len(json.loads(on_board("bench SET --json").stdout)) == 3

    on_board("keygen SET --pk pk --sk sk --force")
    on_board("encrypt SET --pk pk --in msg --out ct --force")
    on_board("decrypt SET --sk sk --in ct --out opened")
    sk, ct, message, opened = ((folder / n).read_bytes() for n in ("sk", "ct", "msg", "opened"))
    assert model.decrypt(p, sk, ct) == (message, set()) and opened == message
    (folder / "ct").write_bytes(record.fields["ct"])
    assert "rejected" in on_board("decrypt SET --sk sk --in ct --out never", status=1).stderr
