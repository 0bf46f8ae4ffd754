/* The driver's commands for keys, signing and X25519. The first argument is always the secret. */
#include <string.h>

#include "internal.h"
#include "request.h"

/* It lies apart from the stack, which the tests search for what a call leaves there. */
static edlanes_signer signer;

static int make_signer(const char *backend, const uint8_t *seed) {
    return backend ? edlanes_internal_signer_init(backend, &signer, seed) : edlanes_signer_init(&signer, seed);
}

static int sign_singly(const request *call, const uint8_t *const *messages, const size_t *lengths) {
    int status = make_signer(call->backend, call->arguments[0].data);
    for (size_t i = 0; !status && i + 1 < call->argument_count; i++) {
        uint8_t *out = call->output.data + 64 * i;
        status = call->backend ? edlanes_internal_sign_one(call->backend, &signer, messages[i], lengths[i], out)
                               : edlanes_sign(&signer, messages[i], lengths[i], out);
    }
    return status;
}

/* Without a backend, each goes through the public entry. */
static int operate(const request *call, const char *name, const uint8_t *const *messages, const size_t *lengths) {
    const char *backend = call->backend;
    const uint8_t *secret = call->arguments[0].data;
    uint8_t *out = call->output.data;
    size_t count = call->arguments[0].length / 32, message_count = call->argument_count - 1;
    if (strchr(name, '.'))
        return call_in_bulk(call);
    if (!strcmp(name, "public_keys"))
        return backend ? edlanes_internal_public_keys(backend, secret, count, out)
                       : edlanes_public_keys(secret, count, out);
    if (!strcmp(name, "x25519_public_keys"))
        return backend ? edlanes_internal_x25519_public_keys(backend, secret, count, out)
                       : edlanes_x25519_public_keys(secret, count, out);
    if (!strcmp(name, "x25519_many"))
        return backend ? edlanes_internal_x25519_many(backend, secret, messages[0], count, out)
                       : edlanes_x25519_many(secret, messages[0], count, out);
    if (!strcmp(name, "unwiped")) { /* verification's hash wipes nothing, so it shows that leftovers are seen */
        const edlanes_item item = {secret, secret, NULL, 0};
        return edlanes_internal_hash_many(backend, &item, 1, out);
    }
    if (strstr(name, "_variant"))
        return sign_with_variant(call, messages, lengths);
    if (!strcmp(name, "signer_init"))
        return make_signer(backend, secret);
    if (!strcmp(name, "sign"))
        return sign_singly(call, messages, lengths);
    int each = !strcmp(name, "sign_each");
    if (backend)
        return edlanes_internal_sign(backend, secret, each, messages, lengths, message_count, out);
    return (each ? edlanes_sign_each : edlanes_sign_many)(secret, messages, lengths, message_count, out);
}

enum { STACK_BYTES = 112 * 1024, REGISTER_BYTES = 4096, IN_USE_FLAGS = 512 };

typedef struct {
    _Alignas(64) uint8_t registers[REGISTER_BYTES];
    uint8_t stack[STACK_BYTES];
} leftovers;

/* Copies the stack below the caller, and clears it. */
__attribute__((noinline)) static void take_stack(uint8_t *copy) {
    uint8_t area[STACK_BYTES];
    __asm__ volatile("" : "=m"(area)); /* tells the compiler that it holds something already */
    memcpy(copy, area, sizeof area);
    memset(area, 0, sizeof area);
    __asm__ volatile("" : : "m"(area));
}

__attribute__((noinline)) static void observe(const request *call, const uint8_t *const *messages,
                                              const size_t *lengths, leftovers *found) {
    static int (*volatile const run)(const request *, const char *, const uint8_t *const *, const size_t *) = operate;
    static leftovers now;
    take_stack(now.stack);
    if (run(call, call->method, messages, lengths) < 0)
        die("the observed call failed");
#ifdef __x86_64__
    __asm__ volatile("xsave %0" : "+m"(now.registers) : "a"(0xe6), "d"(0)); /* every vector and mask register */
    now.registers[IN_USE_FLAGS] = 0; /* a context switch may change them, and no register with them */
#endif
    take_stack(now.stack);
    *found = now;
}

/* Runs the operation that `method` names, and again with every bit of the secret flipped. The output's end receives
 * what each run left in the registers and on the stack. Both runs start from the same general registers. */
static int residue(const request *call, const uint8_t *const *messages, const size_t *lengths) {
    static leftovers latest, kept[2];
    static volatile size_t round;
    for (round = 0; round < 4; round++) { /* the first two settle lazy binding and the like */
        observe(call, messages, lengths, &latest);
        kept[round % 2] = latest;
        for (size_t i = 0; i < call->arguments[0].length; i++)
            call->arguments[0].data[i] ^= 0xff;
    }
    memcpy(call->output.data + call->output.length - sizeof kept, kept, sizeof kept);
    return 0;
}

/* RFC 7748's iterated test. The arguments are the scalar, the point and the count. */
int iterate_x25519(const request *call) {
    uint8_t *scalar = call->arguments[0].data, *point = call->arguments[1].data;
    int status = 0;
    for (uint32_t left = little_endian(call->arguments[2].data); left; left--) {
        status |= edlanes_internal_x25519_many(call->backend, scalar, point, 1, call->output.data);
        memcpy(point, scalar, 32);
        memcpy(scalar, call->output.data, 32);
    }
    return status;
}

int call_with_secret(const request *call) {
    enum { MOST_MESSAGES = 2048 };
    static const uint8_t *messages[MOST_MESSAGES];
    static size_t lengths[MOST_MESSAGES];
    if (call->argument_count > MOST_MESSAGES)
        die("too many messages");
    for (size_t i = 1; i < call->argument_count; i++) {
        messages[i - 1] = call->arguments[i].data;
        lengths[i - 1] = call->arguments[i].length;
    }
    if (!strcmp(call->command, "residue"))
        return residue(call, messages, lengths);
    return operate(call, call->method, messages, lengths);
}
