/* SPDX-License-Identifier: MIT OR Apache-2.0 */
/* The kernels that multiply by a secret scalar, and what a call on secrets must give. */
#ifndef MULTIPLES_H
#define MULTIPLES_H

#include "model.h"

typedef enum { EDWARDS_BASE, MONTGOMERY_BASE, MONTGOMERY_POINT } multiplicand;

/* An entry is two rows, with the scalar in the low half and the point in the high one. */
static digest entry_of(number scalar, number point) { return (digest)point << 256 | scalar; }

static number scalar_of(digest entry) { return (number)entry; }

static number point_of(digest entry) { return (number)(entry >> 256); }

/* Those that the specification computes, as an entry before and after. */
static struct {
    multiplicand of;
    digest given, made;
} multiples[2 * COUNT + 1];
static size_t multiplied;

/* Says that the kernel makes the one entry of the other, and gives what it makes. */
static digest multiple(multiplicand of, digest given, digest made) {
    multiples[multiplied].of = of;
    multiples[multiplied].given = given;
    multiples[multiplied].made = made;
    multiplied++;
    return made;
}

/* As RFC 7748 and RFC 8032 do it. */
static number clamped(number scalar) { return (scalar & ~((number)1 << 255 | 7)) | (number)1 << 254; }

static void require_status(edlanes_status status, edlanes_status wanted) {
    require(status == (faulted ? EDLANES_ERROR_FAULT : wanted), "the status is right");
    can_happen(status == EDLANES_OK || FAULT > 0, "it succeeds");
}

#define require_result(given, wanted, claim) require(((given) == (wanted)) | (faulted & !(given)), claim)

BEGIN_KERNELS

/* On the Edwards curve the whole entry is the scalar, and its residue is kept. A ladder leaves its scalar as it was. */
static digest multiply(multiplicand of, digest entry) {
    require(of != MONTGOMERY_POINT || !(scalar_of(entry) >> 255), "the ladder is given scalars of 255 bits");
    const digest given = of == MONTGOMERY_BASE ? entry_of(scalar_of(entry), 0) : entry;
    digest made = any_result();
    for (size_t at = 0; at < multiplied; at++) {
        made = (of == multiples[at].of) & (given == multiples[at].given) ? multiples[at].made : made;
    }
    return of == EDWARDS_BASE ? made : entry_of(scalar_of(entry), point_of(made));
}

static void in_packs(multiplicand of, size_t lanes, digest *entries, void *pending, size_t packs) {
    (void)pending;
    for (size_t index = 0; index < lanes * packs; index++) {
        entries[index] = multiply(of, entries[index]);
    }
}

/* Only the first entry is promised. A wrong inverse leaves zeros for its point. */
static void alone(multiplicand of, size_t lanes, digest *entries, uint64_t *right, const digest *entry) {
    (void)lanes;
    const digest made = multiply(of, *entry);
    const bool is_right = propose_inverse(right);
    entries[0] = entry_of(scalar_of(made), is_right ? point_of(made) : 0);
}

#define means_base_multiples(...) in_packs(EDWARDS_BASE, __VA_ARGS__)
#define means_base_multiples_alone(...) alone(EDWARDS_BASE, __VA_ARGS__)
#define means_ladder_keys(...) in_packs(MONTGOMERY_BASE, __VA_ARGS__)
#define means_ladder_keys_alone(...) alone(MONTGOMERY_BASE, __VA_ARGS__)
#define means_ladder_multiples(...) in_packs(MONTGOMERY_POINT, __VA_ARGS__)
#define means_ladder_multiples_alone(...) alone(MONTGOMERY_POINT, __VA_ARGS__)

END_KERNELS

#endif
