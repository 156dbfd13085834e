/* Product-form NTRUEncrypt as EESS#1 defines it, written once for every parameter set.
 * docs/formats.md has the steps. The entry points take their set where it lies in flash, and leave
 * the workspace and the stack for the caller to wipe. */
#ifndef NTRU8_EESS_H
#define NTRU8_EESS_H

#include "../ring/ring.h"

#define EESS_SALT_BYTES   32
#define EESS_OID_BYTES    3
#define EESS_HEADER_BYTES (2 + EESS_OID_BYTES)

typedef struct {
    ntru8_ring_shape shape;
    uint16_t limit;
    uint8_t oid[EESS_OID_BYTES];
    uint8_t dg, dm0;
    uint8_t candidate_bits;
    uint8_t reciprocal; /* 65536 div N */
    uint8_t index_count;
    uint8_t index_bits;
    uint8_t stored_index_bytes;
    uint8_t security_bytes;
    uint8_t max_message;
    uint8_t mask_bytes; /* N / 5, rounded up */
    uint8_t igf_blocks, mgf_blocks, g_blocks;
} ntru8_eess_set;

/* With room for the pair that IGF-2 writes past the last index. */
#define EESS_INDEX_BYTES(count) (2 * (count) + 2)

/* Workspaces, in the order of their parts. */
#define EESS_ENCRYPT_WORK_BYTES(n, count)                                                          \
    (EESS_SALT_BYTES + EESS_INDEX_BYTES(count) + RING_HEAD_BYTES(n) + RING_AREA_BYTES(n))
#define EESS_DECRYPT_WORK_BYTES(n, count)                                                          \
    (EESS_INDEX_BYTES(count) + RING_ELEMENT_BYTES(n) + RING_KEEPING_AREA_BYTES(n))
#define EESS_KEYPAIR_WORK_BYTES(n, count)                                                          \
    (3 * 2 * RING_BLOCKS(n) + EESS_DECRYPT_WORK_BYTES(n, count))

int ntru8_eess_encrypt(uint8_t *ciphertext, const uint8_t *message, size_t message_length,
                       const ntru8_key *public_key, ntru8_random_fn *rng, void *rng_context,
                       uint8_t *work, const ntru8_eess_set *stored_set);

int ntru8_eess_decrypt(uint8_t *message, size_t *message_length, const uint8_t *ciphertext,
                       size_t ciphertext_length, const ntru8_key *secret_key, uint8_t *work,
                       const ntru8_eess_set *stored_set);

int ntru8_eess_keypair(uint8_t *secret_key, ntru8_random_fn *rng, void *rng_context, uint8_t *work,
                       const ntru8_eess_set *stored_set);

int ntru8_eess_public_key(uint8_t *public_key, const ntru8_key *secret_key,
                          const ntru8_eess_set *stored_set);

int ntru8_eess_check_public_key(const ntru8_key *public_key, const ntru8_eess_set *stored_set);

int ntru8_eess_check_secret_key(const ntru8_key *secret_key, uint8_t *work,
                                const ntru8_eess_set *stored_set);

#endif
