/* Random signatures whose verdicts are known from how they were made. libsodium does the arithmetic. */
#ifndef SAMPLES_H
#define SAMPLES_H

#include "edlanes.h"

enum { LONGEST_MESSAGE = 320 };

typedef enum { HONEST, CORRUPTED, TORSION, SMALL, KINDS } sample_kind;

typedef struct {
    uint8_t public_key[32], signature[64], message[LONGEST_MESSAGE];
    size_t message_len;
    sample_kind kind;
    int has_small_a, has_small_r;
    int has_residue; /* S·B − h·A − R is small, but not neutral */
} sample;

/* Call this once, first. The same seed gives the same samples. */
void start_samples(uint64_t seed);

size_t random_below(size_t limit);
void make_sample(sample *made, sample_kind kind);
int is_valid(const sample *made, edlanes_rule rule);
edlanes_item as_item(const sample *made);

#endif
