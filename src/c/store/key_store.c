#include "../../../include/ntru8/store.h"
#include "../base/key.h"
#include "../kernel/memory_kernels.h"
#include "record.h"

#define KEY_SLOTS   2
#define STORE_STACK STACK_UNITS(160)

STATIC_CHECK(work_is_a_core, sizeof(ntru8_store_work) == sizeof(ntru8_sha256_core));

static OWN_FRAME int store_key(void *address, const uint8_t *key, size_t length,
                               ntru8_sha256_core *core) {
    ntru8_record_ring ring;
    if (!length || ntru8_record_open(&ring, address, RECORD_KEY, length, KEY_SLOTS, core) ==
                       NTRU8_BAD_ARGUMENT) {
        return NTRU8_BAD_ARGUMENT;
    }
    ntru8_key handle = ntru8_key_in_ram(key, length);
    if (ntru8_declassify(ntru8_key_has_blank_run(&handle), PUBLIC_KEY_MALFORMED)) {
        return NTRU8_BAD_KEY;
    }
    return ntru8_record_write(&ring, key, core);
}

static OWN_FRAME int load_key(ntru8_key *key, const void *address, size_t length,
                              ntru8_sha256_core *core) {
    ntru8_record_ring ring;
    int status = ntru8_record_open(&ring, address, RECORD_KEY, length, KEY_SLOTS, core);
    if (status == NTRU8_OK) {
        *key = ntru8_key_in_eeprom(ntru8_record_payload(&ring), length);
    } else {
        ntru8_wipe(key, sizeof *key);
    }
    return status;
}

int ntru8_store_key(void *eeprom_address, const uint8_t *key, size_t length,
                    ntru8_store_work *work) {
    int status = store_key(eeprom_address, key, length, (ntru8_sha256_core *)work->opaque);
    return ntru8_finish(status, work, sizeof *work, STORE_STACK);
}

int ntru8_load_key(ntru8_key *key, const void *eeprom_address, size_t length,
                   ntru8_store_work *work) {
    int status = load_key(key, eeprom_address, length, (ntru8_sha256_core *)work->opaque);
    return ntru8_finish(status, work, sizeof *work, STORE_STACK);
}
