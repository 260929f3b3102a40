"""What can be said of ML-KEM, Kyber and NewHope with hashlib and integers alone."""

from hashlib import sha3_256, shake_128, shake_256

ML_KEM = [f"ml-kem-{size}" for size in (512, 768, 1024)]
KYBER = [f"kyber{size}-r{round_}" for round_ in (2, 1) for size in (512, 768, 1024)]
NEWHOPE = ["newhope512cca", "newhope1024cca"]
NAMES = [*ML_KEM, *KYBER, *NEWHOPE]


def modulus(name):
    return 12289 if name in NEWHOPE else 7681 if name.endswith("r1") else 3329


def rejection_key(name, sk, ct):
    z = sk[-32:]
    if name in ML_KEM:
        return shake_256(z + ct).digest(32)
    if name in NEWHOPE:
        return shake_256(z + shake_256(ct).digest(32)).digest(32)
    data = z + sha3_256(ct).digest()
    return sha3_256(data).digest() if name.endswith("r1") else shake_256(data).digest(32)


def fields(data, width):
    number = int.from_bytes(data, "little")
    return [number >> width * i & (1 << width) - 1 for i in range(8 * len(data) // width)]


def packed(values, width):
    number = sum(value << width * i for i, value in enumerate(values))
    return number.to_bytes(len(values) * width // 8, "little")


def with_field(data, width, index, value):
    change = fields(data, width)[index] ^ value
    return (int.from_bytes(data, "little") ^ change << width * index).to_bytes(len(data), "little")


def unreduced(name, data, length):
    """The same residues, with q added to each field of the first `length` bytes that has room."""
    q = modulus(name)
    width = q.bit_length()
    raised = [x + q if x + q < 1 << width else x for x in fields(data[:length], width)]
    return packed(raised, width) + data[length:]


def changed(data, place):
    result = bytearray(data)
    result[place] ^= 1 << place % 8
    return bytes(result)


def needs_a_fourth_block(ml_kem_pk):
    rho, k = ml_kem_pk[-32:], len(ml_kem_pk) // 384
    streams = (shake_128(rho + bytes((j, i))) for i in range(k) for j in range(k))
    return any(sum(x < 3329 for x in fields(s.digest(3 * 168), 12)) < 256 for s in streams)
