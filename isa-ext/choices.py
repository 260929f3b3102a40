"""The named values that fields and answers take."""

from kemsoc.isa.encoding import Choice
from kemsoc.isa.limits import MAGIC, MOST_SIFTED, REVISION


class Unit(Choice):
    """Optional units; the value is the unit's bit in `identify units`."""

    MULTIPLIER = 0, "ring multiplier"
    INVERTER = 1, "inversion modulo 2 and 3"
    SORTER = 2, "constant-time sorter"
    KECCAK = 3, "SHA3, SHAKE and cSHAKE"
    PRIME_RING = 4, "odd moduli, and the ring x^n - x - 1"
    PRIME_INVERTER = 5, "inversion modulo a prime q"
    RADIX = 6, "mixed-radix encoding and decoding"
    SHA512 = 7, "SHA-512"
    SHA256 = 8, "SHA-256"
    AES = 9, "the keystream of AES-256-CTR"
    COMPARATOR = 10, "comparison of encoded bytes with payload"
    EXTRA_FORMATS = 11, "the formats BITS_BE, BINOMIAL and THIRDS"
    ROUNDING = 12, "constants and the high half of a product"
    NTT = 13, "number-theoretic transforms, and arithmetic and compression modulo their prime"
    SAMPLER = 14, "rejection and binomial sampling from the hash"
    REORDER = 15, "bit reversal, and repetition codes"
    NEGACYCLIC = 16, "the multiplier's products modulo x^n + 1, and its accumulation"
    MATRIX = 17, "matrix products with a panel of 8 rows, on the multiplier's lanes"
    PLACER = 18, "sparse polynomials from secret positions"
    MONTGOMERY = 19, "Montgomery products of numbers of up to 4,096 bits"
    SHA1 = 20, "SHA-1, and MGF1 with it"
    MOVER = 21, "a bus master that carries payload between main RAM and the engine"
    LONG_PRIME = 22, "coefficients of 24 bits, and a long p for the NTT unit; only beside that unit"
    TABLE_SAMPLER = 23, "sampling by a table of cumulative probabilities"
    LONG_SAMPLER = 24, "uniform, short and sparse samples modulo a long p; only beside LONG_PRIME"
    BINARY_RING = 25, "products of a long binary polynomial and a sparse one, modulo x^n - 1"
    BINARY_CODES = 26, "the same, with samplers of positions and Reed-Muller and Reed-Solomon codes"
    PSEUDO_MERSENNE = 27, "sums and products of long numbers modulo 2^256 - c"
    MGF1_SHA256 = 28, "MGF1 with SHA-256; only beside the SHA256 unit"
    TRIT_FORMATS = 29, "the formats OCTAL_PAIRS and SIFTED_TRITS"
    HASH_STATE = 30, "saving and restoring the state of Keccak, SHA-256 and SHA-512"
    LONG_ROUNDING = 31, "roundings, hints and norms modulo a long p; only beside LONG_PRIME"


# All that Round 3 NTRU needs.
CORE_UNITS = frozenset({Unit.MULTIPLIER, Unit.INVERTER, Unit.SORTER, Unit.KECCAK})
HASH_UNITS = (Unit.KECCAK, Unit.SHA512, Unit.SHA256, Unit.AES, Unit.SHA1)


class Property(Choice):
    """What `identify` reports."""

    MAGIC = 0, f"the constant 0x{MAGIC:08X}"
    REVISION = 1, f"the revision of this table, {REVISION}; later ones only add"
    UNITS = 2, "one bit for each optional unit that is present"
    LANES = 3, "multiplier lanes"
    REGISTERS = 4, "polynomial registers"
    CAPACITY = 5, "coefficients in a register"
    BUTTERFLIES = 6, "butterflies a cycle in a transform; 0 without the NTT unit"


class Cause(Choice):
    """Why an instruction was refused."""

    NONE = 0, "no error"
    UNKNOWN_INSTRUCTION = 1, "no such function id, or its unit is not in this build"
    BAD_OPERAND = 2, "a field is out of range, or a reserved bit is set"
    NO_RING = 3, "no ring has been chosen since the last wipe"
    NOTHING_TO_PUT = 4, "put or send, but the oldest open transfer is not one to the engine"
    NOTHING_TO_GET = 5, "get or receive, but the oldest open transfer is not one from the engine"
    TRANSFER_OPEN = 6, "the instruction would have to wait for payload that has not crossed yet"
    HASH_ORDER = 7, "absorbing after squeezing, or hashing before hash_init"
    NO_ROOTS = 8, "no roots have been set since the last wipe, or their p has the other length"
    INTRUSION = 9, "a call of the library has the engine, and this instruction is not part of it"
    BAD_BUFFER = 10, "a buffer leaves main RAM, or its length does not suit the transfer"


