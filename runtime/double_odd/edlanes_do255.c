/* SPDX-License-Identifier: MIT OR Apache-2.0 */
/* The protocols of do255. A signature is R, and then s. */
#include "edlanes_protocol.h"

const edlanes_protocol edlanes_own_protocol = {
    .before_hash_name = EDLANES_TEXT(""),
    .after_hash_name = ':',
    .exchange_label = EDLANES_TEXT(EDLANES_CURVE_NAME "-ecdh:"),
    .keys_at = 1 + EDLANES_BYTES,
    .flag_at = 0,
    .keys_are_big_endian = 0,
    .shared_flag = 0x00,
    .failed_flag = 0xff,
};

edlanes_texts edlanes_plain_texts(void) {
    return (edlanes_texts){
        .nonce = {.before = EDLANES_TEXT(EDLANES_CURVE_NAME "-sign-k:"), .between = EDLANES_TEXT(EDLANES_NO_SEED ":")},
        .challenge = {.before = EDLANES_TEXT(EDLANES_CURVE_NAME "-sign-e:"), .between = EDLANES_TEXT(":")},
        .nonce_has_key = 0,
    };
}
