/* SPDX-License-Identifier: MIT OR Apache-2.0 */
/* Known keys give the same verdicts. */
#include "batch.h"
#include "items.h"

BEGIN_KERNELS

/* The runtime cannot read a key's tables, so the model keeps there what it likes: the key itself, twice. */
static void means_build_keys(size_t lanes, void *tables, void *flags, void *scratch, const number *keys) {
    (void)scratch;
    EACH_LANE(lane) {
        give_flags(lanes, flags, 0, lane, keys[lane]);
        ((number *)tables)[2 * lane] = ((number *)tables)[2 * lane + 1] = keys[lane];
    }
}

/* S·B - h·A has the encoding R just when R is canonical, on the curve and that point. It is then small if R is. One key
 * off the curve may spoil the batch. Only the first `promised` lanes get their results. */
static void start_known(size_t lanes, size_t promised, void *pending, void *product, const void *pack,
                        const uint8_t *tables) {
    const size_t at = join_batch(pending, product, false);
    EACH_LANE(lane) {
        const number *table = (const number *)(tables + (uint64_t)CELL(pack, A, lane));
        READS(start_known, table, 2 * sizeof *table, 1);
        const number a = table[0], s = CELL(pack, S, lane), h = H_OF(pack, lane);
        number encoding, change;
        bool small = nondet_bool(), on_curve = false;
        EACH(i) {
            const bool is_it = lane < promised && a == truth[i].a && s == truth[i].s && h == truth[i].h && s < ORDER;
            const bool is_r = truth[i].neutral && truth[i].of_r & ON_CURVE && truth[i].of_r & CANONICAL;
            encoding = is_it ? truth[i].r ^ (is_r ? 0 : change ? change : 1) : encoding;
            small = is_it && is_r ? truth[i].of_r & SMALL_ORDER : small;
            on_curve = on_curve || (a == truth[i].a && truth[i].of_a & ON_CURVE);
        }
        batch.spoilt = batch.spoilt || !on_curve || table[1] != a;
        results[at].encodings[lane] = encoding;
        results[at].small[lane] = small;
    }
}

#define means_start_known(lanes, pending, product, pack, tables)                                                       \
    start_known(lanes, lanes, pending, product, pack, tables)

static void means_start_known_alone(size_t lanes, void *pending, void *product, const void *pack, const void *tables) {
    start_known(lanes, 1, pending, product, pack, tables);
    EACH_LANE(lane) {
        require((uint64_t)CELL(pack, A, lane) == (uint64_t)CELL(pack, A, 0) &&
                    CELL(pack, S, lane) == CELL(pack, S, 0) && CELL(pack, H, lane) == CELL(pack, H, 0),
                "start_known_alone has the same item in every lane");
    }
}

static void means_pending_is_small(size_t lanes, uint64_t *small, const void *pending) {
    EACH_LANE(lane) {
        bool is = nondet_bool();
        EACH(i) { is = results[i].place == pending ? results[i].small[lane] : is; }
        small[lane] = MASK(is);
    }
}

END_KERNELS

/* The set lacks the first item's key, and has the last one's twice. CBMC takes each path by itself, so the audit names
 * one RULE for each run. Under the first, the last item's S may also be out of range. */
void known_harness(void) {
    edlanes_item items[COUNT];
    number keys[COUNT];
    uint8_t valid[COUNT];
    uint8_t top = 0;
    if (RULE == 1 && nondet_bool()) {
        top = 0x11;
    }
    EACH(i) { items[i] = any_item(i, i == COUNT - 1 ? top : 0); }
    EACH(i) { keys[i] = truth[i ? i : COUNT - 1].a; }
    edlanes_keyset *set = edlanes_keyset_new((const uint8_t *)keys, COUNT);
    if (set) {
        require_verdicts(RULE, edlanes_verify_known(set, RULE, items, COUNT, valid), valid);
    }
    edlanes_keyset_free(set);
    require(!live_blocks, "every block is freed");
}
