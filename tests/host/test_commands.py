"""compare, bench, kat, keygen, encaps and decaps, as a user runs them."""

import csv
import json
import os
import re
import signal
import subprocess
import time

import pytest

from kemsoc.bench.measuring import measure
from kemsoc.bench.measuring.winner import winner
from kemsoc.firmware import known_answers, native
from kemsoc.firmware.catalogue import SCHEMES
from kemsoc.firmware.kinds.kem import workload as kem
from kemsoc.host import cli
from kemsoc.host.options import whole_number
from kemsoc.support.errors import RunError
from reference import drbg, ntru
from running.on_soc import command, kemsoc

NAME = "ntruhps2048509"
# Its software takes a tenth of the cycles.
QUICK = "ml-kem-512"


@pytest.fixture(scope="module")
def rsp():
    text = f"# {NAME}\n\n"
    for count in (0, 9):
        seed = drbg.kat_seed(count)
        keygen_coins, encaps_coins = ntru.kat_coins(NAME, seed)
        pk, sk = ntru.keypair(NAME, keygen_coins)
        ct, ss = ntru.encaps(NAME, pk, encaps_coins)
        fields = {"seed": seed, "pk": pk, "sk": sk, "ct": ct, "ss": ss}
        text += f"count = {count}\n" + "".join(
            f"{k} = {v.hex().upper()}\n" for k, v in fields.items()
        )
        text += "\n"
    return text


def test_compare_in_every_format():
    rivals = ("mmio", "dma", "si", "si-mem")
    arguments = ("compare", QUICK, "--offload", "full")
    records = json.loads(kemsoc(*arguments, "--json").stdout)
    found = {(r["operation"], r["coupling"]): r for r in records}
    assert len(records) == len(found) == 15
    for (operation, coupling), record in found.items():
        assert (record["scheme"], record["config"], record["kind"]) == (QUICK, "medium", "measured")
        assert (record["offload"], record["butterflies"]) == (
            ("none", 0) if coupling == "sw" else ("full", 4)
        )
        assert record["speedup"] == pytest.approx(
            found[operation, "sw"]["cycles"] / record["cycles"], 1e-3
        )
    si, dma = found["encaps", "si"], found["encaps", "dma"]
    assert si["si_vs_dma"] == pytest.approx(dma["cycles"] / si["cycles"], 1e-3)

    rows = list(csv.DictReader(kemsoc(*arguments, "--csv").stdout.splitlines()))
    assert [int(row["cycles"]) for row in rows] == [record["cycles"] for record in records]
    text = kemsoc(*arguments, env=os.environ | {"COLUMNS": "30"}).stdout
    assert all(f"{record['cycles']:,}" in text for record in records)
    [line] = [line for line in text.splitlines() if line.startswith("encaps")]
    assert line.endswith(winner({c: found["encaps", c]["cycles"] for c in rivals}))
    assert explained_in(text) == ["full", "MMIO", "DMA", "SI", "SI-MEM"]


def explained_in(text):
    return re.findall(r"(?m)^  ([\w-]+)  +[a-z]", text)


def test_compare_explains_only_what_it_shows():
    alone = kemsoc("compare", QUICK, "--offload", "full", "--coupling", "si").stdout
    assert explained_in(alone) == ["full", "SI"]
    assert "winner" not in alone


def test_compare_shows_progress_before_it_builds_anything(monkeypatch, capsys):
    def first_build(*_):
        raise RunError(f"shown so far: {capsys.readouterr().err.strip()}")

    monkeypatch.setattr(measure, "our_subject", first_build)
    monkeypatch.setattr(signal, "signal", lambda *_: None)
    assert cli.main(["compare", QUICK, "--coupling", "sw"]) == 1
    assert "shown so far: Building firmware" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("cycles", "text"),
    [
        ({"mmio": 400, "dma": 150, "si": 200}, "DMA by 25.0%"),
        ({"mmio": 100, "dma": 400, "si": 99}, "SI by 1.0%"),
        ({"dma": 1_000_000, "si": 999_999}, "SI by <0.1%"),
        ({"mmio": 9, "dma": 7, "si": 7}, "a tie"),
    ],
)
def test_the_winners_lead_is_over_the_runner_up(cycles, text):
    assert winner(cycles) == text


