"""The fields of the instructions and of the status word.

The topics `binary`, `mersenne` and `residues` in rows/ define further fields of their own.
"""

from dataclasses import replace

from kemsoc.isa.choices import Cause, Format, Hash, Modulus, Port
from kemsoc.isa.encoding import Field, Limit
from kemsoc.isa.limits import LARGEST_P, LONG_P_BITS, LONGEST_SEED, SMALLEST_LONG_P, SMALLEST_P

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
LOAD_PORT = replace(PORT, choices=(Port.CPU, Port.HASH))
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
ANY_LENGTH = replace(LENGTH, minimum=0)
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
LONG_P = Field("p", 2, 0, LONG_P_BITS, minimum=SMALLEST_LONG_P)
ROOT = Field("root", 1, 8, LONG_P_BITS)
LONG_WEIGHT = Field("weight", 2, 0, LONG_P_BITS)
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
