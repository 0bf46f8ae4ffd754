/* SPDX-License-Identifier: MIT OR Apache-2.0 */
/* Known keys give the same verdicts. */
#include "items.h"

enum { ON_CURVE, CANONICAL, SMALL_ORDER, FLAGS }; /* of a key */

static uint64_t true_flags[COUNT][FLAGS];

BEGIN_KERNELS

static uint64_t flag_of(number key, size_t flag) {
    uint64_t mask = MASK(nondet_bool());
    EACH(i) { mask = key == truth[i].a ? true_flags[i][flag] : mask; }
    return mask;
}

/* The runtime cannot read a key's tables, so the model keeps there what it likes: the key itself, twice. */
static void means_build_keys(size_t lanes, number *tables, void *flags, void *scratch, const number *keys) {
    (void)scratch;
    EACH_LANE(lane) {
        const number key = keys[lane];
        for (size_t flag = 0; flag < FLAGS; flag++) {
            WORD(flags, flag, lane) = flag_of(key, flag);
        }
        tables[2 * lane] = key;
        tables[2 * lane + 1] = key;
    }
}

/* In place of its key, an item has the offset of that key's tables, and then its flags. */
static const number *table_of(const number *rows, const uint8_t *tables) {
    const number *table = (const number *)(tables + *(const uint64_t *)rows);
    READS(verdicts_known, table, 2 * sizeof *table, 1);
    return table;
}

/* One key that is off the curve, or whose tables are not whole, may spoil the inversion that all the items share. */
static void judge_known(size_t lanes, void *verdicts, const number *items, const void *tables, size_t count,
                        bool is_spoilt) {
    for (size_t index = 0; index < count; index++) {
        const number *table = table_of(items + ITEM_ROWS * index, tables);
        is_spoilt |= (table[0] != table[1]) | !flag_of(table[0], ON_CURVE);
    }
    for (size_t index = 0; index < count; index++) {
        const number *rows = items + ITEM_ROWS * index;
        const number key = *table_of(rows, tables);
        const uint8_t accepted = judge(key, rows, true);
        bool is_promised = !is_spoilt;
        for (size_t flag = 0; flag < FLAGS; flag++) {
            is_promised &= ((const uint64_t *)rows)[1 + flag] == flag_of(key, flag);
        }
        uint8_t anything;
        give_verdicts(lanes, verdicts, index, is_promised ? accepted : anything);
    }
}

#define means_verdicts_known(lanes, verdicts, items, waiting, tables, packs)                                           \
    judge_known(lanes, verdicts, items, tables, (lanes) * (packs), false)

static void means_verdicts_known_alone(size_t lanes, void *verdicts, uint64_t *right, const void *items,
                                       const void *tables) {
    judge_known(lanes, verdicts, items, tables, 1, !propose_inverse(right));
}

END_KERNELS

/* The set has the items' keys, but with the last one's in place of the first if `lacks_first`. Where it has them all,
 * they are on the curve, since CBMC takes each path by itself. */
static void check_known(bool lacks_first) {
    const size_t rule = any_rule();
    edlanes_item items[COUNT];
    number keys[COUNT];
    uint8_t valid[COUNT];
    EACH(i) {
        true_flags[i][ON_CURVE] = MASK(lacks_first ? nondet_bool() : true);
        true_flags[i][CANONICAL] = MASK(nondet_bool());
        true_flags[i][SMALL_ORDER] = MASK(nondet_bool());
        items[i] = any_item(i);
        keys[i] = truth[i].a;
    }
    keys[0] = keys[lacks_first ? COUNT - 1 : 0];
    edlanes_keyset *set = edlanes_keyset_new((const uint8_t *)keys, COUNT);
    if (set) {
        require_verdicts(rule, edlanes_verify_known(set, rules[rule], items, COUNT, valid), valid);
    }
    edlanes_keyset_free(set);
    require(!live_blocks, "every block is freed");
}

void some_known_harness(void) { check_known(true); }

void all_known_harness(void) { check_known(false); }