def test_bench_splits_every_cycle():
    """Saber takes one path as NTRU does, and far fewer random bytes, which are slow to make."""
    records = json.loads(kemsoc("bench", "lightsaber", "--json", "--runs", "6").stdout)
    assert [record["operation"] for record in records] == ["keygen", "encaps", "decaps"]
    for record in records:
        parts = {
            part: record[f"{part}_cycles"] for part in ("transfer", "setup", "waiting", "software")
        }
        assert sum(parts.values()) == record["cycles"]
        assert min(parts.values()) > 0 and record["lanes"] == 32
        assert max(parts, key=parts.get) == "waiting"
        assert record["min_cycles"] == record["median_cycles"] == record["max_cycles"]
        assert (record["random_cycles"] > 0) == (record["operation"] != "decaps")
    assert f"{records[1]['transfer_cycles']:,}" in kemsoc("bench", "lightsaber").stdout


def test_a_wrong_answer_gives_no_cycles():
    scheme = SCHEMES[NAME]
    for count in (0, 6):
        answers = kem.exchange(scheme, native.kat_seed(count)) | {"ct": bytes(699)}
        with pytest.raises(RunError, match=f"count {count}, field ct"):
            known_answers.check(scheme, count, answers, "a test")


def test_kat_checks_a_file_however_it_was_saved(rsp, tmp_path):
    path = tmp_path / "my answers.rsp"
    path.write_bytes(rsp.lower().replace(" = ", "=\t").replace("\n", "\r\n").encode("utf-16"))
    assert "2 records reproduced on si/full" in kemsoc("kat", NAME, path).stdout


def test_kat_answers_a_request(rsp, tmp_path):
    request = tmp_path / "in.req"
    lines = [line.partition("=") for line in rsp.splitlines()]
    request.write_text("\n".join(k + e + v * (k.strip() in ("count", "seed")) for k, e, v in lines))
    kemsoc("kat", NAME, request, "--out", tmp_path / "out.rsp", "--coupling", "dma")
    assert (tmp_path / "out.rsp").read_text() == rsp
    assert "would be overwritten" in kemsoc("kat", NAME, request, "--out", request, status=2).stderr


def test_kat_names_the_wrong_record_and_field(rsp, tmp_path):
    path, place = tmp_path / "wrong.rsp", rsp.rindex("ct = ") + 9
    path.write_text(rsp[:place] + ("1" if rsp[place] == "0" else "0") + rsp[place + 1 :])
    done = kemsoc("kat", NAME, path, "--out", tmp_path / "out.rsp", status=1)
    assert "record 9, field ct: byte 2" in done.stderr
    assert "record 0, field" not in done.stderr
    assert not (tmp_path / "out.rsp").exists()


def test_kat_refuses_a_file_that_is_empty_or_cut_short(rsp, tmp_path):
    path = tmp_path / "short.rsp"
    for text, message in (
        ("# nothing\n", "no record"),
        (rsp[: rsp.rindex("ss =")], "ss is missing"),
    ):
        path.write_text(text)
        assert message in kemsoc("kat", NAME, path, status=2).stderr


