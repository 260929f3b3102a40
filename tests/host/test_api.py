"""The public Python interface, which is released, and `bench --pqm4`."""

import csv
import inspect
import json
import re
import runpy
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import pytest

from kemsoc import api
from kemsoc.bench.measuring import leaks
from kemsoc.bench.records import store
from kemsoc.firmware.toolchain import compiler, cpus
from kemsoc.host.cli import main
from kemsoc.sim.analysis.side_channel import Difference
from kemsoc.support import tools
from kemsoc.support.parallel import Task, run_tasks
from running.on_soc import CHECKOUT, kemsoc

NAME = "ml-kem-512"
MULTIPLY = CHECKOUT / "examples" / "multiply.c"


def test_the_manual_has_every_name_and_keyword():
    page = (CHECKOUT / "docs" / "python.md").read_text()
    assert dir(api) == sorted(api.__all__)
    for name in api.__all__:
        assert re.search(rf"`{name}[`(]", page), name
        if inspect.isfunction(value := getattr(api, name)):
            for keyword in inspect.signature(value).parameters:
                assert re.search(rf"[`( ]{keyword}[`,)=]", page), keyword


def test_records_are_those_of_the_command_line(capfd):
    records = api.bench(NAME, runs=2), api.compare([NAME], coupling="si", offload=["full"])
    assert capfd.readouterr() == ("", "")
    commands = ("bench", "--runs", "2"), ("compare", "--coupling", "si", "--offload", "full")
    for found, command in zip(records, commands, strict=True):
        assert found == json.loads(kemsoc(*command, NAME, "--json").stdout)


def test_leak_gives_the_records_of_the_command_and_no_forced_difference_hides_one(
    monkeypatch, capsys
):
    trials = [("exponent", 5, "it is public"), ("modulus", 7, None), ("base", 9, None)]
    findings = [
        leaks.Finding("rsa-512", "l2r", varied, Difference(cycle, "a branch", "f"), excuse)
        for varied, cycle, excuse in trials
    ]
    monkeypatch.setattr(leaks, "examine", lambda *_: findings)
    records = api.leak("rsa-512", lanes=16)
    assert [(r["verdict"], r["first_cycle"], r["lanes"]) for r in records] == [
        ("forced", 5, 16),
        ("leak", 7, 16),
        ("leak", 9, 16),
    ]
    assert main(["leak", "rsa-512", "--lanes", "16", "--json"]) == 1
    assert json.loads(capsys.readouterr().out) == records
    assert main(["leak", "rsa-512"]) == 1
    assert re.findall(r"First difference: in l2r with (\w+)", capsys.readouterr().out) == [
        "exponent",
        "modulus",
    ]


def test_a_keyword_without_effect_warns_and_records_say_what_ran():
    with pytest.warns(UserWarning, match="changes nothing") as caught:
        records = api.bench(NAME, lanes=32, driver="vendor", baseline="schoolbook")
    assert [str(item.message).split()[0] for item in caught] == ["lanes", "baseline", "driver"]
    assert {item.filename for item in caught} == {__file__}
    assert {record["lanes"] for record in records} == {0}


def test_a_call_that_fails_leaves_that_of_another_thread_alone(monkeypatch):
    started = threading.Event()

    def examine(schemes, _design, _secrets, observer, _ram_latency):
        def work():
            if schemes[0].name == NAME:
                raise api.RunError("planted")
            started.set()
            tools.run(["sleep", "0.5"], what="sleeping")

        run_tasks("", [Task("", work)], observer)
        return []

    monkeypatch.setattr(leaks, "examine", examine)
    with ThreadPoolExecutor() as pool:
        other = pool.submit(api.leak, "saber")
        assert started.wait(60), other.exception()
        with pytest.raises(api.RunError, match="planted"):
            api.leak(NAME)
        assert other.result() == []


def test_schemes_has_the_sizes_of_fips_203():
    [record] = [record for record in api.schemes() if record["scheme"] == NAME]
    assert record["sizes"] == {"pk": 800, "sk": 1632, "ct": 768, "ss": 32}
    assert (record["status"], record["family"]) == ("standard", "ml_kem")


def test_run_gives_output_cycles_and_warnings(tmp_path):
    result, done = api.run(str(MULTIPLY)), kemsoc("run", MULTIPLY)
    assert (result.stdout, result.warnings) == (done.stdout, "")
    assert f"after {result.cycles:,} cycles" in done.stderr
    assert sum(result.functions.values()) == result.cycles

    (tmp_path / "own").mkdir()
    (tmp_path / "own" / "near.h").write_text("#include <stdio.h>\n")
    source = tmp_path / "main.c"
    source.write_text('#include "near.h"\nint main(void) { int spare; puts("said"); return X; }')
    options = {"include_dirs": tmp_path / "own", "optimisation": "s", "max_cycles": 1e6}
    assert "unused variable" in api.run([source], defines="X=0", **options).warnings
    with pytest.raises(api.RunError, match="status 3\nsaid"):
        api.run(source, defines=["X=3"], **options)
    with pytest.raises(api.UsageError, match="undeclared"):
        api.run(source, **options)


def test_run_links_an_archive_and_profiles_each_measured_call(tmp_path):
    (part := tmp_path / "part.c").write_text('#include <stdio.h>\nvoid part(void) { puts("in"); }')
    cpus.archive(tmp_path, "own.a", compiler.compile_sources(tmp_path, [part], [], "part"))
    (source := tmp_path / "main.c").write_text(
        '#include "platforms/platform.h"\nvoid part(void);\n'
        "int main(void) { uint32_t cycles; platform_measure(0, 0, 0, part, &cycles); }"
    )
    result = api.run([tmp_path / "own.a", source])
    [call] = result.calls
    assert result.stdout == "in\n"
    assert "part" in call and "main" not in call
    with pytest.raises(api.UsageError, match="is not an archive"):
        api.run([source, part.rename(tmp_path / "part.a")])


