"""A small ACVP prompt for ML-KEM, with its results."""

import json
import random

from kyber_py.ml_kem import ML_KEM_512, ML_KEM_768

from samples.damage import flipped

Q = 3329


def with_coefficient(ek, index, value):
    number = int.from_bytes(ek, "little") & ~(0xFFF << 12 * index) | value << 12 * index
    return number.to_bytes(len(ek), "little")


def vector_sets():
    """A prompt and its results, made by kyber-py."""
    rng = random.Random(5)
    ek, dk = ML_KEM_512.key_derive(rng.randbytes(64))
    m = rng.randbytes(32)
    k, c = ML_KEM_512._encaps_internal(ek, m)
    bad = flipped(c, 9)
    large_ek, _ = ML_KEM_768.key_derive(rng.randbytes(64))
    passes, fails = {"testPassed": True}, {"testPassed": False}
    groups = [
        ({"function": "encapsulation"}, [({"ek": ek, "m": m}, {"c": c, "k": k})]),
        ({"function": "decapsulation"}, [({"dk": dk, "c": c}, {"k": k})]),
        (
            {"function": "decapsulation", "dk": dk},
            [({"c": bad}, {"k": ML_KEM_512.decaps(dk, bad)})],
        ),
        (
            {"function": "encapsulationKeyCheck"},
            [
                ({"ek": with_coefficient(ek, 511, Q - 1)}, passes),
                ({"ek": with_coefficient(ek, 511, Q)}, fails),
                ({"ek": ek + bytes(416)}, fails),
            ],
        ),
        (
            {"function": "decapsulationKeyCheck"},
            [({"dk": dk}, passes), ({"dk": flipped(dk, len(dk) - 33)}, fails)],
        ),
        (
            {"function": "encapsulationKeyCheck", "parameterSet": "ML-KEM-768"},
            [({"ek": large_ek}, passes)],
        ),
    ]
    sets = []
    for side in (0, 1):
        listed = [
            {
                "tgId": number,
                **({"parameterSet": "ML-KEM-512", **shared} if side == 0 else {}),
                "tests": [{"tcId": 10 * number + i, **test[side]} for i, test in enumerate(tests)],
            }
            for number, (shared, tests) in enumerate(groups, start=1)
        ]
        content = {"vsId": 7, "algorithm": "ML-KEM", "mode": "encapDecap", "testGroups": listed}
        sets.append(json.loads(json.dumps(content, default=lambda data: data.hex().upper())))
    return sets
