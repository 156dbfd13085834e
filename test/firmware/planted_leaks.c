/* Leaks that the taint tracker must name by line. Each takes 8 secret and 8 public bytes. */
#include <avr/eeprom.h>
#include <stdint.h>

#define KEEP_BRANCH() __asm__ volatile("nop")

void leak_by_branch(const uint8_t *secret, uint8_t *open) {
    (void)open;
    if (secret[0] > 9) { /* LEAK leak_by_branch */
        KEEP_BRANCH();
    }
}

uint8_t leak_by_early_exit(const uint8_t *secret, const uint8_t *open) {
    for (uint8_t i = 0; i < 8; i++) {
        if (secret[i] != open[i]) { /* LEAK leak_by_early_exit */
            return 0;
        }
    }
    return 1;
}

void leak_by_remainder(const uint8_t *secret, uint8_t *open) {
    open[0] = secret[0] % open[1]; /* LEAK leak_by_remainder */
}

void leak_by_secret_load(const uint8_t *secret, const uint8_t *open) {
    if (open[secret[0] & 7] > 9) { /* LEAK leak_by_secret_load */
        KEEP_BRANCH();
    }
}

void leak_by_secret_store(const uint8_t *secret, volatile uint8_t *open) {
    open[secret[0] & 3] = 1;
    if (open[7] > 9) { /* LEAK leak_by_secret_store */
        KEEP_BRANCH();
    }
}

void leak_through_eeprom(const uint8_t *secret, uint8_t *open) {
    (void)open;
    eeprom_write_byte((uint8_t *)4, secret[0]);
    eeprom_write_byte((uint8_t *)5, 0);
    if (eeprom_read_byte((uint8_t *)4) > 9) { /* LEAK leak_through_eeprom */
        KEEP_BRANCH();
    }
}

void no_leak(const uint8_t *secret, volatile uint8_t *open) {
    open[0] = open[secret[0] & 7];
    if (open[7] > 9) {
        KEEP_BRANCH();
    }
}
