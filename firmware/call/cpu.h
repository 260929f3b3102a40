/* What a call needs of the CPU: a test-and-set, the stack pointer and enabling the CFU. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* The bit MIE of mstatus. */
#define CPU_INTERRUPTS_ENABLED 8

#if defined(__riscv) && __riscv_xlen == 32 && !defined(KEMSOC_IS_PORTED)

/* The CSR instructions are spelt out, so that an exported library's -march needs no zicsr. */
#define CPU_MSTATUS "0x300"
#define CPU_INTERRUPT_MASK "0xBC0 - 0x1000"
#define CPU_CFU_ENABLED 0x80000000u

/* The VexRiscv has no atomic instructions, so this holds off interrupts for a moment. It stores
 * CPU_INTERRUPTS_ENABLED or 0 in `interrupts`, and returns what the flag was. */
static inline bool cpu_test_and_set(uint32_t *flag, uint32_t *interrupts) {
    uint32_t status;
    __asm__ volatile(".insn i 0x73, 7, %0, x8, " CPU_MSTATUS : "=r"(status) : : "memory");
    const uint32_t before = *flag;
    *flag = 1;
    *interrupts = status & CPU_INTERRUPTS_ENABLED;
    __asm__ volatile(".insn i 0x73, 2, x0, %0, " CPU_MSTATUS : : "r"(*interrupts) : "memory");
    return before;
}

/* The CFU's enable bit shares a CSR with LiteX's interrupt mask, so irq_setmask clears it. */
static inline void cpu_enable_cfu(void) {
    __asm__ volatile(".insn i 0x73, 2, x0, %0, " CPU_INTERRUPT_MASK : : "r"(CPU_CFU_ENABLED));
}

/* A custom instruction among the four after cpu_enable_cfu would still trap. */
static inline void cpu_await_cfu(void) { __asm__ volatile("nop\n nop\n nop\n nop"); }

#else

#ifdef KEMSOC_IS_PORTED
/* A library that was exported for a bus has this from its porting header. */
bool cpu_test_and_set(uint32_t *flag, uint32_t *interrupts);
#else
static inline bool cpu_test_and_set(uint32_t *flag, uint32_t *interrupts) {
    *interrupts = 0;
    return __atomic_exchange_n(flag, 1, __ATOMIC_ACQUIRE);
}
#endif

static inline void cpu_enable_cfu(void) {}
static inline void cpu_await_cfu(void) {}

#endif

static inline uintptr_t cpu_stack_pointer(void) {
    uintptr_t address;
#if defined(__riscv)
    __asm__ volatile("mv %0, sp" : "=r"(address));
#elif defined(__aarch64__)
    __asm__ volatile("mov %0, sp" : "=r"(address));
#else
    address = (uintptr_t)__builtin_frame_address(0);
#endif
    return address;
}
