/* SPDX-License-Identifier: MIT OR Apache-2.0 */
/* Each way to verify gives each item the verdict that the kernels gave it under the rule that was asked for. */
#include "items.h"

#if SCHEME
#define edlanes_verify(...) edlanes_verify_variant(VARIANT, __VA_ARGS__)
#define edlanes_verify_many(...) edlanes_verify_many_variant(VARIANT, __VA_ARGS__)
#endif

void one_harness(void) {
    const size_t rule = any_rule();
    const edlanes_item item = any_item(0);
    const edlanes_status status = edlanes_verify(rules[rule], &item);
    const uint8_t valid = status == EDLANES_OK;
    require_verdicts(rule, status, &valid);
}

void many_harness(void) {
    const size_t rule = any_rule();
    edlanes_item items[COUNT];
    uint8_t valid[COUNT];
    EACH(i) { items[i] = any_item(i); }
    require_verdicts(rule, edlanes_verify_many(rules[rule], items, COUNT, valid), valid);
}

void refusals_harness(void) {
    edlanes_rule rule;
    edlanes_item items[COUNT];
    uint8_t valid[COUNT];
    EACH(i) { items[i] = (edlanes_item){any_bytes(BYTES), any_bytes(SIGNATURE_BYTES), any_bytes(1), 1}; }
    require(edlanes_verify_many(EDLANES_RULE_STRICT, NULL, 0, NULL) == EDLANES_OK, "no items are all valid");
    require(edlanes_verify_many(EDLANES_RULE_STRICT, items, COUNT, NULL) == EDLANES_ERROR_NULL, "NULL is refused");
    require(edlanes_verify_many(EDLANES_RULE_STRICT, NULL, COUNT, valid) == EDLANES_ERROR_NULL, "NULL is refused");
    for (size_t missing = 0; missing < 3; missing++) {
        const edlanes_item whole = items[COUNT - 1];
        items[COUNT - 1] = (edlanes_item){missing == 0 ? NULL : whole.public_key, missing == 1 ? NULL : whole.signature,
                                          missing == 2 ? NULL : whole.message, 1};
        __CPROVER_havoc_object(valid);
        const edlanes_status status = edlanes_verify_many(rule, items, COUNT, valid);
        require(status == (rule >= 1 && rule <= RULES ? EDLANES_ERROR_NULL : EDLANES_ERROR_RULE), "the error is named");
        EACH(i) { require(!valid[i], "an error leaves nothing marked valid"); }
        items[COUNT - 1] = whole;
    }
    can_happen(true, "it returns");
}
