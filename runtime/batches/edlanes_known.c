/* SPDX-License-Identifier: MIT OR Apache-2.0 */
/* Verification against a key set. Its kernels compare bytes with those of R, so under a rule with the cofactor, an item
 * that they reject goes on to the ordinary route. So does one whose key the set lacks. */
#include "edlanes_keyset.h"
#include "edlanes_verify.h"

enum {
    QUEUE = 128,         /* the most items that share one inversion in each lane */
    SCRATCH = 21 * 1024, /* bytes of stack for their results; the queue is shorter where they would not fit */
};

/* Items that wait until they fill the lanes. */
typedef struct {
    edlanes_item items[QUEUE];
    uint8_t *verdicts[QUEUE];
    const edlanes_key *keys[QUEUE];
    size_t count, capacity;
} queue;

/* Whether the queue is now full. */
static int enqueue(queue *self, edlanes_item item, uint8_t *verdict, const edlanes_key *key) {
    self->items[self->count] = item;
    self->verdicts[self->count] = verdict;
    self->keys[self->count] = key;
    return ++self->count == self->capacity;
}

static void flush_ordinary(const edlanes_verifying *how, queue *self) {
    uint8_t valid[QUEUE];
    edlanes_ordinary_route(how, self->items, self->count, valid);
    for (size_t index = 0; index < self->count; index++) {
        *self->verdicts[index] = valid[index];
    }
    self->count = 0;
}

/* The item with the set's own copy of its key, which cannot change before it is hashed. */
static edlanes_item with_own_copy(const edlanes_item *item, const edlanes_key *key) {
    return (edlanes_item){key->bytes, item->signature, item->message, item->message_len};
}

/* A spare lane borrows the first item's key. */
static void hold(const edlanes_verifying *how, edlanes_held *held, const edlanes_item *items,
                 const edlanes_key *const *keys, size_t count) {
    const edlanes_kernels *kernels = how->keys->kernels;
    edlanes_read_items(how, kernels, held, items, count);
    for (size_t index = 0; index < edlanes_packs(kernels, count) * kernels->lanes; index++) {
        memcpy(held[index].key, keys[index < count ? index : 0]->row, sizeof held->key);
    }
}

static int is_settled(const edlanes_verifying *how, uint8_t verdict) {
    return verdict || !edlanes_is_cofactored(how->rule);
}

/* Its large frame must be gone before the ordinary route is taken. */
EDLANES_OWN_FRAME static void compare_queued(const edlanes_verifying *how, const queue *known, uint8_t *valid) {
    const edlanes_kernels *kernels = how->keys->kernels;
    _Alignas(64) edlanes_held held[QUEUE];
    _Alignas(64) uint8_t waiting[SCRATCH];
    _Alignas(64) uint64_t verdicts[EDLANES_RULES * QUEUE] = {0};
    hold(how, held, known->items, known->keys, known->count);
    edlanes_call_verdicts_known(kernels, verdicts, held, waiting, how->keys->tables,
                                edlanes_packs(kernels, known->count));
    edlanes_pick_verdicts(kernels, how->rule, verdicts, known->count, valid);
}

static void flush_known(const edlanes_verifying *how, queue *known, queue *ordinary) {
    uint8_t valid[QUEUE];
    compare_queued(how, known, valid);
    for (size_t index = 0; index < known->count; index++) {
        *known->verdicts[index] = valid[index];
        if (!is_settled(how, valid[index]) && enqueue(ordinary, known->items[index], known->verdicts[index], NULL)) {
            flush_ordinary(how, ordinary);
        }
    }
    known->count = 0;
}

/* The same for one item, spread over all the lanes. Gives whether that settles its verdict. */
EDLANES_OWN_FRAME static int compare_alone(const edlanes_verifying *how, edlanes_item item, const edlanes_key *key,
                                           uint8_t *verdict) {
    edlanes_held held[EDLANES_MOST_LANES];
    uint64_t verdicts[EDLANES_RULES * EDLANES_MOST_LANES] = {0};
    uint64_t right[EDLANES_MOST_LANES] = {0};
    hold(how, held, &item, &key, 1);
    edlanes_call_verdicts_known_alone(how->keys->kernels, verdicts, right, held, how->keys->tables);
    edlanes_pick_verdicts(how->keys->kernels, how->rule, verdicts, 1, verdict);
    return edlanes_is_set(right[0]) && is_settled(how, *verdict);
}

static void judge_alone(const edlanes_verifying *how, const edlanes_item *item, uint8_t *verdict) {
    const edlanes_key *key = edlanes_find_key(how->keys, item->public_key);
    if (!key || !compare_alone(how, with_own_copy(item, key), key, verdict)) {
        edlanes_ordinary_route(how, item, 1, verdict);
    }
}

EDLANES_OWN_FRAME static void judge_queued(const edlanes_verifying *how, const edlanes_item *items, size_t count,
                                           uint8_t *valid) {
    const edlanes_kernels *kernels = how->keys->kernels;
    queue known = {.capacity = edlanes_smaller(QUEUE, SCRATCH / kernels->waiting_bytes * kernels->lanes)};
    queue ordinary = {.capacity = QUEUE};
    for (size_t index = 0; index < count; index++) {
        const edlanes_key *key = edlanes_find_key(how->keys, items[index].public_key);
        if (key && enqueue(&known, with_own_copy(&items[index], key), &valid[index], key)) {
            flush_known(how, &known, &ordinary);
        } else if (!key && enqueue(&ordinary, items[index], &valid[index], NULL)) {
            flush_ordinary(how, &ordinary);
        }
    }
    for (size_t alone = edlanes_count_alone(kernels, kernels->verdicts_known_alone, known.count); alone; alone--) {
        known.count--;
        judge_alone(how, &known.items[known.count], known.verdicts[known.count]);
    }
    if (known.count) {
        flush_known(how, &known, &ordinary);
    }
    flush_ordinary(how, &ordinary);
}

edlanes_status edlanes_known_route(const edlanes_verifying *how, const edlanes_item *items, size_t count,
                                   uint8_t *valid) {
    if (!how->keys) {
        return edlanes_fail(EDLANES_ERROR_NULL, valid, count);
    }
    if (count > how->keys->kernels->verdicts_known_alone.whole) {
        judge_queued(how, items, count, valid);
    } else {
        for (size_t index = 0; index < count; index++) {
            judge_alone(how, &items[index], &valid[index]);
        }
    }
    return edlanes_summary(valid, count);
}

edlanes_status edlanes_verify_known(const edlanes_keyset *keys, edlanes_rule rule, const edlanes_item *items,
                                    size_t count, uint8_t *valid) {
    return edlanes_take_route(edlanes_known_route, &(edlanes_verifying){.rule = rule, .keys = keys}, items, count,
                              valid);
}
