/* Bit-sliced AES-256. Word b of the state holds bit b of all 32 bytes of two blocks, with the byte
 * at (row, column) of a block in position 8 * row + 2 * column + block.
 *
 * The S-box inverts in GF(16)[Y] / (Y^2 + Y + L), where GF(16) is GF(2)[z] / (z^4 + z + 1) and
 * L = z^3 + z^2 + z. In the AES field z = 0x5d and Y = 0x1f: of all choices, the one whose three
 * matrices below have the fewest ones.
 */
#include "ops/hashing/aes256.h"

#include "ops/common/compiler.h"

/* Linear maps over GF(2); entry i is the image of bit i. The tower basis is z^0..z^3 and then
 * Y z^0..Y z^3. The way back includes the matrix of the S-box's affine step. */
static const uint8_t to_tower[8] = {0x01, 0x39, 0x5e, 0x52, 0x24, 0xb0, 0x2b, 0x9e};
static const uint8_t from_tower[8] = {0x1f, 0xad, 0xb4, 0x30, 0x54, 0x45, 0x01, 0xf2};
/* low + high Y to low^2 + L high^2. */
static const uint8_t squares[8] = {0x1, 0x4, 0x3, 0xc, 0xe, 0xd, 0x1, 0x4};

enum { AFFINE_CONSTANT = 0x63, FIELD_POLYNOMIAL = 0x1b };

INLINE void apply(uint32_t *out, int outputs, const uint8_t *matrix, const uint32_t *in) {
    UNROLL for (int bit = 0; bit < outputs; bit++) {
        out[bit] = 0;
        UNROLL for (int i = 0; i < 8; i++) out[bit] ^= matrix[i] >> bit & 1 ? in[i] : 0;
    }
}

/* Adds up b[i] * (a z^i), with z^4 = z + 1. */
INLINE void gf16_multiply(uint32_t *out, const uint32_t *a, const uint32_t *b) {
    uint32_t a03 = a[0] ^ a[3], a23 = a[2] ^ a[3], a12 = a[1] ^ a[2];
    out[0] = (a[0] & b[0]) ^ (a[3] & b[1]) ^ (a[2] & b[2]) ^ (a[1] & b[3]);
    out[1] = (a[1] & b[0]) ^ (a03 & b[1]) ^ (a23 & b[2]) ^ (a12 & b[3]);
    out[2] = (a[2] & b[0]) ^ (a[1] & b[1]) ^ (a03 & b[2]) ^ (a23 & b[3]);
    out[3] = (a[3] & b[0]) ^ (a[2] & b[1]) ^ (a[1] & b[2]) ^ (a03 & b[3]);
}

/* The algebraic normal form of a^14, factored. */
INLINE void gf16_invert(uint32_t *out, const uint32_t *a) {
    uint32_t a12 = a[1] & a[2], a23 = a[2] ^ a[3], a123 = a[1] ^ a23;
    out[0] = a[0] ^ a123 ^ (a[0] & a[2]) ^ (a12 & ~(a[0] ^ a[3]));
    out[1] = a[3] ^ a12 ^ (a[0] & a[2]) ^ (a[1] & (a[0] | a[3]));
    out[2] = a23 ^ (a[0] & (a[1] ^ (a[2] | a[3])));
    out[3] = a123 ^ (a[3] & (a[0] ^ (a[1] | a[2])));
}

/* 1 / (low + high Y) = (low + high + high Y) / (low^2 + low high + L high^2). */
INLINE void sub_bytes(uint32_t *x) {
    uint32_t tower[8], norm[4], cross[4], inverse_norm[4], sum[4], inverse[8];
    const uint32_t *low = tower, *high = tower + 4;
    apply(tower, 8, to_tower, x);
    apply(norm, 4, squares, tower);
    gf16_multiply(cross, high, low);
    UNROLL for (int i = 0; i < 4; i++) {
        norm[i] ^= cross[i];
        sum[i] = low[i] ^ high[i];
    }
    gf16_invert(inverse_norm, norm);
    gf16_multiply(inverse, inverse_norm, sum);
    gf16_multiply(inverse + 4, inverse_norm, high);
    apply(x, 8, from_tower, inverse);
    UNROLL for (int i = 0; i < 8; i++) x[i] = AFFINE_CONSTANT >> i & 1 ? ~x[i] : x[i];
}

/* Exchanges the bits of x under `mask` with those `distance` above them. */
INLINE uint32_t exchange(uint32_t x, uint32_t mask, unsigned distance) {
    uint32_t difference = (x ^ x >> distance) & mask;
    return x ^ difference ^ difference << distance;
}

