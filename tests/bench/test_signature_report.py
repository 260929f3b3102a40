"""Signatures in the report."""

import json

from kemsoc.bench.records import imported_results
from kemsoc.bench.report import contents, writing
from kemsoc.bench.report.results import Results
from kemsoc.firmware.catalogue import SCHEMES
from samples import made_up_results as made_up

NAME = "ml-dsa-87"


def test_a_report_of_signatures_alone_has_their_attempts_and_their_peer(tmp_path):
    stored = made_up.stored([SCHEMES[NAME]])
    for record in (r for r in stored["cycles"] if r["operation"] == "sign"):
        record |= {"attempt_cycles": 100, "mean_cycles": record["cycles"] + 285}
    keygen, sign, verify = (
        made_up.PEER | {"scheme": NAME, "operation": name} for name in ("keygen", "sign", "verify")
    )
    path = tmp_path / "bench.json"
    path.write_text(json.dumps([keygen, sign | {"attempt_cycles": 7, "mean_cycles": 8}, verify]))
    results = Results(stored | imported_results.read(path))
    rows = contents.tables(results)["signatures"].rows
    assert rows[0] == (NAME, "Software", 1_000_000, 1_000_000, 100, 1_000_285, 1_000_000)
    assert rows[1] == ("", "Outside baseline: mldsa-native", 7_654_321, 7_654_321, 7, 8, 7_654_321)
    assert rows[-1] == ("", "SI-MEM at wide", 3100, 3100, 100, 3385, 3100)
    assert "## Signatures" in writing.for_folder(results, tmp_path)[tmp_path / "report.md"]
