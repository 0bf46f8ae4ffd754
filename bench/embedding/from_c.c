/* SPDX-License-Identifier: MIT OR Apache-2.0 */
/* Lets bench/embedding_speed.py time a library in C as it times the packages. */
#include <stdbool.h>

#include "edlanes.h"

enum { MOST = 1024, RECORD = 128, SIGNATURE_AT = 32, MESSAGE_AT = 96 };

/* A record is a key, a signature and a message of 32 bytes. Making the items is part of the call. */
bool verify_records(const uint8_t *records, size_t count, size_t per_call, bool combined) {
    static edlanes_item items[MOST];
    static uint8_t valid[MOST];
    bool all = per_call <= MOST;
    for (size_t done = 0; all && done < count; done += per_call) {
        for (size_t index = 0; index < per_call; index++) {
            const uint8_t *record = records + (done + index) * RECORD;
            items[index] = (edlanes_item){record, record + SIGNATURE_AT, record + MESSAGE_AT, RECORD - MESSAGE_AT};
        }
        all = (combined ? edlanes_verify_combined : edlanes_verify_many)(EDLANES_RULE_ZIP215, items, per_call, valid) ==
              EDLANES_OK;
    }
    return all;
}