/* Rotating four columns by 1, 2 or 3 is an exchange at distance 2 and then one at distance 1. */
INLINE void shift_rows(uint32_t *x) {
    UNROLL for (int i = 0; i < 8; i++) {
        x[i] = exchange(exchange(x[i], 0x0c0f0300, 4), 0x33003300, 2);
    }
}

INLINE uint32_t rotate_right(uint32_t x, unsigned by) { return x >> by | x << (32 - by); }

/* Row r becomes 2 s[r] + x[r + 1] + s[r + 2], where s[r] = x[r] + x[r + 1]. */
INLINE void mix_columns(uint32_t *x) {
    uint32_t s[8];
    UNROLL for (int i = 0; i < 8; i++) {
        uint32_t next = rotate_right(x[i], 8);
        s[i] = x[i] ^ next;
        x[i] = next ^ rotate_right(s[i], 16);
    }
    UNROLL for (int i = 0; i < 8; i++) {
        x[i] ^= (i ? s[i - 1] : 0) ^ (FIELD_POLYNOMIAL >> i & 1 ? s[7] : 0);
    }
}

/* Between columns (word 2 * column + block) and slices, either way: four 8 x 8 transpositions. */
NOINLINE void transpose(uint32_t *words) {
    static const uint32_t masks[3] = {0x55555555, 0x33333333, 0x0f0f0f0f};
    UNROLL for (int level = 0; level < 3; level++) {
        int distance = 1 << level;
        UNROLL for (int i = 0; i < 8; i++) {
            if (i & distance)
                continue;
            uint32_t difference = (words[i] >> distance ^ words[i + distance]) & masks[level];
            words[i] ^= difference << distance;
            words[i + distance] ^= difference;
        }
    }
}

INLINE uint32_t load_column(const uint8_t *in) {
    return in[0] | (uint32_t)in[1] << 8 | (uint32_t)in[2] << 16 | (uint32_t)in[3] << 24;
}

/* The schedule runs on slices too. Each round key is the one two before it, with its columns summed
 * from the left, plus the substituted last column of the one before in every column. */
void aes256_init(aes256 *cipher, const uint8_t key[AES256_KEY_BYTES]) {
    uint32_t (*keys)[8] = cipher->round_keys;
    for (int round = 0; round < 2; round++) {
        for (int i = 0; i < 8; i++)
            keys[round][i] = load_column(key + AES_BLOCK_BYTES * round + 4 * (i / 2));
        transpose(keys[round]);
    }
    for (int round = 2; round <= AES256_ROUNDS; round++) {
        uint32_t substituted[8];
        UNROLL for (int i = 0; i < 8; i++) substituted[i] = keys[round - 1][i];
        sub_bytes(substituted);
        for (int i = 0; i < 8; i++) {
            uint32_t column = substituted[i] >> 6 & 0x03030303;
            if (round % 2 == 0) /* The round constants 1, 2, ..., 64 are single bits. */
                column = rotate_right(column, 8) ^ (round / 2 - 1 == i ? 3 : 0);
            uint32_t x = keys[round - 2][i] ^ column;
            x ^= x << 2 & 0xfcfcfcfc;
            keys[round][i] = x ^ (x << 4 & 0xf0f0f0f0);
        }
    }
}

NOINLINE void encrypt_slices(const aes256 *cipher, uint32_t *slices) {
    uint32_t x[8];
    UNROLL for (int i = 0; i < 8; i++) x[i] = slices[i];
    for (int round = 0; round < AES256_ROUNDS; round++) {
        UNROLL for (int i = 0; i < 8; i++) x[i] ^= cipher->round_keys[round][i];
        sub_bytes(x);
        shift_rows(x);
        if (round < AES256_ROUNDS - 1)
            mix_columns(x);
    }
    UNROLL for (int i = 0; i < 8; i++) slices[i] = x[i] ^ cipher->round_keys[AES256_ROUNDS][i];
}

void aes256_encrypt_pair(const aes256 *cipher, uint8_t out[2 * AES_BLOCK_BYTES],
                         const uint8_t in[2 * AES_BLOCK_BYTES]) {
    uint32_t words[8];
    for (unsigned i = 0; i < 8; i++)
        words[2 * (i % 4) + i / 4] = load_column(in + 4 * i);
    transpose(words);
    encrypt_slices(cipher, words);
    transpose(words);
    for (unsigned i = 0; i < 8; i++) {
        uint32_t column = words[2 * (i % 4) + i / 4];
        UNROLL for (int row = 0; row < 4; row++) *out++ = (uint8_t)(column >> 8 * row);
    }
}
