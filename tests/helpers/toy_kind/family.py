from kemsoc.api import Scheme
from toy_kind.kind import MASKING

SCHEMES = [
    Scheme(
        name="toy",
        description="a toy",
        n=1,
        sizes={"key": 8, "block": 50},
        draws={"mask": ()},
        units=frozenset(),
        kind=MASKING,
    )
]
