/* Measure the parameters of the Zynq's time model, and print them as `--calibration` reads them.
 * The bus's clock, which the design sets, is the yardstick. */
#include <stdio.h>
#include <string.h>

#include "engine.h"
#include "links/zynq/channel.h"
#include "ops/codec/sort.h"
#include "ops/common/poly.h"
#include "ops/hashing/keccak.h"

#define N 701
#define TRIALS 16
#define ACCESSES 64
#define LINES 32
#define CLOCK_CYCLES 200000
#define BUS_MHZ (BUS_HZ / 1e6)

typedef struct {
    double least, sum, most;
    unsigned count;
} spread;

typedef struct {
    uint64_t cycles;
    uint32_t instructions;
} work;

static _Alignas(CACHE_LINE) uint8_t buffer[LINES * CACHE_LINE];
static _Alignas(8) int16_t polys[3][SOFT_PADDED(N)];
static uint32_t scratch[SOFT_MUL_SCRATCH(N) / 4];
static uint64_t lanes[25];
static double cpu_mhz, cycles_per_instruction;

static void note(spread *s, double value) {
    value = value < 0 ? 0 : value;
    s->least = s->count == 0 || value < s->least ? value : s->least;
    s->most = value > s->most ? value : s->most;
    s->sum += value;
    s->count++;
}

static void print_number(double value) {
    const unsigned long thousandths = value * 1000 + 0.5;
    printf(" %lu.%03lu", thousandths / 1000, thousandths % 1000);
}

static void print_value(const char *name, double value) {
    printf("%s =", name);
    print_number(value);
    putchar('\n');
}

static void print_spread(const char *name, const spread *s) {
    printf("%s =", name);
    print_number(s->least);
    print_number(s->sum / s->count);
    print_number(s->most);
    putchar('\n');
}

__attribute__((noinline)) static work measure(void (*task)(void)) {
    BARRIER();
    const uint32_t instructions = READ_SYSTEM_REGISTER(pmevcntr0_el0);
    const uint64_t cycles = READ_SYSTEM_REGISTER(pmccntr_el0);
    task();
    const uint64_t end = READ_SYSTEM_REGISTER(pmccntr_el0);
    return (work){end - cycles, READ_SYSTEM_REGISTER(pmevcntr0_el0) - instructions};
}

/* The time that a task takes beyond its instructions, which the model counts separately. */
static double extra_ns(void (*task)(void)) {
    const work done = measure(task);
    return (done.cycles - done.instructions * cycles_per_instruction) * 1000 / cpu_mhz;
}

static void measure_clocks(void) {
    uint32_t bus[2], engine[2];
    uint64_t cpu[2];
    for (unsigned i = 0; i < 2; i++) {
        while (i == 1 && REGISTER(TIMER_BUS_CYCLES) - bus[0] < CLOCK_CYCLES) {
        }
        bus[i] = REGISTER(TIMER_BUS_CYCLES);
        engine[i] = REGISTER(TIMER_ENGINE_CYCLES);
        cpu[i] = READ_SYSTEM_REGISTER(pmccntr_el0);
    }
    const double microseconds = (bus[1] - bus[0]) / BUS_MHZ;
    cpu_mhz = (cpu[1] - cpu[0]) / microseconds;
    print_value("cpu_mhz", cpu_mhz);
    print_value("bus_mhz", BUS_MHZ);
    print_value("engine_mhz", (engine[1] - engine[0]) / microseconds);
}

static void multiply(void) { soft_mul(polys[0], polys[1], polys[2], N, 8192, scratch); }
static void invert(void) { soft_invert(polys[0], polys[1], N, 3, scratch); }
static void sort(void) { soft_sort(scratch, N); }

static void permute(void) {
    for (unsigned i = 0; i < 16; i++) {
        soft_keccak_f(lanes);
    }
}

