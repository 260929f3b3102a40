"""The instruction table: the one source of the decoder, intrinsics, macros and reference page.

Released encodings never change. New behaviour takes a free function id, a free choice or bits
that are reserved today.
"""

from collections.abc import Mapping
from dataclasses import replace

from kemsoc.isa.encoding import Choice, Effects, Field, Flow, Hashing, Instruction, Limit, Stream

MAGIC = 0x4B454D53  # "KEMS"
REVISION = 3

# The library's calls issue each instruction with this bit of its function id flipped.
IN_CALL = 1 << 9
# These values of funct7 are kept free for users, in every group.
USERS_FUNCT7 = range(120, 128)

# What every build promises a program that runs ahead of the engine. The engine holds OUTPUT_BYTES
# for `get` and tracks MOST_TRANSFERS open transfers. The WAITS last at most PATIENCE cycles,
# and `wait_room` makes room for ROOM commands.
OUTPUT_BYTES, MOST_TRANSFERS, PATIENCE, ROOM = 2048, 16, 256, 16
WAITS = ("wait_idle", "wait_room", "wait_payload", "wait_moved")

# The range of the NTT unit's p, and the smallest n of the NTT and REORDER units.
SMALLEST_P, LARGEST_P = 2049, 16000
SHORTEST_TRANSFORM = 64
# The most bytes that a load in the format SIFTED_TRITS can drop.
MOST_SIFTED = 127
# The most bytes of a register that the hash can absorb without a store.
LONGEST_SEED = 64
# The MONTGOMERY unit needs an n that is a multiple of LIMB_STEP and at most MOST_LIMBS.
LIMB_STEP, MOST_LIMBS = 16, 256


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
    TABLE_SAMPLER = 23, "sampling by a table of cumulative probabilities"
    MGF1_SHA256 = 28, "MGF1 with SHA-256; only beside the SHA256 unit"
    TRIT_FORMATS = 29, "the formats OCTAL_PAIRS and SIFTED_TRITS"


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
    NO_ROOTS = 8, "no roots have been set since the last wipe"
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

# Rate in bytes and first padding byte.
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
        case Hash() if choice.name.startswith("SHA1"):
            return (Unit.SHA1,)
        case Hash() if choice.name.startswith("SHA256_MGF1"):
            return (Unit.MGF1_SHA256,)
        case Format() if choice > Format.MOD3:
            return (Unit.EXTRA_FORMATS,)
        case Port() if choice is not Port.CPU:
            return HASH_UNITS if choice is Port.HASH else (Unit.COMPARATOR,)
        case Hash():
            others = {Hash.SHA512: Unit.SHA512, Hash.SHA256: Unit.SHA256, Hash.AES256_CTR: Unit.AES}
            return (others.get(choice, Unit.KECCAK),)
    return ()


# The word that status, sync and wipe return.
STATUS_CAUSE = Field("cause", 1, 0, 8, choices=tuple(Cause))
STATUS_BUSY = Field("busy", 1, 8, 1)
STATUS_OPEN = Field("open", 1, 9, 1)
STATUS_SINGULAR = Field("singular", 1, 10, 1)
STATUS_UNREDUCED = Field("unreduced", 1, 11, 1)
STATUS_CULPRIT = Field("culprit", 1, 16, 10)
STATUS_FIELDS = {
    STATUS_CAUSE: "the first error since the last wipe",
    STATUS_BUSY: "commands are queued or running",
    STATUS_OPEN: "a command's payload has not crossed yet",
    STATUS_SINGULAR: "the last inversion modulo 3 under ring_prime found none; valid once idle",
    STATUS_UNREDUCED: "a check_reduced has failed since the last wipe; valid once idle",
    STATUS_CULPRIT: "the function id that caused the error",
}

