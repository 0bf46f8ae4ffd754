/* SPDX-License-Identifier: MIT OR Apache-2.0 */
/* Prints all that one backend computes from fixed inputs, so that a mutant's results can be compared with them. */
#include <stdio.h>
#include <string.h>

#include "edlanes_edwards25519.h"
#include "edlanes_kernels.h"
#include "edlanes_ristretto255.h"
#include "internal.h"

#ifndef BACKEND
#define BACKEND portable
#define CAPITALS PORTABLE
#endif
#define JOIN(family, backend, name) family##backend##_##name
#define NAME(family, backend, name) JOIN(family, backend, name)
#define FIELD(name) NAME(edlanes_p25519_, BACKEND, name)
#define CURVE(name) NAME(edlanes_ed25519_, BACKEND, name)
#define MACRO(name) NAME(EDLANES_P25519_, CAPITALS, name)
#define QUOTE(word) #word
#define TEXT(word) QUOTE(word)

enum { LANES = MACRO(LANES), LIMBS = MACRO(LIMBS), COUNT = 18, MANY = 310, FAULT = 3 };

static const char *const backend = TEXT(BACKEND);
static uint8_t seeds[COUNT][32], keys[COUNT][32], signatures[COUNT][64], text[300], out[COUNT][64], valid[MANY];
static edlanes_item items[MANY];
static int faults;

static uint64_t next(void) {
    static uint64_t state = 1;
    state ^= state << 13;
    state ^= state >> 7;
    return state ^= state << 17;
}

static void fill(void *bytes, size_t size) {
    while (size--) {
        ((uint8_t *)bytes)[size] = (uint8_t)next();
    }
}

/* An error is told by the exit status. */
static void show(edlanes_status status, const void *bytes, size_t size) {
    faults += status < 0;
    putchar(status);
    fwrite(bytes, 1, size, stdout);
}

/* 0, 1, p - 1, p or p + 1, with either sign. */
static void fill_edge(uint8_t *row) {
    const int high = (int)(next() & 1);
    memset(row, -high, 32);
    row[0] = (uint8_t)(high ? 0xec + next() % 3 : next() & 1);
    row[31] ^= next() & 128;
}

/* Limbs are random, zero or at their bounds. */
static void fill_element(FIELD(element) * a, const uint64_t *bounds) {
    for (size_t lane = 0; lane < LANES; lane++) {
        const uint64_t style = next() % 4;
        for (size_t i = 0; i < LIMBS; i++) {
            a->limb[i][lane] = style == 0 ? bounds[i] : style == 1 ? bounds[i] * (next() & 1) : next() % bounds[i];
        }
    }
}

static void show_element(const FIELD(element) * a) {
    FIELD(to_bytes)(*out, a);
    show(EDLANES_OK, out, (size_t)32 * LANES);
}

static void field(void) {
    static const uint64_t tight[] = MACRO(BOUNDS), loose[] = MACRO(CARRY_BOUNDS);
    static FIELD(element) a, b, r;
    for (size_t round = 0; round < 48; round++) {
        fill_element(&a, tight), fill_element(&b, tight), fill(seeds, sizeof seeds), fill_edge(seeds[round % 2]);
        FIELD(mul)(&r, &a, &b), show_element(&r), FIELD(sqr)(&r, &a), show_element(&r);
        FIELD(add)(&r, &a, &b), show_element(&r), FIELD(sub)(&r, &a, &b), show_element(&r);
        FIELD(from_bytes)(&r, *seeds), show_element(&r);
        fill_element(&b, loose), FIELD(carry)(&r, &b), show_element(&r);
    }
    FIELD(invert)(&r, &a), show_element(&r);
}

static void secrets(void) {
    const uint8_t *messages[COUNT];
    size_t lengths[COUNT];
    edlanes_signer signer;
    fill(seeds, sizeof seeds), fill(text, sizeof text);
    for (size_t i = 0; i < COUNT; i++) {
        messages[i] = text;
        lengths[i] = 16 * i;
    }
    show(edlanes_internal_public_keys(backend, *seeds, COUNT, *keys), keys, sizeof keys);
    show(edlanes_internal_sign(backend, *seeds, 1, messages, lengths, COUNT, *signatures), signatures,
         sizeof signatures);
    show(edlanes_internal_signer_init(backend, &signer, *seeds), "", 0);
    show(edlanes_internal_sign_one(backend, &signer, text, sizeof text, *out), out, 64);
    for (size_t count = 1; count <= 8; count += 7) {
        show(edlanes_internal_x25519_public_keys(backend, *seeds, count, *out), out, 32 * count);
        show(edlanes_internal_x25519_many(backend, *seeds, *keys, count, *out), out, 32 * count);
    }
    for (size_t i = 0; i < MANY; i++) {
        items[i] = (edlanes_item){keys[i % COUNT], signatures[i % COUNT], text, lengths[i % COUNT]};
    }
}

