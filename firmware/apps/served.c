#include "apps/served.h"

#include "served_tables.h"

buffer served_buffers[MOST_BUFFERS];
uint32_t served_counts[MOST_OPERATIONS][2];

void served_lay_out(const served_scheme *scheme, unsigned used) {
    static _Alignas(32) uint8_t area[SERVED_BYTES];
    uint8_t *next = area;
    for (unsigned i = 0; i < MOST_BUFFERS; i++) {
        served_buffers[i] = (buffer){next, scheme->sizes[i]};
        if (used >> i & 1) {
            next += (scheme->sizes[i] + 31) / 32 * 32;
        }
    }
}

int served_run(const served_scheme *scheme, unsigned operations, coin_source source) {
    int count = 0;
    for (const operation *op = scheme->operations; operations != 0; op++, operations >>= 1) {
        if (operations & 1) {
            const operation_result result = op->run(op, served_buffers, source);
            if (result.status != 0) {
                return result.status < 0 ? result.status : -1;
            }
            served_counts[count][0] = result.cycles;
            served_counts[count++][1] = result.random_cycles;
        }
    }
    return count;
}
