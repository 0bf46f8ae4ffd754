/* SPDX-License-Identifier: MIT OR Apache-2.0 */
#include "edlanes_digests.h"

#include "edlanes_verify.h"

#ifdef EDLANES_HAS_KERNEL_VERIFY_DECODED
#include "edlanes_combined.h"
#endif

#ifdef EDLANES_HAS_KERNEL_START_KNOWN
#include "edlanes_known.h"
#endif

edlanes_status edlanes_check_digests(const edlanes_item *items, size_t count, size_t length, uint8_t *valid) {
    for (size_t index = 0; items && index < count; index++) {
        if (items[index].message_len != length) {
            return edlanes_fail(EDLANES_ERROR_LENGTH, valid, count);
        }
    }
    return EDLANES_OK;
}

static void copy_digests(const edlanes_hashing *self, const edlanes_kernels *kernels, const edlanes_item *items,
                         size_t count, uint8_t *digests) {
    (void)self;
    (void)kernels;
    for (size_t index = 0; index < count; index++) {
        memset(digests + index * EDLANES_DIGEST_BYTES, 0, EDLANES_DIGEST_BYTES);
        memcpy(digests + index * EDLANES_DIGEST_BYTES, items[index].message, EDLANES_SIGNATURE_BYTES);
    }
}

static edlanes_choice without_hashing(void) {
    static const edlanes_hashing copying = {copy_digests};
    edlanes_choice choice = edlanes_default_choice();
    choice.hashing = &copying;
    return choice;
}

edlanes_status edlanes_verify_digests(edlanes_rule rule, const edlanes_item *items, size_t count, uint8_t *valid) {
    const edlanes_status status = edlanes_check_digests(items, count, EDLANES_SIGNATURE_BYTES, valid);
    return status != EDLANES_OK ? status : edlanes_verify_with(without_hashing(), rule, items, count, valid);
}

#ifdef EDLANES_HAS_KERNEL_VERIFY_DECODED
edlanes_status edlanes_verify_combined_digests(edlanes_rule rule, const edlanes_item *items, size_t count,
                                               uint8_t *valid) {
    const edlanes_status status = edlanes_check_digests(items, count, EDLANES_SIGNATURE_BYTES, valid);
    return status != EDLANES_OK ? status : edlanes_combined_seeded(without_hashing(), rule, items, count, valid);
}
#endif

#ifdef EDLANES_HAS_KERNEL_START_KNOWN
edlanes_status edlanes_verify_known_digests(const edlanes_keyset *keys, edlanes_rule rule, const edlanes_item *items,
                                            size_t count, uint8_t *valid) {
    const edlanes_status status = edlanes_check_digests(items, count, EDLANES_SIGNATURE_BYTES, valid);
    return status != EDLANES_OK ? status : edlanes_known_with(without_hashing(), keys, rule, items, count, valid);
}
#endif
