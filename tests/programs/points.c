/* The driver's operations on points and scalars. The output holds the results, and then the verdicts. */
#include <string.h>

#include "internal.h"
#include "request.h"

int call_in_bulk(const request *call) {
    const char *name = call->method;
    const int is_wide = strstr(name, ".reduce") || strstr(name, ".from_uniform");
    const size_t count = call->arguments[0].length / (is_wide ? 64 : 32);
    const size_t results = strstr(name, ".is_valid") || strstr(name, ".multiscalar") ? 0 : 32 * count;
    uint8_t *out = call->output.data;
    return edlanes_internal_bulk(call->backend, name, call->arguments[0].data,
                                 call->argument_count > 1 ? call->arguments[1].data : NULL, count, out,
                                 out ? out + results : NULL);
}
