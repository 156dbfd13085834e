#ifndef NTRU8_SHA256_KERNELS_H
#define NTRU8_SHA256_KERNELS_H

#include "kernel.h"

#define SHA256_BYTES       32
#define SHA256_BLOCK_BYTES 64

/* Words are big-endian, so the chaining value is also the digest. */
typedef struct {
    uint8_t state[SHA256_BYTES];
    uint8_t before[32];
    uint8_t block[SHA256_BLOCK_BYTES];
    uint8_t schedule[192];
} ntru8_sha256_core;

typedef struct {
    ntru8_sha256_core core;
    uint8_t cache[104];
    uint8_t output[SHA256_BYTES];
} ntru8_sha256_stream;

/* Absorbs `block` into `state`. The rest of the core, `block` included, is scratch. */
DECLARE_KERNEL(void, sha256_compress, (ntru8_sha256_core * core));

/* Begins a stream. In: the initial value in core.state, and Z in the first half of core.block. */
DECLARE_KERNEL(void, sha256_stream_start, (ntru8_sha256_stream * stream));

/* out = SHA-256(Z || counter as 4 big-endian bytes). Keeps core.state and the cache. */
DECLARE_KERNEL(void, sha256_stream_block,
               (ntru8_sha256_stream * stream, uint8_t out[SHA256_BYTES], uint32_t counter));

#endif