D = Field("d", 1, 0, 8, maximum=Limit.LAST_REGISTER, writes=True)
A = Field("a", 1, 8, 8, maximum=Limit.LAST_REGISTER, reads=True)
B = Field("b", 1, 16, 8, maximum=Limit.LAST_REGISTER, reads=True)
WIDTH = Field("width", 1, 16, 6, minimum=1, maximum=16)
MODULUS = Field("modulus", 1, 24, 2, choices=(Modulus.Q, Modulus.THREE, Modulus.WORD))
FORMAT = Field("format", 1, 24, 4, choices=tuple(Format))
PORT = Field("port", 1, 28, 2, choices=tuple(Port))
SIGNED = Field("is_signed", 1, 30, 1)
PROPERTY = Field("property", 1, 0, 8)
ADDRESS = Field("address", 1, 0, 32)
SIZE = Field("size", 2, 0, 32, minimum=1)
FUNCTION = Field("function", 1, 0, 8, choices=tuple(Hash))
N = Field("n", 1, 0, 16, minimum=2, maximum=Limit.CAPACITY)
KEEP = Field("keep", 1, 0, 2)
SET = Field("set", 1, 8, 2)
LOW = Field("low", 1, 0, 32)
HIGH = Field("high", 2, 0, 32)
Q = Field("q", 2, 0, 17, minimum=2, maximum=1 << 16)
COUNT = Field("count", 2, 0, 16, minimum=1, maximum=Limit.N)
LENGTH = Field("length", 2, 16, 16, minimum=1)
FACTOR = Field("factor", 2, 0, 16, signed=True)
VALUE = Field("value", 2, 0, 16, signed=True)
BOUND = Field("bound", 2, 0, 15)
INDEX = Field("index", 2, 16, 16, maximum=Limit.LAST_INDEX)
FIRST = Field("first", 2, 0, 16, maximum=Limit.N)
END = Field("end", 2, 16, 16, maximum=Limit.N)
DIGITS = Field("digits", 1, 16, 3, minimum=1, maximum=5)
BYTES = Field("bytes", 1, 19, 4, maximum=8)
HEADS = Field("heads", 1, 23, 1)
RADIX = Field("radix", 2, 0, 16, minimum=2, maximum=1 << 14)
LAST_RADIX = Field("last_radix", 2, 16, 16, minimum=2, maximum=1 << 14)
LAST_DIGITS = Field("last_digits", 1, 0, 3, minimum=1, maximum=5)
LAST_BYTES = Field("last_bytes", 1, 8, 4, maximum=8)
GROUP_COUNT = Field("groups", 2, 0, 16, minimum=1, maximum=Limit.N)
FIRST_ROW = Field("first_row", 1, 8, 8)
LAST_ROW = Field("last_row", 1, 24, 8)
LARGEST = Field("largest", 2, 0, 16)
P = Field("p", 2, 0, 16, minimum=SMALLEST_P, maximum=LARGEST_P)
PAIRS = Field("pairs", 1, 24, 1)
ADDS = Field("adds", 1, 24, 1)
PRODUCT_ADDS = replace(ADDS, lsb=26)
NEGACYCLIC = Field("negacyclic", 1, 27, 1)
WEIGHT = Field("weight", 2, 0, 16, maximum=LARGEST_P)
PERIOD_BITS = Field("period_bits", 1, 16, 4, minimum=3)
CENTRE = Field("centre", 2, 0, 14)
THRESHOLD = Field("threshold", 2, 16, 16)
SHARE = Field("share", 1, 16, 12, minimum=1)
MODULO = Field("modulo", 1, 28, 1)
ALTERNATES = Field("alternates", 1, 29, 1)
CANDIDATES = Field("candidates", 2, 0, 12, minimum=1, maximum=Limit.CAPACITY)
PLUS = Field("plus", 2, 12, 10)
MINUS = Field("minus", 2, 22, 10)
D_PART = Field("d_part", 2, 0, 2)
B_PART = Field("b_part", 2, 8, 2)
SQUEEZES = Field("squeezes", 1, 25, 1)
ROW = Field("row", 2, 0, 16, maximum=Limit.LAST_ROW)
TILE = replace(ROW, name="tile")
LINE = Field("line", 2, 0, 3)
ENTRIES = Field("entries", 2, 0, 8, minimum=1)
SEED_LENGTH = Field("seed_length", 1, 16, 7, maximum=LONGEST_SEED)
NUMBER = Field("number", 2, 0, 32)
NUMBER_LENGTH = Field("number_length", 1, 24, 8)

