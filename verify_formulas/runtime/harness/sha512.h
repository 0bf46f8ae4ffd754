/* SPDX-License-Identifier: MIT OR Apache-2.0 */
/* SHA-512 with any compression function, and what RFC 8032 puts before a hash's own input and in a message's place. */
#ifndef SHA512_H
#define SHA512_H

#include "model.h"

enum { MOST_COMPRESSIONS = 64, STATE_WORDS = 8, LENGTH_BYTES = 16, CONTEXT_BYTES = 3 };
enum { DOM2_BYTES = BYTES + 2 + CONTEXT_BYTES };
enum { PLAIN, CTX, PH, PH_DIGEST }; /* the values of SCHEME */

/* Those that the specification makes. */
static struct {
    digest before;
    block given;
    digest after;
} compressions[MOST_COMPRESSIONS];
static size_t compressed;

/* The marks end up in the marked byte of each half of the digest. */
static digest compress(digest before, block given) {
    const digest places = (digest)UINT8_MAX << 256 | UINT8_MAX;
    const digest after = (any_result() & ~places) | (digest)new_mark() << 256 | new_mark();
    compressions[compressed].before = before;
    compressions[compressed].given = given;
    compressions[compressed].after = after;
    compressed++;
    return after;
}

typedef struct {
    const void *bytes;
    size_t length;
} piece;

#define SHA512(...) sha512((piece[]){__VA_ARGS__}, sizeof((piece[]){__VA_ARGS__}) / sizeof(piece))

static digest sha512(const piece *pieces, size_t count) {
    uint8_t padded[(LONGEST / sizeof(block) + 3) * sizeof(block)] = {0};
    size_t total = 0;
    for (size_t index = 0; index < count; index++) {
        if (pieces[index].length) {
            memcpy(padded + total, pieces[index].bytes, pieces[index].length);
        }
        total += pieces[index].length;
    }
    const size_t blocks = (total + 1 + LENGTH_BYTES + sizeof(block) - 1) / sizeof(block);
    padded[total] = 0x80;
    padded[blocks * sizeof(block) - 2] = (uint8_t)(total >> 5);
    padded[blocks * sizeof(block) - 1] = (uint8_t)(total << 3);
    digest state = *(const digest *)edlanes_hash_initial;
    for (size_t at = 0; at < blocks; at++) {
        state = compress(state, ((const block *)padded)[at]);
    }
    digest hash = 0;
    for (size_t bit = 0; bit < 512; bit += 64) {
        hash |= (digest)__builtin_bswap64((uint64_t)(state >> bit)) << bit;
    }
    return hash;
}

/* The call's context, which is the same each time that it is asked for. */
static const uint8_t *context(void) {
    static const uint8_t *bytes;
    if (!bytes) {
        bytes = any_bytes(CONTEXT_BYTES);
    }
    return bytes;
}

#define VARIANT (&(edlanes_variant){SCHEME, context(), CONTEXT_BYTES})

/* dom2, or nothing for plain Ed25519. */
static piece domain(void) {
    static uint8_t dom2[DOM2_BYTES] = "SigEd25519 no Ed25519 collisions";
    dom2[BYTES] = SCHEME == PH || SCHEME == PH_DIGEST;
    dom2[BYTES + 1] = CONTEXT_BYTES;
    memcpy(dom2 + BYTES + 2, context(), CONTEXT_BYTES);
    return (piece){dom2, SCHEME == PLAIN ? 0 : sizeof dom2};
}

/* PH(M). */
static piece signed_text(const uint8_t *message, size_t length) {
    if (SCHEME != PH) {
        return (piece){message, length};
    }
    digest *prehash = __CPROVER_allocate(sizeof(digest), 0);
    *prehash = SHA512({message, length});
    return (piece){prehash, sizeof *prehash};
}

/* Another thread gives a byte a new value, once the kernel has made a certain compression CHANGE times. */
static struct {
    uint8_t *place;
    uint8_t value;
    size_t compression;
    unsigned made;
} change;

BEGIN_KERNELS

static void means_hash_blocks(size_t lanes, void *states, const block *const *blocks) {
    EACH_LANE(lane) {
        READS(hash_blocks, blocks[lane], sizeof(block), 1);
        const block given = *blocks[lane];
        digest before = 0, after = any_result();
        for (size_t index = 0; index < STATE_WORDS; index++) {
            before |= (digest)WORD(states, index, lane) << 64 * index;
        }
        for (size_t at = 0; at < compressed; at++) {
            const bool is_it = before == compressions[at].before && given == compressions[at].given;
            after = is_it ? compressions[at].after : after;
            if (change.place && at == change.compression) {
                change.made += is_it;
            }
        }
        for (size_t index = 0; index < STATE_WORDS; index++) {
            WORD(states, index, lane) = (uint64_t)(after >> 64 * index);
        }
    }
    if (change.place) {
        const uint8_t old = *change.place;
        *change.place = change.made >= CHANGE ? change.value : old;
    }
}

END_KERNELS

#endif