@pytest.mark.parametrize(
    ("function", "first", "keywords", "message"),
    [
        ("bench", "mlkem512", {}, "did you mean ml-kem-512"),
        ("bench", [], {}, "at least one scheme"),
        ("bench", None, {}, "at least one scheme"),
        ("bench", 512, {}, "must be a string"),
        ("bench", NAME, {"coupling": ["si", "dma"]}, "coupling must be a string"),
        ("bench", NAME, {"runs": 0}, "from 1 to 1,000"),
        ("bench", NAME, {"runs": True}, "whole number"),
        ("bench", NAME, {"lanes": "32"}, "whole number"),
        ("bench", NAME, {"lanes": 12}, "multiple of 8"),
        ("bench", NAME, {"calibration": "absent"}, "cannot read"),
        ("compare", [], {}, "at least one scheme"),
        ("compare", NAME, {"offload": "ful"}, "did you mean full"),
        ("leak", NAME, {"secrets": 0}, "from 1 to 1,000"),
        ("leak", NAME, {"coupling": "zynq"}, "zynq has none"),
        ("run", [], {}, "name the firmware"),
        ("run", MULTIPLY, {"optimisation": "fast"}, "unknown optimisation"),
        ("run", MULTIPLY, {"max_cycles": float("inf")}, "whole number"),
        ("export", NAME, {"output_dir": None}, "must be a string"),
    ],
)
def test_a_bad_argument_is_named(function, first, keywords, message):
    with pytest.raises(api.UsageError, match=message):
        getattr(api, function)(first, **keywords)


def test_the_example_of_measuring(monkeypatch, capsys):
    """It runs in this process, to share the simulations of other tests."""
    monkeypatch.setattr(sys, "argv", ["measure.py"])
    runpy.run_path(str(CHECKOUT / "examples" / "measure.py"), run_name="__main__")
    lines = capsys.readouterr().out.splitlines()
    assert [line.split()[1] for line in lines] == ["none:", "mul:", "hash:", "full:"]


def pqm4(*options):
    """Each section's first table of rows, less its headings."""
    rows = list(csv.reader(kemsoc("bench", *options, "--pqm4").stdout.splitlines()))
    assert {len(row) for row in rows} == {11}
    first = [row[0] for row in rows]
    starts = [place for place, cell in enumerate(first) if cell.endswith(" Evaluation")]
    return rows, {
        first[start].split()[0]: [
            list(filter(None, row))
            for row in rows[start + 3 : first.index("Signature Schemes", start)]
        ]
        for start in starts
    }


def test_pqm4s_layout_holds_the_figures_of_the_records():
    rows, sections = pqm4(NAME, "--runs", "2")
    assert list(sections) == ["Speed", "Memory", "Hashing", "Size"]
    assert rows[1][0] == "Key Encapsulation Schemes"
    assert rows[2][:3] == ["Scheme", "Implementation", "Key Generation [cycles] (mean)"]
    assert rows[2][9:] == ["Decapsulation [cycles] (min)", "Decapsulation [cycles] (max)"]
    assert rows[-1][2:6] == [".text [bytes]", ".data [bytes]", ".bss [bytes]", "Total [bytes]"]

    records = api.bench(NAME, runs=2)
    ranges = [(record["min_cycles"], record["max_cycles"]) for record in records]
    speed = [str(n) for low, high in ranges for n in (round((low + high) / 2), low, high)]
    assert sections["Speed"] == [[f"{NAME} (2 executions)", "si-full-medium", *speed]]
    assert sections["Memory"][0][2:] == [str(record["stack_bytes"]) for record in records]
    assert sections["Hashing"] == []
    text, data, bss, total = map(int, sections["Size"][0][2:])
    code = [record["code_bytes"] for record in records]
    assert max(code) < text < sum(code) + 1024 and total == text + data + bss


def test_pqm4s_hashing_share_agrees_with_the_profile_by_function():
    shares = pqm4(NAME, "--coupling", "sw")[1]["Hashing"][0][2:]
    records = [r for r in store.load("cycles") if (r["scheme"], r["coupling"]) == (NAME, "sw")]
    for share, operation in zip(shares, ("keygen", "encaps", "decaps"), strict=True):
        [record] = [record for record in records if record["operation"] == operation]
        # The report keeps only the dearest functions, so the share lies between two bounds.
        kept = record["functions"]
        hashing = sum(n for name, n in kept.items() if re.search("keccak|sponge", name))
        others = sum(kept.values()) - hashing + record["product_cycles"]
        assert hashing <= float(share) / 100 * record["cycles"] <= record["cycles"] - others
    assert (
        "needs the simulator" in kemsoc("bench", NAME, "--pqm4", "--port", "sim", status=2).stderr
    )


def test_the_butterflies_reach_the_design_of_every_function(monkeypatch, tmp_path):
    class Reached(Exception):
        pass

    def stop(_keywords, designs, *_, **__):
        raise Reached({design.butterflies for design in designs})

    monkeypatch.setattr("kemsoc.api._commands.warn_of_idle", stop)
    (tmp_path / "main.c").write_text("int main(void) {}")
    for call in (
        *(partial(function, "ml-kem-512") for function in (api.bench, api.compare, api.leak)),
        partial(api.run, tmp_path / "main.c"),
        partial(api.export, "ml-kem-512", output_dir=tmp_path),
    ):
        with pytest.raises(Reached, match=r"^\{8\}$"):
            call(butterflies=8)
