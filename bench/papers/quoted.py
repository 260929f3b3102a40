"""Published figures, as their sources print them."""

from typing import NamedTuple

FARAHMAND_TITLE = (
    "Farahmand, Dang, Nguyen and Gaj, Evaluating the Potential for Hardware Acceleration of Four "
    "NTRU-Based Key Encapsulation Mechanisms Using Software/Hardware Codesign"
)
LEE_TITLE = (
    "Lee, Youn, Nam, Oh and Paek, Optimizing Hardware Resource Utilization for Accelerating the "
    "NTRU-KEM Algorithm"
)
NGUYEN_TITLE = (
    "Nguyen, Dang and Gaj, High-Level Synthesis in Implementing and Benchmarking Number Theoretic "
    "Transform in Lattice-based Post-Quantum Cryptography using Software/Hardware Codesign"
)

# The clocks of Farahmand et al.
A53_MHZ = 1200
DMA_MHZ = 200


class Codesign(NamedTuple):
    """One operation in Farahmand et al. Pairs are software, then codesign; or actual, then SI."""

    product_cycles: int  # Table 4
    total_us: tuple[int, int]  # Table 6
    product_share: float  # Table 6, in percent
    product_us: tuple[float, float]  # Table 3
    other_functions: dict[str, float]  # Table 3: the next three, in microseconds
    transfer_cycles: tuple[int, int]  # Table 7: in, out
    compute_cycles: int  # Table 7
    setup_cycles: int  # Table 7
    overhead: float  # Table 7, in percent
    product_speedup: tuple[float, float]  # Table 8
    total_speedup: tuple[float, float]  # Table 8


# fmt: off
FARAHMAND = {
    ("ntru-kem-743", "encaps"): Codesign(
        744, (951, 239), 78.18, (743.510, 32.115),
        {"generate_r": 91.665, "mask_m": 40.960, "crypto_hash_sha512": 17.650},
        (25, 744), 746, 4908, 88.39, (24.56, 471.14), (3.97, 4.51)),
    ("ntru-kem-743", "decaps"): Codesign(
        1491, (1700, 266), 87.80, (1492.870, 55.966),
        {"generate_r": 79.890, "unmask_m": 40.865, "unpack_secret_key_CCA": 17.975},
        (769, 1488), 1494, 7442, 86.65, (29.03, 382.07), (6.38, 7.77)),
    ("ntruhrss701-r1", "encaps"): Codesign(
        702, (3168, 112), 97.58, (3091.550, 31.521),
        {"poly_Rq_frommsg": 31.570, "owcpa_samplemsg": 11.445, "poly_Rq_getnoise": 10.595},
        (23, 702), 702, 4877, 88.86, (101.92, 2079.81), (28.24, 38.01)),
    ("ntruhrss701-r1", "decaps"): Codesign(
        2111, (9377, 129), 98.95, (9302.780, 51.333),
        {"poly_Rq_frommsg": 30.460, "unpack_sk": 10.315, "poly_Rq_getnoise": 9.975},
        (725, 725), 2111, 6706, 79.44, (192.35, 2507.91), (72.48, 110.68)),
    ("sntrup4591761", "encaps"): Codesign(
        762, (12780, 983), 92.70, (11846.950, 34.003),
        {"small_random_weightw": 766.025, "FIPS202_SHA3_512": 155.080, "rq_decode": 10.165},
        (25, 762), 765, 5249, 88.75, (349.98, 7328.01), (13.00, 13.44)),
    ("sntrup4591761", "decaps"): Codesign(
        2291, (35729, 239), 99.49, (35546.140, 52.428),
        {"FIPS202_SHA3_512": 154.535, "rq_decode": 10.145, "rq_round3": 9.045},
        (763, 787), 2296, 6640, 78.10, (682.91, 8872.67), (149.67, 187.38)),
    ("ntrulpr4591761", "encaps"): Codesign(
        1524, (24200, 567), 97.91, (23693.840, 53.663),
        {"small_seeded_weightw": 327.195, "FIPS202_SHA3_512": 106.355, "rq_fromseed": 28.995},
        (25, 1523), 1531, 7654, 85.74, (444.03, 7387.49), (42.67, 46.80)),
    ("ntrulpr4591761", "decaps"): Codesign(
        2287, (36046, 576), 98.60, (35540.750, 68.484),
        {"small_seeded_weightw": 339.285, "FIPS202_SHA3_512": 102.960, "rq_fromseed": 29.000},
        (787, 2285), 2295, 8330, 83.24, (522.98, 6357.21), (62.60, 70.20)),
}
# fmt: on


