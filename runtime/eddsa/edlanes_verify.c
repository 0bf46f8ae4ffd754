/* SPDX-License-Identifier: MIT OR Apache-2.0 */
#include "edlanes_verify.h"

#include "edlanes_float.h"

enum { CHUNK = EDLANES_TINY ? 1 : 32 };     /* the items that are copied and hashed at a time: whole packs */
enum { ALIGNMENT = EDLANES_TINY ? 8 : 64 }; /* a microcontroller has no cache lines, and no stack to spare */

void edlanes_read_items(const edlanes_verifying *how, const edlanes_kernels *kernels, edlanes_held *held,
                        const edlanes_item *items, size_t count) {
    const edlanes_framing framing = {.start = how->domain ? how->domain : edlanes_plain_domain()};
    edlanes_hold_items(kernels, held, items, count);
    edlanes_hash_items(kernels, &framing, how->kind, held, items, count);
}

void edlanes_pick_verdicts(const edlanes_kernels *kernels, edlanes_rule rule, const uint64_t *verdicts, size_t count,
                           uint8_t *valid) {
    const size_t lanes = kernels->lanes;
    for (size_t first = 0; first < count; first += lanes) {
        for (size_t lane = 0; lane < lanes && first + lane < count; lane++) {
            valid[first + lane] = edlanes_is_set(verdicts[first * EDLANES_RULES + ((size_t)rule - 1) * lanes + lane]);
        }
    }
}

#if defined(EDLANES_HAS_KERNEL_PROPOSE_SPLITS) && defined(EDLANES_GET_FLOATS)
static void propose_each(const edlanes_kernels *kernels, edlanes_split *splits, const edlanes_held *held,
                         size_t packs) {
    size_t done = 0;
#ifdef EDLANES_HAS_KERNEL_PROPOSE_SPLITS_IN_PAIRS
    if (packs > 1) {
        edlanes_call_propose_splits_in_pairs(kernels, splits, held, packs / 2);
        done = packs / 2 * 2;
    }
#endif
    if (done < packs) {
        const size_t first = done * kernels->lanes;
        edlanes_call_propose_splits(kernels, splits + first, held + first, packs - done);
    }
}
#endif

#ifdef EDLANES_HAS_KERNEL_PROPOSE_SPLITS
/* Only these kernels compute in doubles. Where they cannot run, zeros are a wrong proposal like any other: the
 * verifier notices, and uses full-length scalars. */
void edlanes_propose_splits(const edlanes_kernels *kernels, edlanes_split *splits, const edlanes_held *held,
                            size_t packs) {
#ifdef EDLANES_GET_FLOATS
    /* Through a volatile pointer, so that no compiler can move its arithmetic past the changes of state. */
    void (*const volatile propose)(const edlanes_kernels *, edlanes_split *, const edlanes_held *, size_t) =
        propose_each;
    edlanes_floats callers = {0, 0};
    EDLANES_GET_FLOATS(callers);
    const edlanes_floats quiet = edlanes_quiet_floats(callers);
    EDLANES_SET_FLOATS(quiet);
    propose(kernels, splits, held, packs);
    EDLANES_SET_FLOATS(callers);
#else
    (void)held;
    memset(splits, 0, packs * kernels->lanes * sizeof *splits);
#endif
}
#endif

#ifdef EDLANES_HAS_KERNEL_VERDICTS_HALF_ALONE
/* A proposal takes a whole pack, whose memory must be gone before the verifier runs. */
EDLANES_OWN_FRAME static void prepare_one(const edlanes_verifying *how, const edlanes_item *item, edlanes_held *held,
                                          edlanes_split split) {
    edlanes_held pack[EDLANES_MOST_LANES];
    edlanes_split splits[EDLANES_MOST_LANES];
    edlanes_read_items(how, how->choice.kernels, pack, item, 1);
    edlanes_propose_splits(how->choice.kernels, splits, pack, 1);
    *held = pack[0];
    memcpy(split, splits[0], sizeof *splits);
}

