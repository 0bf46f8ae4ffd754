/* SPDX-License-Identifier: MIT OR Apache-2.0 */
/* Items to verify, the kernels that judge them, and the verdicts that they must get.
 *
 * The audit defines RULE_NAMES, which lists the rules in the order that the kernels are proved to give their verdicts.
 * A set of rules has a bit for each, in that order. EXACT_RULES are those that accept no R but the canonical encoding
 * of S·B - h·A. */
#ifndef ITEMS_H
#define ITEMS_H

#include "sha512.h"

static const edlanes_rule rules[] = {RULE_NAMES};
enum { RULES = sizeof rules / sizeof *rules };

enum { A, R, S, HASH, ITEM_ROWS = HASH + 2 }; /* the rows of an item in a kernel's memory */

/* What is true of one item. */
typedef struct {
    number a, r, s;
    digest hash;
    uint8_t accepted; /* the rules under which it is valid */
    bool is_exact;    /* whether R is the canonical encoding of S·B - h·A */
} facts;

static facts truth[COUNT];

BEGIN_KERNELS

/* The rules that accept the item in these rows, with the key `a`. If `only_exact`, they accept no other R. */
static uint8_t judge(number a, const number *rows, bool only_exact) {
    const number r = rows[R], s = rows[S];
    const digest hash = *(const digest *)&rows[HASH];
    uint8_t accepted;
    EACH(i) {
        const bool is_it = (a == truth[i].a) & (r == truth[i].r) & (s == truth[i].s) & (hash == truth[i].hash);
        const uint8_t own = truth[i].accepted & MASK(truth[i].is_exact | !only_exact);
        accepted = is_it ? own : accepted;
    }
    return accepted;
}

/* `index` counts the items through all the packs. */
static void give_verdicts(size_t lanes, void *verdicts, size_t index, uint8_t accepted) {
    for (size_t rule = 0; rule < RULES; rule++) {
        WORD(verdicts, index / lanes * RULES + rule, index % lanes) = MASK((accepted >> rule) & 1);
    }
}

static void judge_items(size_t lanes, void *verdicts, const number *items, size_t count) {
    for (size_t index = 0; index < count; index++) {
        const number *rows = items + ITEM_ROWS * index;
        give_verdicts(lanes, verdicts, index, judge(rows[A], rows, false));
    }
}

#define means_verdicts_separate(lanes, verdicts, items, packs) judge_items(lanes, verdicts, items, (lanes) * (packs))
#define means_verdicts_naf means_verdicts_separate
#define means_verdicts_jsf means_verdicts_separate
#define means_verdicts_half(lanes, verdicts, items, splits, packs)                                                     \
    judge_items(lanes, verdicts, items, (lanes) * (packs))
#define means_verdicts_half_in_pairs(lanes, verdicts, items, splits, pairs)                                            \
    judge_items(lanes, verdicts, items, 2 * (lanes) * (pairs))
#define means_verdicts_half_alone(lanes, verdicts, item, split) judge_items(lanes, verdicts, item, 1)

END_KERNELS

/* Among several items, the first byte of each A and R is fixed, so that the solver need not work out which are equal.
 * Where the bytes are FIXED, the rest of each key and signature is zeros. */
static edlanes_item any_item(size_t index) {
    uint8_t *key = __CPROVER_allocate(BYTES, FIXED), *signature = __CPROVER_allocate(SIGNATURE_BYTES, FIXED);
    const uint8_t *message = SCHEME == PH ? any_marked_bytes(lengths[index]) : any_bytes(lengths[index]);
    if (COUNT > 1) {
        key[0] = (uint8_t)(2 * index + 1);
        signature[0] = (uint8_t)(2 * index + 2);
    }
    const piece start = domain(), text = signed_text(message, lengths[index]);
    facts it;
    it.a = *(const number *)key;
    it.r = *(const number *)signature;
    it.s = *(const number *)(signature + BYTES);
    it.hash = SHA512(start, {signature, BYTES}, {key, BYTES}, text);
    it.is_exact = nondet_bool();
    it.accepted &= MASK(it.is_exact) | ~EXACT_RULES;
    truth[index] = it;
    return (edlanes_item){key, signature, message, lengths[index]};
}

/* `rule` is an index of `rules`. */
static void require_verdicts(size_t rule, edlanes_status status, const uint8_t *valid) {
    bool all = true;
    EACH(i) {
        const bool wanted = (truth[i].accepted >> rule) & 1;
        require(valid[i] == wanted, "the verdict is the rule's");
        all &= wanted;
    }
    require(status == (all ? EDLANES_OK : EDLANES_INVALID), "the status is OK just when all are valid");
    can_happen(all, "all are valid");
}

static size_t any_rule(void) {
    size_t rule;
    suppose(rule < RULES);
    return rule;
}

#endif
