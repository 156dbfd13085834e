/* An ntru8_send_fn for tests, on the chip and on the host. */
#ifndef HARNESS_OUTBOX_H
#define HARNESS_OUTBOX_H

#include <ntru8/channel.h>

/* The context is a zeroed buffer with a count in its first byte: how many frames it will take.
 * Each frame is added as its length and then its bytes. */
static int harness_send(void *context, const uint8_t *frame, size_t length) {
    uint8_t *room = context, *next = room + 1;
    if (!*room) {
        return 1;
    }
    --*room;
    while (*next) {
        next += 1 + *next;
    }
    for (*next++ = (uint8_t)length; length--;) {
        *next++ = *frame++;
    }
    return 0;
}

#endif