class Circuit(NamedTuple):
    """After placing and routing by Vivado. Block RAMs are of 36 Kibit."""

    luts: int
    flip_flops: int
    block_rams: int
    slices: int
    mhz: int | None = None
    dsps: int | None = None


# Table 4, RTL: the multiplier alone.
FARAHMAND_CIRCUITS = {
    "ntru-kem-743": Circuit(27_912, 24_697, 4, 4_431, 330),
    "ntruhrss701-r1": Circuit(33_230, 32_327, 6, 5_476, 300),
    "sntrup4591761": Circuit(65_207, 32_929, 6, 9_699, 255),
    "ntrulpr4591761": Circuit(52_297, 39_730, 4, 8_483, 255),
}
# Its DMA, FIFOs, clocking and timer.
FARAHMAND_SHELL = Circuit(7_858, 8_794, 11, 1_593)

# Table 3, row v5, of Lee et al.: milliseconds at 1 GHz for keygen, encaps and decaps.
LEE_MHZ = 1000
LEE_MS = {
    "ntruhps2048509": (0.4452, 0.0238, 0.0331),
    "ntruhps2048677": (0.8044, 0.0367, 0.0589),
    "ntruhps4096821": (1.1638, 0.0486, 0.0862),
    "ntruhrss701": (0.8414, 0.0312, 0.0624),
}


class Transform(NamedTuple):
    """One operation in Tables 5 and 6 of Nguyen et al., on bare metal."""

    bytes_in: int
    bytes_out: int
    transfer_us: float
    overhead: float  # in percent
    software_us: float
    product_share: int  # in percent
    codesign_us: float
    speedup: float


NGUYEN = {
    ("newhope512cca", "encaps"): Transform(2048, 2048, 7.91, 4.51, 360.3, 55, 175.2, 2.06),
    ("newhope512cca", "decaps"): Transform(3072, 3072, 15.22, 8.56, 427.5, 64, 177.8, 2.40),
    ("newhope1024cca", "encaps"): Transform(4096, 4096, 11.90, 3.67, 737.0, 59, 324.0, 2.27),
    ("newhope1024cca", "decaps"): Transform(6144, 6144, 19.81, 5.93, 895.7, 67, 334.0, 2.68),
    ("kyber512-r1", "encaps"): Transform(1024, 1536, 7.85, 4.94, 389.2, 62, 158.9, 2.45),
    ("kyber512-r1", "decaps"): Transform(2048, 2048, 15.15, 9.35, 483.2, 71, 161.9, 2.98),
    ("kyber768-r1", "encaps"): Transform(1536, 2048, 8.05, 3.58, 582.3, 63, 224.8, 2.59),
    ("kyber768-r1", "decaps"): Transform(3072, 2560, 15.90, 7.02, 710.4, 71, 226.5, 3.14),
    ("kyber1024-r1", "encaps"): Transform(2048, 2560, 9.42, 2.86, 826.9, 62, 329.6, 2.51),
    ("kyber1024-r1", "decaps"): Transform(4096, 3072, 17.91, 5.39, 992.1, 69, 332.0, 2.99),
    ("kyber512-r2", "encaps"): Transform(1024, 1536, 7.85, 7.77, 328.5, 72, 101.1, 3.25),
    ("kyber512-r2", "decaps"): Transform(2048, 2048, 15.15, 11.36, 429.5, 73, 133.3, 3.22),
    ("kyber768-r2", "encaps"): Transform(1536, 2048, 8.05, 3.99, 533.9, 64, 201.5, 2.65),
    ("kyber768-r2", "decaps"): Transform(3072, 2560, 15.90, 7.53, 667.8, 71, 211.1, 3.16),
    ("kyber1024-r2", "encaps"): Transform(2048, 2560, 9.42, 3.12, 785.2, 63, 301.8, 2.60),
    ("kyber1024-r2", "decaps"): Transform(4096, 3072, 17.91, 5.78, 950.8, 70, 310.0, 3.07),
}
# Its Table 4, RTL.
NGUYEN_CIRCUITS = {
    "newhope512cca": Circuit(1_040, 940, 3, 190, 476, 4),
    "newhope1024cca": Circuit(842, 803, 5, 170, 476, 4),
    "kyber512-r1": Circuit(2_185, 2_625, 2, 411, 500, 8),
    "kyber768-r1": Circuit(3_318, 3_937, 3, 605, 500, 12),
    "kyber1024-r1": Circuit(4_363, 5_237, 4, 795, 500, 16),
    "kyber512-r2": Circuit(2_040, 3_223, 5, 433, 500, 24),
    "kyber768-r2": Circuit(3_054, 5_098, 8, 637, 500, 36),
    "kyber1024-r2": Circuit(4_055, 6_803, 10, 960, 500, 48),
}


