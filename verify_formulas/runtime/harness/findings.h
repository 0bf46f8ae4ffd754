/* SPDX-License-Identifier: MIT OR Apache-2.0 */
/* The kernels that verify. */
#ifndef FINDINGS_H
#define FINDINGS_H

#include "model.h"

enum { ON_CURVE = 1, CANONICAL = 2, SMALL_ORDER = 4 }; /* the flags of an encoding */
enum { A, R, S, H };                                   /* the columns of a pack */

#define CELL(pack, column, lane) (((const number *)(pack))[(column)*lanes + (lane)])

/* What is true of one item. */
typedef struct {
    number a, r, s, h;
    digest hash;
    unsigned of_a, of_r;
    bool neutral, small; /* S·B - h·A - R is */
} facts;

static facts truth[COUNT];

BEGIN_KERNELS

/* Where the bytes must be known, the runtime gets a ticket in place of h. */
static number tickets[FIXED ? 64 : 1];
static size_t issued;
#define H_OF(pack, lane) (FIXED ? tickets[CELL(pack, H, lane)] : CELL(pack, H, lane))

static void means_reduce_digests(size_t lanes, number *out, const digest *digests) {
    EACH_LANE(lane) {
        const digest given = digests[lane];
        number h;
        EACH(i) { h = given == truth[i].hash ? truth[i].h : h; }
        if (FIXED) {
            require(++issued < sizeof tickets / sizeof *tickets, "the harness has a ticket for each h");
            tickets[issued] = h;
        }
        out[lane] = FIXED ? issued : h;
    }
}

static void give_flags(size_t lanes, void *vectors, size_t first, size_t lane, number point) {
    unsigned flags;
    EACH(i) { flags = point == truth[i].a ? truth[i].of_a : point == truth[i].r ? truth[i].of_r : flags; }
    WORD(vectors, first, lane) = MASK(flags & ON_CURVE);
    WORD(vectors, first + 1, lane) = MASK(flags & CANONICAL);
    WORD(vectors, first + 2, lane) = MASK(flags & SMALL_ORDER);
}

/* Nothing is promised of the equation unless the call `fits` the contract and both points are on the curve. */
static void give_equation(size_t lanes, void *findings, size_t lane, number a, number r, const void *pack, bool fits) {
    const number s = CELL(pack, S, lane), h = H_OF(pack, lane);
    bool neutral = nondet_bool(), small = nondet_bool();
    EACH(i) {
        const bool is_it = fits && a == truth[i].a && r == truth[i].r && s == truth[i].s && h == truth[i].h &&
                           truth[i].of_a & truth[i].of_r & ON_CURVE;
        neutral = is_it ? truth[i].neutral : neutral;
        small = is_it ? truth[i].small : small;
    }
    WORD(findings, 6, lane) = MASK(neutral);
    WORD(findings, 7, lane) = MASK(small);
}

static void give_findings(size_t lanes, void *findings, const void *points, const void *pack, bool any_s) {
    EACH_LANE(lane) {
        const number a = CELL(points, A, lane), r = CELL(points, R, lane);
        give_flags(lanes, findings, 0, lane, a);
        give_flags(lanes, findings, 3, lane, r);
        give_equation(lanes, findings, lane, a, r, pack, any_s || CELL(pack, S, lane) < ORDER);
    }
}

#define means_verify_half(lanes, findings, pack, splits) give_findings(lanes, findings, pack, pack, true)
#define means_verify_separate(lanes, findings, pack) give_findings(lanes, findings, pack, pack, false)
#define means_verify_naf means_verify_separate
#define means_verify_jsf means_verify_separate

static void means_verify_one(size_t lanes, void *findings, const void *pack, const digest *splits) {
    const number a = CELL(pack, A, 0), r = CELL(pack, A, lanes - 1);
    bool spread = true;
    EACH_LANE(lane) {
        const number point = CELL(pack, A, lane);
        give_flags(lanes, findings, 0, lane, point);
        give_flags(lanes, findings, 3, lane, point);
        WORD(findings, 6, lane) = MASK(nondet_bool());
        WORD(findings, 7, lane) = MASK(nondet_bool());
        spread = spread && point == (lane < lanes / 2 ? a : r) && CELL(pack, S, lane) == CELL(pack, S, 0) &&
                 CELL(pack, H, lane) == CELL(pack, H, 0) && splits[lane] == splits[0];
    }
    give_equation(lanes, findings, 0, a, r, pack, spread);
}

END_KERNELS

#endif
