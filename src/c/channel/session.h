/* What the channel's parts share. docs/channel.md has the wire format. */
#ifndef NTRU8_SESSION_H
#define NTRU8_SESSION_H

#include "../../../include/ntru8/channel.h"
#include "../base/key.h"
#include "../eess/eess.h"
#include "../hash/hmac.h"
#include "../kernel/memory_kernels.h"

#define FRAME_PIECE   1
#define FRAME_READING 2
#define TAG_BYTES     16

/* Sequence numbers are reserved 256 at a time, and a session ends after 2^20. */
#define SESSION_BATCHES 4096

/* Numbers are big-endian, as on the wire. */
typedef struct {
    uint8_t node[4], session[4];
} ntru8_session_name;

typedef struct {
    uint8_t key[32], base_nonce[12];
} ntru8_session_keys;

/* What an ntru8_channel holds. Only the keys are secret. */
typedef struct {
    ntru8_session_name name;
    uint8_t sequence[3]; /* the next; its first two bytes number the batch */
    uint8_t reserved;    /* whether that number may be used */
    uint8_t opening_due;
    uint8_t renew;
    ntru8_session_keys keys;
} ntru8_session;
STATIC_CHECK(session_fits, sizeof(ntru8_session) == sizeof(ntru8_channel));

/* The payloads of the three records. */
typedef struct {
    uint8_t node[4], psk[NTRU8_CHANNEL_PSK_BYTES];
} ntru8_identity_record;

typedef struct {
    uint8_t session[4], next_batch[4];
} ntru8_counter_record;

typedef struct {
    uint8_t session[4];
    uint8_t gateway[8]; /* the start of h, to notice firmware with another key */
    ntru8_session_keys keys;
    uint8_t opening[];
} ntru8_session_record;

#define IDENTITY_SLOTS 2
#define COUNTER_SLOTS  8
#define SESSION_SLOTS  2
#define COUNTERS_AT    NTRU8_RECORD_BYTES(sizeof(ntru8_identity_record), IDENTITY_SLOTS)
#define SESSION_AT (COUNTERS_AT + NTRU8_RECORD_BYTES(sizeof(ntru8_counter_record), COUNTER_SLOTS))

/* The workspace is a session record and then an encryption's workspace, which at other times holds
 * this. */
typedef struct {
    ntru8_sha256_core core;
    ntru8_hmac_key hmac, empty_salt;
    ntru8_identity_record identity;
    uint8_t secret[SHA256_BYTES];
    uint8_t bytes[NTRU8_CHANNEL_MAX_FRAME_BYTES];
} ntru8_channel_scratch;

typedef struct {
    const ntru8_eess_set *stored_set;
    uint16_t kem_id;
    uint16_t opening_bytes;
} ntru8_channel_suite;

int ntru8_channel_prepare(ntru8_session *session, const ntru8_channel_config *config, uint8_t *work,
                          const ntru8_channel_suite *suite);

/* The KEM's ExtractAndExpand and HPKE's key schedule, from the 32 bytes that the opening encrypts.
 * Takes the node and its key from scratch->identity, and writes record->keys. */
void ntru8_channel_derive_keys(ntru8_session_record *record, const uint8_t *encrypted,
                               const ntru8_key *gateway_key, const ntru8_channel_suite *suite,
                               ntru8_channel_scratch *scratch);

/* Returns NTRU8_OK or NTRU8_SEND_FAILED. */
int ntru8_channel_send_opening(const ntru8_session_record *record, uint16_t opening_bytes,
                               const ntru8_channel_config *config, ntru8_channel_scratch *scratch);

/* tag = (h mod 2^130 - 5) + pad, for the 17 bytes of h that the Poly1305 kernel leaves. */
void ntru8_poly1305_tag(uint8_t *tag, const uint8_t *h, const uint8_t *pad);

#endif
