/* Usage: sodium_program SCENARIO
 *
 * A program written for libsodium, which prints the same with the stand-in. */
#include <sodium.h>
#include <stdio.h>
#include <string.h>

static unsigned char public_key[32], secret_key[64];

static void show(int status, const unsigned char *bytes, size_t size) {
    char text[129];
    printf("%d %s\n", status, sodium_bin2hex(text, sizeof text, bytes, size));
}

static void count_up(void *const buffer, const size_t size) {
    static unsigned char next;
    for (size_t at = 0; at < size; at++)
        ((unsigned char *)buffer)[at] = next++;
}

static const char *name(void) { return "counter"; }

static void say_misuse(void) { fputs("misuse\n", stderr); }

static void sign(void) {
    unsigned char signature[64];
    show(crypto_sign_ed25519_keypair(public_key, secret_key), secret_key, 64);
    show(crypto_sign_keypair(public_key, secret_key), secret_key, 64);
    show(crypto_sign_detached(signature, NULL, public_key, 32, secret_key), signature, 64);
    show(crypto_sign_verify_detached(signature, public_key, 32, public_key), signature, 0);
}

/* These are libsodium's own, and use the stand-in's keys and its X25519. */
static void convert_and_box(void) {
    unsigned char point[32], scalar[32], shared[32], sent[32];
    show(crypto_sign_keypair(public_key, secret_key), public_key, 32);
    show(crypto_sign_ed25519_pk_to_curve25519(point, public_key), point, 32);
    show(crypto_sign_ed25519_sk_to_curve25519(scalar, secret_key), scalar, 32);
    show(crypto_box_beforenm(shared, point, scalar), shared, 32);
    show(crypto_kx_client_session_keys(shared, sent, point, scalar, point), shared, 32);
    show(crypto_scalarmult_ed25519_base(point, scalar), point, 32);
}

int main(int argc, char **argv) {
    static randombytes_implementation counter = {.implementation_name = name, .buf = count_up};
    if (argc != 2 || randombytes_set_implementation(&counter) || sodium_set_misuse_handler(say_misuse) ||
        sodium_init() < 0)
        return 2;
    (strcmp(argv[1], "sign") == 0 ? sign : convert_and_box)();
    return 0;
}