_SEED_FIELDS = (A, SEED_LENGTH, NUMBER, NUMBER_LENGTH)
_COMPRESSED_WIDTH = replace(WIDTH, maximum=13)
_ODD_Q = replace(Q, minimum=3, maximum=(1 << 14) - 1)
_LOAD_PORT = replace(PORT, choices=(Port.CPU, Port.HASH))
_ANY_LENGTH = replace(LENGTH, minimum=0)
_KEY_WIDTH = replace(WIDTH, minimum=30, maximum=32)
_STORE_FORMAT = replace(
    FORMAT, choices=(Format.BITS, Format.TRITS, Format.BITS_BE, Format.OCTAL_PAIRS)
)
_FIELD_MODULUS = replace(MODULUS, choices=(Modulus.Q, Modulus.THREE, Modulus.TWO))

GROUPS = {
    0: "Control",
    1: "Payload",
    2: "Loads and stores",
    3: "Hashing",
    4: "Ring arithmetic",
    5: "Coefficient-wise operations",
    6: "Sorting and placing",
    7: "Transforms, and arithmetic modulo p",
}


def _control(name: str, funct7: int, fields: tuple[Field, ...], text: str) -> Instruction:
    return Instruction(name, 0, funct7, Flow.IMMEDIATE, fields, text, returns=True)


def _hash(
    name: str, funct7: int, effects: Effects, fields: tuple[Field, ...], text: str
) -> Instruction:
    return Instruction(name, 3, funct7, Flow.QUEUED, fields, text, HASH_UNITS, effects=effects)


def _poly(
    name: str,
    code: tuple[int, int],
    effects: Effects,
    fields: tuple[Field, ...],
    text: str,
    *units: Unit,
) -> Instruction:
    return Instruction(
        name, *code, Flow.QUEUED, fields, text, units, needs_ring=True, effects=effects
    )


_VECTOR, _MULTIPLIER, _NTT, _MATRIX, _REORDER, _SORTER, _PLACER, _MONTGOMERY = (
    Effects((unit,))
    for unit in (
        *("vector", "multiplier", "ntt", "matrix"),
        *("reorder", "sorter", "placer", "montgomery_multiplier"),
    )
)
_SAMPLES = Effects(("sampler",), Stream.IN, Port.HASH)
_ABSORBS = Effects(("hash",), hashing=Hashing.ABSORBS)
_STARTS_AND_ABSORBS = Hashing.STARTS | Hashing.ABSORBS

