/* Products mod (3, x^n - 1) and (3, x^n - x - 1), four coefficients to a word.
 *
 * With one digit 0, 1 or 2 in each byte, the 64-bit product of two words is the product of two
 * polynomials of four terms: 16 coefficient products for two multiplications. On top of that,
 * transposed Karatsuba splits the matrix-vector form
 *
 *     out[i] = sum over j of low(t[i + j + 1] * v[j]) + high(t[i + j] * v[j]),
 *
 * where t is a repeated, and v holds the words of b in reverse order.
 */
#include "ops/arithmetic/products/multiply.h"
#include "ops/common/centre.h"
#include "ops/prime/prime_kernels.h"

#define EACH_BYTE(x) (0x01010101u * (x))

/* A column adds at most 4 * 2 * 2 to a byte, so a leaf may have up to 15 of them. */
enum { MAX_LEAF = 13 };

/* Each byte from 0..5 to its digit: 3, 4 and 5 gain 1 and lose their bit 2. */
INLINE uint32_t digits(uint32_t x) { return (x + ((x + EACH_BYTE(1)) >> 2)) & EACH_BYTE(3); }

/* Each byte from 0..255 to 0..30, unchanged mod 3 because 16 = 1. */
INLINE uint32_t fold(uint32_t x) { return (x & EACH_BYTE(15)) + (x >> 4 & EACH_BYTE(15)); }

INLINE void leaf(any_u32 *out, const any_u32 *t, const any_u32 *vector, int size) {
    uint32_t v[MAX_LEAF];
    UNROLL for (int j = 0; j < size; j++) v[j] = vector[j];
    _Pragma("GCC unroll 1") for (const any_u32 *end = t + size; t != end; t++) {
        uint32_t sum = 0, low = 0, high = 0, entry = t[0], next = t[1];
        UNROLL for (int j = 0; j < size; j++) {
            /* Each product is added one column later, when the multiplier has finished it. */
            uint32_t ahead = j + 1 < size ? t[j + 2] : 0;
            uint32_t new_high = pinned(high_half(entry, v[j]));
            uint32_t new_low = pinned(next * v[j]);
            if (j > 0)
                sum = pinned(sum + high + low);
            high = new_high;
            low = new_low;
            entry = next;
            next = ahead;
        }
        *out++ = fold(sum + high + low);
    }
}

NOINLINE void schoolbook(any_u32 *out, const any_u32 *t, const any_u32 *v, size_t size) {
    if (size == 8)
        leaf(out, t, v, 8);
    else if (size == 11)
        leaf(out, t, v, 11);
    else
        leaf(out, t, v, 13);
}

/* With T0, T1 and T2 the overlapping halves of t, the halves of the result are
 *
 *     T0 v0 + T1 v1 = (T0 + T1) v0 + T1 (v1 - v0),    T1 v0 + T2 v1 = (T1 + T2) v1 - T1 (v1 - v0).
 *
 * t has 2 * size words and v has `size`, all of digits. The bytes of out are at most 30. `work` has
 * room for 4 * size words. The recursion is at most five deep. */
static void karatsuba(any_u32 *out, const any_u32 *t, const any_u32 *v, size_t size,
                      any_u32 *work) {
    size_t m = size / 2;
    any_u32 *sums = work, *shared = work + 3 * m;
    for (size_t i = 0; i < m; i++) {
        uint32_t t0 = t[i], t1 = t[m + i], t2 = t[2 * m + i], t3 = t[3 * m + i];
        uint32_t v0 = v[i], v1 = v[m + i];
        sums[i] = digits(t0 + t1);
        sums[m + i] = digits(t1 + t2);
        sums[2 * m + i] = digits(t2 + t3);
        out[i] = digits(v1 + EACH_BYTE(3) - v0);
    }
    if (m <= MAX_LEAF) {
        schoolbook(shared, t + m, out, m);
        schoolbook(out, sums, v, m);
        schoolbook(out + m, sums + m, v + m, m);
    } else {
        karatsuba(shared, t + m, out, m, work + 4 * m);
        karatsuba(out, sums, v, m, work + 4 * m);
        karatsuba(out + m, sums + m, v + m, m, work + 4 * m);
    }
    for (size_t i = 0; i < m; i++) {
        uint32_t x = shared[i], first = out[i], second = out[m + i];
        out[i] = fold(first + x);
        out[m + i] = fold(second + 2 * x);
    }
}

