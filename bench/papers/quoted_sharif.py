"""The figures of Sharif's thesis: RSA's exponentiation, and NTRUEncrypt SVES."""

TITLE = "Hardware/Software Codesign Approaches to Public Key Cryptosystems"

# Table 11, by size and method: the cycles of software, and the codesign's total.
EXPONENTIATIONS = {
    (512, "l2r"): (4_628_086, 162_346),
    (512, "r2l"): (4_641_915, 163_360),
    (512, "sliding"): (3_731_606, 167_072),
    (1024, "l2r"): (29_081_675, 639_504),
    (1024, "r2l"): (29_119_311, 640_470),
    (1024, "sliding"): (22_725_405, 625_609),
    (1536, "l2r"): (91_506_750, 1_706_589),
    (1536, "r2l"): (91_596_255, 1_708_994),
    (1536, "sliding"): (70_955_868, 1_653_603),
    (2048, "l2r"): (210_613_761, 3_652_243),
    (2048, "r2l"): (210_780_530, 3_656_366),
    (2048, "sliding"): (162_227_749, 3_507_324),
}

# The set that the thesis profiles and partitions.
PROFILED = "ees401ep1"

# Table 18: the cycles of each step of the circuit, for ees1499ep1 and for ees1087ep1.
CIRCUIT_SETS = ("ees1499ep1", "ees1087ep1")
CIRCUIT = {
    "encrypt": {
        "r and its product": (890, 701),
        "the mask": (1005, 787),
        "masking and the weight test": (97, 70),
        "ciphertext out": (300, 218),
    },
    "decrypt": {
        "ciphertext in": (300, 218),
        "the product by f": (480, 378),
        "reductions": (94, 68),
        "the mask": (1004, 786),
        "unmasking": (2, 2),
        "r and its product": (890, 701),
        "message out": (31, 23),
    },
}
CIRCUIT_TOTALS = {"encrypt": (2292, 1776), "decrypt": (2801, 2182)}

# Tables 24 and 25: encryption's functions, in groups that our profile has too. The two tables
# differ only in the product, and each total is one less than the sum of its rows.
SOFTWARE_PRODUCT, CODESIGN_PRODUCT = 407_988, 857
SOFTWARE_TOTAL, CODESIGN_TOTAL = 458_754, 51_623
STEPS = {
    "r and the mask, with their hashing": (18_081, 6_027),
    "packing and unpacking": (5_558, 4_636, 1_391, 5_569),
    "sums and the weight test": (4_173, 2_318, 3_014),
}
