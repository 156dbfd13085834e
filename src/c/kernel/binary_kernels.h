/* Polynomials mod 2, eight coefficients to a byte, least significant first. */
#ifndef NTRU8_BINARY_KERNELS_H
#define NTRU8_BINARY_KERNELS_H

#include "kernel.h"

#define BINARY_TABLE_BYTES(length) (16 * ((length) + 2) + 1)

/* product[2 * length] = a * b, unreduced, for an even length from 2 to 126.
 * `table` is BINARY_TABLE_BYTES(length) of scratch. */
DECLARE_KERNEL(void, binary_multiply,
               (uint8_t *product, const uint8_t *a, const uint8_t *b, uint8_t length,
                uint8_t *table));

#endif
