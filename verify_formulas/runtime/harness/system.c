/* SPDX-License-Identifier: MIT OR Apache-2.0 */
/* What stands for the CPU, the operating system, and the parts of the C library that CBMC lacks. */
#include "model.h"

int live_blocks;

/* Any value would do, since the audit checks the real one. */
const uint64_t edlanes_hash_initial[8] = {0, 1, 2, 3, 4, 5, 6, 7};

unsigned edlanes_cpu_features(void) { return ~0U; }

void edlanes_note_stack(struct edlanes_stack_watch *watch, uintptr_t lowest) {}

edlanes_choice edlanes_default_choice(void) { return edlanes_choose(BACKEND, METHOD); }

/* CBMC's own models of these drop the path, and with it whatever went wrong there. */
#define NEVER_CALLED(function, ...)                                                                                    \
    void function(__VA_ARGS__) { require(false, "the runtime never calls " #function); }

NEVER_CALLED(abort, void)
NEVER_CALLED(exit, int status)
NEVER_CALLED(_exit, int status)

/* These two have no branch, which keeps the paths few. */
void *memchr(const void *bytes, int wanted, size_t size) {
    const uint8_t *found = NULL;
    while (size--) {
        found = ((const uint8_t *)bytes)[size] == (uint8_t)wanted ? (const uint8_t *)bytes + size : found;
    }
    return (void *)found;
}

int memcmp(const void *one, const void *other, size_t size) {
    int order = 0;
    while (size--) {
        const uint8_t a = ((const uint8_t *)one)[size], b = ((const uint8_t *)other)[size];
        order = a == b ? order : a < b ? -1 : 1;
    }
    return order;
}

void *bsearch(const void *key, const void *base, size_t count, size_t size, int (*order)(const void *, const void *)) {
    while (count) {
        const uint8_t *middle = (const uint8_t *)base + count / 2 * size;
        const int side = order(key, middle);
        if (!side) {
            return (void *)middle;
        }
        base = side > 0 ? middle + size : base;
        count = side > 0 ? (count - 1) / 2 : count / 2;
    }
    return NULL;
}

void qsort(void *base, size_t count, size_t size, int (*order)(const void *, const void *)) {
    for (size_t done = 1; done < count; done++) {
        for (uint8_t *at = (uint8_t *)base + done * size; at != base && order(at - size, at) > 0; at -= size) {
            for (uint8_t *byte = at; byte < at + size; byte++) {
                const uint8_t held = *byte;
                *byte = *(byte - size);
                *(byte - size) = held;
            }
        }
    }
}