def test_an_exchange_through_files(tmp_path):
    def call(operation, *names, extra=(), status=0):
        options = [part for name in names for part in (f"--{name[:2]}", tmp_path / f"my {name}")]
        return kemsoc(operation, NAME, *options, *extra, status=status)

    def read(name):
        return (tmp_path / f"my {name}").read_bytes()

    call("keygen", "pk", "sk")
    call("encaps", "pk", "ct", "ss", extra=["--coupling", "dma"])
    call("decaps", "sk", "ct", "ss2", extra=["--coupling", "sw"])
    assert read("ss") == read("ss2") == ntru.decaps(NAME, read("sk"), read("ct"))
    assert {(tmp_path / f"my {name}").stat().st_mode & 0o777 for name in ("sk", "ss")} == {0o600}

    first_key = read("sk")
    assert "--force" in call("keygen", "pk", "sk", status=2).stderr
    assert read("sk") == first_key
    call("keygen", "pk", "sk", extra=["--force"])
    assert read("sk") != first_key

    (tmp_path / "my pk").write_bytes(bytes(700))
    assert (
        "has 700 bytes, but ntruhps2048509 needs 699"
        in call("encaps", "pk", "ct3", "ss3", status=2).stderr
    )
    done = call("decaps", "sk", "ct", extra=["--ss", tmp_path / "my sk"], status=2)
    assert "would be overwritten" in done.stderr
    assert len(list(tmp_path.iterdir())) == 5


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["compare", "ntruhrs701"], "did you mean ntruhrss701"),
        (["bench", "NTRU-HPS-2048-677"], "did you mean ntruhps2048677"),
        (["comapre"], "did you mean compare"),
        (["bench", NAME, "--coupling", "dam"], "unknown coupling"),
        (["compare", "--offload", "all"], "unknown offload level"),
        (["bench", NAME, "--lanes", "12"], "multiple of 8"),
        (["bench", NAME, "--butterflies", "3"], "butterflies must be 2, 4 or 8"),
        (["bench", NAME, "--runs", "0"], "from 1 to"),
        (["bench", NAME, "--runs", "1,5"], "not a whole number"),
        (["build", "--board", "digilent_arty", "--sys-clk-freq", "62,5e6"], "not a whole number"),
        (["compare", "--json", "--csv"], "not allowed with"),
        (["build", "--board", "ulx3s"], "did you mean radiona_ulx3s"),
        (["run", "a.c", "--trace-window", "9:3"], "FIRST:END"),
        ([], "usage"),
    ],
)
def test_bad_usage(arguments, message):
    done = kemsoc(*arguments, status=2)
    assert message in done.stderr
    assert done.stdout == ""


def test_a_number_as_people_write_it():
    parse = whole_number(1, 10**9)
    assert {parse(text) for text in ("2500000", "2,500,000", "2_500_000", "2.5e6")} == {2500000}


def test_list_and_doctor():
    listing = kemsoc("list").stdout
    assert all(name in listing for name in (*SCHEMES, "radiona_ulx3s", "medium", "mmio"))
    assert "Ready to simulate" in kemsoc("doctor").stdout
    assert "Not ready" in kemsoc("doctor", status=1, env=os.environ | {"PATH": ""}).stdout


@pytest.mark.slow
def test_an_interrupted_build_then_two_commands_at_once_in_a_path_with_a_space(tmp_path):
    cache, scratch = tmp_path / "my cache", tmp_path / "my temp"
    scratch.mkdir()
    environment = os.environ | {"KEMSOC_CACHE": str(cache), "TMPDIR": str(scratch)}

    def start():
        arguments = command("bench", NAME, "--coupling", "sw", "--json")
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        return subprocess.Popen(arguments, env=environment, text=True, **pipes)

    victim = start()
    while victim.poll() is None and not list(cache.glob("simulator/*staging*")):
        time.sleep(0.05)
    victim.send_signal(signal.SIGTERM)
    assert victim.communicate()[1].endswith("kemsoc: interrupted\n")
    assert victim.returncode == 143
    assert [path for path in (cache / "simulator").iterdir() if path.is_dir()] == []

    both = [start(), start()]
    first, second = (process.communicate()[0] for process in both)
    assert [process.returncode for process in both] == [0, 0]
    assert json.loads(first) == json.loads(second)
