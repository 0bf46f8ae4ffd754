/* SPDX-License-Identifier: MIT OR Apache-2.0 */
/* Prints all that one backend computes from fixed inputs, so that a mutant's results can be compared with them. */
#include <stdio.h>
#include <string.h>

#include "edlanes_kernels.h"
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

static edlanes_status bulk(const char *group, const char *operation, const uint8_t *first, const uint8_t *second,
                           size_t count, uint8_t *results) {
    char name[64];
    snprintf(name, sizeof name, "%s.%s", group, operation);
    return edlanes_internal_bulk(backend, name, first, second, count, results, valid);
}

/* The long sum takes the buckets. */
static void points(const char *group, const char *own) {
    enum { SOME = 8, TERMS = 128 };
    static uint8_t scalars[TERMS][32], terms[TERMS][32];
    static const char *const binary[] = {"mul", "multiscalar", "multiscalar_vartime"};
    static const char *const on_scalars[] = {"reduce", "add", "sub", "mul", "invert"};
    for (size_t i = 0; i < TERMS; i++) {
        fill(scalars[i], 31);
    }
    show(bulk(group, "mul_base", *scalars, NULL, 1, *terms), terms, 32);
    show(bulk(group, "mul_base", *scalars, NULL, SOME, *terms), terms, 256);
    for (size_t i = SOME; i < TERMS; i++) {
        memcpy(terms[i], terms[i % SOME], 32);
    }
    for (size_t i = 0; i < 3; i++) {
        show(bulk(group, binary[i], *scalars, *terms, SOME, *out), out, 256);
    }
    show(bulk(group, "multiscalar_vartime", *scalars, *terms, TERMS, *out), out, 32);
    fill_edge(terms[1]), fill(terms[3], 32);
    show(bulk(group, "add", *terms, terms[2], SOME, *out), out, 256);
    show(bulk(group, "sub", *terms, terms[2], SOME, *out), out, 256);
    show(bulk(group, "is_valid", *terms, NULL, SOME, NULL), valid, SOME);
    show(bulk(group, own, *terms, NULL, SOME, *out), out, 256);
    memset(terms[2], 0, 32);
    for (size_t i = 0; i < 5; i++) {
        show(bulk("scalars", on_scalars[i], *terms, *scalars, SOME, *out), out, 256);
    }
}

int main(void) {
    field(), secrets(), kernels(), combine(EDLANES_RULE_ZIP215, 64), combine(EDLANES_RULE_STRICT, MANY);
    spoil(), combine(EDLANES_RULE_ZIP215, 64), verify();
    points("edwards25519", "x25519_from_public_keys"), points("ristretto255", "from_uniform");
    return faults ? FAULT : 0;
}
