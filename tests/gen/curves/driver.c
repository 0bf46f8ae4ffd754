/* Runs the public functions of any curve's bundle. A request is a count of strings, and each with its length before
 * it: a heading, a context, and then the items' own. A reply is the status and the results. */
#define _POSIX_C_SOURCE 200809L
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "edlanes.h"
#include "edlanes_self_test.h"

enum { SELF_TEST, DSM, VERIFY, VERIFY_ONE, KEYS, SIGN_MANY, SIGN_EACH, SIGN_ONE, EXCHANGE, EXCHANGE_KEYS };
enum { MOST_STRINGS = 4096, STACK_BYTES = 512 * 1024, PAINT = 0xc3 };

static struct { uint8_t operation, rule, scheme, shows_stack; } heading;
static uint8_t *strings[MOST_STRINGS];
static size_t lengths[MOST_STRINGS], count;
static uint8_t out[1 << 22];
static size_t out_length;
static int32_t status;

/* The items' strings start at 2. Those of fixed length come as whole columns. */
#if defined(EDLANES_ECDH_BYTES) || defined(EDLANES_X448_BYTES)
/* Each will have one byte of output. */
static const edlanes_item *items_of_request(void) {
    static edlanes_item items[MOST_STRINGS];
    out_length = count - 4;
    for (size_t i = 0; i < out_length; i++) {
        items[i] = (edlanes_item){strings[2] + i * EDLANES_POINT_BYTES, strings[3] + i * EDLANES_SIGNATURE_BYTES,
                                  strings[4 + i], lengths[4 + i]};
    }
    return items;
}

static edlanes_status sign(const edlanes_variant *variant) {
    const uint8_t *const *messages = (const uint8_t *const *)strings + 3;
    out_length = (count - 3) * EDLANES_SIGNATURE_BYTES;
    if (heading.operation == SIGN_ONE) {
        edlanes_signer signer;
        edlanes_signer_init(&signer, strings[2]);
        const edlanes_status result = variant ? edlanes_sign_variant(variant, &signer, *messages, lengths[3], out)
                                              : edlanes_sign(&signer, *messages, lengths[3], out);
        edlanes_signer_wipe(&signer);
        return result;
    }
    const int each = heading.operation == SIGN_EACH;
    if (variant) {
        return (each ? edlanes_sign_each_variant : edlanes_sign_many_variant)(variant, strings[2], messages,
                                                                              lengths + 3, count - 3, out);
    }
    return (each ? edlanes_sign_each : edlanes_sign_many)(strings[2], messages, lengths + 3, count - 3, out);
}
#endif

#if defined(EDLANES_ECDH_BYTES)
/* A context is the nonce seed. With `scheme`, each message is a digest by the specification's default hash. */
static const edlanes_variant *variant_of_request(void) {
    static edlanes_variant given;
    given = (edlanes_variant){heading.scheme ? EDLANES_DEFAULT_PREHASH : NULL, strings[1], lengths[1]};
    return heading.scheme || lengths[1] ? &given : NULL;
}

static edlanes_status verify(const edlanes_variant *variant) {
    const edlanes_item *items = items_of_request();
    if (heading.operation == VERIFY) {
        return variant ? edlanes_verify_many_variant(variant, items, out_length, out)
                       : edlanes_verify_many(items, out_length, out);
    }
    for (size_t i = 0; i < out_length; i++) {
        out[i] = (variant ? edlanes_verify_variant(variant, &items[i]) : edlanes_verify(&items[i])) == EDLANES_OK;
    }
    return EDLANES_OK;
}

