/* SPDX-License-Identifier: MIT OR Apache-2.0 */
/* Each double-scalar multiplication gives what the kernel made of its own s, h and A, or zeros if that was not good. */
#include "model.h"

static struct {
    number s, h, a, result;
    bool is_good;
} truth[COUNT];

BEGIN_KERNELS

static void means_differences_separate(size_t lanes, number *out, uint64_t *good, void *pending, number *ss, number *hs,
                                       size_t packs) {
    for (size_t index = 0; index < lanes * packs; index++) {
        const number s = ss[index], h = hs[index], a = out[index];
        number result, changed_s, changed_h;
        bool is_good = nondet_bool();
        EACH(i) {
            const bool is_it = (s == truth[i].s) & (h == truth[i].h) & (a == truth[i].a);
            is_good = is_it ? truth[i].is_good : is_good;
            result = is_it & is_good ? truth[i].result : result;
        }
        out[index] = result;
        good[index] = MASK(is_good);
        ss[index] = changed_s;
        hs[index] = changed_h;
    }
}

#define means_differences_naf means_differences_separate
#define means_differences_jsf means_differences_separate

END_KERNELS

static void require_results(edlanes_status status, const number *out, const uint8_t *valid) {
    bool all = true;
    EACH(i) {
        require(valid[i] == truth[i].is_good, "an item is valid just when the kernel says so");
        require(out[i] == (truth[i].is_good ? truth[i].result : 0), "the result is the kernel's, or else zeros");
        all &= truth[i].is_good;
    }
    require(status == (all ? EDLANES_OK : EDLANES_INVALID), "the status is OK just when all are valid");
    can_happen(all, "all are valid");
}

void dsm_harness(void) {
    number s[COUNT], h[COUNT], a[COUNT], results[COUNT], out[COUNT];
    uint8_t valid[COUNT];
    EACH(i) {
        truth[i].s = s[i] = any_marked_number();
        truth[i].h = h[i];
        truth[i].a = a[i];
        truth[i].result = results[i];
        truth[i].is_good = nondet_bool();
    }
    const edlanes_status status =
        edlanes_dsm_many((const uint8_t *)s, (const uint8_t *)h, (const uint8_t *)a, COUNT, (uint8_t *)out, valid);
    require_results(status, out, valid);
}
