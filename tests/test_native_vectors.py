"""The host build against whole known-answer files."""

import pytest

from kemsoc.firmware import native
from kemsoc.firmware.catalogue import KEMS
from kemsoc.host.vector_files import read_records
from shared_vectors import vector_path


@pytest.mark.parametrize("name", KEMS)
def test_vector_file(name):
    if (path := vector_path(name)) is None:
        pytest.skip("the vector files are not beside this checkout")
    for record in read_records(path, {"seed": 48, **KEMS[name].sizes}):
        seed = record.fields["seed"]
        assert {"seed": seed, **native.answer(KEMS[name], seed)} == record.fields
