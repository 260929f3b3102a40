#include "apps/operation.h"

#include <stdbool.h>

#include "platforms/platform.h"
#include "random/known_answer.h"

/* Draw the coins of an operation that tries again `retries` times, and return their length. If
 * they do not fit, that is more than the buffer's. */
static size_t draw_coins(const operation *op, unsigned retries, const buffer *coins) {
    size_t length = 0;
    for (unsigned i = 0; op->draws[i] != 0;) {
        uint8_t *const next = coins->bytes + length;
        length += op->draws[i];
        if (length > coins->length) {
            break;
        }
        randombytes(next, op->draws[i]);
        if (++i == op->redraws && retries > 0) {
            retries--;
            i = 0;
        }
    }
    return length;
}

/* Only running an operation shows how often it tries again. So a call that runs out of coins is
 * measured again, from the same state of the generator and with the coins of one more attempt. */
operation_result operation_measure(const operation *op, buffer *buffers, coin_source source,
                                   const measured_call *call) {
    /* This is not on the stack, which must hold nothing that depends on a secret. */
    static drbg saved;
    const buffer *const coins = &buffers[op->coins];
    const bool draws = op->draws && source != COINS_GIVEN;
    operation_result result = {0};
    saved = *randombytes_generator();
    for (;; result.retries++) {
        if (op->draws) {
            const uint32_t start = platform_cycles();
            const size_t length = draws ? draw_coins(op, result.retries, coins) : coins->length;
            if (length > coins->length) {
                return (operation_result){.status = OPERATION_OUT_OF_COINS};
            }
            random_supply(coins->bytes, length);
            if (op->prepare) {
                op->prepare(op->number);
            }
            result.random_cycles = draws ? (uint32_t)platform_cycles() - start : 0;
        }
        result.status = platform_measure(call->arguments[0], call->arguments[1], call->arguments[2],
                                         call->function, &result.cycles);
        if (!draws || !op->redraws || result.status != 0 || !random_supply_fell_short()) {
            return result;
        }
        *randombytes_generator() = saved;
    }
}

operation_result run_directly(const operation *op, buffer *buffers, coin_source source) {
    const uint8_t *const at = op->arguments;
    const measured_call call = {op->function,
                                {buffers[at[0]].bytes, buffers[at[1]].bytes, buffers[at[2]].bytes}};
    return operation_measure(op, buffers, source, &call);
}
