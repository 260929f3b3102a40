/* cSHAKE and TupleHash of SP 800-185, on the running hash. Include it after ops.h.
 *
 * `function` is ENGINE_HASH_CSHAKE128 or ENGINE_HASH_CSHAKE256. Lengths are in bytes, below 2^16.
 * A tuple is tuple_begin, an entry for each string, tuple_end, and then any squeezing.
 */
#pragma once

#include "ops/hashing/tuple_sponge.h"
#include "ops/ops.h"

/* The length to give tuple_end for TupleHashXOF. */
#define TUPLE_ENDLESS 0

/* The bytes in the shortest big-endian form of a number below 2^24. */
OPERATION size_t number_bytes(uint32_t number) { return 1 + (number > 0xff) + (number > 0xffff); }

/* That form, with its first byte lowest. */
OPERATION uint32_t big_endian(uint32_t number) {
    const uint32_t swapped = number >> 16 | (number & 0xff00) | (number & 0xff) << 16;
    return swapped >> 8 * (3 - number_bytes(number));
}

/* left_encode. Returns the bytes absorbed. */
OPERATION size_t absorb_left(workspace *ws, uint32_t number) {
    const size_t bytes = number_bytes(number);
    hash_absorb_number(ws, big_endian(number) << 8 | bytes, bytes + 1);
    return bytes + 1;
}

/* Begin an entry whose bytes the caller absorbs. */
OPERATION void tuple_open(workspace *ws, size_t length) { absorb_left(ws, 8 * length); }

OPERATION void tuple_add(workspace *ws, const void *bytes, size_t length) {
    tuple_open(ws, length);
    if (length) {
        hash_absorb(ws, bytes, length);
    }
}

/* `length` is that of the whole output. */
OPERATION void tuple_end(workspace *ws, size_t length) {
    const size_t bytes = number_bytes(8 * length);
    hash_absorb_number(ws, big_endian(8 * length) | bytes << 8 * bytes, bytes + 1);
}

OPERATION size_t cshake_rate(unsigned function) {
    static const uint8_t rates[] = ENGINE_SPONGE_RATES;
    return rates[function];
}

/* With an empty name and customisation, cSHAKE is SHAKE. */
OPERATION void cshake_begin(workspace *ws, unsigned function, const void *name, size_t name_length,
                            const void *custom, size_t custom_length) {
    _Alignas(4) static const uint8_t zeros[168];
    if (name_length + custom_length == 0) {
        const bool is_128 = function == ENGINE_HASH_CSHAKE128;
        hash_begin(ws, is_128 ? ENGINE_HASH_SHAKE128 : ENGINE_HASH_SHAKE256);
        return;
    }
    const size_t rate = cshake_rate(function);
    hash_begin(ws, function);
    size_t used = absorb_left(ws, rate);
    tuple_add(ws, name, name_length);
    tuple_add(ws, custom, custom_length);
    used += 2 + number_bytes(8 * name_length) + name_length;
    used += number_bytes(8 * custom_length) + custom_length;
    while (used > rate) {
        used -= rate;
    }
    if (used < rate) {
        hash_absorb(ws, zeros, rate - used);
    }
}

OPERATION void tuple_begin_customised(workspace *ws, unsigned function, const void *custom,
                                      size_t custom_length) {
    cshake_begin(ws, function, "TupleHash", 9, custom, custom_length);
}

/* With no customisation the first block is a constant, and so is the state that it leads to. */
OPERATION void tuple_begin(workspace *ws, unsigned function) {
    hash_begin(ws, function);
#if defined(OFFLOAD_FULL) || defined(OFFLOAD_HASH)
    /* left_encode(rate), 01 48 "TupleHash", 01 00, and zeros. */
    const size_t rate = cshake_rate(function);
    engine_absorb_number(0x48010001 | rate << 8, 4);
    engine_absorb_number(0x6c707554, 4);
    engine_absorb_number(0x73614865, 4);
    engine_absorb_number(0x00000168, rate - 12);
#else
    soft_sponge_skip_tuple_block(&ws->state.hash.sponge);
#endif
}