/* Spreads each of the last few items over all the lanes, on little stack. Gives how many are left. */
static size_t judge_tail(const edlanes_verifying *how, const edlanes_item *items, size_t count, uint8_t *valid) {
    const edlanes_kernels *kernels = how->choice.kernels;
    const int can_spread = how->choice.method == EDLANES_HALF && kernels->lanes >= EDLANES_QUAD;
    const edlanes_few most = {0, can_spread ? EDLANES_MOST_ALONE : 0};
    const size_t left = count - edlanes_count_alone(kernels, most, count);
    for (size_t index = left; index < count; index++) {
        edlanes_held held;
        edlanes_split split;
        uint64_t verdicts[EDLANES_RULES * EDLANES_MOST_LANES] = {0};
        prepare_one(how, &items[index], &held, split);
        edlanes_call_verdicts_half_alone(kernels, verdicts, &held, split);
        edlanes_pick_verdicts(kernels, how->rule, verdicts, 1, &valid[index]);
    }
    return left;
}
#endif

#ifdef EDLANES_HAS_KERNEL_VERDICTS_HALF
static void judge_by_halves(const edlanes_kernels *kernels, uint64_t *verdicts, const edlanes_held *held,
                            size_t packs) {
    _Alignas(64) edlanes_split splits[CHUNK];
    size_t done = 0;
    edlanes_propose_splits(kernels, splits, held, packs);
#ifdef EDLANES_HAS_KERNEL_VERDICTS_HALF_IN_PAIRS
    if (packs > 1) {
        edlanes_call_verdicts_half_in_pairs(kernels, verdicts, held, splits, packs / 2);
        done = packs / 2 * 2;
    }
#endif
    if (done < packs) {
        const size_t first = done * kernels->lanes;
        edlanes_call_verdicts_half(kernels, verdicts + first * EDLANES_RULES, held + first, splits + first,
                                   packs - done);
    }
}
#endif

EDLANES_OWN_FRAME static void judge_together(const edlanes_verifying *how, const edlanes_kernels *kernels,
                                             const edlanes_item *items, size_t count, uint8_t *valid) {
    _Alignas(ALIGNMENT) edlanes_held held[CHUNK];
    _Alignas(ALIGNMENT) uint64_t verdicts[EDLANES_RULES * CHUNK] = {0};
    edlanes_read_items(how, kernels, held, items, count);
#ifdef EDLANES_HAS_KERNEL_VERDICTS_HALF
    if (how->choice.method == EDLANES_HALF) {
        judge_by_halves(kernels, verdicts, held, edlanes_packs(kernels, count));
    }
#endif
#ifdef EDLANES_HAS_KERNEL_VERDICTS
    if (how->choice.method != EDLANES_HALF) {
        edlanes_call_verdicts(kernels, how->choice.method, verdicts, held, edlanes_packs(kernels, count));
    }
#endif
    edlanes_pick_verdicts(kernels, how->rule, verdicts, count, valid);
}

edlanes_status edlanes_ordinary_route(const edlanes_verifying *how, const edlanes_item *items, size_t count,
                                      uint8_t *valid) {
    size_t in_packs = count;
#ifdef EDLANES_HAS_KERNEL_VERDICTS_HALF_ALONE
    in_packs = judge_tail(how, items, count, valid);
#endif
    const edlanes_kernels *kernels = how->choice.kernels;
    for (size_t done = 0, taken = 0; done < in_packs; done += taken) {
        taken = edlanes_smaller(edlanes_choose_next(&kernels, in_packs - done), CHUNK);
        judge_together(how, kernels, items + done, taken, valid + done);
    }
    return edlanes_summary(valid, count);
}

edlanes_status edlanes_take_route(edlanes_route *route, edlanes_verifying *how, const edlanes_item *items, size_t count,
                                  uint8_t *valid) {
    for (size_t index = 0; how->message_len && items && index < count; index++) {
        if (items[index].message_len != how->message_len) {
            return edlanes_fail(EDLANES_ERROR_LENGTH, valid, count);
        }
    }
    if ((int)how->rule < 1 || (int)how->rule > EDLANES_RULES) {
        return edlanes_fail(EDLANES_ERROR_RULE, valid, count);
    }
    how->choice = edlanes_default_choice();
    const edlanes_status status = edlanes_check_items(how->choice.kernels, items, count, valid);
    return status != EDLANES_OK ? status : route(how, items, count, valid);
}

edlanes_status edlanes_verify_many(edlanes_rule rule, const edlanes_item *items, size_t count, uint8_t *valid) {
    return edlanes_take_route(edlanes_ordinary_route, &(edlanes_verifying){.rule = rule}, items, count, valid);
}

edlanes_status edlanes_verify(edlanes_rule rule, const edlanes_item *item) {
    uint8_t valid = 0;
    return edlanes_verify_many(rule, item, 1, &valid);
}
