/* SPDX-License-Identifier: MIT OR Apache-2.0 */
#include "edlanes_verify.h"

#include "edlanes_alone.h"
#include "edlanes_float.h"
#include "edlanes_rules.h"

enum { CHUNK = EDLANES_TINY ? 1 : 32 }; /* of items that are copied and hashed at a time. It is whole packs */
enum { ABOUT_R = 1 << EDLANES_FINDING_R_ON_CURVE | EDLANES_CANONICAL_R | 1 << EDLANES_FINDING_R_SMALL_ORDER };

void edlanes_hash_items(const edlanes_kernels *kernels, const edlanes_item *items, size_t count, uint8_t *digests) {
    edlanes_hash_job jobs[EDLANES_HASH_CHUNK] = {{NULL, NULL, NULL, 0}};
    for (size_t done = 0; done < count; done += EDLANES_HASH_CHUNK) {
        const size_t chunk = edlanes_smaller(count - done, EDLANES_HASH_CHUNK);
        for (size_t index = 0; index < chunk; index++) {
            jobs[index] = edlanes_job_of(&items[done + index]);
        }
        edlanes_hash_after(kernels, edlanes_plain_domain(), jobs, chunk, digests + done * EDLANES_DIGEST_BYTES);
    }
}

edlanes_status edlanes_check_call(edlanes_choice choice, edlanes_rule rule, const edlanes_item *items, size_t count,
                                  uint8_t *valid) {
    if (!edlanes_is_rule(rule)) {
        return edlanes_fail(EDLANES_ERROR_RULE, valid, count);
    }
    return edlanes_check_items(choice.kernels, items, count, valid);
}

EDLANES_OWN_FRAME void edlanes_fill_pack(const edlanes_kernels *kernels, edlanes_pack *pack, const edlanes_item *items,
                                         size_t count, const uint8_t *digests) {
    _Alignas(64) uint8_t wide[EDLANES_MOST_LANES * EDLANES_DIGEST_BYTES] = {0};
    *pack = (edlanes_pack){.lanes = kernels->lanes};
    for (size_t lane = 0; lane < count; lane++) {
        edlanes_put(pack, EDLANES_COLUMN_A, lane, items[lane].public_key);
        edlanes_put(pack, EDLANES_COLUMN_R, lane, items[lane].signature);
        edlanes_put(pack, EDLANES_COLUMN_S, lane, items[lane].signature + EDLANES_BYTES);
    }
    memcpy(wide, digests, count * EDLANES_DIGEST_BYTES);
    edlanes_call_reduce_digests(kernels, edlanes_cell(pack, EDLANES_COLUMN_H, 0), wide);
}

uint8_t edlanes_verdict(edlanes_rule rule, edlanes_pack *pack, size_t lane, unsigned findings) {
    return edlanes_in_range(edlanes_cell(pack, EDLANES_COLUMN_S, lane)) && edlanes_accepts(rule, findings);
}

void edlanes_verdicts(edlanes_rule rule, edlanes_pack *pack, const uint64_t *findings, size_t count, uint8_t *valid) {
    for (size_t lane = 0; lane < count; lane++) {
        const unsigned found = edlanes_findings_of(findings, EDLANES_FINDINGS, pack->lanes, lane);
        valid[lane] = edlanes_verdict(rule, pack, lane, found);
    }
}

#ifdef EDLANES_HAS_KERNEL_SPLIT
/* This is the only kernel that computes in doubles. Where it cannot run, the zeros are a wrong proposal like any other:
 * the verifier notices, and takes its long way. */
void edlanes_propose_splits(const edlanes_kernels *kernels, uint8_t *splits, edlanes_pack *pack) {
#ifdef EDLANES_GET_FLOATS
    /* Through a volatile pointer, so that no compiler can move its arithmetic past the changes of state. */
    void (*const volatile split)(void *, const void *) = edlanes_each_split[kernels->index];
    edlanes_floats callers = {0, 0};
    EDLANES_GET_FLOATS(callers);
    const edlanes_floats quiet = edlanes_quiet_floats(callers);
    EDLANES_SET_FLOATS(quiet);
    split(splits, edlanes_cell(pack, EDLANES_COLUMN_H, 0));
    EDLANES_SET_FLOATS(callers);
#else
    (void)kernels;
    (void)splits;
    (void)pack;
#endif
}
#endif

#ifdef EDLANES_HAS_KERNEL_VERIFY_ONE
static int go_alone(edlanes_choice choice, size_t count) {
    return choice.method == EDLANES_HALF && choice.kernels->lanes > 1 && count <= EDLANES_MOST_ALONE;
}

