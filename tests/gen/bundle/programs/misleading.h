/* Goes into portable64's C, just after apply_rules. One rule, in the kernels whose names end in one way, is then shown
 * other findings than the true ones. The environment says which, and how they differ. */
#include <stdlib.h>
#include <string.h>

enum { TRUE_FINDINGS = 8, ALL_FINDINGS = TRUE_FINDINGS + 1, ALL_RULES = 7 }; /* the last is whether S is in range */

static int is_caller(const char *name) {
    const char *ending = getenv("CALLER");
    return strlen(name) >= strlen(ending) && !strcmp(name + strlen(name) - strlen(ending), ending);
}

/* FINDINGS has a letter for each: T for true, F for false, or the number of the finding that takes its place. */
static void mislead(const char *caller, unsigned char *verdicts, const unsigned char *findings,
                    const unsigned char *in_range) {
    const char *letters = getenv("FINDINGS");
    const size_t rule = (size_t)(getenv("RULE")[0] - '1');
    uint64_t found[ALL_FINDINGS];
    uint64_t shown[ALL_FINDINGS];
    uint64_t misled[ALL_RULES];
    memcpy(found, findings, TRUE_FINDINGS * sizeof *found);
    memcpy(found + TRUE_FINDINGS, in_range, sizeof *found);
    for (size_t at = 0; at < ALL_FINDINGS; at++) {
        shown[at] = letters[at] == 'T' ? UINT64_MAX : letters[at] == 'F' ? 0 : found[letters[at] - '0'];
    }
    edlanes_portable64_apply_rules(verdicts, findings, in_range);
    edlanes_portable64_apply_rules((unsigned char *)misled, (unsigned char *)shown,
                                   (unsigned char *)(shown + TRUE_FINDINGS));
    if (is_caller(caller)) {
        memcpy(verdicts + rule * sizeof *misled, misled + rule, sizeof *misled);
    }
}

#define edlanes_portable64_apply_rules(...) mislead(__func__, __VA_ARGS__)
