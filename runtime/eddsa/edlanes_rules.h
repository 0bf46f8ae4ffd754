/* SPDX-License-Identifier: MIT OR Apache-2.0 */
/* The acceptance rules, as conditions on what the kernels find. */
#ifndef EDLANES_RULES_H
#define EDLANES_RULES_H

#include "edlanes_dispatch.h"

EDLANES_BEGIN_INTERNAL

/* Sets of findings. */
enum {
    EDLANES_ON_CURVE = 1 << EDLANES_FINDING_A_ON_CURVE | 1 << EDLANES_FINDING_R_ON_CURVE,
    EDLANES_CANONICAL_R = 1 << EDLANES_FINDING_R_CANONICAL,
    EDLANES_CANONICAL = 1 << EDLANES_FINDING_A_CANONICAL | EDLANES_CANONICAL_R,
    EDLANES_SMALL_A = 1 << EDLANES_FINDING_A_SMALL_ORDER,
    EDLANES_SMALL_ORDER = EDLANES_SMALL_A | 1 << EDLANES_FINDING_R_SMALL_ORDER,
    EDLANES_COFACTORLESS = 1 << EDLANES_FINDING_NEUTRAL,
    EDLANES_COFACTORED = 1 << EDLANES_FINDING_SMALL
};

static inline int edlanes_is_rule(edlanes_rule rule) {
    return rule >= EDLANES_RULE_STRICT && rule <= EDLANES_RULE_ALGORAND;
}

static inline int edlanes_meets(unsigned findings, unsigned required, unsigned forbidden) {
    return (findings & (EDLANES_ON_CURVE | required | forbidden)) == (EDLANES_ON_CURVE | required);
}

/* Whether a rule accepts a signature with this set of findings, if its S is in range. */
static inline int edlanes_accepts(edlanes_rule rule, unsigned findings) {
    switch (rule) {
    case EDLANES_RULE_STRICT:
        return edlanes_meets(findings, EDLANES_CANONICAL | EDLANES_COFACTORLESS, EDLANES_SMALL_ORDER);
    case EDLANES_RULE_CLASSIC:
        return edlanes_meets(findings, EDLANES_CANONICAL_R | EDLANES_COFACTORLESS, 0);
    case EDLANES_RULE_RFC8032:
        return edlanes_meets(findings, EDLANES_CANONICAL | EDLANES_COFACTORED, 0);
    case EDLANES_RULE_RFC8032_COFACTORLESS:
        return edlanes_meets(findings, EDLANES_CANONICAL | EDLANES_COFACTORLESS, 0);
    case EDLANES_RULE_ZIP215:
        return edlanes_meets(findings, EDLANES_COFACTORED, 0);
    case EDLANES_RULE_STRICT_COFACTORED:
        return edlanes_meets(findings, EDLANES_CANONICAL | EDLANES_COFACTORED, EDLANES_SMALL_ORDER);
    case EDLANES_RULE_ALGORAND:
        return edlanes_meets(findings, EDLANES_CANONICAL | EDLANES_COFACTORED, EDLANES_SMALL_A);
    }
    return 0;
}

static inline int edlanes_is_cofactored(edlanes_rule rule) {
    return edlanes_accepts(rule, EDLANES_ON_CURVE | EDLANES_CANONICAL | EDLANES_COFACTORED);
}

/* One lane of the first `count` vectors of findings, as a set. */
static inline unsigned edlanes_findings_of(const uint64_t *vectors, size_t count, size_t lanes, size_t lane) {
    unsigned findings = 0;
    for (size_t index = 0; index < count; index++) {
        findings |= (unsigned)(vectors[index * lanes + lane] >> 63) << index;
    }
    return findings;
}

EDLANES_END_INTERNAL

#endif
