; Steps on 64-bit words. A word is eight registers in a row, least significant first, named by the
; first.

; Needs a register named `zero`.
.macro ROTATE_LEFT word
        lsl     \word
  .irp i, 1, 2, 3, 4, 5, 6, 7
        rol     \word + \i
  .endr
        adc     \word, zero
.endm

.macro ROTATE_RIGHT word
        bst     \word, 0
  .irp i, 7, 6, 5, 4, 3, 2, 1, 0
        ror     \word + \i
  .endr
        bld     \word + 7, 7
.endm
