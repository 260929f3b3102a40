/* The hybrid key exchanges of TLS 1.3 and SSH. They are not general KEMs: each is safe only inside
 * a protocol that hashes both shares into its keys. X-Wing is the general one.
 *
 * A build needs the scheme x25519, and ml-kem-768 or sntrup761.
 *
 *   1. The client calls _start(client_share, &state), and sends its share.
 *   2. The server calls _respond(server_share, secret, client_share, length), and sends its share.
 *   3. The client calls _finish(secret, server_share, length, &state).
 *
 * A share is the KEM's public key or ciphertext, and then an X25519 public key. `length` is that of
 * the share that was received. Each side draws its X25519 key first, and then the KEM's coins.
 *
 * The functions return 0, or a negative status from below, from call/call.h or from the schemes:
 * AGREEMENT_SMALL_ORDER and KEM_INVALID_PUBLIC_KEY. After a failure, an output is as it was or all
 * zeros. A server's share may replace the client's in one buffer, and nothing else may overlap an
 * output.
 */
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "call/call.h"
#include "schemes/agreement.h"
#include "schemes/kem.h"

#ifdef __cplusplus
extern "C" {
#endif

enum {
    HYBRID_WRONG_LENGTH = -41, /* the received share is too long or too short */
    HYBRID_NOT_STARTED = -42,  /* the state is not from this hybrid's _start, or has been used */
};

/* A client's secret keys. _finish erases them, unless it returns KEMSOC_BUSY and so may be called
 * again. Use kemsoc_hybrid_abandon for an exchange that ends sooner. */
typedef struct {
    const void *method;
    uint8_t x25519_sk[32], kem_sk[2400];
} kemsoc_hybrid_state;

void kemsoc_hybrid_abandon(kemsoc_hybrid_state *state);

/* X25519MLKEM768, the group 0x11EC of TLS 1.3. The shares are the `key_exchange` fields. The secret
 * is ML-KEM's and then X25519's, and enters HKDF-Extract as it is. */
#define X25519MLKEM768_CLIENT_SHARE_BYTES 1216
#define X25519MLKEM768_SERVER_SHARE_BYTES 1120
#define X25519MLKEM768_SECRET_BYTES 64
int kemsoc_x25519mlkem768_start(uint8_t *client_share, kemsoc_hybrid_state *state);
int kemsoc_x25519mlkem768_respond(uint8_t *server_share, uint8_t *secret,
                                  const uint8_t *client_share, size_t length);
int kemsoc_x25519mlkem768_finish(uint8_t *secret, const uint8_t *server_share, size_t length,
                                 kemsoc_hybrid_state *state);

/* mlkem768x25519-sha256 of SSH. The secret is the SHA-256 of the two. SSH encodes it as a `string`,
 * and not as an `mpint`. */
#define MLKEM768X25519_SHA256_CLIENT_SHARE_BYTES 1216
#define MLKEM768X25519_SHA256_SERVER_SHARE_BYTES 1120
#define MLKEM768X25519_SHA256_SECRET_BYTES 32
int kemsoc_mlkem768x25519_sha256_start(uint8_t *client_share, kemsoc_hybrid_state *state);
int kemsoc_mlkem768x25519_sha256_respond(uint8_t *server_share, uint8_t *secret,
                                         const uint8_t *client_share, size_t length);
int kemsoc_mlkem768x25519_sha256_finish(uint8_t *secret, const uint8_t *server_share, size_t length,
                                        kemsoc_hybrid_state *state);

/* sntrup761x25519-sha512 of SSH, also named with @openssh.com. It is the same with SHA-512. */
#define SNTRUP761X25519_SHA512_CLIENT_SHARE_BYTES 1190
#define SNTRUP761X25519_SHA512_SERVER_SHARE_BYTES 1071
#define SNTRUP761X25519_SHA512_SECRET_BYTES 64
int kemsoc_sntrup761x25519_sha512_start(uint8_t *client_share, kemsoc_hybrid_state *state);
int kemsoc_sntrup761x25519_sha512_respond(uint8_t *server_share, uint8_t *secret,
                                          const uint8_t *client_share, size_t length);
int kemsoc_sntrup761x25519_sha512_finish(uint8_t *secret, const uint8_t *server_share,
                                         size_t length, kemsoc_hybrid_state *state);

#ifdef __cplusplus
}
#endif
