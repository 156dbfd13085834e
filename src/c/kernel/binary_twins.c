#include "binary_kernels.h"
#include "memory_kernels.h"

void ntru8_binary_multiply_c(uint8_t *product, const uint8_t *a, const uint8_t *b, uint8_t length,
                             uint8_t *table) {
    ntru8_copy_c(table, a, length);
    table[length] = 0;
    ntru8_wipe_c(product, 2u * length);
    for (uint8_t bit = 1; bit; bit = (uint8_t)(bit << 1)) {
        for (uint8_t j = 0; j < length; j++) {
            uint8_t mask = mask_nonzero(b[j] & bit);
            for (uint8_t i = 0; i <= length; i++) {
                product[j + i] ^= table[i] & mask;
            }
        }
        for (uint8_t i = length; i > 0; i--) {
            table[i] = (uint8_t)(table[i] << 1 | table[i - 1] >> 7);
        }
        table[0] = (uint8_t)(table[0] << 1);
    }
}
