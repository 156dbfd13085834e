; Products of polynomials mod 2, by the comb method. kernel/binary_kernels.h has the contract.
;
; Row v of the table is a zero byte and then a * v, for each nibble v. The upper nibbles of b pick
; rows first, the sum moves up four bits, and then the lower nibbles pick. Two rows go in at once,
; one byte apart; the zero bytes between rows pad them.
#ifdef __AVR__
#include "avr.inc"

zero     = 2
stride   = 3
sum_at   = 4
b_at     = 6
rows     = 8
table    = 16
length   = 18
count    = 19
b        = 20
byte     = 22
other    = 23
product  = 24

; pointer = the row for the chosen nibble of the next byte of b, which Z points at.
.macro PICK_ROW pointer
        ld      byte, Z+
        brtc    .Llower\@
        swap    byte
.Llower\@:
        andi    byte, 0x0f
        mul     byte, stride
        movw    \pointer, table
        add     \pointer, r0
        adc     \pointer + 1, r1
.endm

; Two bytes of the sum at Z take in the rows at X and Y.
.macro ADD_BYTES
  .rept 2
        ld      byte, X+
        ld      other, Y+
        eor     byte, other
        ld      other, Z
        eor     byte, other
        st      Z+, byte
  .endr
.endm

; void ntru8_binary_multiply_avr(uint8_t *product, const uint8_t *a, const uint8_t *b,
;                                uint8_t length, uint8_t *table)
ROUTINE ntru8_binary_multiply_avr
        SAVE    2, 3, 4, 5, 6, 7, 8, YL, YH
        clr     zero
        mov     stride, length
        inc     stride
        inc     stride

        movw    XL, r22
        movw    ZL, table
        movw    YL, product
        mov     count, length
1:      st      Z+, zero
        st      Y+, zero
        st      Y+, zero
        dec     count
        brne    1b
        st      Z+, zero
        st      Z+, zero
        movw    sum_at, ZL              ; row 1, for now
        st      Z+, zero
        mov     count, length
1:      ld      byte, X+
        st      Z+, byte
        dec     count
        brne    1b
        st      Z+, zero

        movw    XL, sum_at
        ldi     byte, 7
        mov     rows, byte
.Lrows: movw    b_at, ZL                ; row 2v is row v doubled
        mov     count, stride
        clc
1:      ld      byte, X+
        rol     byte
        st      Z+, byte
        dec     count
        brne    1b
        SAVE    XL, XH
        movw    XL, b_at                ; row 2v + 1 is that plus row 1
        movw    YL, sum_at
        mov     count, stride
1:      ld      byte, X+
        ld      other, Y+
        eor     byte, other
        st      Z+, byte
        dec     count
        brne    1b
        RESTORE XL, XH
        dec     rows
        brne    .Lrows
        st      Z, zero

        set                             ; T: upper nibbles
.Lcomb: movw    b_at, b
        movw    sum_at, product
        mov     rows, length
        lsr     rows
.Ltwo_rows:
        movw    ZL, b_at
        PICK_ROW x_pair
        adiw    XL, 1
        PICK_ROW y_pair
        movw    b_at, ZL
        movw    ZL, sum_at
        mov     count, stride
        lsr     count
        lsr     count
        brcc    1f
        inc     count
        rjmp    2f
1:      ADD_BYTES
2:      ADD_BYTES
        dec     count
        brne    1b
        sub     ZL, length
        sbc     ZH, zero
        movw    sum_at, ZL
        dec     rows
        brne    .Ltwo_rows
        brtc    .Ldone

        movw    ZL, product
        mov     count, length
        lsl     count
        ldi     other, 16
        clr     r1
1:      mov     byte, r1
        ld      r0, Z
        mul     r0, other
        or      byte, r0
        st      Z+, byte
        dec     count
        brne    1b
        clt
        rjmp    .Lcomb

.Ldone: RESTORE 2, 3, 4, 5, 6, 7, 8, YL, YH
        RETURN
END ntru8_binary_multiply_avr

#endif
