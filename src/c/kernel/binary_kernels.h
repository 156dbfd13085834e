/* Polynomials mod 2, eight coefficients to a byte, least significant first. */
#ifndef NTRU8_BINARY_KERNELS_H
#define NTRU8_BINARY_KERNELS_H

#include "kernel.h"

#define BINARY_PRODUCT_BYTES(length) ((2 * (length) + 15) & ~15)
#define BINARY_TABLE_BYTES(length)   (16 * ((length) + 16) + 15)

/* product = a * b, unreduced, for operands of 1 to 112 bytes. `table` is scratch. */
DECLARE_KERNEL(void, binary_multiply,
               (uint8_t *product, const uint8_t *a, const uint8_t *b, uint8_t length,
                uint8_t *table));

/* Packs the lowest bit of each of 8 * bytes values. `out` may be `values`. */
DECLARE_KERNEL(void, binary_gather, (uint8_t *out, const uint8_t *values, uint8_t bytes));

/* The lowest bit of values[i * step mod n] becomes bit i, for a prime n and 0 < step < n. */
DECLARE_KERNEL(void, binary_spread,
               (uint8_t *values, const uint8_t *bits, uint16_t step, uint16_t n));

#endif
