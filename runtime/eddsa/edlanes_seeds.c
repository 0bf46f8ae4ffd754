/* SPDX-License-Identifier: MIT OR Apache-2.0 */
/* What EdDSA adds to signing: a private key is a seed, whose hash gives the scalar and the prefix. */
#include "edlanes_multiply.h"
#include "edlanes_rfc.h"

void edlanes_expand_keys(const edlanes_kernels *kernels, const uint8_t *private_keys, size_t count,
                         edlanes_entry *entries, uint8_t *prefixes) {
    for (size_t first = 0; first < count; first += kernels->lanes) {
        const size_t used = edlanes_smaller(count - first, kernels->lanes);
        edlanes_hash_job jobs[EDLANES_MOST_LANES];
        for (size_t lane = 0; lane < used; lane++) {
            const uint8_t *seed = private_keys + (first + lane) * EDLANES_BYTES;
            jobs[lane] = (edlanes_hash_job){.first = seed, .digest = (uint8_t *)&entries[first + lane]};
        }
        edlanes_hash(kernels, NULL, jobs, used);
    }
    for (size_t index = 0; index < count; index++) {
        if (prefixes) {
            memcpy(prefixes + index * EDLANES_BYTES, (const uint8_t *)&entries[index] + EDLANES_BYTES, EDLANES_BYTES);
        }
        edlanes_clamp(entries[index].scalar);
        memset(entries[index].point, 0, sizeof entries->point);
    }
}

edlanes_texts edlanes_plain_texts(void) { return edlanes_texts_after(edlanes_plain_domain()); }