# fmt: off
INSTRUCTIONS = (
    _control("identify", 0, (PROPERTY,), "Return one property of this engine; 0 if unknown."),
    _control("status", 1, (), "Return the status word at once."),
    _control("sync", 2, (),
             "Wait until every command and transfer has ended, then return the status word."),
    _control("wipe", 3, (),
             "Abandon all work, zero all data and forget the ring, the hash and any error. "
             "Return the status word as it was. The erasing goes on after the answer, and every "
             "instruction but the waits is held until it has ended."),
    Instruction("ring", 0, 4, Flow.IMMEDIATE, (N, Q),
                "Later commands work in Z_q[x]/(x^n - 1). q is a power of two. "
                "Registers keep their contents."),
    Instruction("ring_prime", 0, 5, Flow.IMMEDIATE, (N, _ODD_Q),
                "Later commands work in Z_q[x]/(x^n - x - 1), for an odd q. Only multiply and "
                "invert then take the modulus Q; a product's a lies within 2^14 - 1 of zero, "
                "and its sums fit 32 bits.", (Unit.PRIME_RING,)),
    _control("wait_idle", 6, (),
             f"Wait for at most {PATIENCE} cycles, so that a loop around this instruction can be "
             "interrupted. Return 1 once every command, the mover and any wipe have ended, or if a "
             "transfer is open. Otherwise return 0."),
    _control("wait_room", 7, (),
             f"As wait_idle, until the next {ROOM} commands, sends and receives will be answered "
             "at once. It also returns 1 if the queue may be held up by an open transfer."),
    _control("wait_payload", 8, (),
             "As wait_idle, until the puts or gets of the oldest open transfer will wait neither "
             "for an earlier command nor for the mover. It also returns 1 if there is none."),
    _control("wait_moved", 9, (),
             "As wait_idle, until the mover, if there is one, has ended every send and receive."),

    Instruction("put", 1, 0, Flow.PAYLOAD, (LOW, HIGH),
                "Send the next 8 bytes of the oldest open transfer. Bytes beyond its length are "
                "ignored."),
    Instruction("get", 1, 1, Flow.PAYLOAD, (),
                "Return the next 4 bytes of the oldest open transfer. Bytes beyond its length "
                "are 0.", returns=True),
    Instruction("send", 1, 2, Flow.PAYLOAD, (ADDRESS, SIZE),
                "Have the mover put the `size` bytes at `address`, after its earlier transfers. "
                "They are the rest of the oldest open transfer, or a multiple of 8 bytes of it. "
                "The instruction does not wait for them to move.", (Unit.MOVER,)),
    Instruction("receive", 1, 3, Flow.PAYLOAD, (ADDRESS, SIZE),
                "As send, but the mover gets the bytes and writes them at `address`, behind the "
                "data cache. A part of a transfer is a multiple of 4 bytes.", (Unit.MOVER,)),

    _poly("load", (2, 0), Effects(("unpacker",), Stream.IN),
          (D, FORMAT, WIDTH, _LOAD_PORT, COUNT, LENGTH),
          "Take `length` bytes and decode `count` coefficients into d; the rest of d becomes 0. "
          "Missing bytes read as 0 and spare ones are dropped."),
    _poly("store", (2, 1), Effects(("packer",), Stream.OUT),
          (A, _STORE_FORMAT, WIDTH, PORT, COUNT, LENGTH),
          "Encode `count` coefficients of a, cut or padded with zeros to `length` bytes."),
    _poly("radix", (2, 2), Effects(("radix",)), (LAST_DIGITS, LAST_BYTES, RADIX, LAST_RADIX),
          "Shape later splits and merges. Every digit has the base `radix`, but the very last has "
          "`last_radix`. The last group has `last_digits` digits and `last_bytes` bytes. "
          "A wipe leaves each field at its smallest value.", Unit.RADIX),
    _poly("split", (2, 3), Effects(("radix",), Stream.IN),
          (D, A, DIGITS, BYTES, HEADS, _LOAD_PORT, GROUP_COUNT, _ANY_LENGTH),
          "Decode `groups` numbers. Number g is the next `bytes` bytes, little-endian, and with "
          "`heads` has the unsigned a[g] above them. Its lowest `digits` digits go to d, lowest "
          "first; the rest of d becomes 0. It takes `length` bytes as load does. d differs from a. "
          "Digits beyond n are dropped.", Unit.RADIX),
    _poly("merge", (2, 4), Effects(("radix",), Stream.OUT),
          (D, A, DIGITS, BYTES, PORT, GROUP_COUNT, _ANY_LENGTH),
          "The reverse of split. Each `digits` unsigned coefficients of a make a number, whose low "
          "`bytes` bytes go out as in store, and whose next 16 bits become d[g]; the rest of d "
          "becomes 0. Numbers wrap modulo 2^64. d differs from a. Digits beyond n read as 0.",
          Unit.RADIX),
    _poly("sample_uniform", (2, 5), replace(_SAMPLES, hashing=Hashing.ENDS),
          (D, FIRST_ROW, LAST_ROW, WIDTH, LARGEST, LENGTH),
          "Fill d[8 first_row] to d[8 last_row + 7] by rejection, and keep the rest of d. The "
          "candidates are the hash's little-endian fields of `width` bits, each cut to as many "
          "bits as `largest` has; those above `largest` are skipped. It squeezes at most `length` "
          "bytes and reads zeros beyond them. Its duration shows which candidates were skipped. "
          "It ends the hash: hash_init comes next.", Unit.SAMPLER),
    _poly("sample_binomial", (2, 6), _SAMPLES, (D, FIRST_ROW, LAST_ROW, WIDTH, LENGTH),
          "Fill d[8 first_row] to d[8 last_row + 7], and keep the rest of d. It squeezes `length` "
          "bytes and decodes them as load does in the format BINOMIAL, but faster.",
          Unit.SAMPLER),
    _poly("load_part", (2, 7), Effects(("unpacker",), Stream.IN),
          (D, WIDTH, _LOAD_PORT, COUNT, LENGTH),
          "As load in the format BITS, but zeros follow only up to a multiple of 8 coefficients, "
          "and the rest of d is kept. Its duration therefore goes with `count` and not with n."),

    _hash("hash_init", 0, Effects(("hash",), hashing=Hashing.STARTS), (FUNCTION,),
          "Start a new hash. The engine runs one at a time."),
    _hash("absorb", 1, Effects(("hash",), Stream.IN, Port.CPU, Hashing.ABSORBS), (_ANY_LENGTH,),
          "Absorb `length` bytes of payload."),
    _hash("squeeze", 2, Effects(("hash",), Stream.OUT, Port.CPU, Hashing.SQUEEZES), (_ANY_LENGTH,),
          "Send the next `length` bytes of output as payload. The first squeeze pads."),
    _hash("absorb_number", 3, _ABSORBS, (NUMBER, NUMBER_LENGTH),
          "Absorb the lowest `number_length` bytes of `number`, lowest first. Any bytes beyond "
          "the fourth are zeros."),
    _hash("absorb_seed", 4, _ABSORBS, _SEED_FIELDS,
          "Absorb the first `seed_length` bytes of a, which holds two to a coefficient, lowest "
          "first. Then do as absorb_number. Either length may be 0, and the ring plays no part."),
    _hash("hash_prefix", 5, replace(_ABSORBS, hashing=_STARTS_AND_ABSORBS),
          (FUNCTION, *_SEED_FIELDS), "Do hash_init and then absorb_seed."),
    _hash("hash_seed", 6, replace(_ABSORBS, hashing=_STARTS_AND_ABSORBS | Hashing.SQUEEZES),
          (FUNCTION, *_SEED_FIELDS),
          "As hash_prefix, for a whole message. It pads as a first squeeze does, so the output is "
          "computed at once, and nothing more can be absorbed."),

    _poly("multiply", (4, 0), _MULTIPLIER, (D, A, B, MODULUS),
          "d = a * b in the ring. d differs from a and b. "
          "Modulo 3, sums must fit 16 bits, as they do for ternary operands.", Unit.MULTIPLIER),
    _poly("invert", (4, 1), Effects(("inverter", "prime_inverter")), (D, A, _FIELD_MODULUS),
          "d = 1 / a. Under `ring` that is modulo 2 or 3 and 1 + x + ... + x^(n-1), with "
          "d[n-1] = 0. Under `ring_prime` it is in the ring, modulo 3 or, for centred a, a prime "
          "q. If there is no inverse, d is unspecified. Modulo q needs PRIME_INVERTER, and the "
          "others INVERTER.", Unit.INVERTER, Unit.PRIME_INVERTER),
    _poly("montgomery_modulus", (4, 40), _MONTGOMERY, (A,),
          "Copy the odd modulus m from a. A number is n unsigned 16-bit limbs, lowest first, "
          f"where n is a multiple of {LIMB_STEP} up to {MOST_LIMBS}. The ring's q plays no part.",
          Unit.MONTGOMERY),
    _poly("montgomery_multiply", (4, 41), _MONTGOMERY, (D, A, B, D_PART, B_PART),
          "d = a * b / 2^(16 n) modulo m, from 0 to m - 1. At least one of a and b is below m. "
          f"A register has room for four numbers: d's starts at coefficient {MOST_LIMBS} d_part "
          f"and b's at {MOST_LIMBS} b_part, and the rest of d is kept. The result is unspecified "
          "unless an odd m was set under this n since the last wipe.", Unit.MONTGOMERY),
    _poly("convolve", (4, 20), _MULTIPLIER, (D, A, B, MODULUS, PRODUCT_ADDS, NEGACYCLIC),
          "d = a * b, plus d with `adds`, modulo x^n + 1 with `negacyclic` and else x^n - 1, "
          "whatever the ring's polynomial. d differs from a and b. Modulo 3, sums must fit 16 "
          "bits.", Unit.NEGACYCLIC),

    _poly("scale", (5, 0), _VECTOR, (D, A, FACTOR, MODULUS), "d[i] = factor * a[i]"),
    _poly("scale_add", (5, 1), _VECTOR, (D, A, FACTOR, B, MODULUS), "d[i] = factor * a[i] + b[i]"),
    _poly("offset", (5, 2), _VECTOR, (D, A, FACTOR, MODULUS), "d[i] = factor * a[i] + S"),
    _poly("prefix", (5, 3), _VECTOR, (D, A, FACTOR, MODULUS),
          "d[i] = factor * (a[0] + ... + a[i])"),
    _poly("shift", (5, 4), _VECTOR, (D, A), "d[0] = S and d[i] = a[i-1]"),
    _poly("flip", (5, 5), _VECTOR, (D, A), "d[i] = -a[i] if S < 0 and i is even, else a[i]"),
    _poly("select", (5, 6), Effects(("vector", "comparator")), (D, A, B),
          "d = b if F is set, else a"),
    _poly("place", (5, 7), _VECTOR, (D, INDEX), "d[index] = S"),
    _poly("pick", (5, 8), _VECTOR, (A, INDEX, FACTOR), "S = factor * a[index]"),
    _poly("sum", (5, 9), _VECTOR, (A, FACTOR), "S = factor * (a[0] + ... + a[n-1])"),
    _poly("dot", (5, 10), _VECTOR, (A, B), "S = a[0] * b[0] + ... + a[n-1] * b[n-1]"),
    _poly("check_bound", (5, 11), _VECTOR, (A, BOUND),
          "Set F if any a[i] lies outside -bound to bound."),
    _poly("check_scalar", (5, 12), _VECTOR, (VALUE,), "Set F if S differs from `value`."),
    _poly("constant", (5, 13), _VECTOR, (VALUE,), "S = value", Unit.ROUNDING),
    _poly("scale_high", (5, 14), _VECTOR, (D, A, FACTOR),
          "d[i] = floor((factor * a[i] + S) / 2^15), from the exact product", Unit.ROUNDING),
    _poly("reverse", (5, 15), _REORDER, (D, A),
          "d[i] = a[j], where j is i with its log2(n) bits mirrored. d differs from a.",
          Unit.REORDER),
    _poly("repeat", (5, 16), _REORDER, (D, A, PERIOD_BITS),
          "d[i] = a[i mod 2^period_bits]. The period is at most n, and d differs from a.",
          Unit.REORDER),
    _poly("tally", (5, 17), _REORDER, (D, A, PERIOD_BITS, CENTRE, THRESHOLD),
          "For i below the period 2^period_bits, d[i] = 1 if the sum of abs(a[j] - centre) over "
          "j = i, i + period, ... is below `threshold`, else 0. The rest of d is unspecified. a is "
          "read as unsigned. The period is at most n, and d differs from a.", Unit.REORDER),

    _poly("sample_table", (5, 24), Effects(("table_sampler",)), (D, A, B, ENTRIES),
          "abs(d[i]) counts those of b[0] to b[entries-1] that are below floor(a[i] / 2), and d[i] "
          "is negative if a[i] is odd. a and b are read as unsigned, and `entries` may exceed n. "
          "d differs from b.", Unit.TABLE_SAMPLER),

    _poly("panel_dot", (4, 24), _MATRIX, (D, A, SQUEEZES, ROW),
          "For each k below 8, add M[k][0] * v[0] + ... + M[k][n-1] * v[n-1] to d[8 row + k], and "
          "keep the rest of d, even beyond n. v is a, or with `squeezes` the hash's little-endian "
          "16-bit words. That takes a Keccak hash that has given no output yet, and ends it: "
          "hash_init comes next.", Unit.MATRIX),
    _poly("panel_outer", (4, 25), _MATRIX, (A, B, ADDS, SQUEEZES, ROW),
          "M[k][j] = b[8 row + k] * v[j], plus M[k][j] with `adds`, for k below 8 and j below n. "
          "v is as in panel_dot.", Unit.MATRIX),
    _poly("panel_load", (4, 26), _MATRIX, (A, TILE),
          "M[k][8 tile + j] = a[8j + k], for j below n / 8. n is a multiple of 64, and columns "
          "wrap at the capacity.", Unit.MATRIX),
    _poly("panel_store", (4, 27), _MATRIX, (D, TILE),
          "The reverse of panel_load: d[8j + k] = M[k][8 tile + j].", Unit.MATRIX),
    _poly("panel_row", (4, 28), _MATRIX, (D, LINE), "d[j] = M[line][j]", Unit.MATRIX),

    _poly("sort_load", (6, 0), Effects(("unpacker", "sorter"), Stream.IN),
          (_KEY_WIDTH, SIGNED, _LOAD_PORT, COUNT, LENGTH),
          "Take `length` bytes as `count` little-endian fields of `width` bits. "
          "Each becomes the top of a 32-bit key, signed or unsigned.", Unit.SORTER),
    _poly("sort_tag", (6, 1), _SORTER, (FIRST, END, KEEP, SET),
          "For keys `first` to `end` - 1, the low two bits become (bits & keep) | set.",
          Unit.SORTER),
    _poly("sort", (6, 2), _SORTER, (D, WIDTH),
          "Sort the keys, ascending. d[i] is the low `width` bits of key i, sign-extended; "
          "the rest of d becomes 0.", Unit.SORTER),
    _poly("scatter", (6, 32), _PLACER, (D, A, SHARE, MODULO, ALTERNATES, CANDIDATES, PLUS, MINUS),
          "Make a sparse ternary d. The first `candidates` coefficients of a, which may be more "
          "than n if a was written under a longer ring, are unsigned numbers w. Each w below "
          "share * n names a position: w mod n with `modulo`, else floor(w / share). Repeats are "
          "skipped. The first `plus` positions become 1 and the next `minus` become -1, or with "
          "`alternates` as many become 1, -1, 1 and so on. The rest of d becomes 0, to the end "
          "of its last row. No address in the engine depends on a.", Unit.PLACER),
    _poly("distinct", (6, 33), _PLACER, (D, A, SHARE, MODULO, CANDIDATES),
          "d lists the positions that scatter would find, in the order found and without repeats. "
          "The rest of d becomes 0. No address in the engine depends on a.", Unit.PLACER),

    _poly("roots", (7, 0), _NTT, (A, PAIRS, P),
          "Set the modulus p, and copy the table of roots from a. With m = n, or n / 2 with "
          "`pairs`, a[k] is z^rev(k) for k < m, where z has order 2m modulo p and rev mirrors "
          "log2(m) bits. The table also serves every smaller n.", Unit.NTT),
    _poly("ntt", (7, 1), _NTT, (D, A, B, ADDS, WEIGHT),
          "d = weight * T(a), plus b with `adds`. Entry i of T(a) is a's value at "
          "z^(2 rev(i) + 1). With `pairs`, entries 2i and 2i + 1 are a modulo "
          "x^2 - z^(2 rev(i) + 1).", Unit.NTT),
    _poly("ntt_inverse", (7, 2), _NTT, (D, A, B, ADDS, WEIGHT),
          "d = weight * m * U(a), plus b with `adds`, where U undoes T. So the weight 1 / m gives "
          "the inverse transform.", Unit.NTT),
    _poly("ntt_multiply", (7, 3), _NTT, (D, A, B, ADDS),
          "d = a * b in the transform domain, plus d with `adds`. a lies from 0 to 2^14 - 1, and "
          f"b from 0 to {LARGEST_P}.", Unit.NTT),
    _poly("combine", (7, 4), _NTT, (D, A, B, ADDS, WEIGHT),
          "d[i] = weight * a[i], plus b[i] with `adds`. a lies from 0 to 2^14 - 1.", Unit.NTT),
    _poly("reduce", (7, 5), _NTT, (D, A, SIGNED),
          "d[i] = a[i] modulo p, with a read as signed or unsigned.", Unit.NTT),
    _poly("compress", (7, 6), _NTT, (D, A, _COMPRESSED_WIDTH),
          "d[i] = floor((2^width * a[i] + floor(p / 2)) / p) mod 2^width. a lies from 0 to "
          "2^14 - 1.", Unit.NTT),
    _poly("decompress", (7, 7), _NTT, (D, A, _COMPRESSED_WIDTH),
          "d[i] = floor((p * (a[i] mod 2^width) + 2^(width-1)) / 2^width)", Unit.NTT),
    _poly("check_reduced", (7, 8), _NTT, (A,),
          "Set the status bit `unreduced` if any a[i] lies outside 0 to p - 1. F is not touched.",
          Unit.NTT),
)
# fmt: on

