"""One program with several schemes."""

import pytest

from kemsoc.firmware import known_answers, native
from kemsoc.firmware.catalogue import find_schemes
from kemsoc.firmware.fitting import equipped
from kemsoc.host import user_firmware
from kemsoc.soc.design import design
from running.on_soc import kemsoc

# These share a simulator.
NAMES = ("ml-kem-512", "newhope512cca")
PROGRAM = r"""
#include <stdio.h>
#include "schemes.h"
#include "api.h"
#include "random/known_answer.h"

#define EXCHANGE(scheme, SCHEME) {                                                       \
    static uint8_t pk[SCHEME##CRYPTO_PUBLICKEYBYTES], sk[SCHEME##CRYPTO_SECRETKEYBYTES]; \
    static uint8_t ct[SCHEME##CRYPTO_CIPHERTEXTBYTES], ss[SCHEME##CRYPTO_BYTES];         \
    randombytes_init((const uint8_t[]){SEED});                                           \
    if (scheme##crypto_kem_keypair(pk, sk) || scheme##crypto_kem_enc(ct, ss, pk) ||      \
        scheme##crypto_kem_dec(ss, ct, sk)) return 1;                                    \
    printf("%s %u ", SCHEME##CRYPTO_ALGNAME, (unsigned)sizeof ct);                       \
    for (unsigned i = 0; i < sizeof ss; i++) printf("%02x", ss[i]);                      \
    puts("");                                                                            \
}

int main(void) {
    EXCHANGE(ml_kem_512_, ML_KEM_512_)
    EXCHANGE(newhope512cca_, NEWHOPE512CCA_)
    EXCHANGE(, )
    return !KEMSOC_HAS_ML_KEM_512;
}
"""


def test_each_scheme_has_its_prefix_and_the_first_also_the_plain_names(tmp_path):
    (tmp_path / "main.c").write_text(PROGRAM)
    seed = native.kat_seed(0)
    options = ("-DSEED=" + ",".join(map(str, seed)), "--schemes", *NAMES)
    lines = kemsoc("run", *options, tmp_path / "main.c").stdout.splitlines()
    expected = []
    for scheme in find_schemes(NAMES):
        record = known_answers.boot_answers(scheme, known_answers.boot_job(scheme, True)[0])
        expected.append(f"{scheme.name} {len(record['ct'])} {record['ss'].hex()}")
    assert lines == [*expected, expected[0]]


def test_two_sets_of_plain_names_in_one_file_are_refused(tmp_path):
    (tmp_path / "main.c").write_text("".join(f'#include "{name}/api.h"\n' for name in NAMES))
    done = kemsoc("run", tmp_path / "main.c", "--schemes", *NAMES, status=2)
    assert "schemes.h has all" in done.stderr


@pytest.mark.parametrize(
    "names", [NAMES, ("ml-kem-512", "sntrup761", "rsa-512"), ("ntruhrss701", "ees1087ep1")]
)
def test_the_simulator_has_the_units_and_registers_of_all(names):
    schemes = find_schemes(names)
    chosen = user_firmware.simulated_design(design(), schemes, all_units=False)
    assert all(s.units <= chosen.units and s.n <= chosen.capacity for s in schemes)
    assert (chosen == equipped(design(), schemes[0])) == (names == NAMES)
