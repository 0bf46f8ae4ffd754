/* SPDX-License-Identifier: MIT OR Apache-2.0 */
/* The protocols of jq255. A signature is half of the challenge's digest, and then s. */
#include "edlanes_protocol.h"

const edlanes_protocol edlanes_own_protocol = {
    .before_hash_name = EDLANES_TEXT("H"),
    .after_hash_name = 0,
    .exchange_label = EDLANES_TEXT(""),
    .keys_at = 0,
    .flag_at = (size_t)2 * EDLANES_BYTES,
    .keys_are_big_endian = 1,
    .shared_flag = 'S',
    .failed_flag = 'F',
};

edlanes_texts edlanes_plain_texts(void) {
    return (edlanes_texts){
        .nonce = {.between = EDLANES_TEXT(EDLANES_NO_SEED "R")},
        .challenge = {.between = EDLANES_TEXT("R")},
        .nonce_has_key = 1,
    };
}
