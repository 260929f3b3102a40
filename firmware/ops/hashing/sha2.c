/* SHA-512 and SHA-256.
 *
 * The whole schedule is expanded first, in a loop of its own. That leaves the registers to the
 * eight working variables, and lets eight unrolled rounds of SHA-512 fit the instruction cache.
 * Words are stored little-endian, so byte i of a block or digest is at i xor (word size - 1).
 */
#include "ops/hashing/sha2.h"

#include "ops/common/compiler.h"
#include "ops/hashing/mgf1.h"

/* The first 64 fractional bits of the square roots and of the cube roots of the first primes.
 * SHA-256 takes the first 32. */
static const uint64_t square_roots[8] = {0x6a09e667f3bcc908, 0xbb67ae8584caa73b, 0x3c6ef372fe94f82b,
                                         0xa54ff53a5f1d36f1, 0x510e527fade682d1, 0x9b05688c2b3e6c1f,
                                         0x1f83d9abfb41bd6b, 0x5be0cd19137e2179};
static const uint64_t cube_roots[80] = {
    0x428a2f98d728ae22, 0x7137449123ef65cd, 0xb5c0fbcfec4d3b2f, 0xe9b5dba58189dbbc,
    0x3956c25bf348b538, 0x59f111f1b605d019, 0x923f82a4af194f9b, 0xab1c5ed5da6d8118,
    0xd807aa98a3030242, 0x12835b0145706fbe, 0x243185be4ee4b28c, 0x550c7dc3d5ffb4e2,
    0x72be5d74f27b896f, 0x80deb1fe3b1696b1, 0x9bdc06a725c71235, 0xc19bf174cf692694,
    0xe49b69c19ef14ad2, 0xefbe4786384f25e3, 0x0fc19dc68b8cd5b5, 0x240ca1cc77ac9c65,
    0x2de92c6f592b0275, 0x4a7484aa6ea6e483, 0x5cb0a9dcbd41fbd4, 0x76f988da831153b5,
    0x983e5152ee66dfab, 0xa831c66d2db43210, 0xb00327c898fb213f, 0xbf597fc7beef0ee4,
    0xc6e00bf33da88fc2, 0xd5a79147930aa725, 0x06ca6351e003826f, 0x142929670a0e6e70,
    0x27b70a8546d22ffc, 0x2e1b21385c26c926, 0x4d2c6dfc5ac42aed, 0x53380d139d95b3df,
    0x650a73548baf63de, 0x766a0abb3c77b2a8, 0x81c2c92e47edaee6, 0x92722c851482353b,
    0xa2bfe8a14cf10364, 0xa81a664bbc423001, 0xc24b8b70d0f89791, 0xc76c51a30654be30,
    0xd192e819d6ef5218, 0xd69906245565a910, 0xf40e35855771202a, 0x106aa07032bbd1b8,
    0x19a4c116b8d2d0c8, 0x1e376c085141ab53, 0x2748774cdf8eeb99, 0x34b0bcb5e19b48a8,
    0x391c0cb3c5c95a63, 0x4ed8aa4ae3418acb, 0x5b9cca4f7763e373, 0x682e6ff3d6b2b8a3,
    0x748f82ee5defb2fc, 0x78a5636f43172f60, 0x84c87814a1f0ab72, 0x8cc702081a6439ec,
    0x90befffa23631e28, 0xa4506cebde82bde9, 0xbef9a3f7b2c67915, 0xc67178f2e372532b,
    0xca273eceea26619c, 0xd186b8c721c0c207, 0xeada7dd6cde0eb1e, 0xf57d4f7fee6ed178,
    0x06f067aa72176fba, 0x0a637dc5a2c898a6, 0x113f9804bef90dae, 0x1b710b35131c471b,
    0x28db77f523047d84, 0x32caab7b40c72493, 0x3c9ebe0a15c9bebc, 0x431d67c49c100d4c,
    0x4cc5d4becb3e42b6, 0x597f299cfc657e2a, 0x5fcb6fab3ad6faec, 0x6c44198c4a475817};

/* A 64-bit word. GCC makes better RV32 code of explicit halves. */
typedef struct __attribute__((may_alias)) {
    uint32_t low, high;
} wide;

INLINE wide add(wide x, wide y) {
    uint32_t low = x.low + y.low;
    return (wide){low, x.high + y.high + (low < y.low)};
}

/* As pinned and fence together. Without it the rounds spill and outgrow the instruction cache. */
INLINE wide held(wide x) {
    __asm__ volatile("" : "+r"(x.low), "+r"(x.high) : : "memory");
    return x;
}

