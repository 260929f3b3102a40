/* From reset or a boot loader, at any exception level, to main at EL1 with the MMU and caches on.
 * The simulator watches for the label halt. */

#define SCR_RW_AND_RESERVED 0x430
#define MDCR_COUNT_IN_SECURE_STATE (1 << 17)
#define CPUECTLR_SMPEN (1 << 6)
#define CPUACTLR_ENDCCASCI (1 << 44)
#define EL1_WITH_ALL_MASKED 0x3C5
#define SCTLR_RESERVED 0x30D00800
#define SCTLR_MMU_AND_CACHES (1 << 0 | 1 << 2 | 1 << 12)
/* 32-bit addresses in 4 KiB granules, cached table walks, and no upper half. */
#define TCR (32 | 1 << 8 | 1 << 10 | 3 << 12 | 1 << 23 | 2 << 30)
/* Attribute 0 is write-back memory, and 1 is Device-nGnRE, whose writes may be posted. */
#define MAIR 0x04FF
#define MEMORY_BLOCK (1 | 3 << 8 | 1 << 10)
#define DEVICE_BLOCK (1 | 1 << 2 | 1 << 10 | 3 << 53)
#define EVENT_INSTRUCTION_RETIRED 8

    .section .text.start, "ax"
    .globl _start
    .type _start, %function
_start:
    mrs x0, mpidr_el1
    tst x0, 0xFF
    b.ne park
    adr x1, at_el1
    mov x2, EL1_WITH_ALL_MASKED
    mrs x0, currentel
    cmp x0, 2 << 2
    b.lo at_el1
    b.eq at_el2

    msr cptr_el3, xzr
    mov x0, SCR_RW_AND_RESERVED
    msr scr_el3, x0
    mov x0, MDCR_COUNT_IN_SECURE_STATE
    msr mdcr_el3, x0
    /* The A53 must take part in coherency before its caches are on. */
    mrs x0, s3_1_c15_c2_1
    orr x0, x0, CPUECTLR_SMPEN
    msr s3_1_c15_c2_1, x0
    /* Erratum 855873: an eviction can overtake a cache clean, and the DMA would read old data.
     * This bit makes each clean also invalidate. Below EL3, setting it is the boot loader's job. */
    mrs x0, s3_1_c15_c2_0
    orr x0, x0, CPUACTLR_ENDCCASCI
    msr s3_1_c15_c2_0, x0
    ldr x0, =SCTLR_RESERVED
    msr sctlr_el1, x0
    msr elr_el3, x1
    msr spsr_el3, x2
    eret

at_el2:
    mov x0, 1 << 31
    msr hcr_el2, x0
    ldr x0, =SCTLR_RESERVED
    msr sctlr_el1, x0
    msr elr_el2, x1
    msr spsr_el2, x2
    eret

at_el1:
    ldr x0, =stack_top
    mov sp, x0
    adr x0, vectors
    msr vbar_el1, x0
    mov x0, 3 << 20 /* the compiler uses the vector registers */
    msr cpacr_el1, x0

    mov x0, MAIR
    msr mair_el1, x0
    ldr x0, =TCR
    msr tcr_el1, x0
    ldr x0, =translation_table
    msr ttbr0_el1, x0
    tlbi vmalle1
    ic iallu
    dsb sy
    isb
    ldr x0, =SCTLR_RESERVED | SCTLR_MMU_AND_CACHES
    msr sctlr_el1, x0
    isb
    /* A store that the logic refuses arrives later, as an SError. */
    msr daifclr, 4

    /* Count cycles in 64 bits, and instructions in counter 0. */
    msr pmccfiltr_el0, xzr
    mov x0, EVENT_INSTRUCTION_RETIRED
    msr pmevtyper0_el0, x0
    ldr x0, =1 << 31 | 1
    msr pmcntenset_el0, x0
    mov x0, 1 << 6 | 1
    msr pmcr_el0, x0
    isb

    ldr x0, =bss_start
    mov x1, 0
    ldr x2, =bss_end
    sub x2, x2, x0
    bl memset
    bl platform_start
    bl main
    b exit
    .size _start, . - _start

    .text
/* w0 holds the exit status, and w1 the engine's. */
    .globl halt
    .type halt, %function
halt:
park:
    wfi
    b park
    .size halt, . - halt

    .balign 2048
    .type vectors, %function
vectors:
    .rept 16
    .balign 128
    ldr x0, =stack_top
    mov sp, x0
    mrs x0, esr_el1
    mrs x1, elr_el1
    mrs x2, far_el1
    b platform_report_trap
    .endr
    .size vectors, . - vectors

/* A gibibyte an entry. The first is left out, so that a null pointer traps. */
    .section .rodata.translation_table, "a"
    .balign 4096
translation_table:
    .quad 0
    .quad 0x40000000 | MEMORY_BLOCK
    .quad 0x80000000 | DEVICE_BLOCK
    .quad 0xC0000000 | DEVICE_BLOCK
