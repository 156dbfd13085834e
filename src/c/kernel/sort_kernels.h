#ifndef NTRU8_SORT_KERNELS_H
#define NTRU8_SORT_KERNELS_H

#include "kernel.h"

/* Puts words i and i + distance in order, for each i < count that has the bit `run` clear.
 * Words are unsigned, in 4 little-endian bytes; count >= 1, and `run` is a power of two. */
DECLARE_KERNEL(void, sort_layer, (uint8_t *words, uint16_t distance, uint16_t count, uint16_t run));

#endif
