/* Reading a key from wherever it lies. */
#ifndef NTRU8_KEY_H
#define NTRU8_KEY_H

#include "target.h"

enum {
    KEY_IN_RAM,
    KEY_IN_FLASH,
    KEY_IN_FAR_FLASH,
    KEY_IN_EEPROM
};

/* The caller has checked that offset + length <= key->length. */
void ntru8_key_read(uint8_t *out, const ntru8_key *key, size_t offset, size_t length);

/* The mask of whether the key has 16 bytes in a row of 00 or of ff, as unwritten storage does. */
uint8_t ntru8_key_has_blank_run(const ntru8_key *key);

#endif
