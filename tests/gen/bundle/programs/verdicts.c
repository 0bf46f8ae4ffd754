/* Reads items, each a line of hex digits: the key, the signature and the message. Prints the backend's name, and then
 * a line of verdicts for each rule. It uses only the public interface and standard C, so it runs anywhere. */
#include <stdio.h>

#include "edlanes.h"

enum { MOST_ITEMS = 4096, MOST_BYTES = 1 << 21 };

static uint8_t bytes[MOST_BYTES], valid[MOST_ITEMS];
static edlanes_item items[MOST_ITEMS];

static int value_of(int digit) { return digit <= '9' ? digit - '0' : digit - 'a' + 10; }

static size_t read_items(void) {
    size_t count = 0, start = 0, end = 0;
    for (int next = getchar(); next != EOF && count < MOST_ITEMS && end < MOST_BYTES; next = getchar()) {
        if (next == '\n') {
            items[count++] = (edlanes_item){bytes + start, bytes + start + 32, bytes + start + 96, end - start - 96};
            start = end;
        } else {
            const int high = value_of(next);
            bytes[end++] = (uint8_t)(high << 4 | value_of(getchar()));
        }
    }
    return count;
}

int main(void) {
    const size_t count = read_items();
    puts(edlanes_backend());
    for (edlanes_rule rule = EDLANES_RULE_STRICT; rule <= EDLANES_RULE_ALGORAND; rule++) {
        if (edlanes_verify_many(rule, items, count, valid) < 0)
            return 1;
        for (size_t index = 0; index < count; index++)
            putchar('0' + valid[index]);
        putchar('\n');
    }
    return 0;
}
