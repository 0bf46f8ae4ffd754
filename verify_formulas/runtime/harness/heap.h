/* SPDX-License-Identifier: MIT OR Apache-2.0 */
/* Read before each file. CBMC knows what an allocation holds only if it sees its type, which a function would hide. */
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#if FIXED
_Bool nondet_bool(void);

extern int live_blocks;

#define ALLOCATE(size, zeroed) (nondet_bool() ? NULL : (live_blocks++, __CPROVER_allocate(size, zeroed)))

#define calloc(count, size) ALLOCATE((count) * (size), 1)
#define realloc(old, size) (__CPROVER_assert(!(old), "nothing grows within the harness's bounds"), ALLOCATE(size, 0))

/* CBMC's own free has branches, and each doubles the paths. This one watches any one freed block, as that does. */
static inline void release(void *block) {
    if (block) {
        __CPROVER_assert(__CPROVER_DYNAMIC_OBJECT(block) & !__CPROVER_POINTER_OFFSET(block) &
                             (block != __CPROVER_deallocated),
                         "what is freed is a live block");
        const _Bool watched = nondet_bool();
        __CPROVER_deallocated = watched ? block : __CPROVER_deallocated;
        live_blocks--;
    }
}
#define free(block) release(block)
#endif