/* The low half of (high, low) rotated right, by neither 0 nor 32. */
INLINE uint32_t rotated_half(uint32_t low, uint32_t high, unsigned by) {
    return by < 32 ? low >> by ^ high << (32 - by) : high >> (by - 32) ^ low << (64 - by);
}

INLINE wide two_rotations(wide x, unsigned first, unsigned second) {
    return (wide){rotated_half(x.low, x.high, first) ^ rotated_half(x.low, x.high, second),
                  rotated_half(x.high, x.low, first) ^ rotated_half(x.high, x.low, second)};
}

INLINE wide big_sigma(wide x, unsigned first, unsigned second, unsigned third) {
    wide y = two_rotations(x, first, second);
    return (wide){y.low ^ rotated_half(x.low, x.high, third),
                  y.high ^ rotated_half(x.high, x.low, third)};
}

INLINE wide small_sigma(wide x, unsigned first, unsigned second, unsigned shift) {
    wide y = two_rotations(x, first, second);
    return (wide){y.low ^ rotated_half(x.low, x.high, shift), y.high ^ x.high >> shift};
}

INLINE uint32_t choice(uint32_t e, uint32_t f, uint32_t g) { return g ^ (e & (f ^ g)); }

/* One round's a ^ b is the next one's b ^ c. */
INLINE uint32_t majority(uint32_t a, uint32_t b, uint32_t c) { return b ^ ((a ^ b) & (b ^ c)); }

NOINLINE void compress512(uint32_t *state, uint32_t *schedule) {
    wide *w = (wide *)schedule, *end = w + 80, x[8];
    for (wide *p = w + 16; p != end; p++) {
        wide sigmas = add(small_sigma(p[-15], 1, 8, 7), small_sigma(p[-2], 19, 61, 6));
        *p = add(add(p[-16], p[-7]), sigmas);
        fence(); /* or GCC carries eight words from pass to pass in registers */
    }
    UNROLL for (int i = 0; i < 8; i++) x[i] = ((wide *)state)[i];
    for (const wide *k = (const wide *)cube_roots; w != end; w += 8, k += 8) {
        UNROLL for (unsigned r = 0; r < 8; r++) {
            wide a = x[-r % 8], b = x[(1 - r) % 8], c = x[(2 - r) % 8], *d = &x[(3 - r) % 8];
            wide e = x[(4 - r) % 8], f = x[(5 - r) % 8], g = x[(6 - r) % 8], *h = &x[7 - r];
            wide chosen = {choice(e.low, f.low, g.low), choice(e.high, f.high, g.high)};
            wide t = held(add(add(add(*h, chosen), w[r]), k[r]));
            t = held(add(t, big_sigma(e, 14, 18, 41)));
            *d = add(*d, t);
            wide major = {majority(a.low, b.low, c.low), majority(a.high, b.high, c.high)};
            settle((const uint32_t[]){d->low, d->high}, 2);
            t = held(add(t, major));
            *h = held(add(t, big_sigma(a, 28, 34, 39)));
        }
    }
    UNROLL for (int i = 0; i < 8; i++)((wide *)state)[i] = add(((wide *)state)[i], x[i]);
}

INLINE uint32_t rotated(uint32_t x, unsigned by) { return x >> by | x << (32 - by); }

NOINLINE void compress256(uint32_t *state, uint32_t *w) {
    uint32_t *end = w + 64, x[8];
    for (uint32_t *p = w + 16; p != end; p += 4) {
        UNROLL for (int i = 0; i < 4; i++) {
            uint32_t early = p[i - 15], late = p[i - 2];
            p[i] = p[i - 16] + p[i - 7] + (rotated(early, 7) ^ rotated(early, 18) ^ early >> 3) +
                   (rotated(late, 17) ^ rotated(late, 19) ^ late >> 10);
        }
    }
    UNROLL for (int i = 0; i < 8; i++) x[i] = state[i];
    for (const wide *k = (const wide *)cube_roots; w != end; w += 8, k += 8) {
        UNROLL for (unsigned r = 0; r < 8; r++) {
            uint32_t a = x[-r % 8], b = x[(1 - r) % 8], c = x[(2 - r) % 8], *d = &x[(3 - r) % 8];
            uint32_t e = x[(4 - r) % 8], f = x[(5 - r) % 8], g = x[(6 - r) % 8], *h = &x[7 - r];
            uint32_t t = *h + w[r] + k[r].high + choice(e, f, g) +
                         (rotated(e, 6) ^ rotated(e, 11) ^ rotated(e, 25));
            *d += t;
            *h = t + majority(a, b, c) + (rotated(a, 2) ^ rotated(a, 13) ^ rotated(a, 22));
        }
    }
    UNROLL for (int i = 0; i < 8; i++) state[i] += x[i];
}

