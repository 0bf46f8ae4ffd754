/* SPDX-License-Identifier: MIT OR Apache-2.0 */
/* What the harnesses share. Only CBMC runs them, and there an uninitialised variable holds any value.
 *
 * The audit defines BACKEND and METHOD, COUNT for the number of items, LENGTHS for their messages, SCHEME as an
 * edlanes_scheme or 0, and FIXED as 1 where the runtime's loops depend on the items' bytes, which must then be known.
 *
 * It also writes a stub for each kernel in the generated table. A stub checks its arguments, fills the outputs with
 * anything, and then calls `means_` and the kernel's name if the harness has that. Such a model gives the true answer
 * only for exactly the bytes that the specification would give the kernel, and otherwise anything. So a right result
 * can come only from the right calls. */
#ifndef MODEL_H
#define MODEL_H

#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "edlanes_dispatch.h"

#define require(condition, claim) __CPROVER_assert(condition, claim)
#define suppose(condition) __CPROVER_assume(condition)

/* CBMC must find that this fails. If it does not, the harness asks for nothing. */
#define can_happen(condition, what) __CPROVER_assert(!(condition), "it can happen that " what)

/* The proof of an operation takes each count to be at least 1. The limit keeps a size from wrapping round. */
#define COUNTS(kernel, count) require(1 <= (count) && (count) <= UINT32_MAX, #kernel " is given some " #count)

#define OFFSET __CPROVER_POINTER_OFFSET
#define READS(kernel, name, size, alignment)                                                                           \
    require(__CPROVER_r_ok(name, size) && OFFSET(name) % (alignment) == 0, #kernel " can read all of " #name)
#define WRITES(kernel, name, size, alignment)                                                                          \
    require(__CPROVER_w_ok(name, size) && OFFSET(name) % (alignment) == 0, #kernel " can write all of " #name)
#define APART(kernel, one, one_size, other, other_size)                                                                \
    require(!__CPROVER_same_object(one, other) || OFFSET(one) + (one_size) <= OFFSET(other) ||                         \
                OFFSET(other) + (other_size) <= OFFSET(one),                                                           \
            #kernel " has " #one " apart from " #other)

/* A stub has checked all that the models between these two reach. */
#define BEGIN_KERNELS                                                                                                  \
    _Pragma("CPROVER check push") _Pragma("CPROVER check disable \"pointer\"")                                         \
        _Pragma("CPROVER check disable \"bounds\"")
#define END_KERNELS _Pragma("CPROVER check pop")

#define EACH(index) for (size_t index = 0; index < COUNT; index++)
#define EACH_LANE(lane) for (size_t lane = 0; lane < lanes; lane++)
#define WORD(vectors, index, lane) (((uint64_t *)(vectors))[(index)*lanes + (lane)])
#define MASK(holds) (0 - (uint64_t)(bool)(holds))

/* Little-endian, like the memory that CBMC is told to model. */
typedef unsigned __CPROVER_bitvector[256] number;
typedef unsigned __CPROVER_bitvector[512] digest;
typedef unsigned __CPROVER_bitvector[1024] block;

#define ORDER ((number)1 << 252 | (number)0x14def9dea2f79cd6 << 64 | 0x5812631a5cf5d3ed)

enum { BYTES = 32, SIGNATURE_BYTES = 64 };

static const size_t lengths[COUNT] = {LENGTHS};

bool nondet_bool(void);

/* What a kernel gives: any value, or if DRAWN is 1, the next of a sequence that looks random. That is far quicker. */
static inline digest any_result(void) {
    static digest last = 1;
    digest any;
    last = last * ((digest)ORDER << 256 | ~ORDER / 7 | 1) + 1;
    last ^= last >> 250;
    return DRAWN ? last : any;
}

static bool faulted; /* whether any proposed inverse was wrong */

/* A kernel for one item says in the first word of `right` whether its proposed inverse was right, and this gives that.
 * The proposal whose number is FAULT is wrong, counting from 1. If FAULT is negative, any may be. */
static inline bool propose_inverse(uint64_t *right) {
    static int proposals;
    proposals++;
    const bool is_right = FAULT < 0 ? nondet_bool() : proposals != FAULT;
    right[0] = MASK(is_right);
    faulted |= !is_right;
    return is_right;
}

/* An object of its own, so that any step outside it shows. */
static inline void *any_bytes(size_t size) { return size ? __CPROVER_allocate(size, 0) : NULL; }

/* The eighth byte of some values is a mark that no other value has, so that the solver need not work out which are
 * equal. Neither clamping nor the range of a scalar concerns that byte. */
enum { MARKED_BYTE = 7 };

static inline uint8_t new_mark(void) {
    static uint8_t marks;
    require(marks < UINT8_MAX, "the harness has a mark for each value");
    return ++marks;
}

static inline number marked(number value) {
    return (value & ~((number)UINT8_MAX << 8 * MARKED_BYTE)) | (number)new_mark() << 8 * MARKED_BYTE;
}

static inline number any_marked_number(void) {
    number any;
    return marked(any);
}

static inline uint8_t *any_marked_bytes(size_t size) {
    uint8_t *bytes = any_bytes(size);
    if (size > MARKED_BYTE) {
        bytes[MARKED_BYTE] = new_mark();
    }
    return bytes;
}

#endif
