#include "planes.h"

/* Where one bit of each of a word's coefficients lies. */
typedef struct {
    uint8_t lower_byte, lower_bit, upper_byte, upper_bit;
} bit_places;

INLINE bit_places places_of(uint8_t bit) {
    bit_places places;
    places.lower_byte = bit >> 3;
    places.lower_bit = (uint8_t)(1 << (bit & 7));
    places.upper_byte = (uint8_t)(bit + 13) >> 3;
    places.upper_bit = (uint8_t)(1 << ((bit + 13) & 7));
    return places;
}

void ntru8_ring_add_to_triple(const ntru8_ring_shape *shape, uint8_t *product,
                              const uint8_t *element) {
    for (uint16_t left = 2u * shape->quads; left--;) {
        /* The guard bits take the carries, so the two overlapping pairs of bytes add separately. */
        uint16_t lower = (uint16_t)(load16(element) + 3u * load16(product));
        uint16_t upper =
            (uint16_t)((load16(element + 1) & 0xffe0) + 3u * (load16(product + 1) & 0xffe0));
        product[0] = (uint8_t)lower;
        store16(product + 1, upper | (lower >> 8 & 7));
        product += RING_WORD_BYTES;
        element += RING_WORD_BYTES;
    }
}

void ntru8_ring_get_plane(const ntru8_ring_shape *shape, uint8_t *plane, const uint8_t *element,
                          uint8_t bit) {
    bit_places at = places_of(bit);
    const uint8_t *lower = element + at.lower_byte, *upper = element + at.upper_byte;
    for (uint8_t i = 0; i < 2 * shape->blocks; i++) {
        uint8_t byte = 0;
        for (uint8_t word = 0; word < 4;
             word++, lower += RING_WORD_BYTES, upper += RING_WORD_BYTES) {
            byte = (uint8_t)(byte >> 2 | (mask_nonzero(*lower & at.lower_bit) & 0x40) |
                             (mask_nonzero(*upper & at.upper_bit) & 0x80));
        }
        plane[i] = byte;
    }
    uint8_t last = (uint8_t)(shape->n >> 3);
    plane[last] &= (uint8_t)((1 << (shape->n & 7)) - 1);
    if (!(last & 1)) {
        plane[last + 1] = 0;
    }
}

void ntru8_ring_set_plane(const ntru8_ring_shape *shape, uint8_t *element, const uint8_t *plane,
                          uint8_t bit) {
    bit_places at = places_of(bit);
    uint8_t *lower = element + at.lower_byte, *upper = element + at.upper_byte;
    for (uint8_t i = 0; i < 2 * shape->blocks; i++) {
        uint8_t byte = plane[i];
        for (uint8_t word = 0; word < 4;
             word++, lower += RING_WORD_BYTES, upper += RING_WORD_BYTES) {
            *lower |= (uint8_t)((byte & 1) * at.lower_bit);
            byte >>= 1;
            *upper |= (uint8_t)((byte & 1) * at.upper_bit);
            byte >>= 1;
        }
    }
}

uint16_t ntru8_ring_count(const ntru8_ring_shape *shape, const uint8_t *element, uint16_t value) {
    uint16_t count = 0;
    for (uint16_t i = 0; i < shape->n; i++) {
        const uint8_t *word = element + RING_WORD_BYTES * (i >> 1);
        count += mask_equal(i & 1 ? word_upper(word) : word_lower(word), value) & 1;
    }
    return count;
}
