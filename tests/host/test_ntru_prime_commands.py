"""What NTRU Prime and Round 1 add to the command line."""

import json
from functools import partial

import pytest

from kemsoc.bench.measuring import comparison
from kemsoc.bench.peers import peer
from kemsoc.firmware import known_answers
from kemsoc.firmware.catalogue import SCHEMES
from reference import ntru_prime
from running.on_soc import run_kemsoc
from samples.shared_vectors import vector_path


@pytest.fixture
def kemsoc(tmp_path):
    return partial(run_kemsoc, cwd=tmp_path)


def test_list_gives_each_status(kemsoc):
    rows = {line.split()[0]: line for line in kemsoc("list").stdout.splitlines() if line.strip()}
    assert "deployed" in rows["sntrup761"]
    for name in ("sntrup4591761", "ntrulpr4591761", "ntruhrss701-r1"):
        assert "historical, for study only" in rows[name]


def test_an_exchange_through_files(kemsoc, tmp_path):
    for arguments in (
        "keygen sntrup653 --pk pk --sk sk",
        "encaps sntrup653 --pk pk --ct ct --ss sent",
        "decaps sntrup653 --sk sk --ct ct --ss received",
    ):
        assert kemsoc(*arguments.split()).returncode == 0
    sk, ct, sent, received = ((tmp_path / n).read_bytes() for n in ("sk", "ct", "sent", "received"))
    assert sent == received == ntru_prime.decaps("sntrup653", sk, ct)


@pytest.mark.parametrize("name", ["sntrup4591761", "ntruhrss701-r1"])
def test_an_explicit_rejection_has_one_message_and_writes_nothing(kemsoc, tmp_path, name):
    record = known_answers.verified_answer(SCHEMES[name])
    good = record["ct"]
    (tmp_path / "sk").write_bytes(record["sk"])

    def decaps(ct, target):
        (tmp_path / "ct").write_bytes(ct)
        return kemsoc("decaps", name, "--sk", "sk", "--ct", "ct", "--ss", target)

    assert decaps(good, "kept").returncode == 0
    for ct, target in (
        (bytes([good[0] ^ 1]) + good[1:], "new"),
        (good[:-1] + bytes([good[-1] ^ 1]), "new"),
        (bytes(len(good)), "kept"),
    ):
        result = decaps(ct, target)
        message = f"kemsoc: {name} rejected the ciphertext; no shared secret was written\n"
        assert (result.returncode, result.stdout, result.stderr) == (1, "", message)
    assert sorted(path.name for path in tmp_path.iterdir()) == ["ct", "kept", "sk"]
    assert (tmp_path / "kept").read_bytes() == record["ss"]


@pytest.mark.slow
def test_kat_reproduces_a_file_with_a_retry(kemsoc):
    if (path := vector_path("sntrup653")) is None:
        pytest.skip("the vector files are not beside this checkout")
    assert "6 records reproduced on si/full" in kemsoc("kat", "sntrup653", path).stdout


def test_a_scheme_without_a_peer_is_bad_usage(kemsoc):
    result = kemsoc("bench", "sntrup761", "sntrup4591761", "--peer")
    assert result.returncode == 2
    assert "sntrup4591761 has no outside baseline" in result.stderr


def test_an_unknown_baseline_is_bad_usage(kemsoc):
    for command in ("compare", "bench"):
        result = kemsoc(command, "sntrup761", "--baseline", "school")
        assert result.returncode == 2
        assert "did you mean schoolbook?" in result.stderr


@pytest.mark.parametrize(("baseline", "speedup"), [("tuned", 5), ("schoolbook", 100)])
def test_only_the_tuned_baseline_yields_to_a_faster_peer(monkeypatch, baseline, speedup):
    monkeypatch.setattr(peer, "committed_cycles", lambda *_: 50)
    task = {"scheme": "sntrup761", "operation": "encaps", "baseline": baseline}
    software = task | {"coupling": "sw", "offload": "none", "cycles": 1000}
    engine = task | {"coupling": "si", "offload": "full", "cycles": 10}
    assert comparison.with_ratios([software, engine])[1]["speedup"] == speedup


@pytest.mark.slow
def test_compare_labels_the_schoolbook_baseline(kemsoc):
    arguments = "compare ntrulpr653 --coupling si --offload full --baseline schoolbook"
    words = " ".join(kemsoc(*arguments.split()).stdout.split())
    assert "over software with schoolbook products" in words
    records = json.loads(kemsoc(*arguments.split(), "--json").stdout)
    software = {r["operation"]: r["cycles"] for r in records if r["coupling"] == "sw"}
    for record in records:
        assert record["baseline"] == "schoolbook"
        assert record["baseline_cycles"] == software[record["operation"]]


_PRINT_UNITS = """
#include <stdio.h>
#include "engine.h"
int main(void) {
    const uint32_t units = engine_identify(ENGINE_PROPERTY_UNITS);
    printf("%lu %lu", units >> ENGINE_UNIT_RADIX & 1, units >> ENGINE_UNIT_SHA256 & 1);
    return 0;
}
"""


@pytest.mark.parametrize(
    ("option", "expected"),
    [("--scheme=sntrup761", "1 0"), pytest.param("--all-units", "1 1", marks=pytest.mark.slow)],
)
def test_run_has_the_units_that_were_asked_for(kemsoc, tmp_path, option, expected):
    (tmp_path / "units.c").write_text(_PRINT_UNITS)
    assert kemsoc("run", "units.c", option).stdout == expected
