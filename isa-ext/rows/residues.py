"""Residues modulo a long p outside the NTT unit: loads, stores, samplers, roundings and norms."""

from dataclasses import replace

from kemsoc.isa.choices import Port, Unit
from kemsoc.isa.encoding import Effects, Field, Hashing, Stream
from kemsoc.isa.fields import LENGTH, LOAD_PORT, WIDTH, A, B, D
from kemsoc.isa.limits import LONG_P_BITS
from kemsoc.isa.rows import on_ring

# The bits in a candidate of sample_long, and in one of sample_short.
LONG_CANDIDATE_BITS, SHORT_CANDIDATE_BITS = 24, 4
# sample_ball names a position with a byte, and takes its signs from SIGN_BYTES bytes.
BALL_POSITIONS, SIGN_BYTES = 256, 8
MOST_NONZEROS = 8 * SIGN_BYTES
# The bits in the high part of a rounding.
HIGH_BITS = 10

LONG_WIDTH = replace(WIDTH, maximum=32)
REFLECTS = Field("reflects", 1, 24, 1)
POWER = Field("power", 2, 0, 5, maximum=LONG_P_BITS - 1)
ETA = Field("eta", 2, 0, 3, minimum=1)
NONZEROS = Field("nonzeros", 2, 0, 7, minimum=1, maximum=MOST_NONZEROS)
STEP = Field("step", 2, 0, 20, minimum=2)
LEVELS = Field("levels", 2, 20, HIGH_BITS + 1, minimum=1, maximum=1 << HIGH_BITS)
MARGIN = Field("margin", 1, 16, 16)
NORM = Field("norm", 2, 0, LONG_P_BITS - 1)
MOST_HINTS = Field("most_hints", 2, 0, 12)
_ONE_WORD = replace(LENGTH, maximum=4)

_SAMPLES = Effects(("long_sampler",), Stream.IN, Port.HASH, Hashing.ENDS, long_p=True)
_ROUNDS = Effects(("rounder",), long_p=True)
_ENDS_THE_HASH = (
    "It squeezes at most `length` bytes and reads zeros beyond them. It ends the hash: hash_init "
    "comes next."
)

# fmt: off
ROWS = (
    on_ring("load_long", (2, 8), Effects(("long_unpacker",), Stream.IN, long_p=True),
        (D, LONG_WIDTH, REFLECTS, LOAD_PORT, POWER, LENGTH),
        "Take `length` bytes as load does, and decode n little-endian fields. d[i] is the field, "
        "or with `reflects` 2^power less the field. If that is negative as a 32-bit number, the "
        "long p is added.", Unit.LONG_PRIME),
    on_ring("store_long", (2, 9), Effects(("long_packer",), Stream.OUT, Port.CPU, long_p=True),
        (A, LONG_WIDTH, REFLECTS, POWER, LENGTH),
        "Send n little-endian fields as payload, cut or padded with zeros to `length` bytes. A "
        "field is the low bits of a[i], or with `reflects` those of 2^power - a[i], to which the "
        "long p is added if it is negative.", Unit.LONG_PRIME),

    on_ring("sample_long", (2, 10), _SAMPLES, (D, LENGTH),
        f"Fill d with residues by rejection. The candidates are the low {LONG_P_BITS} bits of the "
        f"hash's {LONG_CANDIDATE_BITS}-bit fields, and those that are not below the long p are "
        f"skipped. Its duration shows which. {_ENDS_THE_HASH}", Unit.LONG_SAMPLER),
    on_ring("sample_short", (2, 11), _SAMPLES, (D, ETA, LENGTH),
        "Fill d with numbers from -eta to eta, modulo the long p. With m = 2 eta + 1, each of the "
        f"hash's {SHORT_CANDIDATE_BITS}-bit fields b gives eta - (b mod m), but is skipped unless "
        "it is below the largest multiple of m that is below 16. Its duration shows which were "
        f"skipped, and nothing of the others. {_ENDS_THE_HASH}", Unit.LONG_SAMPLER),
    on_ring("sample_ball", (2, 12), _SAMPLES, (D, NONZEROS, LENGTH),
        "Make a sparse ternary d modulo the long p, from a public seed. The hash's first "
        f"{SIGN_BYTES} bytes are signs, lowest first. From d = 0, for each i from n - `nonzeros` "
        "to n - 1: read bytes until one, j, is at most i; then d[i] = d[j], and d[j] = 1, or -1 if "
        f"the next sign is set. n is from {MOST_NONZEROS} to {BALL_POSITIONS}. Its duration and "
        f"its addresses depend on the bytes. {_ENDS_THE_HASH}", Unit.LONG_SAMPLER),

    on_ring("round_high", (5, 32), _ROUNDS, (D, A, STEP, LEVELS),
        "Write a[i] as step * high + low, with -step / 2 < low <= step / 2. A high part of "
        "`levels` then becomes 0, and its low part one less. d[i] is the high part. a is reduced "
        f"modulo the long p, and no high part may exceed `levels` or {(1 << HIGH_BITS) - 1}.",
        Unit.LONG_ROUNDING),
    on_ring("round_low", (5, 33), _ROUNDS, (D, A, STEP, LEVELS),
        "As round_high, but d[i] is the low part modulo the long p.", Unit.LONG_ROUNDING),
    on_ring("make_hint", (5, 34), _ROUNDS, (D, A, B, STEP, LEVELS),
        "d[i] is 0 if a[i] and a[i] + b[i], modulo the long p, have the same high part as in "
        "round_high. Otherwise it is 1, and counts as a hint for report_checks. b is reduced, "
        "`step` is even, and step * levels is p - 1.", Unit.LONG_ROUNDING),
    on_ring("use_hint", (5, 35), _ROUNDS, (D, A, B, STEP, LEVELS),
        "As round_high. But where b[i] is odd, the high part moves by one, modulo `levels`: up if "
        "the low part is positive, and else down.", Unit.LONG_ROUNDING),
    on_ring("check_low", (5, 36), _ROUNDS, (A, MARGIN, STEP, LEVELS),
        "A check for report_checks. It fails if the magnitude of any low part, as in round_high, "
        "is above floor(step / 2) - `margin`.", Unit.LONG_ROUNDING),
    on_ring("check_norm", (5, 37), _ROUNDS, (A, NORM),
        "A check for report_checks. It fails if any a[i] is above `norm` and below p - `norm`, "
        "for the long p. a is reduced.", Unit.LONG_ROUNDING),
    on_ring("report_checks", (5, 38), Effects(("rounder",), Stream.OUT, Port.CPU),
        (MOST_HINTS, _ONE_WORD),
        "Send a little-endian number as payload: 1 if no check_low or check_norm has failed and "
        "there were at most `most_hints` hints, and else 0. It covers the commands since the last "
        "report_checks or wipe. F plays no part.", Unit.LONG_ROUNDING),
)
# fmt: on
