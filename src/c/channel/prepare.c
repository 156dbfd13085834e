/* Sessions across resets. Three rules keep nonces and session numbers from repeating:
 * - a session number is stored before its session is;
 * - a batch of sequence numbers is stored as spent before any of it is used;
 * - a stored session is resumed only if the counters are its own. */
#include "../store/record.h"
#include "session.h"

/* A node that sends once per boot starts a batch each time; it repeats its opening this often. */
#define BATCHES_PER_REPEAT 8
#define PROVISION_STACK    STACK_UNITS(192)

typedef struct {
    const ntru8_channel_config *config;
    const ntru8_channel_suite *suite;
    ntru8_session_record *record;
    ntru8_channel_scratch *scratch;
    const uint8_t *stored_identity;
    ntru8_record_ring counters, sessions;
    uint32_t session, next_batch;
} preparation;

static uint32_t load_number(const uint8_t *bytes) {
    return (uint32_t)bytes[0] << 24 | (uint32_t)bytes[1] << 16 | (uint16_t)bytes[2] << 8 | bytes[3];
}

static void store_number(uint8_t *bytes, uint32_t number) {
    for (uint8_t i = 4; i--; number >>= 8) {
        bytes[i] = (uint8_t)number;
    }
}

static int open_identity(ntru8_record_ring *ring, const uint8_t *address, ntru8_sha256_core *core) {
    return ntru8_record_open(ring, address, RECORD_IDENTITY, sizeof(ntru8_identity_record),
                             IDENTITY_SLOTS, core);
}

static int open_counters(ntru8_record_ring *ring, const uint8_t *address, ntru8_sha256_core *core) {
    return ntru8_record_open(ring, address + COUNTERS_AT, RECORD_COUNTERS,
                             sizeof(ntru8_counter_record), COUNTER_SLOTS, core);
}

static int write_counters(ntru8_record_ring *ring, uint32_t session, uint32_t next_batch,
                          ntru8_sha256_core *core) {
    ntru8_counter_record counters;
    store_number(counters.session, session);
    store_number(counters.next_batch, next_batch);
    return ntru8_record_write(ring, (const uint8_t *)&counters, core);
}

static void read_identity(const preparation *job) {
    ntru8_read_eeprom(&job->scratch->identity, job->stored_identity, sizeof job->scratch->identity);
}

static void read_gateway_mark(uint8_t *mark, const preparation *job) {
    ntru8_key_read(mark, job->config->gateway_key, EESS_HEADER_BYTES, sizeof job->record->gateway);
}

/* Loads the records. If the stored session cannot go on, next_batch is SESSION_BATCHES. */
static int load_state(preparation *job) {
    ntru8_sha256_core *core = &job->scratch->core;
    const uint8_t *address = job->config->eeprom_address;
    size_t record_bytes = sizeof *job->record + job->suite->opening_bytes;
    ntru8_record_ring identity;
    int status = open_identity(&identity, address, core);
    if (status != NTRU8_OK) {
        return status;
    }
    job->stored_identity = ntru8_record_payload(&identity);
    int no_session = ntru8_record_open(&job->sessions, address + SESSION_AT, RECORD_SESSION,
                                       record_bytes, SESSION_SLOTS, core);
    if (no_session == NTRU8_BAD_ARGUMENT) {
        return no_session;
    }
    int no_counters = open_counters(&job->counters, address, core);
    if (no_session && no_counters) {
        return NTRU8_NO_RECORD;
    }

    /* Either record alone still says which session numbers may have been sent. */
    ntru8_counter_record counters;
    ntru8_wipe(&counters, sizeof counters);
    if (!no_counters) {
        ntru8_read_eeprom(&counters, ntru8_record_payload(&job->counters), sizeof counters);
    }
    job->session = load_number(counters.session);
    job->next_batch = SESSION_BATCHES;
    if (!no_session) {
        uint8_t mark[sizeof job->record->gateway];
        ntru8_record_erase_older(&job->sessions); /* a captured node must not give them away */
        read_gateway_mark(mark, job);
        ntru8_read_eeprom(job->record, ntru8_record_payload(&job->sessions), record_bytes);
        uint32_t stored = load_number(job->record->session);
        if (stored > job->session) {
            job->session = stored;
        } else if (stored == job->session &&
                   !ntru8_difference(mark, job->record->gateway, sizeof mark)) {
            job->next_batch = load_number(counters.next_batch);
        }
    }
    return NTRU8_OK;
}

