"""The executable model against the table. tests/cores/ compares it with the Verilog."""

import inspect
import random

import pytest

from kemsoc.isa import table
from kemsoc.isa.encoding import Flow
from kemsoc.isa.model import polynomials
from kemsoc.isa.model.engine import EngineModel
from reference import ntru


def test_every_command_is_a_method_that_takes_its_fields():
    for row in table.INSTRUCTIONS:
        if row.flow is Flow.QUEUED or row.name.startswith("ring"):
            parameters = inspect.signature(getattr(EngineModel(), row.name)).parameters
            assert [name for name in parameters if name != "payload"] == [
                f.name for f in row.fields
            ]


@pytest.mark.parametrize("p", [2, 3])
def test_products_and_inverses_match_those_of_the_ntru_reference(p):
    a, b = (random.Random(seed).choices(range(-32768, 32768), k=101) for seed in (0, 1))
    assert polynomials.wrapped_product(a, b, 1) == ntru.cyclic_product(a, b)
    assert polynomials.inverse(a, [1] * 101, p) == ntru.invert_mod_phi(a, p)[:-1]
    assert polynomials.inverse([1] * 101, [1] * 101, p) is None
