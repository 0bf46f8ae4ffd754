/* Threads with 128 KiB of stack race to the library's first call, and then share one key set. Then a forked child
 * verifies too. Prints the backend if every verdict was right. */
#define _POSIX_C_SOURCE 200112L
#include <pthread.h>
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "samples.h"

enum { THREADS = EDLANES_RULE_ALGORAND }; /* one for each rule */
enum { ITEMS = 67, ROUNDS = 2, STACK = 128 * 1024, SECONDS_UNTIL_HUNG = 60 };

typedef struct {
    sample samples[ITEMS];
    edlanes_rule rule;
    int wrong;
} job;

static pthread_barrier_t start;
static job jobs[THREADS];
static edlanes_keyset *shared_keys;
static pthread_once_t once = PTHREAD_ONCE_INIT;

/* Some keys of every thread. */
static void make_shared_keys(void) {
    uint8_t keys[ITEMS][32];
    for (size_t i = 0; i < ITEMS; i++)
        memcpy(keys[i], jobs[i % THREADS].samples[i].public_key, 32);
    shared_keys = edlanes_keyset_new(*keys, ITEMS);
}

static edlanes_status verify_known(edlanes_rule rule, const edlanes_item *items, size_t count, uint8_t *valid) {
    pthread_once(&once, make_shared_keys);
    return edlanes_verify_known(shared_keys, rule, items, count, valid);
}

static int count_wrong(const job *work) {
    edlanes_status (*const calls[])(edlanes_rule, const edlanes_item *, size_t,
                                    uint8_t *) = {edlanes_verify_many, verify_known, edlanes_verify_combined};
    edlanes_item items[ITEMS];
    uint8_t valid[ITEMS];
    for (size_t i = 0; i < ITEMS; i++)
        items[i] = as_item(&work->samples[i]);
    int wrong = 0;
    for (size_t call = 0; call < sizeof calls / sizeof *calls; call++) {
        memset(valid, 0xa5, sizeof valid); /* or the last call's verdicts would pass for this one's */
        wrong += calls[call](work->rule, items, ITEMS, valid) != EDLANES_INVALID;
        for (size_t i = 0; i < ITEMS; i++)
            wrong += valid[i] != is_valid(&work->samples[i], work->rule);
    }
    return wrong;
}

static void *race(void *argument) {
    job *work = argument;
    pthread_barrier_wait(&start);
    for (int round = 0; round < ROUNDS; round++)
        work->wrong += count_wrong(work);
    return NULL;
}

static int fail(const char *what) {
    fprintf(stderr, "%s\n", what);
    return 1;
}

int main(void) {
    pthread_t threads[THREADS];
    pthread_attr_t small_stack;
    start_samples(0);
    if (pthread_attr_init(&small_stack) || pthread_attr_setstacksize(&small_stack, STACK) ||
        pthread_barrier_init(&start, NULL, THREADS))
        return fail("cannot prepare the threads");

    for (int t = 0; t < THREADS; t++) {
        jobs[t].rule = (edlanes_rule)(EDLANES_RULE_STRICT + t);
        for (int i = 0; i < ITEMS; i++)
            make_sample(&jobs[t].samples[i], (sample_kind)((i + t) % KINDS));
        if (pthread_create(&threads[t], &small_stack, race, &jobs[t]))
            return fail("cannot start a thread");
    }
    for (int t = 0; t < THREADS; t++)
        if (pthread_join(threads[t], NULL) || jobs[t].wrong)
            return fail("a thread got a wrong verdict");

    int status;
    pid_t child = fork();
    if (child == 0) {
        alarm(SECONDS_UNTIL_HUNG);
        _exit(count_wrong(&jobs[0]) != 0);
    }
    if (child < 0 || waitpid(child, &status, 0) != child || status != 0 || count_wrong(&jobs[1]))
        return fail("verifying failed after a fork");
    puts(edlanes_backend());
    return 0;
}
