/* FrodoKEM with SHAKE, Round 3: the version without a salt, now called eFrodoKEM. */
#include <string.h>

#include "api.h"

#define RING_MATRIX FRODO_N
#define RING_N ((FRODO_N + 63) / 64 * 64)
#define RING_Q (1 << FRODO_D)
#define OPS_POLYS 4
#define RHO_BYTES 16
#define OPS_COINS (2 * CRYPTO_BYTES + RHO_BYTES)
#define OPS_RUNS_AHEAD 1
#include "ops/ops.h"

#define KEY_BYTES CRYPTO_BYTES
#define KEY_HASH (KEY_BYTES == 16 ? ENGINE_HASH_SHAKE128 : ENGINE_HASH_SHAKE256)
#define SQUARE (PANEL_ROWS * PANEL_ROWS)

#define PACKED(entries) ((entries) / 8 * FRODO_D)
#define PK_PART(part) (RHO_BYTES + (part) * PACKED(RING_N))
#define CT_ROW(k) ((k) * PACKED(FRODO_N))
#define CT_C CT_ROW(PANEL_ROWS)
/* The secret key is the rejection key z, the public key, S transposed, and the hash of pk. */
#define SK_PK KEY_BYTES
#define SK_ROW(k) (SK_PK + CRYPTO_PUBLICKEYBYTES + (k) * 2 * FRODO_N)
#define SK_HASH SK_ROW(PANEL_ROWS)

_Static_assert(CRYPTO_PUBLICKEYBYTES == RHO_BYTES + PACKED(TALL_ENTRIES) &&
                   CRYPTO_SECRETKEYBYTES == SK_HASH + KEY_BYTES &&
                   CRYPTO_CIPHERTEXTBYTES == CT_C + PACKED(SQUARE) &&
                   8 * KEY_BYTES == SQUARE * FRODO_B,
               "family.py and this layout disagree");

/* The first byte of the hash that gives the noise. */
enum { FOR_KEYS = 0x5F, FOR_ENCRYPTION = 0x96 };

/* The specification's table without its last entry, 2^15 - 1, which no sample can exceed. */
_Alignas(4) static const uint16_t noise_table[] = {FRODO_TABLE};
#define NOISE_ENTRIES (sizeof noise_table / sizeof *noise_table)

/* `row` holds one row or part of a matrix on its way in or out. c is the 8 x 8 matrix C, and m is
 * the message as an 8 x 8 matrix of B-bit fields. */
typedef struct {
    poly table, row, c, m;
} variables;

OPERATION variables variables_new(workspace *ws) {
    variables v;
    v.table = poly_new(ws), v.row = poly_new(ws), v.c = poly_new(ws), v.m = poly_new(ws);
    matrices_begin(ws);
    poly_unpack(v.table, (const uint8_t *)noise_table, sizeof noise_table, 16, NOISE_ENTRIES);
    return v;
}

OPERATION void sample_noise(workspace *ws, variables v, size_t count) {
    hash_sample_table(ws, v.row, v.table, NOISE_ENTRIES, count);
}

OPERATION void begin_row_of_a(workspace *ws, secret rho, size_t i) {
    hash_begin(ws, ENGINE_HASH_SHAKE128);
    hash_absorb_number(ws, i, 2);
    hash_absorb_secret(ws, rho, RHO_BYTES);
}

/* (r, key) = X(the public key's hash, m). That hash is passed in r. */
OPERATION void derive(workspace *ws, secret r, secret key, poly m) {
    hash_begin(ws, KEY_HASH);
    hash_absorb_secret(ws, r, KEY_BYTES);
    hash_absorb_packed(ws, m, FRODO_B, SQUARE);
    hash_squeeze_into(ws, r, KEY_BYTES);
    hash_squeeze_into(ws, key, KEY_BYTES);
}

/* U = S' A + E' in the panel, and C = S' P + E'' + 2^(D-B) m in v.c. The panel holds P until S' is
 * sampled, so C is computed first. */
OPERATION void encrypt(workspace *ws, variables v, const uint8_t *pk, secret r) {
    for (size_t part = 0; part < TALL_PARTS; part++) {
        const size_t count = part_entries(part);
        poly_unpack_be(v.row, pk + PK_PART(part), PACKED(count), FRODO_D, count);
        panel_set_columns(ws, part, v.row);
    }
    poly_scale(v.c, 1 << (FRODO_D - FRODO_B), v.m, MOD_WORD);

    hash_begin(ws, KEY_HASH);
    hash_absorb_number(ws, FOR_ENCRYPTION, 1);
    hash_absorb_secret(ws, r, KEY_BYTES);
    /* S', which the tall matrix keeps transposed, and S' P. */
    for (size_t k = 0; k < PANEL_ROWS; k++) {
        sample_noise(ws, v, FRODO_N);
        panel_dot(ws, v.c, k, v.row);
        tall_set_part(ws, k, v.row);
    }
    tall_transpose(ws);
    /* E' and E''. */
    for (size_t k = 0; k < PANEL_ROWS; k++) {
        sample_noise(ws, v, FRODO_N);
        panel_set_row(ws, k, v.row);
    }
    sample_noise(ws, v, SQUARE);
    poly_scale_add(v.c, 1, v.row, v.c, MOD_WORD);

    /* S' A, a row of A at a time. r is no longer needed, and makes room for A's seed. */
    const secret rho = r;
    secret_read(rho, pk, RHO_BYTES);
    for (size_t i = 0; i < FRODO_N; i++) {
        begin_row_of_a(ws, rho, i);
        hash_row_into_panel(ws, i);
    }
}