class Modulus(Choice):
    """What a result is reduced by."""

    Q = 0, "the ring's q; results are centred"
    THREE = 1, "3; results are -1, 0 or 1"
    TWO = 2, "2; results are 0 or 1"
    WORD = 3, "2^16: no reduction"


class Format(Choice):
    """How coefficients lie in bytes."""

    BITS = 0, "little-endian fields of `width` bits, zero-extended"
    TRITS = 1, "five base-3 digits to a byte, lowest first; digit 2 is -1"
    MOD3 = 2, "one byte to a coefficient, centred modulo 3"
    BITS_BE = 3, "fields of `width` bits, most significant bit first, zero-extended"
    BINOMIAL = 4, "fields of an even `width`: the ones in the low half less those in the high half"
    THIRDS = 5, "a little-endian 32-bit word w to a coefficient: floor(3 (w mod 2^30) / 2^30) - 1"
    OCTAL_PAIRS = (
        8,
        "3-bit fields, most significant bit first, each of two base-3 digits, highest first; "
        "digit 2 is -1, and the pair 2, 2 is stored as 0",
    )
    SIFTED_TRITS = (
        9,
        f"as TRITS, without the first {MOST_SIFTED} bytes that are 243 or more; the duration does "
        "not show which",
    )


class Port(Choice):
    """The other end of a load or a store."""

    CPU = 0, "payload words, by put or get"
    HASH = 1, "the running hash: a load squeezes it, a store is absorbed"
    COMPARE = 2, "for stores: the bytes are compared with payload sent by put; a difference sets F"


class Hash(Choice):
    """Hash functions."""

    SHA3_224 = 0, "FIPS 202"
    SHA3_256 = 1, "FIPS 202"
    SHA3_384 = 2, "FIPS 202"
    SHA3_512 = 3, "FIPS 202"
    SHAKE128 = 4, "FIPS 202"
    SHAKE256 = 5, "FIPS 202"
    CSHAKE128 = 6, "SP 800-185; absorb the padded name and customisation first"
    CSHAKE256 = 7, "SP 800-185; absorb the padded name and customisation first"
    SHA512 = 8, "FIPS 180-4; zeros follow the digest"
    SHA256 = 9, "FIPS 180-4; zeros follow the digest"
    AES256_CTR = 10, "absorb the 32-byte key; squeeze the keystream, counting big-endian from 0"
    SHA1 = 11, "FIPS 180-4; zeros follow the digest"
    SHA1_MGF1 = (
        12,
        "MGF1 (RFC 8017) of the digest Z: the hashes of Z and a 32-bit big-endian counter from 0",
    )
    SHA1_MGF1_BLOCKS = (
        13,
        "as SHA1_MGF1, for a message of secret length. Absorb a 32-bit little-endian k and then "
        "blocks of 64 bytes, the first k of which are the padded message. No duration depends on "
        "k. If k is 0, Z is zeros",
    )
    SHA256_MGF1 = 14, "as SHA1_MGF1, with SHA-256"
    SHA256_MGF1_BLOCKS = 15, "as SHA1_MGF1_BLOCKS, with SHA-256"


CHOICES = (Unit, Property, Cause, Modulus, Format, Port, Hash)

# Each sponge's rate in bytes, and the first byte of its padding.
SPONGES = {
    Hash.SHA3_224: (144, 0x06),
    Hash.SHA3_256: (136, 0x06),
    Hash.SHA3_384: (104, 0x06),
    Hash.SHA3_512: (72, 0x06),
    Hash.SHAKE128: (168, 0x1F),
    Hash.SHAKE256: (136, 0x1F),
    Hash.CSHAKE128: (168, 0x04),
    Hash.CSHAKE256: (136, 0x04),
}


def units_for(choice: Choice) -> tuple[Unit, ...]:
    """A build accepts this choice if it has any of the returned units, or if none is returned."""
    match choice:
        case Format() if choice in (Format.OCTAL_PAIRS, Format.SIFTED_TRITS):
            return (Unit.TRIT_FORMATS,)
        case Format() if choice in (Format.BITS_BE, Format.BINOMIAL, Format.THIRDS):
            return (Unit.EXTRA_FORMATS,)
        case Port() if choice is not Port.CPU:
            return HASH_UNITS if choice is Port.HASH else (Unit.COMPARATOR,)
        case Hash() if choice.name.startswith("SHA1"):
            return (Unit.SHA1,)
        case Hash() if choice.name.startswith("SHA256_MGF1"):
            return (Unit.MGF1_SHA256,)
        case Hash():
            others = {Hash.SHA512: Unit.SHA512, Hash.SHA256: Unit.SHA256, Hash.AES256_CTR: Unit.AES}
            return (others.get(choice, Unit.KECCAK),)
    return ()
