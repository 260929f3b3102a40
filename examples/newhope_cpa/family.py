"""NewHope-CPA of Round 2, as submitted in March 2019. A key pair is for one exchange only.

Try it with:

    export KEMSOC_FAMILIES=$PWD/examples/newhope_cpa
    ./kemsoc bench newhope512cpa
"""

from kemsoc.api import Scheme, Unit, ntt_ring_header

Q = 12289
SEED_BYTES = 32


def newhope(n: int, root: int) -> Scheme:
    packed = 14 * n // 8
    return Scheme(
        name=f"newhope{n}cpa",
        description="NewHope-CPA, Round 2",
        n=n,
        sizes={"pk": packed + SEED_BYTES, "sk": packed, "ct": packed + 3 * n // 8, "ss": 32},
        draws={"keygen": (SEED_BYTES,), "encaps": (SEED_BYTES,), "decaps": ()},
        units=frozenset({Unit.KECCAK, Unit.NTT, Unit.SAMPLER, Unit.REORDER}),
        headers={"ring.h": ntt_ring_header(n, Q, root)},
        # The secret key is s alone, so there is no public_in_sk.
        forced_leaks={"keygen": "the public key's seed is new each time, and steers a sampler"},
    )


SCHEMES = [newhope(512, 10968), newhope(1024, 7)]