class Rival(NamedTuple):
    """`thousands` are the cycles of keygen, encaps and decaps."""

    scheme: str
    name: str
    kind: str
    thousands: tuple[float, ...]
    source: str
    size: str = ""


_M4, _HARDWARE = "Cortex-M4 software", "pure hardware"
_PQM4 = "mupq/pqm4, benchmarks.csv at 3743a66"
_PENG = "AdrianMarotzke/SNTRUP_on_FPGA, README"
# fmt: off
HORCRUX = Rival("ml-kem-768", "HORCRUX", "RISC-V instruction extension", (260, 289, 426),
                "edge-group-polito/HORCRUX, README of locket")
# Signing is one attempt.
ADAMS_BRIDGE = {"ml-kem-1024": (6_640, 7_930, 11_054), "ml-dsa-87": (15_154, 34_928, 18_252)}
# AdamsBridge_MLDSA.md at dd8215a times one attempt with and without masking and shuffling.
ADAMS_BRIDGE_PROTECTED_SIGN = 36_700
ADAMS_BRIDGE_UNPROTECTED_SIGN = 26_600
RIVALS = (
    Rival("ml-kem-768", "pqm4", _M4, (642, 659, 708), "mupq/pqm4, benchmarks.csv at cc2c1b9"),
    Rival("ml-kem-768", "PQRV (Kyber768)", "RV32IM assembly, dual issue", (496, 606, 578),
          "PQRV, results_rv32im.txt at 2463d15"),
    HORCRUX,
    Rival("ml-kem-1024", "Adams Bridge", _HARDWARE,
          tuple(round(cycles / 1000, 1) for cycles in ADAMS_BRIDGE["ml-kem-1024"]),
          "Adams Bridge, AdamsBridge_MLKEM.md at c4a921c", "ASIC, 600 MHz"),
    Rival("ntruhps2048677", "pqm4", _M4, (4600, 812, 804), _PQM4),
    Rival("ntruhrss701", "pqm4", _M4, (4210, 368, 860), _PQM4),
    Rival("sntrup761", "pqm4", _M4, (7951, 684, 538), _PQM4),
    Rival("sntrup761", "Peng et al., fast", f"{_HARDWARE}, keygen in a batch", (64, 5.0, 11.0),
          _PENG, "41,428 LUTs, 31 DSPs"),
    Rival("sntrup761", "Peng et al., small", _HARDWARE, (629, 29, 86), _PENG,
          "9,574 LUTs, 18 DSPs"),
    Rival("saber", "pqm4", _M4, (645, 821, 774), _PQM4),
    Rival("saber", "Roy and Basso", _HARDWARE, (5.5, 6.6, 8.0), "sujoyetc/SABER_HW, README",
          "23,686 LUTs, 250 MHz"),
    Rival("frodokem640shake", "pqm4", _M4, (77_984, 78_894, 78_342), _PQM4),
)
# fmt: on
