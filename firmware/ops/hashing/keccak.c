/* Keccak-f[1600] for a 32-bit core with no rotation and no and-not instruction.
 *
 * One unrolled round, about half of a 4 KiB instruction cache, goes back and forth between two
 * copies of the state. Bit interleaving would not pay: without a rotation instruction, a lane takes
 * six instructions to rotate either way.
 */
#include "ops/hashing/keccak.h"

#include "ops/common/compiler.h"

enum { ROUNDS = 24 };

/* FIPS 202, algorithms 5 and 6. */
static const uint64_t round_constants[ROUNDS] = {
    0x0000000000000001, 0x0000000000008082, 0x800000000000808a, 0x8000000080008000,
    0x000000000000808b, 0x0000000080000001, 0x8000000080008081, 0x8000000000008009,
    0x000000000000008a, 0x0000000000000088, 0x0000000080008009, 0x000000008000000a,
    0x000000008000808b, 0x800000000000008b, 0x8000000000008089, 0x8000000000008003,
    0x8000000000008002, 0x8000000000000080, 0x000000000000800a, 0x800000008000000a,
    0x8000000080008081, 0x8000000000008080, 0x0000000080000001, 0x8000000080008008,
};

/* FIPS 202, algorithm 2. */
static const uint8_t rho[5][5] = {
    {0, 1, 62, 28, 27},  {36, 44, 6, 55, 20}, {3, 10, 43, 25, 39},
    {41, 45, 15, 21, 8}, {18, 2, 61, 56, 14},
};

/* Holding these lanes inverted leaves chi with one NOT in each row instead of five. */
INLINE void complement(uint64_t *lanes) {
    static const uint8_t inverted[6] = {1, 2, 8, 12, 17, 20};
    UNROLL for (int i = 0; i < 6; i++) lanes[inverted[i]] = ~lanes[inverted[i]];
}

INLINE uint64_t rotate(uint64_t x, unsigned by) { return by ? x << by | x >> (64 - by) : x; }

/* b[x] ^ (~b[x + 1] & b[x + 2]), rewritten by De Morgan's laws for the inverted lanes that reach
 * and leave row y. */
INLINE void chi(uint64_t *out, const uint64_t *b, int y) {
    switch (y) {
    case 0:
        out[0] = b[0] ^ (b[1] | b[2]);
        out[1] = b[1] ^ (~b[2] | b[3]);
        out[2] = b[2] ^ (b[3] & b[4]);
        out[3] = b[3] ^ (b[4] | b[0]);
        out[4] = b[4] ^ (b[0] & b[1]);
        break;
    case 1:
        out[0] = b[0] ^ (b[1] | b[2]);
        out[1] = b[1] ^ (b[2] & b[3]);
        out[2] = b[2] ^ (b[3] | ~b[4]);
        out[3] = b[3] ^ (b[4] | b[0]);
        out[4] = b[4] ^ (b[0] & b[1]);
        break;
    case 2:
        out[0] = b[0] ^ (b[1] | b[2]);
        out[1] = b[1] ^ (b[2] & b[3]);
        out[2] = b[2] ^ (~b[3] & b[4]);
        out[3] = ~b[3] ^ (b[4] | b[0]);
        out[4] = b[4] ^ (b[0] & b[1]);
        break;
    case 3:
        out[0] = b[0] ^ (b[1] & b[2]);
        out[1] = b[1] ^ (b[2] | b[3]);
        out[2] = b[2] ^ (~b[3] | b[4]);
        out[3] = ~b[3] ^ (b[4] & b[0]);
        out[4] = b[4] ^ (b[0] | b[1]);
        break;
    default:
        out[0] = b[0] ^ (~b[1] & b[2]);
        out[1] = ~b[1] ^ (b[2] | b[3]);
        out[2] = b[2] ^ (b[3] & b[4]);
        out[3] = b[3] ^ (b[4] | b[0]);
        out[4] = b[4] ^ (b[0] & b[1]);
    }
}

INLINE void keccak_round(uint64_t *out, const uint64_t *in, const uint64_t *constant) {
    uint64_t parity[5], theta[5];
    UNROLL for (int x = 0; x < 5; x++) {
        parity[x] = in[x] ^ in[x + 5] ^ in[x + 10] ^ in[x + 15] ^ in[x + 20];
    }
    UNROLL for (int x = 0; x < 5; x++) {
        theta[x] = parity[(x + 4) % 5] ^ rotate(parity[(x + 1) % 5], 1);
    }
    UNROLL for (int y = 0; y < 5; y++) {
        uint64_t b[5];
        fence(); /* Reloading the lanes is cheaper than spilling them. */
        UNROLL for (int x = 0; x < 5; x++) {
            int column = (x + 3 * y) % 5; /* pi brings lane (column, x) to (x, y) */
            b[x] = rotate(in[column + 5 * x] ^ theta[column], rho[x][column]);
        }
        chi(out + 5 * y, b, y);
        if (y == 0)
            out[0] ^= *constant;
    }
}

void soft_keccak_f(uint64_t lanes[25]) {
    uint64_t other[25], *in = lanes, *out = other;
    complement(lanes);
    for (int round = 0; round < ROUNDS; round++) {
        keccak_round(out, in, &round_constants[round]);
        uint64_t *written = out;
        out = in;
        in = written;
    }
    complement(lanes);
}
