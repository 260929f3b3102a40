/* The ring CCA KEMs of Round5, in the Round 2 revision of April 2020. */
#include <string.h>

#include "pke.h"

/* The secret key is the seed sigma, the rejection key y, and the public key. */
#define SK_Y KAPPA
#define SK_PK (2 * KAPPA)
/* The ciphertext ends with a hash of the message, which confirms it. */
#define CT_CONFIRMATION (CT_V + V_BYTES)

_Static_assert(CRYPTO_PUBLICKEYBYTES == PK_B + ROUNDED_BYTES &&
                   CRYPTO_SECRETKEYBYTES == SK_PK + CRYPTO_PUBLICKEYBYTES &&
                   CRYPTO_CIPHERTEXTBYTES == CT_CONFIRMATION + KAPPA,
               "family.py and this layout disagree");

/* The key K, from the message in `code` and the public key. The hash's next outputs are the
 * confirmation and then the coins r. */
OPERATION void derive_key(workspace *ws, secret key, poly code, const uint8_t *pk) {
    HASH_BEGIN_FOR(ws, "GCCAKEM");
    tuple_open(ws, KAPPA);
    hash_absorb_packed(ws, code, 1, 8 * KAPPA);
    tuple_add(ws, pk, CRYPTO_PUBLICKEYBYTES);
    tuple_end(ws, 3 * KAPPA);
    hash_squeeze_into(ws, key, KAPPA);
}

OPERATION void write_shared_secret(workspace *ws, uint8_t *ss, secret key, const uint8_t *ct) {
    HASH_BEGIN_FOR(ws, "HCCAKEM");
    tuple_open(ws, KAPPA);
    hash_absorb_secret(ws, key, KAPPA);
    tuple_add(ws, ct, CRYPTO_CIPHERTEXTBYTES);
    tuple_end(ws, KAPPA);
    hash_squeeze(ws, ss, KAPPA);
}

int crypto_kem_keypair(uint8_t *pk, uint8_t *sk) {
    workspace ws;
    ops_begin(&ws);
    const poly a = poly_new(&ws), s = poly_new(&ws), b = poly_new(&ws);

    const uint8_t *const rho = memcpy(pk, coins_take(&ws, KAPPA), KAPPA);
    const uint8_t *const sigma = memcpy(sk, coins_take(&ws, KAPPA), KAPPA);
    memcpy(sk + SK_Y, coins_take(&ws, KAPPA), KAPPA);

    expand_secret_key(&ws, s, sigma);
    expand_a(&ws, a, rho);
    rounded_product(&ws, b, a, s);
    poly_pack(pk + PK_B, b, R5_P_BITS, R5_N);
    ops_await_transfers();
    memcpy(sk + SK_PK, pk, CRYPTO_PUBLICKEYBYTES);
    return ops_end(&ws);
}

int crypto_kem_enc(uint8_t *ct, uint8_t *ss, const uint8_t *pk) {
    workspace ws;
    ops_begin(&ws);
    const variables x = variables_new(&ws);
    const secret key = secret_new(&ws), r = secret_new(&ws);

    encode(x.code, coins_take(&ws, KAPPA));
    derive_key(&ws, key, x.code, pk);
    hash_squeeze(&ws, ct + CT_CONFIRMATION, KAPPA);
    hash_squeeze_into(&ws, r, KAPPA);

    encrypt(&ws, x, pk, r);
    poly_pack(ct, x.u, R5_P_BITS, R5_N);
    poly_pack(ct + CT_V, x.v, R5_T_BITS, R5_MU);
    write_shared_secret(&ws, ss, key, ct);
    return ops_end(&ws);
}

int crypto_kem_dec(uint8_t *ss, const uint8_t *ct, const uint8_t *sk) {
    workspace ws;
    ops_begin(&ws);
    const variables x = variables_new(&ws);
    const secret key = secret_new(&ws), r = secret_new(&ws);
    const uint8_t *const pk = sk + SK_PK;

    decrypt(&ws, x, ct, sk);
    derive_key(&ws, key, x.code, pk);
    require_squeezed(&ws, ct + CT_CONFIRMATION, KAPPA);
    hash_squeeze_into(&ws, r, KAPPA);

    encrypt(&ws, x, pk, r);
    require_packed(&ws, ct, x.u, R5_P_BITS, R5_N);
    require_packed(&ws, ct + CT_V, x.v, R5_T_BITS, R5_MU);

    /* A rejection hashes y in place of the key, with the ciphertext that was received. That follows
     * the specification, from which its authors' programs depart. */
    const secret y = r;
    secret_read(y, sk + SK_Y, KAPPA);
    secret_select(&ws, key, y, KAPPA);
    write_shared_secret(&ws, ss, key, ct);
    return ops_end(&ws);
}