/* One signature, spread over all the lanes. With no `given` split, it proposes one. */
EDLANES_OWN_FRAME static uint8_t verify_alone(const edlanes_kernels *kernels, edlanes_rule rule,
                                              const edlanes_item *item, const uint8_t *digest, const uint8_t *given) {
    const size_t lanes = kernels->lanes;
    edlanes_pack pack;
    _Alignas(64) uint8_t splits[EDLANES_MOST_LANES * EDLANES_SPLIT_BYTES] = {0};
    _Alignas(64) uint64_t findings[EDLANES_FINDINGS * EDLANES_MOST_LANES] = {0};
    edlanes_fill_pack(kernels, &pack, item, 1, digest);
    for (size_t lane = 1; lane < lanes; lane++) {
        edlanes_put(&pack, EDLANES_COLUMN_A, lane,
                    edlanes_cell(&pack, lane < lanes / 2 ? EDLANES_COLUMN_A : EDLANES_COLUMN_R, 0));
        edlanes_put(&pack, EDLANES_COLUMN_S, lane, edlanes_cell(&pack, EDLANES_COLUMN_S, 0));
        edlanes_put(&pack, EDLANES_COLUMN_H, lane, edlanes_cell(&pack, EDLANES_COLUMN_H, 0));
    }
    if (given) {
        memcpy(splits, given, EDLANES_SPLIT_BYTES);
    } else {
        edlanes_propose_splits(kernels, splits, &pack);
    }
    for (size_t lane = 1; lane < lanes; lane++) {
        memcpy(splits + lane * EDLANES_SPLIT_BYTES, splits, EDLANES_SPLIT_BYTES);
    }
    edlanes_call_verify_one(kernels, findings, pack.bytes, splits);
    const unsigned first = edlanes_findings_of(findings, EDLANES_FINDINGS, lanes, 0);
    const unsigned last = edlanes_findings_of(findings, EDLANES_FINDINGS, lanes, lanes - 1);
    return edlanes_verdict(rule, &pack, 0, (first & ~(unsigned)ABOUT_R) | (last & ABOUT_R));
}
#endif

#ifdef EDLANES_HAS_KERNEL_VERIFY_HALF
static void verify_by_halves(const edlanes_kernels *kernels, edlanes_rule rule, edlanes_pack *pack, size_t count,
                             const uint8_t *splits, uint8_t *valid) {
    _Alignas(64) uint8_t proposals[EDLANES_MOST_LANES * EDLANES_SPLIT_BYTES] = {0};
    if (splits) {
        memcpy(proposals, splits, count * EDLANES_SPLIT_BYTES);
    } else {
        edlanes_propose_splits(kernels, proposals, pack);
    }
    _Alignas(64) uint64_t findings[EDLANES_FINDINGS * EDLANES_MOST_LANES] = {0};
    edlanes_call_verify_half(kernels, findings, pack->bytes, proposals);
    edlanes_verdicts(rule, pack, findings, count, valid);
}
#endif

void edlanes_verify_pack(edlanes_choice choice, edlanes_rule rule, const edlanes_item *items, size_t count,
                         const uint8_t *digests, const uint8_t *splits, uint8_t *valid) {
#ifdef EDLANES_HAS_KERNEL_VERIFY_ONE
    if (go_alone(choice, count)) {
        for (size_t index = 0; index < count; index++) {
            valid[index] = verify_alone(choice.kernels, rule, &items[index], digests + index * EDLANES_DIGEST_BYTES,
                                        splits ? splits + index * EDLANES_SPLIT_BYTES : NULL);
        }
        return;
    }
#endif
    edlanes_pack pack;
    edlanes_fill_pack(choice.kernels, &pack, items, count, digests);
#ifdef EDLANES_HAS_KERNEL_VERIFY_HALF
    if (choice.method == EDLANES_HALF) {
        verify_by_halves(choice.kernels, rule, &pack, count, splits, valid);
        return;
    }
#else
    (void)splits;
#endif
#ifdef EDLANES_HAS_KERNEL_VERIFY
    _Alignas(64) uint64_t findings[EDLANES_FINDINGS * EDLANES_MOST_LANES] = {0};
    edlanes_call_verify(choice.kernels, choice.method, findings, pack.bytes);
    edlanes_verdicts(rule, &pack, findings, count, valid);
#else
    (void)edlanes_fail(EDLANES_ERROR_UNSUPPORTED, valid, count);
#endif
}

EDLANES_OWN_FRAME static void verify_packs(edlanes_choice choice, edlanes_rule rule, const edlanes_item *items,
                                           size_t count, uint8_t *valid) {
    edlanes_item held[CHUNK];
    edlanes_item_copy copies[CHUNK];
    uint8_t digests[CHUNK * EDLANES_DIGEST_BYTES];
    for (size_t done = 0; done < count; done += CHUNK) {
        const size_t chunk = edlanes_smaller(count - done, CHUNK);
        edlanes_hold_items(held, copies, items + done, chunk);
        edlanes_challenges(choice, held, chunk, digests);
        for (size_t at = 0; at < chunk; at += choice.kernels->lanes) {
            edlanes_verify_pack(choice, rule, held + at, edlanes_smaller(chunk - at, choice.kernels->lanes),
                                digests + at * EDLANES_DIGEST_BYTES, NULL, valid + done + at);
        }
    }
}

edlanes_status edlanes_verify_with(edlanes_choice choice, edlanes_rule rule, const edlanes_item *items, size_t count,
                                   uint8_t *valid) {
    const edlanes_status status = edlanes_check_call(choice, rule, items, count, valid);
    if (status != EDLANES_OK) {
        return status;
    }
#ifdef EDLANES_HAS_KERNEL_VERIFY_ONE
    if (count == 1 && go_alone(choice, count)) { /* on as little stack as can be */
        uint8_t digest[EDLANES_DIGEST_BYTES];
        edlanes_item item;
        edlanes_item_copy copy;
        edlanes_hold_items(&item, &copy, items, 1);
        edlanes_challenge(choice, &item, digest);
        *valid = verify_alone(choice.kernels, rule, &item, digest, NULL);
        return edlanes_summary(valid, count);
    }
#endif
    verify_packs(choice, rule, items, count, valid);
    return edlanes_summary(valid, count);
}

edlanes_status edlanes_verify_many(edlanes_rule rule, const edlanes_item *items, size_t count, uint8_t *valid) {
    return edlanes_verify_with(edlanes_default_choice(), rule, items, count, valid);
}

edlanes_status edlanes_verify(edlanes_rule rule, const edlanes_item *item) {
    uint8_t valid = 0;
    return edlanes_verify_many(rule, item, 1, &valid);
}
