/* A chain of SHA-512 digests, each the hash of the one before, for a sampler on the CPU. The engine
 * computes the next link while the CPU uses the last. Include it after ops.h.
 *
 * Between hash_chain_begin and hash_chain_end no other operation may run, and only
 * hash_chain_next may change the link.
 */
#pragma once

typedef union {
    uint8_t bytes[64];
    uint32_t words[16];
} chain_link;

OPERATION void hash_chain_begin(workspace *ws, const chain_link *link);
/* Replace the link by its hash. */
OPERATION void hash_chain_next(workspace *ws, chain_link *link);
OPERATION void hash_chain_end(workspace *ws);

#if defined(OFFLOAD_FULL) || defined(OFFLOAD_HASH)
/* The words cross in registers on every coupling. A DMA transfer would flush the data cache, and
 * the sampler's table with it. */
OPERATION void hash_chain_begin(workspace *ws, const chain_link *link) {
    hash_begin(ws, ENGINE_HASH_SHA512);
    engine_absorb(sizeof *link);
#pragma GCC unroll 8
    for (unsigned i = 0; i < 16; i += 2) {
        engine_put(link->words[i], link->words[i + 1]);
    }
    engine_squeeze(sizeof *link);
}

OPERATION void hash_chain_next(workspace *ws, chain_link *link) {
    chain_link next;
#pragma GCC unroll 16
    for (unsigned i = 0; i < 16; i++) {
        next.words[i] = engine_get();
    }
    hash_chain_begin(ws, &next);
    /* An instruction right behind a store would stall. */
    __asm__ volatile("" ::: "memory");
#pragma GCC unroll 16
    for (unsigned i = 0; i < 16; i++) {
        link->words[i] = next.words[i];
    }
}

/* The link that was asked for in vain still has to cross. */
OPERATION void hash_chain_end(workspace *ws) {
    (void)ws;
    for (unsigned i = 0; i < 16; i++) {
        engine_get();
    }
}
#else
OPERATION void hash_chain_begin(workspace *ws, const chain_link *link) { (void)ws, (void)link; }

OPERATION void hash_chain_next(workspace *ws, chain_link *link) {
    hash_begin(ws, ENGINE_HASH_SHA512);
    hash_absorb(ws, link->bytes, sizeof *link);
    hash_squeeze(ws, link->bytes, sizeof *link);
}

OPERATION void hash_chain_end(workspace *ws) { (void)ws; }
#endif