/* Four ternary coefficients as digits. Their low bits are 0, 1 or 3, and 3 becomes 2. Whatever the
 * padding holds, the bytes stay below 3. */
INLINE uint32_t pack_word(const int16_t *a) {
    uint32_t first = ((const any_u32 *)a)[0] & 0x00030003;
    uint32_t second = ((const any_u32 *)a)[1] & 0x00030003;
    uint32_t x = ((first | first >> 8) & 0xffff) | (second | second >> 8) << 16;
    return x - (x >> 1 & EACH_BYTE(1));
}

/* Byte 4 * size + k of t becomes a[k mod n], for -n <= k < n. The rest of t and v is zero. */
NOINLINE void lay_out(any_u32 *t, any_u32 *v, const int16_t *a, const int16_t *b, size_t n,
                      size_t size) {
    size_t words = (n + 3) / 4;
    unsigned spare = 8 * (unsigned)(4 * words - n);
    any_u32 *upper = t + size, *lower = upper - words;
    for (size_t i = 0; i < size - words; i++)
        t[i] = upper[words + i] = v[i] = 0;

    uint32_t previous = 0;
    for (size_t i = 0; i < words; i++) {
        uint32_t x = pack_word(a + 4 * i);
        v[size - 1 - i] = pack_word(b + 4 * i);
        upper[i] = x;
        lower[i] = x << spare | previous >> 1 >> (31 - spare);
        previous = x;
    }
    upper[words - 1] &= ~0u >> spare;
    v[size - words] &= ~0u >> spare;
}

/* Multiplies what lay_out left at the start of the scratch space, 8 * size words in all. */
INLINE void multiply(int16_t *d, size_t n, any_u32 *t, size_t size) {
    any_u32 *v = t + 2 * size, *out = v + size;
    karatsuba(out, t, v, size, out + size);

    centring c = centring_mod3();
    const any_u8 *bytes = (const any_u8 *)out;
    for (size_t done = 0; done < n; done += BLOCK) {
        int32_t x[BLOCK];
        UNROLL for (int i = 0; i < BLOCK; i++) x[i] = bytes[done + i];
        centre_block(c, d + done, x);
    }
}

void soft_mul_ternary(int16_t *d, const int16_t *a, const int16_t *b, size_t n, void *scratch) {
    size_t size = 16 * SOFT_MUL_LEAF(n);
    any_u32 *t = scratch;
    lay_out(t, t + 2 * size, a, b, n, size);
    multiply(d, n, t, size);
}

/* The matrix is the cyclic one with a[k - 1] added to a[k] for k <= 0: see multiply_prime.c. */
void soft_prime_mul3(int16_t *d, const int16_t *a, const int16_t *b, size_t n, void *scratch) {
    size_t size = 16 * SOFT_MUL_LEAF(n);
    any_u32 *t = scratch;
    lay_out(t, t + 2 * size, a, b, n, size);
    uint32_t below = 0;
    for (size_t i = size - (n + 3) / 4; i < size; i++) {
        uint32_t x = t[i];
        t[i] = digits(x + (x << 8) + below);
        below = x >> 24;
    }
    t[size] = digits(t[size] + below);
    multiply(d, n, t, size);
    d[0] = (int16_t)centre(centring_mod3(), d[0] - d[n - 1] + a[n - 1] * b[n - 1]);
}