/* Either context. `word` is 8 or 4 bytes; a block has 16 words and a digest 8. */
typedef struct {
    soft_sha2_progress *progress;
    uint32_t *state, *block;
    unsigned word;
} view;

#define VIEW(s) ((view){&(s)->progress, (s)->state, (s)->schedule, sizeof(s)->state / 8})

INLINE void compress(view s) { (s.word == 8 ? compress512 : compress256)(s.state, s.block); }

INLINE any_u8 *byte_at(view s, uint32_t *words, size_t i) {
    return (any_u8 *)words + (i ^ (s.word - 1));
}

/* The four bytes from i, which is a multiple of 4. */
INLINE uint32_t *quad_at(view s, uint32_t *words, size_t i) {
    return (uint32_t *)((any_u8 *)words + (i ^ (s.word - 4)));
}

INLINE void absorb(view s, const uint8_t *in, size_t length) {
    size_t size = 16 * s.word, at = s.progress->length & (size - 1);
    s.progress->length += (uint32_t)length;
    while (length) {
        size_t end = length < size - at ? at + length : size;
        length -= end - at;
        for (; at < end && at % 8; at++)
            *byte_at(s, s.block, at) = *in++;
        for (; at + 8 <= end; at += 8, in += 8) {
            uint32_t quads[2] = {0, 0};
            UNROLL for (int i = 0; i < 8; i++) quads[i / 4] |= opaque(in[i]) << (24 - i % 4 * 8);
            UNROLL for (int i = 0; i < 2; i++) * quad_at(s, s.block + at / 4, 4 * i) = quads[i];
        }
        for (; at < end; at++)
            *byte_at(s, s.block, at) = *in++;
        if (at == size) {
            compress(s);
            at = 0;
        }
    }
}

/* A one bit, zeros, and the length in bits in the last two words of a block. */
INLINE void pad(view s) {
    uint32_t length = s.progress->length;
    size_t size = 16 * s.word, at = length & (size - 1);
    *byte_at(s, s.block, at++) = 0x80;
    for (; at % 4; at++)
        *byte_at(s, s.block, at) = 0;
    if (at > size - 2 * s.word) {
        for (; at < size; at += 4)
            *quad_at(s, s.block, at) = 0;
        compress(s);
        at = 0;
    }
    for (; at < size - 8; at += 4)
        *quad_at(s, s.block, at) = 0;
    *quad_at(s, s.block, size - 8) = length >> 29;
    *quad_at(s, s.block, size - 4) = length << 3;
    compress(s);
}

INLINE void squeeze(view s, uint8_t *out, size_t length) {
    if (!s.progress->squeezing) {
        pad(s);
        *s.progress = (soft_sha2_progress){0, true};
    }
    size_t at = s.progress->length;
    for (; length && at < 8 * s.word; length--)
        *out++ = *byte_at(s, s.state, at++);
    s.progress->length = (uint32_t)at;
    while (length--)
        *out++ = 0;
}

void soft_sha512_init(soft_sha512 *s) {
    s->progress = (soft_sha2_progress){0, false};
    for (int i = 0; i < 8; i++)
        ((wide *)s->state)[i] = ((const wide *)square_roots)[i];
}

void soft_sha512_absorb(soft_sha512 *s, const uint8_t *in, size_t length) {
    absorb(VIEW(s), in, length);
}

void soft_sha512_squeeze(soft_sha512 *s, uint8_t *out, size_t length) {
    squeeze(VIEW(s), out, length);
}

void soft_sha256_init(soft_sha256 *s) {
    s->progress = (soft_sha2_progress){0, false};
    for (int i = 0; i < 8; i++)
        s->state[i] = (uint32_t)(square_roots[i] >> 32);
}

void soft_sha256_absorb(soft_sha256 *s, const uint8_t *in, size_t length) {
    absorb(VIEW(s), in, length);
}

void soft_sha256_squeeze(soft_sha256 *s, uint8_t *out, size_t length) {
    squeeze(VIEW(s), out, length);
}

const soft_compression soft_sha256_compression = {compress256,
                                                  8,
                                                  {0x6a09e667, 0xbb67ae85, 0x3c6ef372, 0xa54ff53a,
                                                   0x510e527f, 0x9b05688c, 0x1f83d9ab, 0x5be0cd19}};
