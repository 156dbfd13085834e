#include "record.h"
#include "../../../include/ntru8/store.h"

#define FORMAT_VERSION 1
#define HEADER_BYTES   8
#define GENERATION_AT  4
#define CHECK_BYTES    16
#define CHUNK_BYTES    32
#define BLANK          0xff

STATIC_CHECK(overhead_agrees, NTRU8_RECORD_BYTES(0, 1) == HEADER_BYTES + CHECK_BYTES);

#ifdef __AVR__
#define EEPROM_ROOM(start) ((uintptr_t)(start) > E2END ? 0 : E2END + 1 - (uintptr_t)(start))
#else
#define EEPROM_ROOM(start) UINT16_MAX
#endif

static uint8_t *slot_start(const ntru8_record_ring *ring, uint8_t slot) {
    return ring->start + slot * NTRU8_RECORD_BYTES(ring->length, 1u);
}

static void make_header(uint8_t *header, const ntru8_record_ring *ring, uint32_t generation) {
    header[0] = FORMAT_VERSION;
    header[1] = ring->kind;
    store16(header + 2, ring->length);
    store16(header + GENERATION_AT, (uint16_t)generation);
    store16(header + GENERATION_AT + 2, (uint16_t)(generation >> 16));
}

/* Zero if the EEPROM holds these bytes. */
static uint8_t stored_difference(const uint8_t *address, const uint8_t *bytes, uint16_t length) {
    uint8_t chunk[CHUNK_BYTES], difference = 0;
    while (length) {
        uint8_t count = length < sizeof chunk ? (uint8_t)length : (uint8_t)sizeof chunk;
        ntru8_read_eeprom(chunk, address, count);
        difference |= ntru8_difference(chunk, bytes, count);
        address += count;
        bytes += count;
        length -= count;
    }
    return difference;
}

static uint8_t is_zero(uint8_t difference) {
    return ntru8_declassify(mask_equal(difference, 0), PUBLIC_RECORD_VERDICT);
}

/* The generation of the record in a slot, or 0 if it is not a whole one of this ring. */
static uint32_t whole_generation(const ntru8_record_ring *ring, uint8_t slot,
                                 ntru8_sha256_core *core) {
    const uint8_t *address = slot_start(ring, slot);
    uint8_t chunk[CHUNK_BYTES];
    make_header(chunk, ring, 0);
    if (stored_difference(address, chunk, GENERATION_AT)) {
        return 0;
    }
    ntru8_read_eeprom(chunk, address + GENERATION_AT, 4);
    uint32_t generation = (uint32_t)load16(chunk + 2) << 16 | load16(chunk);

    ntru8_sha256 hash;
    ntru8_sha256_start(&hash, core);
    for (uint16_t left = HEADER_BYTES + ring->length; left;) {
        uint8_t count = left < sizeof chunk ? (uint8_t)left : (uint8_t)sizeof chunk;
        ntru8_read_eeprom(chunk, address, count);
        ntru8_sha256_update(&hash, chunk, count);
        address += count;
        left -= count;
    }
    ntru8_sha256_finish(&hash);
    return is_zero(stored_difference(address, core->state, CHECK_BYTES)) ? generation : 0;
}

int ntru8_record_open(ntru8_record_ring *ring, const void *start, uint8_t kind, size_t length,
                      uint8_t slots, ntru8_sha256_core *core) {
    if (length > INT16_MAX || NTRU8_RECORD_BYTES((uint32_t)length, slots) > EEPROM_ROOM(start)) {
        return NTRU8_BAD_ARGUMENT;
    }
    ring->start = (uint8_t *)start;
    ring->length = (uint16_t)length;
    ring->slots = slots;
    ring->kind = kind;
    ring->newest = slots - 1;
    ring->generation = 0;
    for (uint8_t slot = 0; slot < slots; slot++) {
        uint32_t generation = whole_generation(ring, slot, core);
        if (generation > ring->generation) {
            ring->generation = generation;
            ring->newest = slot;
        }
    }
    return ring->generation ? NTRU8_OK : NTRU8_NO_RECORD;
}

const uint8_t *ntru8_record_payload(const ntru8_record_ring *ring) {
    return slot_start(ring, ring->newest) + HEADER_BYTES;
}

/* Slots are written forwards and erased backwards. So a blank header means a blank slot, and no
 * secret has to be looked at to tell. */
static void erase_slot(const ntru8_record_ring *ring, uint8_t slot) {
    uint8_t *start = slot_start(ring, slot), header[HEADER_BYTES], all = BLANK;
    ntru8_read_eeprom(header, start, sizeof header);
    for (uint8_t i = 0; i < HEADER_BYTES; i++) {
        all &= header[i];
    }
    if (all != BLANK) {
        for (uint16_t left = NTRU8_RECORD_BYTES(ring->length, 1u); left--;) {
            ntru8_write_eeprom(start + left, BLANK);
        }
    }
}

/* Zero if the bytes read back. */
static uint8_t write_bytes(uint8_t *address, const uint8_t *bytes, uint16_t length) {
    for (uint16_t i = 0; i < length; i++) {
        ntru8_write_eeprom(address + i, bytes[i]);
    }
    return stored_difference(address, bytes, length);
}

static uint8_t next_slot(const ntru8_record_ring *ring, uint8_t slot) {
    return slot + 1 == ring->slots ? 0 : slot + 1;
}

void ntru8_record_erase_older(const ntru8_record_ring *ring) {
    for (uint8_t slot = next_slot(ring, ring->newest); slot != ring->newest;
         slot = next_slot(ring, slot)) {
        erase_slot(ring, slot);
    }
}

int ntru8_record_write(ntru8_record_ring *ring, const uint8_t *payload, ntru8_sha256_core *core) {
    uint8_t header[HEADER_BYTES];
    ntru8_sha256 hash;
    make_header(header, ring, ring->generation + 1);
    ntru8_sha256_start(&hash, core);
    ntru8_sha256_update(&hash, header, sizeof header);
    ntru8_sha256_update(&hash, payload, ring->length);
    ntru8_sha256_finish(&hash);

    /* A worn-out slot is passed over. */
    for (uint8_t slot = next_slot(ring, ring->newest); slot != ring->newest;
         slot = next_slot(ring, slot)) {
        uint8_t *address = slot_start(ring, slot);
        uint8_t difference = write_bytes(address, header, sizeof header);
        difference |= write_bytes(address + HEADER_BYTES, payload, ring->length);
        difference |= write_bytes(address + HEADER_BYTES + ring->length, core->state, CHECK_BYTES);
        if (is_zero(difference)) {
            ring->newest = slot;
            ring->generation++;
            ntru8_record_erase_older(ring);
            return NTRU8_OK;
        }
        erase_slot(ring, slot);
    }
    return NTRU8_STORAGE_FAILED;
}
