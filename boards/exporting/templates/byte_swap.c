/* GCC calls this for __builtin_bswap32, and LiteX's part of compiler-rt lacks it. */
#include <stdint.h>

__attribute__((weak)) uint32_t __bswapsi2(uint32_t word) {
    uint32_t halves = word << 16 | word >> 16;
    /* Without this barrier, the compiler may recognise the idiom and call this very function. */
    __asm__("" : "+r"(halves));
    return (halves & 0x00FF00FF) << 8 | (halves >> 8 & 0x00FF00FF);
}
