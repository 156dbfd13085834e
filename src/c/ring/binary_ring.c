#include "../kernel/memory_kernels.h"
#include "binary.h"

void ntru8_binary_product(uint8_t *out, const uint8_t *a, const uint8_t *b, uint16_t n,
                          uint8_t *scratch) {
    uint8_t length = (uint8_t)BINARY_BYTES(n), whole = (uint8_t)(n >> 3);
    uint8_t up = (uint8_t)(1 << (8 - (n & 7)));
    KERNEL(binary_multiply)(scratch, a, b, length, scratch + 2 * length);

    /* Coefficient n + i falls on coefficient i. */
    const uint8_t *upper = scratch + whole;
    uint8_t carried = (uint8_t)(*upper * (unsigned)up >> 8);
    for (uint8_t i = 0; i <= whole; i++) {
        uint16_t shifted = (uint16_t)(*++upper * (unsigned)up);
        out[i] = scratch[i] ^ carried ^ (uint8_t)shifted;
        carried = (uint8_t)(shifted >> 8);
    }
    out[whole] &= (uint8_t)((1 << (n & 7)) - 1);
    ntru8_wipe(out + whole + 1, length - whole - 1u);
}

void ntru8_binary_gather(uint8_t *out, const uint8_t *values, uint8_t stride, uint16_t n) {
    ntru8_wipe(out, BINARY_BYTES(n));
    for (uint16_t left = n; left; out++) {
        uint8_t byte = 0, bit = 1;
        do {
            byte |= (uint8_t)((*values & 1) * bit);
            values += stride;
            bit = (uint8_t)(bit << 1);
        } while (--left && bit);
        *out = byte;
    }
}

/* out = a^(2^k). Squaring only moves coefficient i to 2i, which is public. */
static void square_repeatedly(uint8_t *out, const uint8_t *a, uint16_t k, uint16_t n,
                              uint8_t *spread) {
    uint16_t step = 1, place = 0;
    while (k--) {
        step = (uint16_t)(2 * step >= n ? 2 * step - n : 2 * step);
    }
    for (uint8_t bits = 0, left = 0;; left--, bits >>= 1) {
        if (!left) {
            bits = *a++;
            left = 8;
        }
        spread[place] = bits;
        place += step;
        if (place == n) {
            break;
        }
        if (place > n) {
            place -= n;
        }
    }
    ntru8_binary_gather(out, spread, 1, n);
}

/* Itoh and Tsujii: `out` holds a^(2^k - 1) while k follows the bits of n - 2. */
void ntru8_binary_invert(uint8_t *out, const uint8_t *a, uint16_t n, uint8_t *scratch) {
    uint8_t *power = scratch;
    scratch += BINARY_BYTES(n);
    uint16_t target = n - 2, bit = 0x8000, k = 1;
    while (!(target & bit)) {
        bit >>= 1;
    }
    ntru8_copy(out, a, BINARY_BYTES(n));
    while (bit >>= 1) {
        square_repeatedly(power, out, k, n, scratch);
        ntru8_binary_product(out, out, power, n, scratch);
        k *= 2;
        if (target & bit) {
            square_repeatedly(power, out, 1, n, scratch);
            ntru8_binary_product(out, power, a, n, scratch);
            k++;
        }
    }
    square_repeatedly(out, out, 1, n, scratch);
}
