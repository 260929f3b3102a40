"""A KEM as one folder: the example, and what a broken folder gives."""

import hashlib
import json
import os
import shutil
from dataclasses import replace

import pytest

from kemsoc import api
from kemsoc.firmware import family, known_answers, native
from kemsoc.firmware.catalogue import SCHEMES, find_scheme
from kemsoc.firmware.fitting import equipped
from kemsoc.firmware.kinds.kem import workload as kem
from kemsoc.host.formats.vector_files import Record, format_records
from kemsoc.isa.choices import Unit
from kemsoc.soc.design import design
from running.on_soc import CHECKOUT, kemsoc, scratch_kemsoc

EXAMPLE = CHECKOUT / "examples" / "newhope_cpa"
NAME = "newhope512cpa"
# PQClean's META.yml publishes these, of the six lines of record 0.
PUBLISHED = {
    "newhope512cpa": "42444446b96f45c9b7221c4fde8afd5dfc0b3c2ff05b9a88ff12ea3949fbb76c",
    "newhope1024cpa": "f48b42b21a51d7f9325abc5fbda74872d62feaa8cbf818bee87f29bf96630a2f",
}


@pytest.fixture
def folder(tmp_path, monkeypatch):
    copy = shutil.copytree(EXAMPLE, tmp_path / "my kem; $(x) 'é'")
    monkeypatch.setenv(family.VARIABLE, str(copy))
    return copy


def edit(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))


def response(name, counts):
    seeds = {count: native.kat_seed(count) for count in counts}
    scheme = find_scheme(name)
    records = [Record(n, 0, {"seed": s, **kem.exchange(scheme, s)}) for n, s in seeds.items()]
    return format_records(name, records)


def test_the_example_gives_pqcleans_answers_and_digests_makes_its_file(folder, tmp_path):
    arguments = []
    for name, digest in PUBLISHED.items():
        text = response(name, range(7))
        assert hashlib.sha256("".join(text.splitlines(True)[2:8]).encode()).hexdigest() == digest
        (tmp_path / name).write_text(text)
        arguments += [name, tmp_path / name]
    (folder / "known_answers.json").unlink()
    kemsoc("digests", *arguments, "--out", folder / "known_answers.json")
    assert (folder / "known_answers.json").read_text() == (
        EXAMPLE / "known_answers.json"
    ).read_text()


def test_digests_refuses_records_that_a_benchmark_would_not_meet(folder, tmp_path):
    path, first = tmp_path / "answers.rsp", response(NAME, [0])
    for text, message in (
        (response(NAME, [1]), "no record with the count 0"),
        (first.replace("seed = 06", "seed = 07"), "NIST's generator"),
        (first.partition("ss =")[0], "field ss is missing"),
        (first * 2, "repeated"),
    ):
        path.write_text(text)
        assert message in kemsoc("digests", NAME, path, status=2).stderr
    assert "followed by" in kemsoc("digests", NAME, status=2).stderr


def test_the_example_is_listed_measured_and_exported_and_its_folder_left_alone(folder, tmp_path):
    before = sorted(folder.rglob("*"))
    assert NAME in kemsoc("list").stdout
    records = json.loads(kemsoc("bench", NAME, "--runs", "6", "--json").stdout)
    assert [record["operation"] for record in records] == ["keygen", "encaps", "decaps"]
    api.export(NAME, output_dir=tmp_path / "out", config="small")
    assert (folder / "kem.c").read_text() in (tmp_path / "out/lib" / NAME / "kem.c").read_text()
    assert sorted(folder.rglob("*")) == before


@pytest.mark.slow
def test_the_example_at_every_level_and_on_a_board_with_only_its_units(folder):
    assert len(api.compare(list(PUBLISHED), coupling="si")) == 2 * 4 * 3
    kemsoc("bench", NAME, "--port", "sim")


@pytest.mark.slow
def test_the_example_shows_only_the_difference_that_it_declares(folder):
    def differences():
        return [(r["operation"], r["verdict"]) for r in api.leak(NAME) if r["verdict"] != "same"]

    assert differences() == [("keygen", "forced")]
    edit(folder / "family.py", "forced_leaks=", "# ")
    assert differences() == [("keygen", "leak")]


