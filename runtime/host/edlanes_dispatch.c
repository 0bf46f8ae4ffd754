/* SPDX-License-Identifier: MIT OR Apache-2.0 */
#include <string.h>

#include "edlanes_cpu.h"

#define EDLANES_DEFINE_BACKENDS
#include "edlanes_dispatch.h"

_Static_assert(EDLANES_POINT_BYTES == EDLANES_BYTES, "the header and the kernels are for one curve");

static int runs_on(const edlanes_kernels *kernels, unsigned features) { return !(kernels->features & ~features); }

edlanes_choice edlanes_fastest_choice(void) {
    const unsigned features = edlanes_cpu_features();
    const edlanes_kernels *fastest = edlanes_portable_kernels();
    for (const edlanes_kernels *each = edlanes_backends; each->name; each++) {
        const int has_wide_products = fastest != edlanes_portable_kernels();
        const int loses = has_wide_products && each->lanes > 1 && (features & EDLANES_CPU_SLOW_VECTORS);
        fastest = runs_on(each, features) && !loses ? each : fastest;
    }
    return (edlanes_choice){fastest, fastest->method};
}

static const edlanes_kernels *backend_called(const char *name) {
    for (const edlanes_kernels *each = edlanes_backends; each->name; each++) {
        if (runs_on(each, edlanes_cpu_features()) && !strcmp(name, each->name)) {
            return each;
        }
    }
    return NULL;
}

const edlanes_kernels *edlanes_widest_kernels(void) {
    const unsigned features = edlanes_cpu_features();
    const edlanes_kernels *widest = edlanes_portable_kernels();
    for (const edlanes_kernels *each = edlanes_backends; each->name; each++) {
        if (runs_on(each, features) && each->lanes > widest->lanes) {
            widest = each;
        }
    }
    return widest;
}

edlanes_choice edlanes_choose(const char *backend, const char *method) {
    const edlanes_kernels *kernels = backend ? backend_called(backend) : edlanes_fastest_choice().kernels;
    if (kernels && !method) {
        return (edlanes_choice){kernels, kernels->method};
    }
    for (int index = 0; kernels && index < EDLANES_METHODS; index++) {
        if (edlanes_method_names[index] && !strcmp(method, edlanes_method_names[index])) {
            return (edlanes_choice){kernels, (edlanes_method)index};
        }
    }
    return (edlanes_choice){.kernels = NULL};
}

const edlanes_kernels *edlanes_lone_kernels(const edlanes_kernels *kernels) {
    const edlanes_kernels *second = &edlanes_backends[1]; /* portable64, if this build has it */
    if (kernels->lanes == 1 || second->lanes != 1 || (EDLANES_HAS_QUADS && kernels->lanes >= EDLANES_QUAD)) {
        return kernels;
    }
    return edlanes_cpu_features() & EDLANES_CPU_SLOW_PRODUCTS ? kernels : second;
}

const char *edlanes_version(void) { return EDLANES_VERSION; }

const char *edlanes_backend(void) {
    const edlanes_kernels *kernels = edlanes_default_choice().kernels;
    return kernels ? kernels->name : NULL;
}
