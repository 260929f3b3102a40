/* platform_measure. The simulator profiles from call_starts to call_ends, and sees a label only
 * where a basic block begins. */

    .text
    .globl platform_measure, call_starts, call_ends
    .type platform_measure, %function
platform_measure:
    stp x29, x30, [sp, -32]!
    stp x19, x20, [sp, 16]
    mov x20, x4
    isb
    b call_starts
call_starts:
    mrs x19, pmccntr_el0
    blr x3
call_ends:
    mrs x1, pmccntr_el0
    sub x1, x1, x19
    str w1, [x20]
    ldp x19, x20, [sp, 16]
    ldp x29, x30, [sp], 32
    ret
    .size platform_measure, . - platform_measure
