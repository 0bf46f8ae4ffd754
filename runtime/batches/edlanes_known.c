/* SPDX-License-Identifier: MIT OR Apache-2.0 */
#include "edlanes_known.h"

#include "edlanes_alone.h"
#include "edlanes_rules.h"
#include "edlanes_verify.h"

enum {
    QUEUE = 128,               /* the most items that share one inversion in each lane */
    PENDING_BYTES = 20 * 1024, /* of stack for their results; the queue is shorter where they would not fit */
    /* What is known when R is the encoding of s·B - h·A. */
    MATCHED = 1 << EDLANES_FINDING_R_ON_CURVE | EDLANES_CANONICAL_R | EDLANES_COFACTORLESS | EDLANES_COFACTORED,
    SMALL_R = 1 << EDLANES_FINDING_R_SMALL_ORDER
};

_Static_assert((int)EDLANES_MOST_PENDING_BYTES <= (int)PENDING_BYTES, "one pack fits");

/* Items that wait until they fill the lanes. */
typedef struct {
    edlanes_item items[QUEUE];
    uint8_t *verdicts[QUEUE];
    const edlanes_key *keys[QUEUE];
    size_t count, capacity;
} queue;

typedef struct {
    edlanes_choice choice;
    const edlanes_keyset *set;
    edlanes_rule rule;
    queue known, ordinary;
} call;

/* Whether the queue is now full. */
static int enqueue(queue *self, const edlanes_item *item, uint8_t *verdict, const edlanes_key *key) {
    self->items[self->count] = *item;
    self->verdicts[self->count] = verdict;
    self->keys[self->count] = key;
    return ++self->count == self->capacity;
}

static void flush_ordinary(call *self) {
    queue *waiting = &self->ordinary;
    uint8_t valid[QUEUE] = {0};
    edlanes_verify_with(self->choice, self->rule, waiting->items, waiting->count, valid);
    for (size_t index = 0; index < waiting->count; index++) {
        *waiting->verdicts[index] = valid[index];
    }
    waiting->count = 0;
}

static void verify_ordinarily(call *self, const edlanes_item *item, uint8_t *verdict) {
    if (enqueue(&self->ordinary, item, verdict, NULL)) {
        flush_ordinary(self);
    }
}

/* The item with the set's own copy of its key, and with its signature in `copy`. The kernel needs S in range, so any
 * other signature is replaced by one whose R is the encoding of no point. */
static edlanes_item with_own_copies(const edlanes_item *item, const edlanes_key *key, uint8_t *copy) {
    edlanes_read_once(copy, item->signature, EDLANES_SIGNATURE_BYTES);
    if (!edlanes_in_range(copy + EDLANES_BYTES)) {
        memset(copy, UINT8_MAX, EDLANES_BYTES);
        memset(copy + EDLANES_BYTES, 0, EDLANES_BYTES);
    }
    return (edlanes_item){key->bytes, copy, item->message, item->message_len};
}

static void aim_lane(edlanes_pack *pack, size_t lane, const edlanes_keyset *set, const edlanes_key *key) {
    const uint64_t offset = (uint64_t)(key - set->keys) * set->key_bytes;
    for (size_t byte = 0; byte < sizeof offset; byte++) {
        edlanes_cell(pack, EDLANES_COLUMN_A, lane)[byte] = (uint8_t)(offset >> 8 * byte);
    }
}

/* A spare lane borrows the first lane's key: tables of a key off the curve could spoil the shared inversion. */
static void start_pack(const call *self, size_t first, const edlanes_item *items, const uint8_t *digests, void *pending,
                       void *product) {
    const edlanes_kernels *kernels = self->set->kernels;
    const size_t count = edlanes_smaller(self->known.count - first, kernels->lanes);
    edlanes_pack pack;
    edlanes_fill_pack(kernels, &pack, items + first, count, digests + first * EDLANES_DIGEST_BYTES);
    for (size_t lane = 0; lane < kernels->lanes; lane++) {
        aim_lane(&pack, lane, self->set, self->known.keys[first + (lane < count ? lane : 0)]);
    }
    edlanes_call_start_known(kernels, pending, product, pack.bytes, self->set->tables);
}