BY_NAME = {instruction.name: instruction for instruction in INSTRUCTIONS}
BY_ID = {instruction.function_id: instruction for instruction in INSTRUCTIONS}

# Other code may issue these during a call of the library, because they cannot change its result
# unnoticed. A stray put or get gives the call's transfer a word too many, which is refused.
OPEN_TO_ALL = ("identify", "status", *WAITS, "put", "get")


def lookup(function_id: int) -> Instruction | None:
    """The instruction with this function id, bare or in a call."""
    return BY_ID.get(function_id) or BY_ID.get(function_id ^ IN_CALL)


def names_in(*units: Unit) -> tuple[str, ...]:
    """The instructions that belong to these units."""
    return tuple(row.name for row in INSTRUCTIONS if set(row.units) & set(units))


def names_on(unit: str) -> tuple[str, ...]:
    """The instructions that the functional unit of this name runs."""
    return tuple(row.name for row in INSTRUCTIONS if unit in row.effects.runs_on)


def port_of(row: Instruction, fields: Mapping[str, int]) -> Port | None:
    """The other end of a command's stream, if it has one."""
    port = fields.get(PORT.name, row.effects.port)
    return None if port is None else Port(port)


def transfer_of(row: Instruction, fields: Mapping[str, int]) -> Stream | None:
    """The direction of the payload of the transfer that a command opens, if it opens one."""
    port = port_of(row, fields)
    if port in (None, Port.HASH) or not fields[LENGTH.name]:
        return None
    return Stream.IN if port is Port.COMPARE else row.effects.stream