def test_a_copy_of_a_built_in_family_uses_its_own_headers_and_edits_are_noticed(
    tmp_path, monkeypatch
):
    copy = shutil.copytree(SCHEMES["newhope512cca"].folder, tmp_path / "copy")
    monkeypatch.setenv(family.VARIABLE, str(copy))
    with pytest.raises(api.UsageError, match="the name newhope512cca is taken"):
        api.schemes()
    edit(copy / "family.py", 'name=f"newhope', 'name=f"my-newhope')
    edit(copy / "known_answers.json", '"newhope', '"my-newhope')
    assert api.bench("my-newhope512cca")
    edit(copy / "pke.h", "#define ETA 8", "#define ETA 4")
    with pytest.raises(api.RunError, match=r"wrong answer .* count 0, field pk"):
        api.bench("my-newhope512cca")


@pytest.mark.parametrize(("name", "field"), [("x25519", "peer"), ("ees401ep1", "b")])
def test_known_answers_need_a_digest_of_all_that_a_record_draws(tmp_path, name, field):
    records = known_answers.digests(SCHEMES[name])
    del records["0"][field]
    (tmp_path / known_answers.FILE).write_text(json.dumps({name: records}))
    with pytest.raises(api.UsageError, match=f"count 0: {field} needs a SHA-256 digest"):
        known_answers.digests(replace(SCHEMES[name], folder=tmp_path))


def test_an_edit_of_a_header_outside_the_folder_is_noticed(folder):
    (folder.parent / "outer.h").write_text('#include "inner.h"\n')
    edit(folder / "kem.c", "#define ETA 8", '#include "../outer.h"')
    answers = []
    for eta in (8, 4):
        (folder.parent / "inner.h").write_text(f"#define ETA {eta}\n")
        answers.append(kem.exchange(find_scheme(NAME), native.kat_seed(0)))
    assert answers[0]["pk"] != answers[1]["pk"]


def test_no_built_in_family_reaches_into_a_familys_folder_by_its_path():
    for built_in in {scheme.folder for scheme in SCHEMES.values()}:
        assert all(
            f'"schemes/{built_in.name}/' not in text for text in family.c_texts(built_in).values()
        )


def test_a_folder_among_the_built_in_ones_is_found_and_a_broken_one_named(tmp_path):
    copy, env = scratch_kemsoc(tmp_path)
    added = shutil.copytree(EXAMPLE, copy / "firmware" / "schemes" / "added")
    listing = kemsoc("list", env=env).stdout
    assert listing.index(NAME) > listing.index(f"\n{list(SCHEMES)[-1]} ")
    edit(added / "family.py", "Q = 12289", "Q = q")
    assert "family.py, line 11: NameError" in kemsoc("list", env=env, status=2).stderr


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_folder_as_windows_saves_it(folder, encoding):
    for path in folder.glob("*.*"):
        path.write_text(path.read_text(), encoding, newline="\r\n")
    assert api.bench(NAME)