/* Keys and secrets take the place of the private keys. */
static edlanes_status operate(void) {
    if (heading.operation != KEYS && heading.operation != EXCHANGE) {
        return heading.operation < KEYS ? verify(variant_of_request()) : sign(variant_of_request());
    }
    const size_t items = lengths[2] / EDLANES_POINT_BYTES;
    for (out_length = 0; out_length < lengths[2]; out_length++) {
        out[out_length] = strings[2][out_length];
    }
    return heading.operation == KEYS ? edlanes_public_keys(out, items, out)
                                     : edlanes_ecdh_many(out, strings[3], items, out);
}
#elif defined(EDLANES_X448_BYTES)
static edlanes_status verify(const edlanes_variant *variant) {
    const edlanes_item *items = items_of_request();
    const edlanes_rule rule = (edlanes_rule)heading.rule;
    if (heading.operation == VERIFY) {
        return variant ? edlanes_verify_many_variant(variant, rule, items, out_length, out)
                       : edlanes_verify_many(rule, items, out_length, out);
    }
    for (size_t i = 0; i < out_length; i++) { /* both ways must agree */
        edlanes_verifier stream;
        edlanes_verifier_init(&stream, variant, items[i].public_key, items[i].signature);
        edlanes_verifier_update(&stream, items[i].message, items[i].message_len);
        const edlanes_status whole =
            variant ? edlanes_verify_variant(variant, rule, &items[i]) : edlanes_verify(rule, &items[i]);
        out[i] = whole == edlanes_verifier_check(&stream, rule) ? whole == EDLANES_OK : 2;
    }
    return EDLANES_OK;
}

static edlanes_status operate(void) {
    const edlanes_variant given = {(edlanes_scheme)heading.scheme, strings[1], lengths[1]};
    const edlanes_variant *variant = heading.scheme ? &given : NULL;
    out_length = lengths[2];
    switch (heading.operation) {
    case KEYS:
        return edlanes_public_keys(strings[2], lengths[2] / EDLANES_POINT_BYTES, out);
    case EXCHANGE:
        return edlanes_x448_many(strings[2], strings[3], lengths[2] / EDLANES_X448_BYTES, out);
    case EXCHANGE_KEYS:
        return edlanes_x448_public_keys(strings[2], lengths[2] / EDLANES_X448_BYTES, out);
    default:
        return heading.operation < KEYS ? verify(variant) : sign(variant);
    }
}
#else
/* The verdicts follow the points. */
static edlanes_status operate(void) {
    const size_t items = lengths[2] / EDLANES_POINT_BYTES;
    out_length = lengths[2] + items;
    return edlanes_dsm_many(strings[2], strings[3], strings[4], items, out, out + lengths[2]);
}
#endif

static void *serve(void *unused) {
    out_length = 0;
    status = heading.operation == SELF_TEST ? edlanes_self_test() : operate();
    return unused;
}

/* The result is then the stack that the call has left. */
static int serve_on_painted_stack(void) {
    static _Alignas(4096) uint8_t stack[STACK_BYTES];
    pthread_attr_t attributes;
    pthread_t thread = 0;
    memset(stack, PAINT, sizeof stack);
    const int failed = pthread_attr_init(&attributes) || pthread_attr_setstack(&attributes, stack, sizeof stack) ||
                       pthread_create(&thread, &attributes, serve, NULL) || pthread_join(thread, NULL);
    memcpy(out, stack, out_length = sizeof stack);
    return failed;
}

static size_t read_number(void) {
    uint32_t number = 0;
    return fread(&number, sizeof number, 1, stdin) == 1 ? number : 0;
}

static int read_request(void) {
    count = read_number();
    for (size_t i = 0; i < count && i < MOST_STRINGS; i++) {
        free(strings[i]);
        lengths[i] = read_number();
        strings[i] = lengths[i] ? malloc(lengths[i]) : NULL; /* of its exact size, for the sanitizers */
        if (lengths[i] && (!strings[i] || fread(strings[i], lengths[i], 1, stdin) != 1)) {
            return 0;
        }
    }
    return count && count <= MOST_STRINGS && lengths[0] == sizeof heading && memcpy(&heading, strings[0], lengths[0]);
}

int main(void) {
    while (read_request()) {
        if (!heading.shows_stack) {
            serve(NULL);
        } else if (serve_on_painted_stack()) {
            return 1;
        }
        const int32_t start[] = {status, (int32_t)out_length};
        if (fwrite(start, sizeof start, 1, stdout) != 1 || fwrite(out, 1, out_length, stdout) != out_length) {
            return 1;
        }
    }
    return !feof(stdin);
}
