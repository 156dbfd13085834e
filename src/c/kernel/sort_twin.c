#include "sort_kernels.h"

void ntru8_sort_layer_c(uint8_t *words, uint16_t distance, uint16_t count, uint16_t run) {
    for (uint16_t i = 0; i < count; i++) {
        if (i & run) {
            continue;
        }
        uint8_t *first = words + 4 * i, *second = first + 4 * distance;
        uint8_t exchange = mask_select(mask_equal(load16(second + 2), load16(first + 2)),
                                       mask_less(load16(second), load16(first)),
                                       mask_less(load16(second + 2), load16(first + 2)));
        for (uint8_t j = 0; j < 4; j++) {
            uint8_t change = (first[j] ^ second[j]) & exchange;
            first[j] ^= change;
            second[j] ^= change;
        }
    }
}
