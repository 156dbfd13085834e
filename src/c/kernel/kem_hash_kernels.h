/* The cores of the KEMs' hashes. */
#ifndef NTRU8_KEM_HASH_KERNELS_H
#define NTRU8_KEM_HASH_KERNELS_H

#include "kernel.h"

#define SHA512_BLOCK_BYTES 128

typedef struct {
    uint8_t state[200];
    uint8_t scratch[240];
} ntru8_keccak;

/* Words are big-endian, so the chaining value is also the digest. */
typedef struct {
    uint8_t state[64];
    uint8_t before[64];
    uint8_t block[SHA512_BLOCK_BYTES];
    uint8_t schedule[512];
} ntru8_sha512_core;

extern const uint64_t ntru8_sha512_constants[80]; /* in flash */

/* Keccak-f[1600] on `state`. */
DECLARE_KERNEL(void, keccak_permute, (ntru8_keccak * keccak));

/* Absorbs `block` into `state`. The rest of the core, `block` included, is scratch. */
DECLARE_KERNEL(void, sha512_compress, (ntru8_sha512_core * core));

#endif
