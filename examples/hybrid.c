/* Both sides of TLS's X25519MLKEM768.
 *
 *     ./kemsoc run examples/hybrid.c --schemes x25519 ml-kem-768
 */
#include <stdio.h>
#include <string.h>

#include "library/hybrids.h"
#include "random/known_answer.h"

static uint8_t client_share[X25519MLKEM768_CLIENT_SHARE_BYTES];
static uint8_t server_share[X25519MLKEM768_SERVER_SHARE_BYTES];
static uint8_t ours[X25519MLKEM768_SECRET_BYTES], theirs[X25519MLKEM768_SECRET_BYTES];
static kemsoc_hybrid_state state;

int main(void) {
    /* NIST's test generator, with a public seed. Real firmware needs true randomness. */
    static const uint8_t seed[DRBG_SEED_BYTES] = {1};
    randombytes_init(seed);

    if (kemsoc_x25519mlkem768_start(client_share, &state) != 0 ||
        kemsoc_x25519mlkem768_respond(server_share, theirs, client_share, sizeof client_share) !=
            0 ||
        kemsoc_x25519mlkem768_finish(ours, server_share, sizeof server_share, &state) != 0 ||
        memcmp(ours, theirs, sizeof ours) != 0) {
        puts("the exchange failed");
        return 1;
    }
    puts("client and server share a secret");
    return 0;
}
