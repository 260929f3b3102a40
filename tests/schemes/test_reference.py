"""The independent model is itself checked: against outside known answers, and by definition."""

import hashlib
import json
import random
from importlib import resources

import pytest

from kemsoc.host.formats.vector_files import format_records, read_records
from reference import ntru
from reference.drbg import Drbg, kat_seed
from samples.shared_vectors import vector_path

KNOWN = json.loads(
    (resources.files("kemsoc.firmware") / "schemes/ntru/known_answers.json").read_text()
)


def digests(fields):
    return {name: hashlib.sha256(fields[name]).hexdigest() for name in ("pk", "sk", "ct", "ss")}


def test_drbg_gives_nists_seeds_and_keeps_requests_apart():
    assert kat_seed(0).hex().startswith("061550234d158c5ec95595fe04ef7a25")
    assert kat_seed(1).hex().startswith("d81c4d8d734fcbfbeade3d3f8a039faa")
    split = Drbg(kat_seed(0))
    assert split.generate(32) + split.generate(32) != Drbg(kat_seed(0)).generate(64)


@pytest.mark.parametrize("name", ntru.PARAMETERS)
def test_model_reproduces_the_digests(name):
    assert len(KNOWN[name]) == 5
    for count, expected in KNOWN[name].items():
        key_coins, coins = ntru.kat_coins(name, kat_seed(int(count)))
        pk, sk = ntru.keypair(name, key_coins)
        ct, ss = ntru.encaps(name, pk, coins)
        assert digests({"pk": pk, "sk": sk, "ct": ct, "ss": ss}) == expected
        assert ntru.decaps(name, sk, ct) == ss


@pytest.mark.parametrize("name", ntru.PARAMETERS)
def test_digests_are_those_of_the_outside_files(name):
    path = vector_path(name)
    if path is None:
        pytest.skip("the outside vectors are not beside the checkout")
    records = read_records(path, ntru.PARAMETERS[name].sizes)
    assert {str(record.count): digests(record.fields) for record in records} == KNOWN[name]
    assert all(record.fields["seed"] == kat_seed(record.count) for record in records)
    assert format_records(name, records) == path.read_text()


@pytest.mark.parametrize("name", ntru.PARAMETERS)
def test_each_acceptance_check_rejects_by_itself(name):
    p = ntru.PARAMETERS[name]
    pk, sk = ntru.keypair(name, random.Random(1).randbytes(p.sample_bytes + 32))

    def padded(head):
        return head + [0] * (p.n - len(head))

    r, m = padded([1, 0, -1]), padded([1, -1] * (127 if p.hrss else p.weight // 2))
    ct, ss = ntru.encaps_with(name, pk, r, m)
    assert ntru.decaps(name, sk, ct) == ss

    crafted = {"range": ntru.encaps_with(name, pk, padded([2]), m)[0]}
    if not p.hrss:
        crafted["weight"] = ntru.encaps_with(name, pk, r, padded(m[2 : p.weight]))[0]
    if (p.n - 1) * p.log_q % 8:
        crafted["padding"] = ct[:-1] + bytes([ct[-1] | 0x80])
    for check, bad in crafted.items():
        assert ntru.failed_checks(name, sk, bad) == {check}
        assert ntru.decaps(name, sk, bad) == hashlib.sha3_256(sk[-32:] + bad).digest()


@pytest.mark.parametrize("n", [1, 2, 7, 32])
@pytest.mark.parametrize("bound", [0, 1, 2, 127, 128, 2**16, 2**70])
def test_cyclic_product_is_the_schoolbook_one(n, bound):
    rng = random.Random(n)
    mixed = [[rng.randint(-bound, bound) for _ in range(n)] for _ in range(2)]
    for a, b in (mixed, ([bound] * n, [-bound] * n), ([bound] * n, [bound] * n)):
        expected = [sum(a[i] * b[k - i] for i in range(n)) for k in range(n)]
        assert ntru.cyclic_product(a, b) == expected


@pytest.mark.parametrize("p", [2, 3])
def test_inverse_times_polynomial_is_one(p):
    n, rng = 29, random.Random(p)
    for a in [[1] + [0] * (n - 1), *([rng.randint(-4, 4) for _ in range(n)] for _ in range(30))]:
        product = ntru.cyclic_product(a, ntru.invert_mod_phi(a, p))
        assert [(c - product[-1]) % p for c in product] == [1] + [0] * (n - 1)
    with pytest.raises(ValueError, match="no inverse"):
        ntru.invert_mod_phi([1] * n, p)
