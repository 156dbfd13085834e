/* HMAC-SHA256 (RFC 2104). */
#ifndef NTRU8_HMAC_H
#define NTRU8_HMAC_H

#include "sha256.h"

/* The chaining values after each padded key, so that a key used again costs nothing. */
typedef struct {
    uint8_t inner[SHA256_BYTES], outer[SHA256_BYTES];
} ntru8_hmac_key;

/* length <= 64. The bytes may not lie in the core. */
void ntru8_hmac_set_key(ntru8_hmac_key *key, ntru8_sha256_core *core, const uint8_t *bytes,
                        uint8_t length);

/* Between these two, give the message to ntru8_sha256_update(). */
void ntru8_hmac_start(ntru8_sha256 *hash, ntru8_sha256_core *core, const ntru8_hmac_key *key);
void ntru8_hmac_finish(uint8_t *out, uint8_t length, ntru8_sha256 *hash, const ntru8_hmac_key *key);

#endif