/* m = round((C - U S) / 2^(D-B)). Its bits above the low B are left in, and later drop out. */
OPERATION void decrypt(workspace *ws, variables v, const uint8_t *ct, const uint8_t *sk) {
    for (size_t k = 0; k < PANEL_ROWS; k++) {
        poly_unpack(v.row, sk + SK_ROW(k), 2 * FRODO_N, 16, FRODO_N);
        panel_set_row(ws, k, v.row);
    }
    poly_unpack_be(v.c, ct + CT_C, PACKED(SQUARE), FRODO_D, SQUARE);
    poly_scale(v.c, -1, v.c, MOD_WORD);
    for (size_t k = 0; k < PANEL_ROWS; k++) {
        poly_unpack_be(v.row, ct + CT_ROW(k), PACKED(FRODO_N), FRODO_D, FRODO_N);
        panel_dot(ws, v.c, k, v.row);
    }
    poly_scale_high(v.m, -(1 << (15 - FRODO_D + FRODO_B)), v.c, 1 << 14);
}

OPERATION void write_shared_secret(workspace *ws, uint8_t *ss, const uint8_t *ct, secret key) {
    hash_begin(ws, KEY_HASH);
    hash_absorb(ws, ct, CRYPTO_CIPHERTEXTBYTES);
    hash_absorb_secret(ws, key, KEY_BYTES);
    hash_squeeze(ws, ss, KEY_BYTES);
}

int crypto_kem_keypair(uint8_t *pk, uint8_t *sk) {
    workspace ws;
    ops_begin(&ws);
    const secret rho = secret_new(&ws);
    const variables v = variables_new(&ws);

    /* The coins are the rejection key z, the noise's seed sigma, and the preimage of rho. */
    const uint8_t *z = coins_take(&ws, OPS_COINS), *sigma = z + KEY_BYTES;
    memcpy(sk, z, KEY_BYTES);
    hash_begin(&ws, KEY_HASH);
    hash_absorb(&ws, sigma + KEY_BYTES, RHO_BYTES);
    hash_squeeze_into(&ws, rho, RHO_BYTES);
    secret_write(pk, rho, RHO_BYTES);

    /* P = A S + E, with S transposed in the panel and E in the tall matrix. */
    hash_begin(&ws, KEY_HASH);
    hash_absorb_number(&ws, FOR_KEYS, 1);
    hash_absorb(&ws, sigma, KEY_BYTES);
    for (size_t k = 0; k < PANEL_ROWS; k++) {
        sample_noise(&ws, v, FRODO_N);
        panel_set_row(&ws, k, v.row);
        poly_pack(sk + SK_ROW(k), v.row, 16, FRODO_N);
    }
    for (size_t part = 0; part < TALL_PARTS; part++) {
        sample_noise(&ws, v, part_entries(part));
        tall_set_part(&ws, part, v.row);
    }
    for (size_t i = 0; i < FRODO_N; i++) {
        begin_row_of_a(&ws, rho, i);
        hash_row_into_tall(&ws, i);
    }
    for (size_t part = 0; part < TALL_PARTS; part++) {
        tall_get_part(&ws, v.row, part);
        poly_pack_be(pk + PK_PART(part), v.row, FRODO_D, part_entries(part));
    }

    ops_await_transfers();
    hash_begin(&ws, KEY_HASH);
    hash_absorb(&ws, pk, CRYPTO_PUBLICKEYBYTES);
    memcpy(sk + SK_PK, pk, CRYPTO_PUBLICKEYBYTES);
    hash_squeeze(&ws, sk + SK_HASH, KEY_BYTES);
    return ops_end(&ws);
}

int crypto_kem_enc(uint8_t *ct, uint8_t *ss, const uint8_t *pk) {
    workspace ws;
    ops_begin(&ws);
    const secret r = secret_new(&ws), key = secret_new(&ws);
    const variables v = variables_new(&ws);

    poly_unpack(v.m, coins_take(&ws, KEY_BYTES), KEY_BYTES, FRODO_B, SQUARE);
    hash_begin(&ws, KEY_HASH);
    hash_absorb(&ws, pk, CRYPTO_PUBLICKEYBYTES);
    hash_squeeze_into(&ws, r, KEY_BYTES);
    derive(&ws, r, key, v.m);

    encrypt(&ws, v, pk, r);
    for (size_t k = 0; k < PANEL_ROWS; k++) {
        panel_get_row(&ws, v.row, k);
        poly_pack_be(ct + CT_ROW(k), v.row, FRODO_D, FRODO_N);
    }
    poly_pack_be(ct + CT_C, v.c, FRODO_D, SQUARE);
    write_shared_secret(&ws, ss, ct, key);
    return ops_end(&ws);
}

int crypto_kem_dec(uint8_t *ss, const uint8_t *ct, const uint8_t *sk) {
    workspace ws;
    ops_begin(&ws);
    const secret r = secret_new(&ws), key = secret_new(&ws);
    const variables v = variables_new(&ws);

    decrypt(&ws, v, ct, sk);
    secret_read(r, sk + SK_HASH, KEY_BYTES);
    derive(&ws, r, key, v.m);

    encrypt(&ws, v, sk + SK_PK, r);
    for (size_t k = 0; k < PANEL_ROWS; k++) {
        panel_get_row(&ws, v.row, k);
        require_packed_be(&ws, ct + CT_ROW(k), v.row, FRODO_D, FRODO_N);
    }
    require_packed_be(&ws, ct + CT_C, v.c, FRODO_D, SQUARE);

    /* A rejection hashes z in place of the key. */
    const secret z = r;
    secret_read(z, sk, KEY_BYTES);
    secret_select(&ws, key, z, KEY_BYTES);
    write_shared_secret(&ws, ss, ct, key);
    return ops_end(&ws);
}
