/* Each kernel exists twice: in assembly as ntru8_<name>_avr, and as its portable twin
 * ntru8_<name>_c. Both take the same arguments and give the same bytes. A twin uses no secret
 * address, because a gateway's CPU has a cache. NTRU8_PORTABLE selects the twins on an AVR too. */
#ifndef NTRU8_KERNEL_H
#define NTRU8_KERNEL_H

#include "../base/secret.h"

#define DECLARE_KERNEL(result, name, parameters)                                                   \
    result ntru8_##name##_avr parameters;                                                          \
    result ntru8_##name##_c parameters

#if defined(__AVR__) && !defined(NTRU8_PORTABLE)
#define KERNEL(name) ntru8_##name##_avr
#else
#define KERNEL(name) ntru8_##name##_c
#endif

/* The assembly names the fields of a structure by offset. */
#ifdef __AVR__
#define CHECK_OFFSET(type, field, offset)                                                          \
    STATIC_CHECK(type##_##field, offsetof(type, field) == (offset))
#else
#define CHECK_OFFSET(type, field, offset) STATIC_CHECK(type##_##field, 1)
#endif

#endif
