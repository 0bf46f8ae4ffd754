/* SPDX-License-Identifier: MIT OR Apache-2.0 */
/* The changes that the search tries: move some operations, regroup a sum, or change what is read from memory. */
#include "search.h"

#include <string.h>

static bool marked[MOST_OPERATIONS + MOST_PLACES];

int below(uint64_t *seed, int limit) {
    *seed = *seed * 6364136223846793005U + 1442695040888963407U;
    return (int)(((*seed >> 32) * (uint64_t)limit) >> 32);
}

int mostly_small(uint64_t *seed, int bits) { return 1 + below(seed, 2 << below(seed, bits)); }

static void swap(int *a, int *b) {
    const int other = *a;
    *a = *b;
    *b = other;
}

/* Within the span, puts the marked operations before or after the others, and clears every mark. */
static void partition(const block *within, int *order, int start, int end, bool marked_first) {
    static int second[MOST_OPERATIONS];
    int firsts = start;
    size_t seconds = 0;
    for (int at = start; at < end; at++) {
        if (marked[order[at]] == marked_first) {
            order[firsts++] = order[at];
        } else {
            second[seconds++] = order[at];
        }
    }
    memcpy(order + firsts, second, seconds * sizeof *second);
    memset(marked, 0, (size_t)within->operation_count + (size_t)within->first_spill);
}

/* Moves the marked operations to the span's start, with all that they need. Gives whether the first was needed. */
static bool pull(const block *within, candidate plan, int start, int end) {
    for (int at = end - 1; at >= start; at--) {
        const int *sources = plan.operations[plan.order[at]].sources;
        for (int slot = 0; marked[plan.order[at]] && slot < SOURCES && sources[slot] != NONE; slot++) {
            marked[sources[slot]] = true;
        }
    }
    const bool needed = marked[plan.order[start]];
    partition(within, plan.order, start, end, true);
    return needed;
}

/* Moves the marked operations to the span's end, with all that needs them. */
static void push(const block *within, candidate plan, int start, int end) {
    for (int at = start; at < end; at++) {
        const int *sources = plan.operations[plan.order[at]].sources;
        for (int slot = 0; slot < SOURCES && sources[slot] != NONE; slot++) {
            marked[plan.order[at]] |= marked[sources[slot]];
        }
    }
    partition(within, plan.order, start, end, false);
}

static bool shift(const block *within, candidate plan, span zone, uint64_t *seed) {
    const int start = zone.start + below(seed, zone.end - zone.start);
    const int end = start + (below(seed, 2) ? 1 : mostly_small(seed, 4));
    const int distance = mostly_small(seed, 7);
    if (end > zone.end) {
        return false;
    }
    for (int at = start; at < end; at++) {
        marked[plan.order[at]] = true;
    }
    if (below(seed, 2)) {
        pull(within, plan, start - distance > zone.start ? start - distance : zone.start, end);
    } else {
        push(within, plan, start, end + distance < zone.end ? end + distance : zone.end);
    }
    return true;
}

/* The position of the addition that takes up the partial sum at `at`, or NONE if there is none before `end`. */
static int enclosing_sum(candidate plan, int at, int end) {
    for (int later = at + 1; later < end && plan.operations[plan.order[at]].partial; later++) {
        const int *sources = plan.operations[plan.order[later]].sources;
        if (sources[0] == plan.order[at] || sources[1] == plan.order[at]) {
            return later;
        }
    }
    return NONE;
}

/* An addition trades one of its terms with an addition that it leads to. The last one's result stays the same. */
static bool regroup(const block *within, candidate plan, span zone, uint64_t *seed) {
    const int first = zone.start + below(seed, zone.end - zone.start);
    int second = first;
    int inner = NONE;
    for (int hops = mostly_small(seed, 3); hops && second != NONE; hops--) {
        inner = plan.order[second];
        second = enclosing_sum(plan, second, zone.end);
    }
    if (second == NONE) {
        return false;
    }
    int *outer = plan.operations[plan.order[second]].sources;
    int *early = &plan.operations[plan.order[first]].sources[below(seed, 2)];
    int *late = &outer[outer[0] == inner];
    swap(early, late);
    marked[*early] = true;
    if (pull(within, plan, first, second)) {
        return false;
    }
    if (below(seed, 4)) { /* the other term is now made just before its use */
        marked[*late] = *late < within->operation_count;
        push(within, plan, zone.start, second);
    }
    return true;
}

static bool refold(candidate plan, span zone, uint64_t *seed) {
    operation *each = &plan.operations[plan.order[zone.start + below(seed, zone.end - zone.start)]];
    if (each->commutes && below(seed, 2)) {
        swap(&each->sources[each->tied], &each->sources[each->tied + 1]);
    } else {
        each->holds = !each->holds;
    }
    return each->folds;
}

/* Gives false if the change could not be made, and may then leave the candidate spoilt. */
static bool change(const block *within, candidate plan, span zone, uint64_t *seed) {
    const int kind = below(seed, 10);
    if (kind < 4) {
        return shift(within, plan, zone, seed);
    }
    return kind < 9 ? regroup(within, plan, zone, seed) : refold(plan, zone, seed);
}

void copy(const block *within, candidate to, candidate from) {
    memcpy(to.operations, from.operations, (size_t)within->operation_count * sizeof *to.operations);
    memcpy(to.order, from.order, (size_t)within->operation_count * sizeof *to.order);
}

void mutate(const block *within, candidate to, candidate from, span zone, uint64_t *seed) {
    do {
        copy(within, to, from);
    } while (!change(within, to, zone, seed));
}
