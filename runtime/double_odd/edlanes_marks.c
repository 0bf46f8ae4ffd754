/* SPDX-License-Identifier: MIT OR Apache-2.0 */
/* A variant's texts: the nonce seed, and the mark that says what the message is. */
#include "edlanes_protocol.h"

_Static_assert(EDLANES_SEED_LENGTH_SIZE + EDLANES_LONGEST_NONCE_SEED <= EDLANES_HASH_BLOCK_BYTES,
               "the nonce's text is at most a block longer than the challenge's");
_Static_assert(EDLANES_LONGEST_NONCE_SEED + EDLANES_LONGEST_HASH_NAME + 2 <= 2 * EDLANES_HASH_BLOCK_BYTES,
               "the seed and the mark fit in edlanes_marked_texts");

static uint8_t *append(uint8_t *end, edlanes_text text) {
    if (text.length) {
        edlanes_read_once(end, text.bytes, text.length);
    }
    return end + text.length;
}

/* More than the limit, if the name does not end within that. */
static size_t name_length(const char *name) {
    size_t length = 0;
    while (length <= EDLANES_LONGEST_HASH_NAME && name[length]) {
        length++;
    }
    return length;
}

edlanes_status edlanes_mark_texts(edlanes_marked_texts *self, const edlanes_variant *variant) {
    self->texts = edlanes_plain_texts();
    if (!variant) {
        return EDLANES_OK;
    }
    const edlanes_text seed = {variant->nonce_seed, variant->nonce_seed_len};
    const edlanes_text name = {variant->hash_name, variant->hash_name ? name_length(variant->hash_name) : 0};
    if (seed.length > EDLANES_LONGEST_NONCE_SEED || name.length > EDLANES_LONGEST_HASH_NAME ||
        (name.bytes && !name.length)) {
        return EDLANES_ERROR_VARIANT;
    }
    if (!seed.bytes && seed.length) {
        return EDLANES_ERROR_NULL;
    }

    memset(self->between, 0, EDLANES_SEED_LENGTH_SIZE);
    self->between[0] = (uint8_t)seed.length; /* little-endian */
    uint8_t *const mark = append(self->between + EDLANES_SEED_LENGTH_SIZE, seed);
    uint8_t *end = NULL;
    if (name.bytes) {
        end = append(append(mark, edlanes_own_protocol.before_hash_name), name);
        *end++ = edlanes_own_protocol.after_hash_name;
    } else {
        end = append(mark, self->texts.challenge.between);
    }
    self->texts.nonce.between = (edlanes_text){self->between, (size_t)(end - self->between)};
    self->texts.challenge.between = (edlanes_text){mark, (size_t)(end - mark)};
    return EDLANES_OK;
}
