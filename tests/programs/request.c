/* Reads requests, and puts each buffer where a stray access shows: in a block of its exact size, or beside a hole. */
#define _DEFAULT_SOURCE
#include "request.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>

enum { COMMAND, BACKEND, METHOD, OUTPUT, FIRST_ARGUMENT };
enum { ALIGNMENT = 64, BEFORE_HOLE = 64, AFTER_HOLE = 65, IN_OUTPUT = 66 };
enum { ISLANDS = 12, PAGE = 2 << 20 }; /* the emulator unmaps only pages of this size */

_Noreturn void die(const char *why) {
    fprintf(stderr, "driver: %s\n", why);
    exit(2);
}

void *allocate(size_t size) {
    void *block = NULL;
    if (size && posix_memalign(&block, ALIGNMENT, size))
        die("out of memory");
    return block;
}

uint32_t little_endian(const uint8_t bytes[4]) {
    return bytes[0] | (uint32_t)bytes[1] << 8 | (uint32_t)bytes[2] << 16 | (uint32_t)bytes[3] << 24;
}

static void read_bytes(uint8_t *bytes, size_t length) {
    if (fread(bytes, 1, length, stdin) != length)
        die("the request is cut short");
}

static uint32_t read_number(void) {
    uint8_t bytes[4];
    read_bytes(bytes, sizeof bytes);
    return little_endian(bytes);
}

static void write_number(uint32_t number) {
    for (int shift = 0; shift < 32; shift += 8)
        putchar((int)((number >> shift) & 0xff));
}

/* A page with an unmapped page on each side. */
static uint8_t *island(size_t index) {
    static uint8_t *first_hole;
    if (index >= ISLANDS)
        die("too many buffers beside holes");
    if (!first_hole) {
        size_t size = (size_t)(2 * ISLANDS + 2) * PAGE;
        uint8_t *area = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
        if (area == MAP_FAILED)
            die("mmap failed");
        first_hole = area + -(uintptr_t)area % PAGE;
        for (size_t hole = 0; hole <= ISLANDS; hole++)
            if (mprotect(first_hole + 2 * hole * PAGE, PAGE, PROT_NONE))
                die("mprotect failed");
    }
    return first_hole + (2 * index + 1) * PAGE;
}

static field read_field(const field *output, size_t *islands_used) {
    field next = {.length = read_number()};
    uint32_t place = read_number();
    if (!next.length)
        return next;
    if (place < ALIGNMENT) {
        next.allocation = allocate(place + next.length);
        next.data = (uint8_t *)next.allocation + place;
    } else if (place == IN_OUTPUT && output && output->length >= next.length) {
        next.data = output->data;
    } else if ((place == BEFORE_HOLE || place == AFTER_HOLE) && next.length <= PAGE) {
        next.data = island((*islands_used)++) + (place == BEFORE_HOLE ? PAGE - next.length : 0);
    } else {
        die("a field does not fit its place");
    }
    read_bytes(next.data, next.length);
    return next;
}

int read_request(request *next) {
    if (ungetc(getchar(), stdin) == EOF)
        return 0;
    size_t count = read_number(), islands_used = 0;
    if (count < FIRST_ARGUMENT)
        die("too few fields");
    field *fields = allocate(count * sizeof *fields);
    for (size_t i = 0; i < count; i++)
        fields[i] = read_field(i > OUTPUT ? &fields[OUTPUT] : NULL, &islands_used);
    *next = (request){
        .command = (const char *)fields[COMMAND].data,
        .backend = (const char *)fields[BACKEND].data,
        .method = (const char *)fields[METHOD].data,
        .output = fields[OUTPUT],
        .arguments = fields + FIRST_ARGUMENT,
        .argument_count = count - FIRST_ARGUMENT,
        .fields = fields,
    };
    return 1;
}

void finish_request(request *done, int status, size_t stack) {
    write_number((uint32_t)status);
    write_number((uint32_t)stack);
    if (done->output.length)
        fwrite(done->output.data, 1, done->output.length, stdout);
    for (size_t i = 0; i < FIRST_ARGUMENT + done->argument_count; i++)
        free(done->fields[i].allocation);
    free(done->fields);
}
