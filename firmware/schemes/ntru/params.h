/* Round 3 NTRU. The catalogue defines NTRU_N, NTRU_LOG_Q, and NTRU_HRSS as 1 or 0. */
#pragma once

#define RING_N NTRU_N
#define RING_Q (1 << NTRU_LOG_Q)

/* Encodings and samplers leave out the last coefficient. */
#define COUNT (NTRU_N - 1)
#define TERNARY_BYTES TRIT_BYTES(COUNT)
#define PACKED_BYTES FIELD_BYTES(COUNT, NTRU_LOG_Q)
#define KEY_BYTES 32

/* HPS has q/8 - 2 non-zero coefficients in g and m, half of each sign. */
#define HALF_WEIGHT (RING_Q / 16 - 1)
/* One byte a coefficient for the first polynomial; for the second, a byte or a 30-bit key. */
#define SAMPLE_BYTES (COUNT + (NTRU_HRSS ? COUNT : FIELD_BYTES(COUNT, 30)))

/* The secret key is f, 1/f modulo 3, 1/h modulo q, and the rejection key. */
#define SK_F 0
#define SK_F_INVERSE (SK_F + TERNARY_BYTES)
#define SK_H_INVERSE (SK_F_INVERSE + TERNARY_BYTES)
#define SK_REJECTION_KEY (SK_H_INVERSE + PACKED_BYTES)

#define OPS_POLYS 7
#define OPS_COINS SAMPLE_BYTES
