/* SPDX-License-Identifier: MIT OR Apache-2.0 */
/* Items to verify, and the verdicts that they must get. */
#ifndef ITEMS_H
#define ITEMS_H

#include "findings.h"
#include "sha512.h"

enum { RULES = 7 };

/* The rules, written out anew from their definition. & and | spare CBMC the paths of && and ||. */
static bool accepts(edlanes_rule rule, const facts *it) {
    const bool on_curve = it->of_a & it->of_r & ON_CURVE;
    const bool canonical_r = it->of_r & CANONICAL;
    const bool canonical = it->of_a & it->of_r & CANONICAL;
    const bool large_a = !(it->of_a & SMALL_ORDER);
    const bool large_r = !(it->of_r & SMALL_ORDER);
    return (it->s < ORDER) & on_curve &
           (((rule == 1) & canonical & large_a & large_r & it->neutral) | /* strict */
            ((rule == 2) & canonical_r & it->neutral) |                   /* classic */
            ((rule == 3) & canonical & it->small) |                       /* rfc8032 */
            ((rule == 4) & canonical & it->neutral) |                     /* rfc8032-cofactorless */
            ((rule == 5) & it->small) |                                   /* zip215 */
            ((rule == 6) & canonical & large_a & large_r & it->small) |   /* strict-cofactored */
            ((rule == 7) & canonical & large_a & it->small));             /* algorand */
}

/* Among several items, the first byte of each A and R is fixed, so that the solver need not work out which are equal.
 * Where all the bytes are fixed, they are zeros but for `top`, the last byte of S. */
static edlanes_item any_item(size_t index, uint8_t top) {
    uint8_t *key = __CPROVER_allocate(BYTES, FIXED), *signature = __CPROVER_allocate(SIGNATURE_BYTES, FIXED);
    const uint8_t *message = SCHEME == PH ? any_marked_bytes(lengths[index]) : any_bytes(lengths[index]);
    if (COUNT > 1) {
        key[0] = (uint8_t)(2 * index + 1);
        signature[0] = (uint8_t)(2 * index + 2);
    }
    if (FIXED) {
        signature[SIGNATURE_BYTES - 1] = top;
    }
    const piece start = domain(), text = signed_text(message, lengths[index]);
    facts it;
    it.a = *(const number *)key;
    it.r = *(const number *)signature;
    it.s = *(const number *)(signature + BYTES);
    it.of_r = it.a == it.r ? it.of_a : it.of_r;
    it.neutral = nondet_bool();
    it.small = it.neutral | nondet_bool();
    it.hash = SHA512(start, {signature, BYTES}, {key, BYTES}, text);
    truth[index] = it;
    return (edlanes_item){key, signature, message, lengths[index]};
}

static void require_verdicts(edlanes_rule rule, edlanes_status status, const uint8_t *valid) {
    bool all = true;
    EACH(i) {
        const bool wanted = accepts(rule, &truth[i]);
        require(valid[i] == wanted, "the verdict is the rule's");
        all &= wanted;
    }
    require(status == (all ? EDLANES_OK : EDLANES_INVALID), "the status is OK just when all are valid");
    can_happen(all, "all are valid");
}

#endif
