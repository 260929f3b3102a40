/* radix.h at the level `full`. Part of ops.h.
 *
 * A pass cannot write the register that it reads, so the passes alternate between the polynomial's
 * own register and the spare one. XOR with both turns either into the other.
 */
#pragma once

OPERATION void begin_pass(const radix_pass *pass) {
    ops_make_room();
    ring_part(pass->count < 2 ? 2 : pass->count);
    engine_radix(pass->last_digits, pass->last_bytes, pass->radix, pass->last_radix);
}

/* Undo the passes from the last to the first. This is not inlined, so that a call's second decoding
 * finds the code in the cache. */
__attribute__((noinline, unused)) static void split_passes(poly d, const uint8_t *in,
                                                           const radix_code *code) {
    poly to = code->pass_count % 2 ? d : SPARE_REGISTER;
    bool heads = false;
    in += code->length;
    for (const radix_pass *pass = code->passes + code->pass_count; pass != code->passes;) {
        const poly from = to ^ d ^ SPARE_REGISTER;
        begin_pass(--pass);
        engine_split(to, from, pass->digits, pass->bytes, heads, ENGINE_PORT_CPU, pass->groups,
                     pass->length);
        transfer_in(in -= pass->length, pass->length);
        to = from;
        heads = true;
    }
    ring_whole();
}

/* The bytes go to `out`, or are compared with `expected`; the other pointer is NULL. */
OPERATION void merge_passes(uint8_t *out, const uint8_t *expected, unsigned port, poly a,
                            const radix_code *code) {
    poly from = a;
    size_t done = 0;
    for (const radix_pass *pass = code->passes; pass != code->passes + code->pass_count; pass++) {
        const poly to = from ^ a ^ SPARE_REGISTER;
        begin_pass(pass);
        engine_merge(to, from, pass->digits, pass->bytes, port, pass->groups, pass->length);
        if (port == ENGINE_PORT_CPU) {
            transfer_out(out + done, pass->length);
        } else {
            transfer_in(expected + done, pass->length);
        }
        done += pass->length;
        from = to;
    }
    ring_whole();
}

OPERATION void poly_decode(poly d, const uint8_t *in, const radix_code *code) {
    split_passes(d, in, code);
}

OPERATION void poly_encode(workspace *ws, uint8_t *out, poly a, const radix_code *code) {
    (void)ws;
    merge_passes(out, NULL, ENGINE_PORT_CPU, a, code);
}

OPERATION void require_encoded(workspace *ws, const uint8_t *expected, poly a,
                               const radix_code *code) {
    (void)ws;
    merge_passes(NULL, expected, ENGINE_PORT_COMPARE, a, code);
}
