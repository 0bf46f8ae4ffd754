/* SPDX-License-Identifier: MIT OR Apache-2.0 */
/* Times one round, so that no interpreter runs between the two readings of the clock. */
#define _GNU_SOURCE
#include "call.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>

enum { MAX_THREADS = 64, PAGE_BYTES = 4096, WARM_STACK_BYTES = 128 * 1024 };

/* One thread's share of a round: `calls` calls on consecutive inputs, starting with `first`. */
typedef struct {
    bench_operation *operation;
    bench_call first;
    size_t column_strides[BENCH_COLUMNS];
    size_t out_stride;
    size_t calls;
    int cpu;
} bench_share;

typedef struct {
    const bench_share *share;
    atomic_size_t *not_ready;
    int64_t start_ns, end_ns;
    int pinned;
} worker;

/* A new thread would otherwise take its stack's page faults while it is being timed. */
__attribute__((noinline)) static void touch_stack(void) {
    uint8_t pages[WARM_STACK_BYTES];
    for (size_t i = 0; i < sizeof pages; i += PAGE_BYTES)
        ((volatile uint8_t *)pages)[i] = 0;
}

static void advance(bench_call *call, const bench_share *share) {
    for (size_t i = 0; i < BENCH_COLUMNS && call->columns[i]; i++)
        call->columns[i] = (const uint8_t *)call->columns[i] + call->count * share->column_strides[i];
    call->out += call->count * share->out_stride;
}

static void *work(void *argument) {
    worker *self = argument;
    const bench_share *share = self->share;
    cpu_set_t cpus;
    CPU_ZERO(&cpus);
    CPU_SET(share->cpu, &cpus);
    self->pinned = sched_setaffinity(0, sizeof cpus, &cpus) == 0;
    touch_stack();

    atomic_fetch_sub(self->not_ready, 1);
    while (atomic_load(self->not_ready) != 0)
        sched_yield();

    bench_call call = share->first;
    self->start_ns = bench_now_ns();
    for (size_t i = 0; i < share->calls; i++) {
        share->operation(&call);
        advance(&call, share);
    }
    self->end_ns = bench_now_ns() - call.untimed_ns;
    return NULL;
}

/* Runs each share on its own pinned thread, the first on the caller's, which stays pinned. Returns the nanoseconds
 * from the earliest start to the latest end, or -1 if a thread could not be started or pinned. */
int64_t bench_round(const bench_share *shares, size_t threads) {
    worker workers[MAX_THREADS];
    pthread_t handles[MAX_THREADS];
    if (threads == 0 || threads > MAX_THREADS)
        return -1;
    atomic_size_t not_ready = threads;
    for (size_t i = 0; i < threads; i++)
        workers[i] = (worker){.share = &shares[i], .not_ready = &not_ready};

    size_t started = 1;
    while (started < threads && pthread_create(&handles[started], NULL, work, &workers[started]) == 0)
        started++;
    atomic_fetch_sub(&not_ready, threads - started);
    work(&workers[0]);
    for (size_t i = 1; i < started; i++)
        pthread_join(handles[i], NULL);

    int64_t start_ns = INT64_MAX, end_ns = 0;
    for (size_t i = 0; i < threads; i++) {
        if (!workers[i].pinned)
            return -1;
        start_ns = workers[i].start_ns < start_ns ? workers[i].start_ns : start_ns;
        end_ns = workers[i].end_ns > end_ns ? workers[i].end_ns : end_ns;
    }
    return end_ns - start_ns;
}
