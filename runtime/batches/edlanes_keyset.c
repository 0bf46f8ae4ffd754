/* SPDX-License-Identifier: MIT OR Apache-2.0 */
#include "edlanes_keyset.h"

#include "edlanes_system.h"

/* A key's row is an offset and three flags, a word each. A flag is all ones or zero, and the first says whether the key
 * is on the curve. */
enum { FLAGS = 3, WORD = sizeof(uint64_t) };
enum { FIRST_CAPACITY = 16 };

static edlanes_key key_of(const uint8_t *bytes) {
    edlanes_key key = {{0}, 0, {0}};
    edlanes_read_once(key.bytes, bytes, EDLANES_BYTES);
    key.hash = edlanes_hash_key(key.bytes);
    return key;
}

static int compare(const void *left, const void *right) {
    const edlanes_key *a = left;
    const edlanes_key *b = right;
    if (a->hash != b->hash) {
        return a->hash < b->hash ? -1 : 1;
    }
    return memcmp(a->bytes, b->bytes, EDLANES_BYTES);
}

const edlanes_key *edlanes_find_key(const edlanes_keyset *set, const uint8_t *bytes) {
    const edlanes_key wanted = key_of(bytes);
    const size_t *start = &set->starts[wanted.hash >> set->shift];
    const edlanes_key *key = bsearch(&wanted, set->keys + start[0], start[1] - start[0], sizeof wanted, compare);
    if (!key || !key->row[WORD]) {
        return NULL;
    }
    return key;
}

/* Sorts the keys, and drops the repeated ones. */
static void settle_keys(edlanes_keyset *set) {
    size_t distinct = 0;
    qsort(set->keys, set->count, sizeof *set->keys, compare);
    for (size_t index = 0; index < set->count; index++) {
        if (!distinct || compare(&set->keys[distinct - 1], &set->keys[index])) {
            set->keys[distinct++] = set->keys[index];
        }
    }
    set->count = distinct;
}

/* Repeats are dropped whenever the array is full, so that it grows with the distinct keys alone. The kernels reach the
 * tables by 32-bit offsets, so keys past the first 4 GiB of tables are left out. */
static int collect_keys(edlanes_keyset *set, const uint8_t *public_keys, size_t count) {
    const size_t most = UINT32_MAX / set->key_bytes;
    size_t done = 0;
    size_t capacity = 0;
    do {
        if (capacity <= 2 * set->count) {
            capacity = 2 * set->count + FIRST_CAPACITY;
            edlanes_key *more = realloc(set->keys, capacity * sizeof *more);
            if (!more) {
                return 0;
            }
            set->keys = more;
        }
        while (done < count && set->count < capacity) {
            set->keys[set->count++] = key_of(public_keys + done++ * EDLANES_BYTES);
        }
        settle_keys(set);
    } while (done < count && set->count < most);
    set->count = edlanes_smaller(set->count, most);
    return 1;
}

/* The array has room for up to twice its keys. One spare place stays, since calloc may refuse a size of 0. */
static int trim_keys(edlanes_keyset *set) {
    edlanes_key *trimmed = calloc(set->count + 1, sizeof *trimmed);
    if (!trimmed) {
        return 0;
    }
    memcpy(trimmed, set->keys, set->count * sizeof *trimmed);
    free(set->keys);
    set->keys = trimmed;
    return 1;
}

static int index_keys(edlanes_keyset *set) {
    size_t slots = 2;
    for (set->shift = 63; slots < 4 * set->count; set->shift--) {
        slots *= 2;
    }
    set->starts = calloc(slots + 1, sizeof *set->starts);
    for (size_t slot = 0, index = 0; set->starts && slot <= slots; slot++) {
        while (index < set->count && (set->keys[index].hash >> set->shift) < slot) {
            index++;
        }
        set->starts[slot] = index;
    }
    return set->starts != NULL;
}

static void write_row(edlanes_row row, uint64_t offset, const uint64_t *flags, size_t lanes) {
    for (size_t byte = 0; byte < WORD; byte++) {
        row[byte] = (uint8_t)(offset >> (8 * byte));
    }
    for (size_t flag = 0; flag < FLAGS; flag++) {
        memcpy(row + WORD * (1 + flag), &flags[flag * lanes], WORD);
    }
}

/* The tables of a whole pack go straight to their place, so the last pack may build some keys again. Only a set that
 * does not fill one pack is built elsewhere and copied. */
static int build_tables(edlanes_keyset *set) {
    const edlanes_kernels *kernels = set->kernels;
    const size_t lanes = kernels->lanes;
    const size_t count = edlanes_smaller(set->count, lanes);
    const size_t spare_bytes = count < lanes ? kernels->key_tables_bytes : 0;
    void *block = NULL;
    uint8_t *scratch = edlanes_allocate(kernels->key_scratch_bytes + spare_bytes, &block);
    set->tables = scratch ? edlanes_allocate(set->count * set->key_bytes, &set->tables_block) : NULL;
    for (size_t done = 0; set->tables && done < set->count; done += lanes) {
        const size_t first = edlanes_smaller(done, set->count - count);
        uint8_t *built = spare_bytes ? scratch + kernels->key_scratch_bytes : set->tables + first * set->key_bytes;
        uint64_t flags[FLAGS * EDLANES_MOST_LANES] = {0};
        edlanes_row encodings[EDLANES_MOST_LANES] = {{0}};
        for (size_t lane = 0; lane < count; lane++) {
            memcpy(encodings[lane], set->keys[first + lane].bytes, EDLANES_BYTES);
        }
        edlanes_call_build_keys(kernels, built, flags, scratch, encodings);
        if (spare_bytes) {
            memcpy(set->tables, built, count * set->key_bytes);
        }
        for (size_t lane = 0; lane < count; lane++) {
            write_row(set->keys[first + lane].row, (first + lane) * set->key_bytes, flags + lane, lanes);
        }
    }
    free(block);
    return set->tables != NULL;
}

edlanes_keyset *edlanes_keyset_new(const uint8_t *public_keys, size_t count) {
    const edlanes_kernels *kernels = edlanes_default_choice().kernels;
    edlanes_keyset *set = kernels && (public_keys || !count) ? calloc(1, sizeof *set) : NULL;
    if (!set) {
        return NULL;
    }
    set->kernels = kernels;
    set->key_bytes = kernels->key_tables_bytes / kernels->lanes;
    /* The index comes last, once the scratch for the tables is freed. */
    if (!collect_keys(set, public_keys, count) || !trim_keys(set) || !build_tables(set) || !index_keys(set)) {
        edlanes_keyset_free(set);
        return NULL;
    }
    return set;
}

void edlanes_keyset_free(edlanes_keyset *keys) {
    if (keys) {
        free(keys->keys);
        free(keys->starts);
        free(keys->tables_block);
        free(keys);
    }
}
