/* For Valgrind: calls each function with its secrets marked as undefined, so that a branch or an address that depends
 * on them is reported. With an argument it then leaks an output in that way, which must be reported. */
#include <stdio.h>
#include <string.h>
#include <valgrind/memcheck.h>

#include "edlanes.h"

enum { MOST = 137, LONGEST = 300 };

static uint8_t secrets[MOST * 32], points[MOST * 32], text[LONGEST], out[MOST * 64];
static const uint8_t *messages[MOST];
static size_t lengths[MOST];

/* Whether some result of X25519 is zero is public, as is whether a signer is ready, and so the status is. */
static int worse(int before, edlanes_status status) {
    (void)VALGRIND_MAKE_MEM_DEFINED(&status, sizeof status);
    return before | (status < 0);
}

/* Random bytes would hardly ever decode, but to Valgrind only their being undefined matters. */
static int in_bulk(size_t count) {
    static uint8_t valid[MOST];
    int failed = worse(0, edlanes_ristretto255_mul(secrets, points, count, out, valid));
    failed = worse(failed, edlanes_ristretto255_mul_base(secrets, count, out, valid));
    failed = worse(failed, edlanes_ristretto255_from_uniform(secrets, count, out));
    failed = worse(failed, edlanes_edwards25519_multiscalar(secrets, points, count, out));
    failed = worse(failed, edlanes_edwards25519_sub(secrets, points, count, out, valid));
    failed = worse(failed, edlanes_edwards25519_is_valid(points, count, valid));
    failed = worse(failed, edlanes_x25519_from_public_keys(points, count, out, valid));
    failed = worse(failed, edlanes_x25519_from_seeds(secrets, count, out));
    failed = worse(failed, edlanes_scalars_reduce(secrets, count, out));
    failed = worse(failed, edlanes_scalars_sub(secrets, points, count, out));
    return worse(failed, edlanes_scalars_invert(secrets, count, out, valid));
}

int main(int argc, char **argv) {
    for (size_t i = 0; i < sizeof secrets; i++)
        secrets[i] = points[i] = (uint8_t)((i * i) >> 3);
    memset(points + 32, 0, 32);
    for (size_t i = 0; i < MOST; i++) {
        messages[i] = text;
        lengths[i] = i * 83 % LONGEST;
    }
    (void)VALGRIND_MAKE_MEM_UNDEFINED(secrets, sizeof secrets);
    (void)VALGRIND_MAKE_MEM_UNDEFINED(points, sizeof points);
    (void)VALGRIND_MAKE_MEM_UNDEFINED(text, sizeof text);
    int failed = 0;
    for (size_t count = 1; count < 6; count += 4) {
        failed = worse(failed, edlanes_public_keys(secrets, count, out));
        failed = worse(failed, edlanes_sign_each(secrets, messages, lengths, count, out));
        failed = worse(failed, edlanes_x25519_many(secrets, points, count, out));
        failed = worse(failed, edlanes_x25519_public_keys(secrets, count, out));
    }
    failed |= in_bulk(5);
    edlanes_signer signer;
    failed = worse(failed, edlanes_signer_init(&signer, secrets));
    (void)VALGRIND_MAKE_MEM_UNDEFINED(&signer, sizeof signer);
    failed = worse(failed, edlanes_sign(&signer, text, LONGEST, out));
    for (edlanes_scheme scheme = EDLANES_ED25519CTX; scheme <= EDLANES_ED25519PH; scheme++) {
        const edlanes_variant variant = {scheme, text, 200};
        failed = worse(failed, edlanes_sign_variant(&variant, &signer, text, LONGEST, out));
        failed = worse(failed, edlanes_sign_each_variant(&variant, secrets, messages, lengths, 1, out));
        failed = worse(failed, edlanes_sign_many_variant(&variant, secrets, messages, lengths, 49, out));
    }
    edlanes_signer_wipe(&signer);
    failed = worse(failed, edlanes_sign_many(secrets, messages, lengths, MOST, out));
    if (argc > 1 && !strcmp(argv[1], "branch") && out[40] & 1)
        puts("odd");
    if (argc > 1 && !strcmp(argv[1], "address"))
        failed |= ((volatile size_t *)lengths)[out[40] & 1] > LONGEST;
    puts(edlanes_backend());
    return failed;
}
