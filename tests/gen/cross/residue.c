/* Makes each call on secrets with two different secrets. The exit status is 0 if both leave the same stack, and
 * otherwise the number of the first call that does not. */
#include <string.h>

#include "edlanes.h"

#ifndef ITEMS
#define ITEMS 3
#endif
enum { STACK_BYTES = 160 * 1024, SECRET_BYTES = ITEMS * EDLANES_POINT_BYTES, FAILED = 100 };

static uint8_t secrets[SECRET_BYTES], points[SECRET_BYTES], out[ITEMS * EDLANES_SIGNATURE_BYTES], text[1500];
static const uint8_t *messages[ITEMS];
static size_t short_lengths[ITEMS], long_lengths[ITEMS];

static int make_keys(void) { return edlanes_public_keys(secrets, ITEMS, out); }
static int sign_one(void) { return edlanes_sign_many(secrets, messages, short_lengths, 1, out); }
static int sign_one_long(void) { return edlanes_sign_many(secrets, messages, long_lengths, 1, out); }
static int sign_each(void) { return edlanes_sign_each(secrets, messages, long_lengths, ITEMS, out); }

#ifdef EDLANES_ECDH_BYTES
static int exchange(void) { return edlanes_ecdh_many(secrets, points, 1, out); }
#else
static int exchange(void) { return edlanes_x25519_many(secrets, points, 1, out); }
#endif

/* It shows that leftovers are seen. */
static int leak(void) {
    volatile uint8_t copy[EDLANES_POINT_BYTES];
    for (size_t at = 0; at < sizeof copy; at++)
        copy[at] = secrets[at];
    return 0;
}

/* Copies the stack below the caller, and clears it. */
__attribute__((noinline)) static void take_stack(uint8_t *copy) {
    uint8_t area[STACK_BYTES];
    __asm__ volatile("" : : "r"(area) : "memory");
    memcpy(copy, area, sizeof area);
    memset(area, 0, sizeof area);
    __asm__ volatile("" : : "r"(area) : "memory");
}

/* Apart from main, so that no secret stays in a register which a call would save. */
__attribute__((noinline)) static void choose_secrets(size_t round) {
    for (size_t at = 0; at < SECRET_BYTES; at++)
        secrets[at] = (uint8_t)((at + 1) * (round + 3) % 61);
}

/* Its variables are not in registers, since a call would save those on its stack. */
int main(void) {
    static int (*const volatile calls[])(void) = {make_keys, sign_one, sign_one_long, sign_each, exchange, leak};
    enum { LEAK = sizeof calls / sizeof *calls - 1 };
    static uint8_t now[STACK_BYTES], before[STACK_BYTES];
    static volatile size_t call, round, at;
    for (at = 0; at < ITEMS; at++) {
        messages[at] = text;
        short_lengths[at] = 32;
        long_lengths[at] = sizeof text - at;
    }
    memset(secrets, 7, sizeof secrets);
    if (edlanes_public_keys(secrets, ITEMS, points) != EDLANES_OK)
        return FAILED;
    for (call = 0; call <= LEAK; call++) {
        for (round = 0; round < 3; round++) { /* the first lets a dynamic linker bind what it must */
            memcpy(before, now, sizeof now);
            choose_secrets(round);
            take_stack(now);
            if (calls[call]() != EDLANES_OK)
                return FAILED;
            take_stack(now);
        }
        if ((memcmp(before, now, sizeof now) != 0) != (call == LEAK))
            return (int)call + 1;
    }
    return 0;
}
