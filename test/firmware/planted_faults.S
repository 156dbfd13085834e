; Routines of known length, and faults that the runner must catch.
#include "../../src/asm/avr.inc"

; 4 * count + 3 cycles.
ROUTINE counted_loop
1:      sbiw    r24, 1
        brne    1b
        ret
END counted_loop

ROUTINE tail_call
        jmp     counted_loop
END tail_call

; Returns 1 in 8 cycles; simavr alone skips the ldi too.
ROUTINE skip_over_adiw
        clr     r24
        sbrc    r24, 0
        adiw    r24, 12
        ldi     r24, 1
        ret
END skip_over_adiw

; The same skip `count` times, for an interrupt to fall on. Returns count.
ROUTINE skip_often
        movw    r22, r24
        clr     r24
        clr     r25
1:      sbrc    r1, 0
        adiw    r24, 12
        adiw    r24, 1
        ADVANCE 22, -1
        brne    1b
        ret
END skip_often

; Takes a 16-byte frame across a page, writing SPH first as a prologue does.
ROUTINE frame_across_page
        in      XL, IO(SPL)
        in      XH, IO(SPH)
        sbiw    XL, 16
        out     IO(SPH), XH
        out     IO(SPL), XL
        adiw    XL, 16
        out     IO(SPH), XH
        out     IO(SPL), XL
        ret
END frame_across_page

; 10 cycles on a chip.
ROUTINE read_eeprom_once
        sbi     IO(EECR), EERE
        ret
END read_eeprom_once

rampz = IO(RAMPZ)

; void name(uint8_t *buffer)
.macro FAULT name, first, second, third
ROUTINE \name
        movw    ZL, r24
        \first
        \second
        \third
        ret
END \name
.endm

        FAULT   hang, "1: rjmp 1b"
        FAULT   endless_push, "1: push r0", "rjmp 1b"
        FAULT   jump_to_erased_flash, "jmp 0x1f000"
        FAULT   read_past_flash, "ldi r18, 2", "out rampz, r18", "elpm"
        FAULT   write_past_buffer, "std Z + 8, r1"
        FAULT   read_past_buffer, "ldd r0, Z + 8"
        FAULT   clobber_r2, "inc r2"
        FAULT   clobber_r1, "inc r1"
        FAULT   clobber_rampz, "in r18, rampz", "com r18", "out rampz, r18"
        FAULT   leave_interrupts_off, "cli"
        FAULT   leave_in_register, "ld r18, Z"
        FAULT   leave_in_flag, "ld r18, Z", "lsr r18", "ldi r18, 0"
        FAULT   leave_on_stack, "ld r18, Z", "push r18 $ pop r18", "ldi r18, 0"

ROUTINE leak_by_skip
        movw    ZL, r24
        ld      r18, Z
        sbrc    r18, 3                  ; LEAK leak_by_skip
        nop
        ret
END leak_by_skip

ROUTINE leak_by_jump
        movw    XL, r24
        ld      r18, X
        andi    r18, 1
        ldi     ZL, pm_lo8(1f)
        ldi     ZH, pm_hi8(1f)
        add     ZL, r18
        ijmp                            ; LEAK leak_by_jump
1:      nop
        ret
END leak_by_jump

ROUTINE leak_through_saved_flags
        movw    ZL, r24
        ld      r18, Z
        bst     r18, 0
        in      r0, IO(SREG)
        clt
        out     IO(SREG), r0
        brts    1f                      ; LEAK leak_through_saved_flags
1:      ret
END leak_through_saved_flags
