#ifndef NTRU8_SHA3_H
#define NTRU8_SHA3_H

#include "../kernel/kem_hash_kernels.h"

/* SHA3-256 (FIPS 202). The digest is the first 32 bytes of keccak->state. */
void ntru8_sha3_256(ntru8_keccak *keccak, const uint8_t *data, size_t length);

#endif
