/* Calls the library as standard input asks. It needs no files, threads or clock, so it runs on the emulator.
 * With --stack it also reports how much stack each call used. */
#define _POSIX_C_SOURCE 200112L
#include <stdlib.h>
#include <string.h>

#include "edlanes_cpu.h"
#include "internal.h"
#include "request.h"

static edlanes_rule rule(const request *call) { return (edlanes_rule)(int32_t)little_endian(call->arguments[0].data); }

/* The items of the current request. They are made before the call, so that the stack measured is the library's. */
static edlanes_item *items;
static size_t item_count;

static void gather_items(const request *call, size_t first) {
    item_count = (call->argument_count - first) / 3;
    items = allocate(item_count * sizeof *items);
    for (size_t i = 0; i < item_count; i++) {
        const field *parts = call->arguments + first + 3 * i;
        items[i] = (edlanes_item){parts[0].data, parts[1].data, parts[2].data, parts[2].length};
    }
}

static int verify_many(const request *call) {
    return edlanes_internal_verify_many(call->backend, call->method, rule(call), items, item_count, call->output.data);
}

static int verify_hashed(const request *call) {
    return edlanes_internal_verify_hashed(call->backend, call->method, rule(call), items, call->arguments[1].data,
                                          call->arguments[2].data, item_count, call->output.data);
}

static int hash_many(const request *call) {
    return edlanes_internal_hash_many(call->backend, items, item_count, call->output.data);
}

static int dsm_many(const request *call) {
    size_t count = call->output.length / 33;
    const uint8_t *s = call->arguments[0].data, *h = call->arguments[1].data, *points = call->arguments[2].data;
    uint8_t *out = call->output.data, *valid = count ? out + 32 * count : NULL;
    if (!strcmp(call->command, "public_dsm_many"))
        return edlanes_dsm_many(s, h, points, count, out, valid);
    return edlanes_internal_dsm_many(call->backend, call->method, s, h, points, count, out, valid);
}

static int public_verify_many(const request *call) {
    return edlanes_verify_many(rule(call), items, item_count, call->output.data);
}

static int public_verify(const request *call) { return edlanes_verify(rule(call), items); }

/* The second argument is the seed. The output is the verdicts, and then how many of them a combination settled. */
static int verify_combined(const request *call) {
    size_t settled = 0;
    int status = edlanes_internal_verify_combined(call->backend, rule(call), items, item_count, call->output.data,
                                                  call->arguments[1].data, &settled);
    for (size_t byte = item_count; byte < call->output.length; byte++, settled >>= 8)
        call->output.data[byte] = (uint8_t)settled;
    return status;
}

static edlanes_keyset *keyset; /* of the latest keyset_new */

static int keyset_new(const request *call) {
    edlanes_keyset_free(keyset);
    keyset = edlanes_internal_keyset_new(call->backend, call->arguments[0].data, call->arguments[0].length / 32);
    return keyset != NULL;
}

static int verify_known(const request *call) {
    return edlanes_internal_verify_known(keyset, rule(call), items, item_count, call->output.data);
}

static int verify_variant(const request *call) { return verify_with_variant(call, items, item_count, keyset); }

static int supported(const request *call) { return edlanes_internal_supported(call->backend); }

/* Returns the length of the name, or -1 for NULL. */
static int backend(const request *call) {
    const char *name = edlanes_backend();
    if (!name)
        return -1;
    strncpy((char *)call->output.data, name, call->output.length - 1);
    return (int)strlen(name);
}

static int cpu_features(const request *call) {
    const uint8_t *words = call->arguments[0].data;
    const edlanes_cpu_report report = {
        .highest_leaf = little_endian(words),
        .leaf1_ecx = little_endian(words + 4),
        .leaf7_ebx = little_endian(words + 8),
        .xcr0 = little_endian(words + 12),
        .highest_subleaf7 = little_endian(words + 16),
        .leaf7_1_eax = little_endian(words + 20),
        .zmm_on_first_use = little_endian(words + 24),
        .vendor_ebx = little_endian(words + 28),
        .leaf7_2_edx = little_endian(words + 32),
    };
    return (int)edlanes_cpu_decode(&report);
}

static int spoil_environment(const request *call) {
    (void)call;
    return setenv("EDLANES_BACKEND", "unknown", 1) | setenv("EDLANES_METHOD", "unknown", 1);
}

/* Reads the byte after its argument, to show that holes work. */
static int overrun(const request *call) { return call->arguments[0].data[call->arguments[0].length]; }

enum { NO_ITEMS = -1 };

typedef struct {
    const char *name;
    int (*run)(const request *);
    int first_item; /* the index of the first argument that belongs to an item */
} command;

static command find_command(const char *name) {
    static const command commands[] = {
        {"verify_many", verify_many, 1},          {"verify_hashed", verify_hashed, 3},
        {"verify_combined", verify_combined, 2},  {"keyset_new", keyset_new, NO_ITEMS},
        {"verify_known", verify_known, 1},        {"hash_many", hash_many, 0},
        {"dsm_many", dsm_many, NO_ITEMS},         {"public_verify_many", public_verify_many, 1},
        {"public_verify", public_verify, 1},      {"public_dsm_many", dsm_many, NO_ITEMS},
        {"supported", supported, NO_ITEMS},       {"backend", backend, NO_ITEMS},
        {"cpu_features", cpu_features, NO_ITEMS}, {"spoil_environment", spoil_environment, NO_ITEMS},
        {"secret", call_with_secret, NO_ITEMS},   {"residue", call_with_secret, NO_ITEMS},
        {"iterate", iterate_x25519, NO_ITEMS},    {"overrun", overrun, NO_ITEMS},
        {"verify_variant", verify_variant, 3},    {"force_backend", force_backend, NO_ITEMS},
        {"pieces", take_pieces, NO_ITEMS},
    };
    for (size_t i = 0; i < sizeof commands / sizeof *commands; i++)
        if (!strcmp(name, commands[i].name))
            return commands[i];
    return (command){name, call_kernel, NO_ITEMS};
}

enum { PAINTED_WORDS = 192 * 1024 / 8 };

/* Paints the stack below the caller, and returns how far down the previous coat had been disturbed. */
__attribute__((noinline)) static size_t repaint_stack(void) {
    const uint64_t paint = 0x5ca1ab1e0ddba115;
    uint64_t area[PAINTED_WORDS];
    __asm__ volatile("" : "=m"(area)); /* tells the compiler that it holds something already */
    size_t intact = 0;
    while (intact < PAINTED_WORDS && area[intact] == paint)
        intact++;
    for (size_t i = intact; i < PAINTED_WORDS; i++)
        area[i] = paint;
    __asm__ volatile("" : : "m"(area));
    return 8 * (PAINTED_WORDS - intact);
}

int main(int argc, char **argv) {
    int measures_stack = argc > 1 && !strcmp(argv[1], "--stack");
    request call;
    while (read_request(&call)) {
        command chosen = find_command(call.command);
        gather_items(&call, chosen.first_item == NO_ITEMS ? call.argument_count : (size_t)chosen.first_item);
        if (measures_stack)
            repaint_stack();
        int status = chosen.run(&call);
        size_t stack = measures_stack ? repaint_stack() : 0;
        free(items);
        finish_request(&call, status, stack);
    }
    return 0;
}