/* A pack's results. */
typedef struct {
    _Alignas(64) uint8_t encodings[EDLANES_MOST_LANES][EDLANES_BYTES];
    _Alignas(64) uint64_t small[EDLANES_MOST_LANES];
} results;

static void finish_pack(const edlanes_kernels *kernels, edlanes_rule rule, results *out, void *product,
                        const void *pending) {
    memset(out, 0, sizeof *out);
    edlanes_call_finish_point(kernels, out->encodings, product, pending);
    if (!edlanes_accepts(rule, EDLANES_ON_CURVE | EDLANES_CANONICAL | MATCHED | SMALL_R)) {
        edlanes_call_pending_is_small(kernels, out->small, pending);
    }
}

/* What follows if the item's R is the encoding of s·B - h·A, and 0 if it is not. */
static unsigned compare(const results *found, size_t lane, const edlanes_item *item, const edlanes_key *key) {
    const int same = !memcmp(found->encodings[lane], item->signature, EDLANES_BYTES);
    return same ? key->findings | MATCHED | (found->small[lane] ? SMALL_R : 0) : 0;
}

/* Every cofactorless rule wants a canonical R, so other bytes settle it. Under the rest, R may differ by torsion. */
static int is_settled(edlanes_rule rule, unsigned findings) { return findings || !edlanes_is_cofactored(rule); }

/* Its large frame must be gone before ordinary verification runs. */
EDLANES_OWN_FRAME static void compare_encodings(const call *self, unsigned *findings) {
    const edlanes_kernels *kernels = self->set->kernels;
    const queue *known = &self->known;
    const size_t lanes = kernels->lanes;
    const size_t packs = (known->count + lanes - 1) / lanes;
    _Alignas(64) uint8_t pending[PENDING_BYTES];
    _Alignas(64) uint8_t product[EDLANES_MOST_PRODUCT_BYTES];
    uint8_t digests[QUEUE * EDLANES_DIGEST_BYTES];
    uint8_t signatures[QUEUE][EDLANES_SIGNATURE_BYTES];
    edlanes_item held[QUEUE];
    for (size_t index = 0; index < known->count; index++) {
        held[index] = with_own_copies(&known->items[index], known->keys[index], signatures[index]);
    }
    edlanes_challenges(self->choice, held, known->count, digests);
    edlanes_call_open_batch(kernels, product);
    for (size_t pack = 0; pack < packs; pack++) {
        start_pack(self, pack * lanes, held, digests, pending + pack * kernels->pending_bytes, product);
    }
    edlanes_call_invert_batch(kernels, product);
    for (size_t pack = packs; pack-- > 0;) {
        results found;
        finish_pack(kernels, self->rule, &found, product, pending + pack * kernels->pending_bytes);
        for (size_t lane = 0, index = pack * lanes; lane < lanes && index < known->count; lane++, index++) {
            findings[index] = compare(&found, lane, &held[index], known->keys[index]);
        }
    }
}

static void flush_known(call *self) {
    queue *waiting = &self->known;
    unsigned findings[QUEUE] = {0};
    compare_encodings(self, findings);
    for (size_t index = 0; index < waiting->count; index++) {
        if (is_settled(self->rule, findings[index])) {
            *waiting->verdicts[index] = (uint8_t)edlanes_accepts(self->rule, findings[index]);
        } else {
            verify_ordinarily(self, &waiting->items[index], waiting->verdicts[index]);
        }
    }
    waiting->count = 0;
}

