/* Reset, exit and traps. The simulator watches for the labels halt, trap_entry and trapped. */

/* No address here is relative to gp, whose reach the linker misjudges in a nearly full RAM. */
    .option norelax

    .section .text.start, "ax"
    .globl _start
    .type _start, @function
_start:
    /* A reset may have cut a call short, and left its secrets in the registers and on the stack. */
    .irp n, 1, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17
    li x\n, 0
    .endr
    .irp n, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31
    li x\n, 0
    .endr
    la gp, __global_pointer$
    /* In two steps: a half-built address in sp would look like a stack overflow. */
    la t0, stack_top
    mv sp, t0
    la t0, trap_entry
    csrw mtvec, t0

    /* A freshly loaded image has an empty stack, which spares the simulator the time. */
    la t0, has_started
    lw t1, 0(t0)
    sw t0, 0(t0)
    beqz t1, 2f
    la t0, stack_limit
    mv t1, sp
1:  sw zero, -4(t1)
    addi t1, t1, -4
    bgtu t1, t0, 1b
2:
    /* From a pristine copy, so that a reset without a reload starts afresh. */
    la a0, data_start
    la a1, data_image
    la a2, data_end
    sub a2, a2, a0
    call memcpy
    la a0, bss_start
    li a1, 0
    la a2, bss_end
    sub a2, a2, a0
    call memset

    call platform_start
    call main
    tail exit
    .size _start, . - _start

    .text
/* a0 holds the exit status, and a1 the engine's. */
    .globl halt
    .type halt, @function
halt:
    j halt
    .size halt, . - halt

    .balign 4
    .globl trap_entry, trapped
    .type trap_entry, @function
trap_entry:
    csrr a0, mcause
    csrr a1, mepc
    csrr a2, mtval
trapped:
    la t0, stack_top
    mv sp, t0
    tail platform_report_trap
    .size trap_entry, . - trap_entry