BROKEN = {
    r"family.py, line 11: SyntaxError": ("family.py", "Q = 12289", "Q = = 1"),
    r"line 11: SystemExit": ("family.py", "Q = 12289", "raise SystemExit"),
    r"line \d+: TypeError: .*'colour'": ("family.py", "n=n,", "n=n, colour=1,"),
    r"line \d+: ValueError: .*root": ("family.py", "10968", "1"),
    "must set SCHEMES": ("family.py", "SCHEMES =", "SETS ="),
    "name must be": ("family.py", 'f"newhope{n}cpa"', 'f"../{n}"'),
    "newhope is taken": ("family.py", 'f"newhope{n}cpa"', '"newhope"'),
    "n must be a whole number from 1 to 2,048": ("family.py", "n=n,", "n=8 * n,"),
    "sizes must have the keys": ("family.py", ', "ss": 32', ""),
    "sizes must be whole numbers": ("family.py", "14 * n // 8", "14 * n / 8"),
    "draws must have the keys": ("family.py", ', "decaps": ()', ""),
    "draws of keygen must be a list": ("family.py", "(SEED_BYTES,)", "(SEED_BYTES)"),
    "units must be a set of Unit": ("family.py", "Unit.NTT", '"ntt"'),
    "defines must map": ("family.py", "n=n,", 'n=n, defines={"A B": 1},'),
    "headers must map": ("family.py", '"ring.h"', '"../ring.h"'),
    "source other.c is not among": ("family.py", "n=n,", 'n=n, sources=["other.c"],'),
    "stack_bytes must map": ("family.py", "n=n,", 'n=n, stack_bytes={"all": 1},'),
    "NEGACYCLIC, which is a part of MULTIPLIER": ("family.py", "Unit.NTT", "Unit.NEGACYCLIC"),
    "it has no family.py": ("family.py", None, None),
    "has no .c file": ("kem.c", None, None),
    r"kem.c:\d+:\d+: error": ("kem.c", "#define ETA 8", ""),
    "undefined reference to .*crypto_kem_dec": ("kem.c", "crypto_kem_dec", "decapsulate"),
    "cannot read known answers .* `kemsoc digests`": ("known_answers.json", None, None),
    "is not JSON": ("known_answers.json", "}", ""),
    "has no count 0": ("known_answers.json", '"0"', '"9"'),
    "count 0: pk needs a SHA-256": ("known_answers.json", '"pk": "', '"pk": "x'),
}


@pytest.mark.parametrize(("message", "damage"), BROKEN.items(), ids=range(len(BROKEN)))
def test_a_broken_folder_is_bad_input_with_its_cause(folder, message, damage):
    name, old, new = damage
    if old:
        edit(folder / name, old, new)
    else:
        (folder / name).unlink()
    with pytest.raises(api.UsageError, match=message):
        api.bench(NAME)


def test_the_variable_lists_folders(folder, monkeypatch):
    monkeypatch.setenv(family.VARIABLE, os.pathsep.join([str(folder), "", f"{folder}/"]))
    assert [record["scheme"] for record in api.schemes()] == [*SCHEMES, *PUBLISHED]
    monkeypatch.setenv(family.VARIABLE, str(folder / "absent"))
    assert "absent, which is not a folder" in kemsoc("list", status=2).stderr


def test_a_unit_that_is_left_out_is_an_error_on_a_simulator_that_has_it(folder):
    edit(folder / "family.py", ", Unit.REORDER", "")
    assert Unit.REORDER in equipped(design(), find_scheme(NAME)).units
    message = r"needs the unit REORDER, which its `units` in .*family.py leave out"
    with pytest.raises(api.UsageError, match=message):
        api.bench(NAME)
    with pytest.raises(api.UsageError, match=message):
        api.run(CHECKOUT / "examples" / "exchange.c", scheme=NAME)


@pytest.mark.parametrize(
    ("ring", "message"),
    [
        ("512, 12289, 10968**2", "no transform for this n and root"),
        ("256, 12289, 10968**2", "q is too large"),
        ("512, 15361, 7**15", "q is too large"),
    ],
)
def test_software_refuses_a_ring_that_its_transforms_would_get_wrong(folder, ring, message):
    edit(folder / "family.py", "ntt_ring_header(n, Q, root)", f"ntt_ring_header({ring})")
    with pytest.raises(api.UsageError, match=message):
        kem.exchange(find_scheme(NAME), bytes(48))


def test_a_refusal_within_a_call_names_the_field(folder):
    edit(folder / "kem.c", "#define ETA 8", "#define ETA 9")
    with pytest.raises(api.RunError, match=r"keygen .* width is 18, and must be from 1 to 16"):
        api.bench(NAME)


def test_units_that_no_shared_simulator_has_get_one_of_their_own(folder):
    edit(folder / "family.py", "Unit.NTT", "Unit.NTT, Unit.AES")
    assert equipped(design(), find_scheme(NAME)).units == find_scheme(NAME).units
