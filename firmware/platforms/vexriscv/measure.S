/* platform_measure. The simulator profiles from call_starts to call_ends. */

    .text
    .globl platform_measure, call_starts, call_ends
    .type platform_measure, @function
platform_measure:
    addi sp, sp, -16
    sw ra, 0(sp)
    sw s0, 4(sp)
    sw s1, 8(sp)
    mv s1, a4
    .word 0x500F /* empty the data cache */
    fence.i
    /* Instructions already in the pipeline would start the count during the flush. */
    .rept 8
    nop
    .endr

    /* One cache line, so that the count includes no fetch of this code before the call. */
    .balign 32
call_starts:
    csrr s0, mcycle
    jalr a3
call_ends:
    csrr t0, mcycle
    sub t0, t0, s0
    sw t0, 0(s1)
    lw ra, 0(sp)
    lw s0, 4(sp)
    lw s1, 8(sp)
    addi sp, sp, 16
    ret
    .size platform_measure, . - platform_measure