/* The same for one item, spread over all the lanes. Gives whether that settles its verdict. */
EDLANES_OWN_FRAME static int compare_alone(edlanes_choice choice, const edlanes_keyset *set, edlanes_rule rule,
                                           const edlanes_item *item, const edlanes_key *key, uint8_t *verdict) {
    const edlanes_kernels *kernels = set->kernels;
    _Alignas(64) uint8_t pending[EDLANES_MOST_PENDING_BYTES];
    _Alignas(64) uint8_t product[EDLANES_MOST_PRODUCT_BYTES];
    uint8_t digest[EDLANES_DIGEST_BYTES];
    edlanes_pack pack;
    results found;
    uint8_t signature[EDLANES_SIGNATURE_BYTES];
    const edlanes_item held = with_own_copies(item, key, signature);
    edlanes_challenge(choice, &held, digest);
    edlanes_fill_pack(kernels, &pack, &held, 1, digest);
    aim_lane(&pack, 0, set, key);
    for (edlanes_column column = EDLANES_COLUMN_A; column < EDLANES_COLUMNS; column++) {
        edlanes_spread(kernels, edlanes_cell(&pack, column, 0), edlanes_cell(&pack, column, 0));
    }
    edlanes_call_open_batch(kernels, product);
#ifdef EDLANES_HAS_KERNEL_START_KNOWN_ALONE
    (kernels->lanes > 1 ? edlanes_call_start_known_alone : edlanes_call_start_known)(kernels, pending, product,
                                                                                     pack.bytes, set->tables);
#else
    edlanes_call_start_known(kernels, pending, product, pack.bytes, set->tables);
#endif
    if (edlanes_invert_alone(kernels, product)) {
        return 0;
    }
    finish_pack(kernels, rule, &found, product, pending);
    const unsigned findings = compare(&found, 0, &held, key);
    *verdict = (uint8_t)edlanes_accepts(rule, findings);
    return is_settled(rule, findings);
}

static int is_hopeless(edlanes_rule rule, const edlanes_key *key) {
    return !edlanes_accepts(rule, key->findings | MATCHED);
}

static void verify_alone(edlanes_choice choice, const edlanes_keyset *set, edlanes_rule rule, const edlanes_item *item,
                         uint8_t *verdict) {
    const edlanes_key *key = edlanes_find_key(set, item->public_key);
    if (key && is_hopeless(rule, key)) {
        *verdict = 0;
    } else if (!key || !compare_alone(choice, set, rule, item, key, verdict)) {
        edlanes_verify_with(choice, rule, item, 1, verdict);
    }
}

EDLANES_OWN_FRAME static void verify_queued(edlanes_choice choice, const edlanes_keyset *keys, edlanes_rule rule,
                                            const edlanes_item *items, size_t count, uint8_t *valid) {
    call self = {.choice = choice, .set = keys, .rule = rule};
    self.known.capacity = edlanes_smaller(QUEUE, PENDING_BYTES / keys->kernels->pending_bytes * keys->kernels->lanes);
    self.ordinary.capacity = QUEUE;
    for (size_t index = 0; index < count; index++) {
        const edlanes_item *item = &items[index];
        const edlanes_key *key = edlanes_find_key(keys, item->public_key);
        if (!key) {
            verify_ordinarily(&self, item, &valid[index]);
        } else if (is_hopeless(rule, key)) {
            valid[index] = 0;
        } else if (enqueue(&self.known, item, &valid[index], key)) {
            flush_known(&self);
        }
    }
    queue *last = &self.known;
    for (size_t alone = edlanes_count_alone(keys->kernels, keys->kernels->start_known_alone, last->count); alone;
         alone--) {
        last->count--;
        verify_alone(choice, keys, rule, &last->items[last->count], last->verdicts[last->count]);
    }
    if (last->count) {
        flush_known(&self);
    }
    flush_ordinary(&self);
}

edlanes_status edlanes_known_with(edlanes_choice choice, const edlanes_keyset *keys, edlanes_rule rule,
                                  const edlanes_item *items, size_t count, uint8_t *valid) {
    const edlanes_status status = edlanes_check_call(choice, rule, items, count, valid);
    if (status != EDLANES_OK || !keys) {
        return status != EDLANES_OK ? status : edlanes_fail(EDLANES_ERROR_NULL, valid, count);
    }
    if (count <= keys->kernels->start_known_alone.whole) {
        for (size_t index = 0; index < count; index++) {
            verify_alone(choice, keys, rule, &items[index], &valid[index]);
        }
    } else {
        verify_queued(choice, keys, rule, items, count, valid);
    }
    return edlanes_summary(valid, count);
}

edlanes_status edlanes_verify_known(const edlanes_keyset *keys, edlanes_rule rule, const edlanes_item *items,
                                    size_t count, uint8_t *valid) {
    return edlanes_known_with(edlanes_default_choice(), keys, rule, items, count, valid);
}
