#include "secret.h"

uint8_t ntru8_difference(const uint8_t *a, const uint8_t *b, size_t length) {
    uint8_t difference = 0;
    while (length--) {
        difference |= *a++ ^ *b++;
    }
    return difference;
}

void ntru8_copy_if(uint8_t *out, const uint8_t *in, size_t length, uint8_t mask) {
    for (; length--; out++) {
        *out = mask_select(mask, *in++, *out);
    }
}
