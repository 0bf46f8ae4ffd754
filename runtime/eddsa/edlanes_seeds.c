/* SPDX-License-Identifier: MIT OR Apache-2.0 */
/* What EdDSA adds to signing: a private key is a seed, whose hash gives the scalar and the prefix. */
#include "edlanes_clamp.h"
#include "edlanes_domain.h"
#include "edlanes_keys.h"

void edlanes_expand_keys(const edlanes_kernels *kernels, const uint8_t *private_keys, size_t count,
                         edlanes_row *scalars, uint8_t *prefixes) {
    for (size_t first = 0; first < count; first += kernels->lanes) {
        const size_t used = edlanes_smaller(count - first, kernels->lanes);
        edlanes_hash_job jobs[EDLANES_MOST_LANES] = {{NULL, NULL, NULL, 0}};
        uint8_t digests[EDLANES_MOST_LANES][EDLANES_DIGEST_BYTES] = {{0}};
        for (size_t lane = 0; lane < used; lane++) {
            jobs[lane].first = private_keys + (first + lane) * EDLANES_BYTES;
        }
        edlanes_hash_jobs(kernels, jobs, used, (uint8_t *)digests);
        for (size_t lane = 0; lane < used; lane++) {
            if (prefixes) {
                memcpy(prefixes + (first + lane) * EDLANES_BYTES, digests[lane] + EDLANES_BYTES, EDLANES_BYTES);
            }
            edlanes_clamp(digests[lane]);
            memset(digests[lane] + EDLANES_ROW_BYTES, 0, EDLANES_ROW_BYTES);
        }
        edlanes_call_reduce_digests(kernels, scalars[first], digests);
    }
}

edlanes_texts edlanes_plain_texts(void) { return edlanes_texts_after(edlanes_plain_domain()); }
