/* The assembler macros, in both forms. */
    .include "engine.inc"

    .text
    .globl main
    .type main, @function
main:
    engine_ring_i 101, 2048
    engine_scale_add_i 3, 1, -2, 15, ENGINE_MODULUS_THREE
    engine_identify_i a0, ENGINE_PROPERTY_LANES
    engine_hash_init zero, zero
    engine_sync a1
    addi a0, a0, -32
    ret
    .size main, . - main
