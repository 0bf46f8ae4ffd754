/* SPDX-License-Identifier: MIT OR Apache-2.0 */
/* The kernels that multiply by a secret scalar, and what a call on secrets must give. */
#ifndef MULTIPLES_H
#define MULTIPLES_H

#include "batch.h"

typedef enum { EDWARDS_BASE, MONTGOMERY_BASE, MONTGOMERY_POINT } multiplicand;

/* Those that the specification computes. */
static struct {
    multiplicand of;
    number scalar, u, encoding;
} multiples[2 * COUNT + 1];
static size_t multiplied;

/* Says that the multiple has this encoding, and gives that. `u` is 0 for a base point. */
static number multiple(multiplicand of, number scalar, number u, number encoding) {
    multiples[multiplied].of = of;
    multiples[multiplied].scalar = scalar;
    multiples[multiplied].u = u;
    multiples[multiplied].encoding = encoding;
    multiplied++;
    return encoding;
}

/* As RFC 7748 and RFC 8032 do it. */
static number clamped(number scalar) { return (scalar & ~((number)1 << 255 | 7)) | (number)1 << 254; }

static void require_status(edlanes_status status, edlanes_status wanted) {
    require(status == (faulted ? EDLANES_ERROR_FAULT : wanted), "the status is right");
    can_happen(status == EDLANES_OK || FAULT > 0, "it succeeds");
}

#define require_result(given, wanted, claim) require(((given) == (wanted)) | (faulted & !(given)), claim)

BEGIN_KERNELS

/* A kernel for an item that goes `alone` has it in every lane, and promises only the first. */
static void start(size_t lanes, bool alone, multiplicand of, void *pending, void *product, const number *scalars,
                  const number *points) {
    const size_t at = join_batch(pending, product, of != EDWARDS_BASE);
    EACH_LANE(lane) {
        const number scalar = scalars[lane], u = of == MONTGOMERY_POINT ? points[lane] : 0;
        require(of != EDWARDS_BASE || scalar < ORDER, "start_point is given scalars below the order");
        require(!alone || (scalar == scalars[0] && (of != MONTGOMERY_POINT || u == points[0])),
                "an item that goes alone is in every lane");
        number encoding = any_result();
        for (size_t index = 0; index < multiplied && !(alone && lane); index++) {
            const bool is_it =
                of == multiples[index].of && scalar == multiples[index].scalar && u == multiples[index].u;
            encoding = is_it ? multiples[index].encoding : encoding;
        }
        results[at].encodings[lane] = encoding;
    }
}

#define means_start_point(lanes, ...) start(lanes, false, EDWARDS_BASE, __VA_ARGS__, NULL)
#define means_start_point_alone(lanes, ...) start(lanes, true, EDWARDS_BASE, __VA_ARGS__, NULL)
#define means_start_ladder_key(lanes, ...) start(lanes, false, MONTGOMERY_BASE, __VA_ARGS__, NULL)
#define means_start_ladder_key_alone(lanes, ...) start(lanes, true, MONTGOMERY_BASE, __VA_ARGS__, NULL)
#define means_start_ladder(lanes, ...) start(lanes, false, MONTGOMERY_POINT, __VA_ARGS__)
#define means_start_ladder_alone(lanes, ...) start(lanes, true, MONTGOMERY_POINT, __VA_ARGS__)

END_KERNELS

#endif
