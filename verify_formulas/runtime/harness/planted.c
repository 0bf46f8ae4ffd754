/* SPDX-License-Identifier: MIT OR Apache-2.0 */
/* One fault of each kind that the claims rest on. A CBMC that misses one is not believed. The audit takes each function
 * whose name starts with `planted_` to hold a fault, and any other to hold none. */
#include <limits.h>
#include <stdlib.h>
#include <string.h>

int nondet_int(void);
void has_no_body(void);

static int table[4];
static const int two = 2;

static void planted_assertion(int any) { __CPROVER_assert(any != 12345, "it is false for one value"); }

static void planted_index_out_of_bounds(int any) { table[any & 7] = 1; }

static void planted_pointer_out_of_bounds(const char *bytes) { table[0] = bytes[sizeof table]; }

static void planted_null_pointer(const int *none) { table[0] = *none; }

static void planted_use_after_free(void) {
    int *block = __CPROVER_allocate(sizeof *block, 0);
    free(block);
    *block = 1;
}

static void planted_signed_overflow(int any) { table[0] = any + INT_MAX; }

static void planted_long_shift(int any) { table[0] = (int)(1U >> (any & 63)); }

static void planted_division_by_zero(int any) { table[0] = 1 / (any & 1); }

static void planted_missing_function(void) { has_no_body(); }

static void planted_late_round(void) {
    for (int round = 0; round < 2000; round++) {
        __CPROVER_assert(round != 1999, "it is false in the last round");
    }
}

static void sound(int any) { __CPROVER_assert(table[any & 3] < two, "it is true"); }

/* The last two are found in the C library's memcpy, and at the program's end. */
void check_planted(void) {
    const int any = nondet_int();
    switch (nondet_int()) {
    case 0:
        return planted_assertion(any);
    case 1:
        return planted_index_out_of_bounds(any);
    case 2:
        return planted_pointer_out_of_bounds((const char *)table);
    case 3:
        return planted_null_pointer(NULL);
    case 4:
        return planted_use_after_free();
    case 5:
        return planted_signed_overflow(any);
    case 6:
        return planted_long_shift(any);
    case 7:
        return planted_division_by_zero(any);
    case 8:
        return planted_missing_function();
    case 9:
        return planted_late_round();
    case 10:
        return sound(any);
    case 11:
        memcpy(table, &two, sizeof table);
        return;
    default:
        (void)malloc(1);
    }
}
