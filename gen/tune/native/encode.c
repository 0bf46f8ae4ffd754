/* SPDX-License-Identifier: MIT OR Apache-2.0 */
/* Machine code for timing a candidate. What is shipped goes through an assembler. */
#include "search.h"

#include <string.h>

/* The register in each field. Where there is a place, `rm` is its base. */
typedef struct {
    int reg, vvvv, rm, is4;
    const place *at;
} operands;

static operands operands_of(const block *within, const step *each) {
    const form *how = &within->forms[each->form];
    const int memory = each->memory == NONE ? NONE : IN_MEMORY + each->memory;
    const int given[] = {each->result, each->sources[0], each->sources[1], each->sources[2], memory};
    int in[] = {[FIELD_REG] = how->extension, [FIELD_IS4] = NONE};
    for (size_t slot = 0; slot < sizeof given / sizeof *given; slot++) {
        in[how->fields[slot]] = given[slot];
    }
    if (each->form == ZERO) {
        in[FIELD_VVVV] = in[FIELD_RM] = each->result;
    }
    const place *at = in[FIELD_RM] < IN_MEMORY ? NULL : &within->places[in[FIELD_RM] - IN_MEMORY];
    return (operands){in[FIELD_REG], in[FIELD_VVVV], at ? at->base : in[FIELD_RM], in[FIELD_IS4], at};
}

static int inverted(int number, int bit) { return (~number >> bit) & 1; }

static uint8_t *put(uint8_t *out, int byte) {
    *out = (uint8_t)byte;
    return out + 1;
}

static uint8_t *prefix(uint8_t *out, const form *how, operands in, bool broadcast) {
    const int r = inverted(in.reg, 3) << 7;
    const int b = inverted(in.rm, 3) << 5;
    const int shared = ((~in.vvvv & 15) << 3) | how->prefix;
    if (how->encoding == LEGACY) {
        return put(b ? out : put(out, 0x41), 0x0f);
    }
    if (how->encoding == EVEX) {
        out = put(out, 0x62);
        out = put(out, r | (inverted(in.rm, 4) << 6) | b | (inverted(in.reg, 4) << 4) | how->map);
        out = put(out, (how->w << 7) | shared | 4);
        return put(out, (how->length << 5) | (broadcast << 4) | (inverted(in.vvvv, 4) << 3));
    }
    if (how->map == 1 && b && !how->w) {
        out = put(out, 0xc5);
        return put(out, r | shared | (how->length << 2));
    }
    out = put(out, 0xc4);
    out = put(out, r | (1 << 6) | b | how->map);
    return put(out, (how->w << 7) | shared | (how->length << 2));
}

/* The index is always rax, and no base is rsp, rbp, r12 or r13, which are encoded otherwise. */
static uint8_t *address(uint8_t *out, operands in, int scale) {
    const int32_t displacement = in.at->displacement;
    const bool small = displacement % scale == 0 && displacement / scale >= -128 && displacement / scale < 128;
    const int mode = !displacement ? 0 : 2 - small;
    out = put(out, (mode << 6) | ((in.reg & 7) << 3) | (in.at->indexed ? 4 : in.rm & 7));
    out = in.at->indexed ? put(out, in.rm & 7) : out;
    if (small) {
        return displacement ? put(out, displacement / scale) : out;
    }
    memcpy(out, &displacement, sizeof displacement);
    return out + sizeof displacement;
}

int encode(const block *within, const step *steps, int count, uint8_t *bytes) {
    uint8_t *out = bytes;
    for (const step *each = steps; each < steps + count; each++) {
        const form *how = &within->forms[each->form];
        const operands in = operands_of(within, each);
        const bool broadcast = in.at && in.at->broadcast && how->memory_bytes > 8;
        out = put(prefix(out, how, in, broadcast), how->opcode);
        if (in.at) {
            const int scale = broadcast ? 8 : how->memory_bytes;
            out = address(out, in, how->encoding == EVEX ? scale : 1);
        } else {
            out = put(out, 0xc0 | ((in.reg & 7) << 3) | (in.rm & 7));
        }
        if (in.is4 != NONE || each->immediate != NONE) {
            out = put(out, in.is4 != NONE ? in.is4 << 4 : each->immediate);
        }
    }
    return (int)(out - bytes);
}
