/* The ring CCA KEMs of Round5, in the Round 2 revision of April 2020. */
#include <string.h>

#include "pke.h"

/* The secret key is the seed sigma, the rejection key y, and the public key. */
#define SK_Y KAPPA
#define SK_PK (2 * KAPPA)
#define CT_CONFIRMATION (CT_V + FIELD_BYTES(R5_MU, R5_T_BITS))

_Static_assert(CRYPTO_PUBLICKEYBYTES == PK_B + ROUNDED_BYTES &&
                   CRYPTO_SECRETKEYBYTES == SK_PK + CRYPTO_PUBLICKEYBYTES &&
                   CRYPTO_CIPHERTEXTBYTES == CT_CONFIRMATION + KAPPA,
               "the catalogue's sizes differ");

/* The caller absorbs the message between these two. The hash goes on with the confirmation and
 * then the coins r. */
OPERATION void start_deriving(workspace *ws) {
    HASH_BEGIN_FOR(ws, "GCCAKEM");
    tuple_open(ws, KAPPA);
}

OPERATION secret derive_key(workspace *ws, const uint8_t *pk) {
    tuple_add(ws, pk, CRYPTO_PUBLICKEYBYTES);
    tuple_end(ws, 3 * KAPPA);
    return hash_squeeze_secret(ws, KAPPA);
}

/* The caller absorbs the ciphertext between these two. */
OPERATION void start_shared_secret(workspace *ws, secret key) {
    HASH_BEGIN_FOR(ws, "HCCAKEM");
    tuple_open(ws, KAPPA);
    hash_absorb_secret(ws, key, KAPPA);
    tuple_open(ws, CRYPTO_CIPHERTEXTBYTES);
}

OPERATION void write_shared_secret(workspace *ws, uint8_t *ss) {
    tuple_end(ws, KAPPA);
    hash_squeeze(ws, ss, KAPPA);
}

int crypto_kem_keypair(uint8_t *pk, uint8_t *sk) {
    workspace ws;
    ops_begin(&ws);
    const poly a = poly_new(&ws), s = poly_new(&ws), b = poly_new(&ws);

    memcpy(pk, coins_take(&ws, KAPPA), KAPPA);
    memcpy(sk, coins_take(&ws, KAPPA), KAPPA);
    expand_secret_key(&ws, s, sk);
    expand_a(&ws, a, pk);
    poly_mul_part(&ws, b, a, s, RING_N);
    memcpy(sk + SK_Y, coins_take(&ws, KAPPA), KAPPA);

    round_to_p(b);
    poly_pack(pk + PK_B, b, R5_P_BITS, R5_N);
    memcpy(sk + SK_PK, pk, CRYPTO_PUBLICKEYBYTES);
    return ops_end(&ws);
}

int crypto_kem_enc(uint8_t *ct, uint8_t *ss, const uint8_t *pk) {
    workspace ws;
    ops_begin(&ws);
    const variables v = variables_new(&ws);

    const uint8_t *m = coins_take(&ws, KAPPA);
    start_deriving(&ws);
    hash_absorb(&ws, m, KAPPA);
    const secret key = derive_key(&ws, pk);
    hash_squeeze(&ws, ct + CT_CONFIRMATION, KAPPA);
    sample_blinding(&ws, v, hash_squeeze_secret(&ws, KAPPA));

    expand_a(&ws, v.a, pk);
    start_u(&ws, v);
    encode(v.code, m);
    start_v(&ws, v, pk);
    poly_pack(ct, v.u, R5_P_BITS, R5_N);
    start_shared_secret(&ws, key);
    hash_absorb(&ws, ct, CT_V);
    poly_pack(ct + CT_V, finish_v(v), R5_T_BITS, R5_MU);
    hash_absorb(&ws, ct + CT_V, CRYPTO_CIPHERTEXTBYTES - CT_V);
    write_shared_secret(&ws, ss);
    return ops_end(&ws);
}

int crypto_kem_dec(uint8_t *ss, const uint8_t *ct, const uint8_t *sk) {
    workspace ws;
    ops_begin(&ws);
    const variables v = variables_new(&ws);
    const uint8_t *const pk = sk + SK_PK;
    xe5_block block;

    start_decrypt(&ws, v, ct, sk);
    expand_a(&ws, v.a, pk);
    start_deriving(&ws);
    finish_decrypt(v);
    absorb_decoded(&ws, v.code, &block);
    const secret key = derive_key(&ws, pk);
    require_squeezed(&ws, ct + CT_CONFIRMATION, KAPPA);
    const secret r = hash_squeeze_secret(&ws, KAPPA);
    sample_blinding(&ws, v, r);

    start_u(&ws, v);
    encode_again(v.code, &block);
    start_v(&ws, v, pk);
    require_packed(&ws, ct, v.u, R5_P_BITS, R5_N);
    const secret y = r;
    secret_read(y, sk + SK_Y, KAPPA);
    require_packed(&ws, ct + CT_V, finish_v(v), R5_T_BITS, R5_MU);

    /* As the specification has it: y for the key, and the ciphertext that was received. */
    secret_select(&ws, key, y, KAPPA);
    start_shared_secret(&ws, key);
    hash_absorb(&ws, ct, CRYPTO_CIPHERTEXTBYTES);
    write_shared_secret(&ws, ss);
    return ops_end(&ws);
}
