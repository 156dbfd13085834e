; An application's flash data, enough to push the library's code above 64 KB.
        .section .progmem.data.ballast,"a",@progbits
        .global harness_ballast
harness_ballast:
        .fill   70 * 1024, 1, 0x5a
