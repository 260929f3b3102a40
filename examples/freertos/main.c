/* Two tasks share the engine, while a third must run every millisecond. Start it with run.py. */
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

#include "FreeRTOS.h"
#include "semphr.h"
#include "task.h"

#include "call/hooks.h"
#include "library/generator.h"
#include "library/sha3.h"
#include "platforms/platform.h"
#include "schemes.h"
#include "tick.h"

#define STACK_WORDS 3072
#define KEY_PAIRS 2

/* The hooks are all that the library needs to know of FreeRTOS. */
static SemaphoreHandle_t engine;
int kemsoc_lock(void) { return xSemaphoreTake(engine, portMAX_DELAY) != pdTRUE; }
void kemsoc_yield(void) { taskYIELD(); }

void kemsoc_unlock(void) {
    xSemaphoreGive(engine);
    /* Without a yield, this task would take the mutex again ahead of one of equal priority. */
    taskYIELD();
}

/* A product reads its source of true randomness here. These constants are for the example only. */
static int entropy(uint8_t *out, size_t length) {
    memset(out, 0x42, length);
    return 0;
}

int randombytes(uint8_t *out, size_t length) { return kemsoc_random(out, length); }

static uint8_t keys_digest[32], shared_secret[ML_KEM_768_CRYPTO_BYTES];
static volatile bool has_keys;
static volatile unsigned exchanges, idle_turns;

static void expect_zero(int status) {
    if (status != 0) {
        printf("a call returned %d\n", status);
        exit(1);
    }
}

static void make_keys(void *unused) {
    (void)unused;
    static uint8_t pk[SNTRUP761_CRYPTO_PUBLICKEYBYTES], sk[SNTRUP761_CRYPTO_SECRETKEYBYTES];
    kemsoc_sha3_context all_keys;
    kemsoc_sha3_256_init(&all_keys);
    expect_zero(kemsoc_random_seed(entropy));
    for (int i = 0; i < KEY_PAIRS; i++) {
        expect_zero(sntrup761_crypto_kem_keypair(pk, sk));
        expect_zero(kemsoc_sha3_update(&all_keys, pk, sizeof pk));
    }
    expect_zero(kemsoc_sha3_final(&all_keys, keys_digest));
    has_keys = true;
    vTaskSuspend(NULL);
}

static void exchange_keys(void *unused) {
    (void)unused;
    static uint8_t pk[ML_KEM_768_CRYPTO_PUBLICKEYBYTES], sk[ML_KEM_768_CRYPTO_SECRETKEYBYTES];
    static uint8_t ct[ML_KEM_768_CRYPTO_CIPHERTEXTBYTES], sent[sizeof shared_secret];
    /* Fixed coins keep both tasks' answers the same however they take turns. */
    static const uint8_t coins[ML_KEM_768_CRYPTO_KEYPAIRCOINBYTES] = {1};
    for (;; exchanges++) {
        expect_zero(ml_kem_768_crypto_kem_keypair_derand(pk, sk, coins));
        expect_zero(ml_kem_768_crypto_kem_enc_derand(ct, sent, pk, coins));
        expect_zero(ml_kem_768_crypto_kem_dec(shared_secret, ct, sk));
        expect_zero(memcmp(sent, shared_secret, sizeof sent));
    }
}

static void print_bytes(const char *name, const uint8_t *bytes) {
    printf("%s: ", name);
    for (int i = 0; i < 32; i++) {
        printf("%02x", bytes[i]);
    }
    puts("");
}

static void keep_deadline(void *unused) {
    (void)unused;
    TickType_t tick = 0;
    unsigned worst = 0;
    while (!has_keys || exchanges == 0) {
        xTaskDelayUntil(&tick, 1);
        const unsigned latency = platform_cycles() - cycle_of_tick(tick);
        worst = latency > worst ? latency : worst;
    }
    taskDISABLE_INTERRUPTS();
    print_bytes("sntrup761 keys", keys_digest);
    print_bytes("ml-kem-768 secret", shared_secret);
    printf("exchanges: %u\nidle turns: %u\n", exchanges, idle_turns);
    printf("deadlines: %u\nworst latency in cycles: %u\n", (unsigned)tick, worst);
    exit(worst >= configCPU_CLOCK_HZ / configTICK_RATE_HZ);
}

/* The idle task has the priority of the engine's users, and so runs when they yield. */
void vApplicationIdleHook(void) { idle_turns++; }

int main(void) {
    static StaticSemaphore_t mutex;
    static StaticTask_t tasks[3];
    static StackType_t stacks[3][STACK_WORDS];
    engine = xSemaphoreCreateMutexStatic(&mutex);
    xTaskCreateStatic(make_keys, "keys", STACK_WORDS, NULL, 0, stacks[0], &tasks[0]);
    xTaskCreateStatic(exchange_keys, "exchange", STACK_WORDS, NULL, 0, stacks[1], &tasks[1]);
    xTaskCreateStatic(keep_deadline, "deadline", STACK_WORDS, NULL, 1, stacks[2], &tasks[2]);
    vTaskStartScheduler();
}
