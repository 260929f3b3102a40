/* The Cortex-A53's registers and cache upkeep. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#define CACHE_LINE 64

#define REGISTER(address) (*(volatile uint32_t *)(address))

#define READ_SYSTEM_REGISTER(name)                                                                 \
    __extension__({                                                                                \
        uint64_t system_value;                                                                     \
        __asm__ volatile("isb\n mrs %0, " #name : "=r"(system_value) : : "memory");                \
        system_value;                                                                              \
    })

/* Write a line to DDR if it is dirty. A flush also drops it. Neither is done before a barrier. */
#define CLEAN_LINE(address) __asm__ volatile("dc cvac, %0" : : "r"(address) : "memory")
#define FLUSH_LINE(address) __asm__ volatile("dc civac, %0" : : "r"(address) : "memory")
#define BARRIER() __asm__ volatile("dsb sy" : : : "memory")

#define FOR_EACH_LINE(line, bytes, length)                                                         \
    for (uintptr_t line = (uintptr_t)(bytes) & -CACHE_LINE; line < (uintptr_t)(bytes) + (length);  \
         line += CACHE_LINE)

/* Stop without asking the engine, which may be what failed. */
_Noreturn void halt(int status, uint32_t engine_status);
