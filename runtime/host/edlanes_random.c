/* SPDX-License-Identifier: MIT OR Apache-2.0 */
#if defined(_WIN32) && !defined(_CRT_RAND_S)
#define _CRT_RAND_S /* declares rand_s, which asks the operating system */
#elif defined(__linux__) && !defined(_GNU_SOURCE)
#define _GNU_SOURCE /* declares syscall */
#endif

#include "edlanes_system.h"

#include <string.h>

#if defined(__linux__)
#include <sys/syscall.h>
#include <unistd.h>
#elif defined(__FreeBSD__)
#include <sys/types.h>

#include <sys/random.h>
#endif

int edlanes_random_seed(uint8_t seed[EDLANES_SEED_BYTES]) {
#if defined(__linux__) && defined(SYS_getrandom)
    /* glibc before 2.25, musl before 1.1.20 and Android before API 28 have no function for this. */
    const long without_waiting = 1; /* GRND_NONBLOCK */
    return syscall(SYS_getrandom, seed, (size_t)EDLANES_SEED_BYTES, without_waiting) == EDLANES_SEED_BYTES;
#elif defined(__APPLE__)
    arc4random_buf(seed, EDLANES_SEED_BYTES); /* iOS does not offer getentropy */
    return 1;
#elif defined(__FreeBSD__)
    return getrandom(seed, EDLANES_SEED_BYTES, GRND_NONBLOCK) == EDLANES_SEED_BYTES;
#elif defined(_WIN32)
    for (size_t at = 0; at < EDLANES_SEED_BYTES; at += sizeof(unsigned)) {
        unsigned word = 0;
        if (rand_s(&word)) {
            return 0;
        }
        memcpy(seed + at, &word, sizeof word);
    }
    return 1;
#else
    (void)seed;
    return 0;
#endif
}
