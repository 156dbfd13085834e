/* What the library needs of its target, and where the targets differ. */
#ifndef NTRU8_TARGET_H
#define NTRU8_TARGET_H

#include "../../../include/ntru8/common.h"

#ifdef __AVR__
#include <avr/io.h>
#if !defined(__AVR_HAVE_MUL__) || !defined(__AVR_HAVE_LPMX__) || !defined(__AVR_HAVE_JMP_CALL__)
#error "ntru8 needs an AVR with the mul, lpm Z+ and call instructions, such as the ATmega1281"
#elif defined(__AVR_XMEGA__) || !defined(EEPE) || !defined(EEARH)
#error "ntru8 needs a megaAVR's EEPROM controller (EECR with EEPE), as on the ATmega1281"
#elif RAMEND - RAMSTART + 1 < 4096
#error "ntru8 needs at least 4 KB of RAM, and 8 KB for everything; the ATmega1281 has that"
#endif
/* This section is linked ahead of the application's flash data, so `lpm` always reaches it. */
#define IN_FLASH __attribute__((section(".progmem.gcc_ntru8")))
#else
#define IN_FLASH
#endif

/* Marks the function that does a public call's work, so that its frame lies below the caller's,
 * where ntru8_finish() wipes. */
#define OWN_FRAME __attribute__((noinline))

#define INLINE static inline __attribute__((always_inline))

/* C99 has no _Static_assert. */
#define STATIC_CHECK(name, condition) typedef char name[(condition) ? 1 : -1]

/* `address` is that of an IN_FLASH object. */
void ntru8_read_flash(void *out, const void *address, size_t length);
void ntru8_read_far_flash(void *out, uint32_t address, size_t length);
void ntru8_read_eeprom(void *out, const void *address, size_t length);
void ntru8_write_eeprom(void *address, uint8_t value);

#endif
