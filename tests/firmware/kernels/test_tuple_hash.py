"""cSHAKE and TupleHash on the simulated SoC, against NIST's examples and PyCryptodome."""

import random
from typing import NamedTuple

import pytest
from Crypto.Hash import TupleHash128, TupleHash256, cSHAKE128, cSHAKE256

from kemsoc.firmware.catalogue import SCHEMES
from kemsoc.firmware.toolchain import build
from kemsoc.firmware.toolchain.recipe import Recipe
from kemsoc.sim.runner import simulate
from kemsoc.sim.simulators import RAM_BYTES
from kemsoc.soc.design import design
from running.on_soc import FIRMWARE, case, label
from samples.shared_vectors import vector_path

KINDS = {"cSHAKE": "CSHAKE", "TupleHash": "TUPLE", "TupleHashXOF": "TUPLE_XOF"}


class Case(NamedTuple):
    kind: str
    strength: int
    custom: bytes
    entries: list[bytes]
    out: bytes
    name: bytes = b""

    def in_c(self):
        def string(data):
            return '{"' + "".join(f"\\x{byte:02x}" for byte in data) + f'", {len(data)}}}'

        head = f"{KINDS[self.kind]}, ENGINE_HASH_CSHAKE{self.strength}, {len(self.out)}"
        entries = f"{len(self.entries)}, {{{', '.join(map(string, self.entries or [b'']))}}}"
        return f"{{{head}, {string(self.name)}, {string(self.custom)}, {entries}}}"


def check(chosen, cases):
    files = {"cases.h": f"static const hash_case cases[] = {{{', '.join(map(Case.in_c, cases))}}};"}
    schemes, sources = [SCHEMES["ntruhrss701"]], [FIRMWARE / "library/tuple_hashes.c"]
    image = build.build(Recipe(chosen, schemes, sources, RAM_BYTES, files=files))
    assert simulate(chosen, image).checked().console.split() == [item.out.hex() for item in cases]


@pytest.mark.parametrize(
    "chosen", [design(), design("dma", "hash"), case(design("sw"), quick=False)], ids=label
)
def test_nists_examples(chosen):
    path = vector_path("sp800-185") or pytest.skip("no known-answer files")
    cases = []
    for record in path.read_text().strip().split("\n\n")[1:]:
        fields = dict(map(str.strip, line.split("=")) for line in record.splitlines())
        entries = fields.get("tuple", fields.get("msg")).split(",")
        name, custom, out = (bytes.fromhex(fields.get(key, "")) for key in ("N", "S", "out"))
        kind, strength = fields["function"][:-3], int(fields["function"][-3:])
        cases.append(Case(kind, strength, custom, [*map(bytes.fromhex, entries)], out, name))
    assert len(cases) == 16
    check(chosen, cases)


@pytest.mark.parametrize(
    "chosen", [design(), case(design("dma", "hash"), quick=False), design("sw")], ids=label
)
def test_lengths_around_each_change_of_encoding_and_each_block(chosen):
    draw, cases = random.Random(0).randbytes, []
    for strength, cshake, tuples in (
        (128, cSHAKE128, TupleHash128),
        (256, cSHAKE256, TupleHash256),
    ):
        filling = 200 - strength // 4 - 7  # a customisation that just fills cSHAKE's first block
        for size in (0, 1, 31, 32, filling - 1, filling, filling + 1, 400):
            custom, data = draw(size), draw(size)
            out = cshake.new(data, custom).read(40)
            cases.append(Case("cSHAKE", strength, custom, [data], out))
        for sizes, length in (((), 8), ((0, 31, 32), 31), ((8191, 8192), 32), ((1, 0), 400)):
            entries, custom = list(map(draw, sizes)), draw(len(sizes) % 2 * 5)
            state = tuples.new(digest_bytes=length, custom=custom)
            for entry in entries:
                state.update(entry)
            cases.append(Case("TupleHash", strength, custom, entries, state.digest()))
    check(chosen, cases)