/* The schemes' own kernels, each first with cold caches and then with warm ones. */
static void measure_instructions(void) {
    static void (*const kernels[])(void) = {multiply, invert, sort, permute};
    spread s = {0};
    for (unsigned i = 0; i < 2 * sizeof kernels / sizeof *kernels; i++) {
        const work done = measure(kernels[i / 2]);
        note(&s, (double)done.cycles / done.instructions);
    }
    cycles_per_instruction = s.sum / s.count;
    print_spread("cycles_per_instruction", &s);
}

static void read_registers(void) {
    for (unsigned i = 0; i < ACCESSES; i++) {
        (void)REGISTER(DMA_SEND + DMA_STATUS);
    }
}

/* These set rs1 and issue nothing. The read waits for those that were posted. */
static void write_registers(void) {
    for (unsigned i = 0; i < ACCESSES; i++) {
        REGISTER(ENGINE_BASE) = 0;
    }
    (void)REGISTER(DMA_SEND + DMA_STATUS);
}

static void measure_registers(void) {
    spread reads = {0}, writes = {0};
    for (unsigned trial = 0; trial < TRIALS; trial++) {
        const double read = extra_ns(read_registers) / ACCESSES;
        note(&reads, read);
        note(&writes, (extra_ns(write_registers) - read) / ACCESSES);
    }
    print_spread("register_read_ns", &reads);
    print_spread("register_write_ns", &writes);
}

static void flush_then_wait(void) {
    FOR_EACH_LINE(line, buffer, sizeof buffer) { FLUSH_LINE(line); }
    BARRIER();
}

static void flush_and_wait_by_line(void) {
    FOR_EACH_LINE(line, buffer, sizeof buffer) {
        FLUSH_LINE(line);
        BARRIER();
    }
}

static double flush_ns(void (*flush)(void), bool dirty) {
    memset(buffer, 1, sizeof buffer);
    if (!dirty) {
        FOR_EACH_LINE(line, buffer, sizeof buffer) { CLEAN_LINE(line); }
    }
    return extra_ns(flush);
}

/* Drivers meet dirty lines and clean ones about equally often. */
static void measure_cache(void) {
    spread lines = {0}, barriers = {0};
    for (unsigned trial = 0; trial < TRIALS; trial++) {
        const double once = flush_ns(flush_then_wait, trial % 2);
        const double barrier = (flush_ns(flush_and_wait_by_line, trial % 2) - once) / (LINES - 1);
        note(&barriers, barrier);
        note(&lines, (once - barrier) / LINES);
    }
    print_spread("cache_operation_ns", &lines);
    print_spread("barrier_ns", &barriers);
}

/* Transfers of one word, for which the timer counts the cycles that the memory took. */
static void measure_latency(void) {
    spread reads = {0}, writes = {0};
    engine_ring(8, 1 << 16);
    for (unsigned trial = 0; trial < TRIALS; trial++) {
        uint8_t *const word = buffer + CACHE_LINE * trial;
        const uint32_t read = REGISTER(TIMER_READ_WAITS), written = REGISTER(TIMER_WRITE_WAITS);
        engine_load(0, ENGINE_FORMAT_BITS, 16, ENGINE_PORT_CPU, 4, 8);
        dma_send(word, 8);
        engine_store(0, ENGINE_FORMAT_BITS, 16, ENGINE_PORT_CPU, 4, 8);
        dma_receive(word, 8);
        note(&reads, (REGISTER(TIMER_READ_WAITS) - read) * 1000.0 / BUS_MHZ);
        note(&writes, (REGISTER(TIMER_WRITE_WAITS) - written) * 1000.0 / BUS_MHZ);
    }
    print_spread("dma_read_latency_ns", &reads);
    print_spread("dma_write_latency_ns", &writes);
}

int main(void) {
    puts("\n# kemsoc calibration");
    puts("# Three numbers are the least, the mean and the most.");
    measure_clocks();
    measure_instructions();
    measure_registers();
    measure_cache();
    measure_latency();
    puts("# end");
    return 0;
}
