"""The host build against whole known-answer files."""

from unittest.mock import Mock

import pytest

from kemsoc.firmware import native
from kemsoc.firmware.catalogue import KEMS
from kemsoc.host.formats.vector_files import read_records
from reference.drbg import kat_seed
from shared_vectors import vector_path


@pytest.mark.parametrize("name", KEMS)
def test_vector_file(name):
    if (path := vector_path(name)) is None:
        pytest.skip("the vector files are not beside this checkout")
    for record in read_records(path, {"seed": 48, **KEMS[name].sizes}):
        seed = record.fields["seed"]
        assert {"seed": seed, **native.answer(KEMS[name], seed)} == record.fields


def test_each_seed_is_drawn_once_in_whatever_order_they_are_asked_for(monkeypatch):
    library, generator = native._seed_generator()
    counting = Mock(wraps=library)
    monkeypatch.setattr(native, "_seed_generator", lambda: (counting, generator))
    seeds = {count: native.kat_seed(count) for count in (7, *range(1000), 3)}
    assert counting.drbg_generate.call_count <= 1000
    assert all(seeds[count] == kat_seed(count) for count in (0, 3, 7, 8, 999))
