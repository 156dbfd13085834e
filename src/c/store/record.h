/* EEPROM records that survive a power cut. docs/formats.md has the layout.
 *
 * A ring has two or more slots, and at rest one of them holds a record and the others are blank.
 * Only payloads are secret. */
#ifndef NTRU8_RECORD_H
#define NTRU8_RECORD_H

#include "../hash/sha256.h"

enum {
    RECORD_KEY = 1,
    RECORD_SEED,
    RECORD_IDENTITY,
    RECORD_COUNTERS,
    RECORD_SESSION
};

typedef struct {
    uint8_t *start;
    uint16_t length; /* of the payload */
    uint8_t slots;
    uint8_t kind;
    uint8_t newest;      /* the slot that holds the newest record */
    uint32_t generation; /* of that record; 0 if there is none */
} ntru8_record_ring;

/* Finds the newest whole record. Returns NTRU8_OK, NTRU8_NO_RECORD, or NTRU8_BAD_ARGUMENT if the
 * ring does not fit in the EEPROM. */
int ntru8_record_open(ntru8_record_ring *ring, const void *start, uint8_t kind, size_t length,
                      uint8_t slots, ntru8_sha256_core *core);

/* Where the newest payload lies in EEPROM. */
const uint8_t *ntru8_record_payload(const ntru8_record_ring *ring);

/* Replaces the record of an open ring, and erases every older one. Returns NTRU8_OK or
 * NTRU8_STORAGE_FAILED. */
int ntru8_record_write(ntru8_record_ring *ring, const uint8_t *payload, ntru8_sha256_core *core);

/* Finishes a replacement that a power cut interrupted. Writes nothing if there was none. */
void ntru8_record_erase_older(const ntru8_record_ring *ring);

#endif