static void combine(edlanes_rule rule, size_t count) {
    size_t settled = 0;
    show(edlanes_internal_verify_combined(backend, rule, items, count, valid, text, &settled), valid, count);
    show(EDLANES_OK, &settled, sizeof settled);
}

/* Every other item gets a wrong S, or a small or crooked point with an S of zero. */
static void spoil(void) {
    for (size_t i = 0; i < COUNT; i += 2) {
        signatures[i][40] ^= 1;
        if (i % 6) {
            fill_edge(keys[i]), fill_edge(signatures[i]), memset(signatures[i] + 32, 0, 32);
        }
    }
}

static void verify(void) {
    static const char *const methods[] = {"half", "separate", "naf", "jsf"};
    static const edlanes_rule rules[] = {EDLANES_RULE_STRICT, EDLANES_RULE_ZIP215, EDLANES_RULE_CLASSIC};
    edlanes_keyset *set = edlanes_internal_keyset_new(backend, *keys, 8);
    for (size_t i = 0; i < 4; i++) {
        show(edlanes_internal_verify_many(backend, methods[i], rules[i % 3], items, COUNT, valid), valid, COUNT);
        show(edlanes_internal_verify_many(backend, NULL, rules[i % 3], items + i, 1, valid), valid, 1);
        show(edlanes_internal_verify_known(set, rules[i % 3], items + i, i % 2 ? 1 : 8, valid), valid, i % 2 ? 1 : 8);
        if (i) {
            show(edlanes_internal_dsm_many(backend, methods[i], *seeds, seeds[8], *keys, 8, *out, valid), out, 256);
        }
    }
    edlanes_keyset_free(set);
}

static void kernels(void) {
    static CURVE(decoded) a;
    static CURVE(point) sum;
    for (size_t i = 0; i < COUNT; i++) {
        seeds[i][31] &= 15;
    }
    CURVE(decode)(&a, *keys), CURVE(dsm_separate)(&sum, *seeds, seeds[8], &a), CURVE(encode)(*out, &sum);
    show(EDLANES_OK, out, (size_t)32 * LANES);
}

/* The long sum takes the buckets. */
static void points(const edlanes_encoding *encoding, const edlanes_operation *own) {
    enum { SOME = 8, TERMS = 128 };
    static uint8_t scalars[TERMS][32], terms[TERMS][32];
    const edlanes_kernels *chosen = edlanes_choose(backend, NULL).kernels;
    const edlanes_operation *const binary[] = {&edlanes_multiples, &edlanes_secret_sum, &edlanes_public_sum};
    for (size_t i = 0; i < TERMS; i++) {
        fill(scalars[i], 31);
    }
    show(edlanes_bulk_with(chosen, encoding, &edlanes_base_multiples, *scalars, NULL, SOME, *terms, valid), terms, 256);
    for (size_t i = SOME; i < TERMS; i++) {
        memcpy(terms[i], terms[i % SOME], 32);
    }
    for (size_t i = 0; i < 3; i++) {
        show(edlanes_bulk_with(chosen, encoding, binary[i], *scalars, *terms, SOME, *out, valid), out, 256);
    }
    show(edlanes_bulk_with(chosen, encoding, &edlanes_public_sum, *scalars, *terms, TERMS, *out, valid), out, 32);
    fill_edge(terms[1]), fill(terms[3], 32);
    show(edlanes_bulk_with(chosen, encoding, &edlanes_addition, *terms, terms[2], SOME, *out, valid), out, 256);
    show(edlanes_bulk_with(chosen, encoding, &edlanes_subtraction, *terms, terms[2], SOME, *out, valid), out, 256);
    show(edlanes_bulk_with(chosen, encoding, &edlanes_validation, *terms, NULL, SOME, valid, valid), valid, SOME);
    show(edlanes_bulk_with(chosen, encoding, own, *terms, NULL, SOME, *out, valid), out, 256);
}

int main(void) {
    field(), secrets(), kernels(), combine(EDLANES_RULE_ZIP215, 64), combine(EDLANES_RULE_STRICT, MANY);
    spoil(), combine(EDLANES_RULE_ZIP215, 64), verify();
    points(&edlanes_edwards25519, &edlanes_key_conversion), points(&edlanes_ristretto255, &edlanes_derivation);
    return faults ? FAULT : 0;
}