/* Makes the next session and stores it. The benchmark counts this function as the opening. */
static OWN_FRAME int make_opening(preparation *job) {
    const ntru8_channel_config *config = job->config;
    ntru8_session_record *record = job->record;
    uint8_t *encrypted = record->keys.key;
    if (config->rng(config->rng_context, encrypted, SHA256_BYTES)) {
        return NTRU8_RANDOM_FAILED;
    }
    int status = ntru8_eess_encrypt(record->opening, encrypted, SHA256_BYTES, config->gateway_key,
                                    config->rng, config->rng_context, (uint8_t *)job->scratch,
                                    job->suite->stored_set);
    if (status != NTRU8_OK) {
        return status;
    }
    job->next_batch = 0;
    if (!++job->session || write_counters(&job->counters, job->session, 0, &job->scratch->core)) {
        return NTRU8_STORAGE_FAILED;
    }
    store_number(record->session, job->session);
    read_gateway_mark(record->gateway, job);
    read_identity(job);
    ntru8_channel_derive_keys(record, encrypted, config->gateway_key, job->suite, job->scratch);
    return ntru8_record_write(&job->sessions, (const uint8_t *)record, &job->scratch->core);
}

static int prepare(ntru8_session *session, preparation *job) {
    int status = load_state(job);
    if (status == NTRU8_OK && (session->renew || job->next_batch >= SESSION_BATCHES)) {
        session->reserved = 0;
        status = make_opening(job);
    }
    if (status != NTRU8_OK) {
        return status;
    }
    session->renew = 0;
    read_identity(job);

    /* The opening goes out before its batch is spent, so a reset in the middle sends it again. */
    if (session->opening_due || !(job->next_batch & (BATCHES_PER_REPEAT - 1))) {
        if (ntru8_channel_send_opening(job->record, job->suite->opening_bytes, job->config,
                                       job->scratch)) {
            return NTRU8_SEND_FAILED;
        }
        session->opening_due = 0;
    }
    if (!session->reserved) {
        if (write_counters(&job->counters, job->session, job->next_batch + 1,
                           &job->scratch->core)) {
            return NTRU8_STORAGE_FAILED;
        }
        ntru8_copy(session->name.node, job->scratch->identity.node, sizeof session->name.node);
        ntru8_copy(session->name.session, job->record->session, sizeof session->name.session);
        ntru8_copy(&session->keys, &job->record->keys, sizeof session->keys);
        session->sequence[0] = (uint8_t)(job->next_batch >> 8);
        session->sequence[1] = (uint8_t)job->next_batch;
        session->sequence[2] = 0;
        session->reserved = 1;
    }
    return NTRU8_OK;
}

OWN_FRAME int ntru8_channel_prepare(ntru8_session *session, const ntru8_channel_config *config,
                                    uint8_t *work, const ntru8_channel_suite *suite) {
    if (config->frame_bytes < NTRU8_CHANNEL_MIN_FRAME_BYTES ||
        config->frame_bytes > NTRU8_CHANNEL_MAX_FRAME_BYTES) {
        return NTRU8_BAD_ARGUMENT;
    }
    if (config->gateway_key->length != EESS_HEADER_BYTES + (size_t)suite->opening_bytes) {
        return NTRU8_BAD_KEY;
    }
    if (session->reserved && !session->opening_due) {
        return NTRU8_OK;
    }
    preparation job;
    job.config = config;
    job.suite = suite;
    job.record = (ntru8_session_record *)work;
    job.scratch = (ntru8_channel_scratch *)(job.record->opening + suite->opening_bytes);
    return prepare(session, &job);
}

void ntru8_channel_renew(ntru8_channel *channel) {
    ntru8_wipe(channel, sizeof *channel);
    channel->opaque[offsetof(ntru8_session, renew)] = 1;
}

/* The counters come first, and end any stored session: its keys came from the old identity. */
static OWN_FRAME int provision(uint8_t *address, uint32_t node, const uint8_t *psk,
                               ntru8_sha256_core *core) {
    ntru8_record_ring ring;
    ntru8_identity_record identity;
    uint8_t session[4];
    int status = open_identity(&ring, address, core);
    if (status == NTRU8_BAD_ARGUMENT ||
        (status = open_counters(&ring, address, core)) == NTRU8_BAD_ARGUMENT) {
        return status;
    }
    store_number(session, 0);
    if (status == NTRU8_OK) {
        ntru8_read_eeprom(session, ntru8_record_payload(&ring), sizeof session);
    }
    if (write_counters(&ring, load_number(session), SESSION_BATCHES, core)) {
        return NTRU8_STORAGE_FAILED;
    }
    store_number(identity.node, node);
    ntru8_copy(identity.psk, psk, sizeof identity.psk);
    (void)open_identity(&ring, address, core);
    return ntru8_record_write(&ring, (const uint8_t *)&identity, core);
}

int ntru8_channel_provision(void *eeprom_address, uint32_t node,
                            const uint8_t psk[NTRU8_CHANNEL_PSK_BYTES], ntru8_store_work *work) {
    int status = provision(eeprom_address, node, psk, (ntru8_sha256_core *)work->opaque);
    return ntru8_finish(status, work, sizeof *work, PROVISION_STACK);
}
