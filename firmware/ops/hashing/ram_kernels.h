/* Hashing by the software kernels, in software and at the level `mul`. Part of ops.h. */
#pragma once

/* Call the running hash's kernel. For a scheme with one kind of hash, the tests fold away. */
#define IS_RUNNING(kind)                                                                           \
    (OPS_HASHES == (kind) || (OPS_HASHES & (kind) && ws->running_hash == (kind)))
#define CALL_KERNEL(verb, bytes, length)                                                           \
    do {                                                                                           \
        void *context = &ws->state.hash;                                                           \
        if (IS_RUNNING(USES_KECCAK)) {                                                             \
            soft_sponge_##verb(context, bytes, length);                                            \
        } else if (IS_RUNNING(USES_SHA512)) {                                                      \
            soft_sha512_##verb(context, bytes, length);                                            \
        } else if (IS_RUNNING(USES_SHA256)) {                                                      \
            soft_sha256_##verb(context, bytes, length);                                            \
        } else if (IS_RUNNING(USES_AES)) {                                                         \
            soft_aes_ctr_##verb(context, bytes, length);                                           \
        } else if (IS_RUNNING(USES_MGF1)) {                                                        \
            soft_mgf1_##verb(context, bytes, length);                                              \
        }                                                                                          \
    } while (0)

OPERATION void begin_mgf1(workspace *ws, unsigned function) {
    const bool is_sha1 = function <= ENGINE_HASH_SHA1_MGF1_BLOCKS;
    const bool in_blocks =
        function == (is_sha1 ? ENGINE_HASH_SHA1_MGF1_BLOCKS : ENGINE_HASH_SHA256_MGF1_BLOCKS);
    ws->running_hash = USES_MGF1;
    soft_mgf1_init((void *)&ws->state.hash,
                   is_sha1 ? &soft_sha1_compression : &soft_sha256_compression, in_blocks);
}

OPERATION void hash_begin(workspace *ws, unsigned function) {
#if OPS_HASHES & USES_MGF1
    if (ENGINE_HASH_SHA1_MGF1 <= function && function <= ENGINE_HASH_SHA256_MGF1_BLOCKS) {
        begin_mgf1(ws, function);
        return;
    }
#endif
    static const uint8_t rates[] = ENGINE_SPONGE_RATES, paddings[] = ENGINE_SPONGE_PADDINGS;
    const unsigned kind = function == ENGINE_HASH_SHA512       ? USES_SHA512
                          : function == ENGINE_HASH_SHA256     ? USES_SHA256
                          : function == ENGINE_HASH_AES256_CTR ? USES_AES
                                                               : USES_KECCAK;
    void *context = &ws->state.hash;
    ws->running_hash = kind;
    switch (kind & OPS_HASHES) {
    case USES_KECCAK:
        soft_sponge_init(context, rates[function], paddings[function]);
        break;
    case USES_SHA512:
        soft_sha512_init(context);
        break;
    case USES_SHA256:
        soft_sha256_init(context);
        break;
    case USES_AES:
        soft_aes_ctr_init(context);
        break;
    default:
        __builtin_trap();
    }
}

OPERATION void hash_absorb(workspace *ws, const uint8_t *in, size_t length) {
    CALL_KERNEL(absorb, in, length);
}

OPERATION void hash_absorb_short(workspace *ws, const uint8_t *in, size_t length) {
    hash_absorb(ws, in, length);
}

OPERATION void hash_absorb_number(workspace *ws, uint32_t number, size_t length) {
    /* Every CPU that runs this is little-endian. */
    hash_absorb(ws, (const uint8_t *)&number, length);
}

OPERATION void hash_absorb_seed(workspace *ws, const public_seed *seed, uint32_t number,
                                size_t length) {
    hash_absorb(ws, seed->bytes, sizeof *seed);
    hash_absorb_number(ws, number, length);
}

OPERATION void hash_squeeze(workspace *ws, uint8_t *out, size_t length) {
    CALL_KERNEL(squeeze, out, length);
}
