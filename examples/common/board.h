/* The little that the examples need of a board: UART 0 at BAUD, and stopping. */
#ifndef BOARD_H
#define BOARD_H

#include <stdint.h>

void uart_start(void);
void uart_put(uint8_t byte);
void uart_print(const char *text);
void uart_print_number(uint32_t number);

/* Waits until the last byte has left. Send one first. */
void uart_drain(void);

__attribute__((noreturn)) void board_halt(void);

#endif
