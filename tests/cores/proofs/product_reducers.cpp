// Every input of one reducer of circuits.product_reducers, against integer arithmetic. The
// arguments are "barrett" or "montgomery", the modulus and the latency. It prints the number of
// cases and of wrong results.
#include <cstdio>
#include <cstdlib>
#include <string>

#include "Vtop.h"

int main(int, char **arguments) {
    const bool is_barrett = std::string(arguments[1]) == "barrett";
    const int64_t p = atoi(arguments[2]), latency = atoi(arguments[3]);
    Vtop top;
    const auto tick = [&top] {
        for (int level : {0, 1}) {
            top.clock = level;
            top.eval();
        }
    };
    top.modulus = p;
    for (int cycle = 0; cycle < 32; cycle++) {
        top.start = cycle == 0;
        top.prepare = cycle >= 1 && cycle <= 16;
        tick();
    }

    // Every pair of residues; or every difference of two products of numbers between -p and p.
    const int64_t largest_total = 2 * (p - 1) * (p - 1);
    const int64_t cases = is_barrett ? p * p : 2 * largest_total + 1;
    int64_t wrong = 0;
    for (int64_t i = 0; i < cases + latency - 1; i++) {
        if (is_barrett) {
            top.left_factor = i / p;
            top.right_factor = i % p;
        } else {
            top.total_low = (i - largest_total) & 0x3FFF;
            top.total_high = (i - largest_total) >> 14;
        }
        tick();
        const int64_t due = i - latency + 1, result = int16_t(top.montgomery_result);
        if (due >= 0 && is_barrett) {
            wrong += top.barrett_result != due / p * (due % p) % p;
        } else if (due >= 0) {
            wrong += llabs(result) >= p || (result * 65536 - (due - largest_total)) % p != 0;
        }
    }
    printf("%lld %lld\n", (long long)cases, (long long)wrong);
}
