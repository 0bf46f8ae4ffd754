/* SPDX-License-Identifier: MIT OR Apache-2.0 */
#include "points.h"

#include <string.h>

#include "edlanes.h"

/* One of the pointers is set. */
typedef struct {
    const char *name;
    edlanes_status (*one)(const uint8_t *, size_t, uint8_t *);
    edlanes_status (*two)(const uint8_t *, const uint8_t *, size_t, uint8_t *);
    edlanes_status (*one_judged)(const uint8_t *, size_t, uint8_t *, uint8_t *);
    edlanes_status (*two_judged)(const uint8_t *, const uint8_t *, size_t, uint8_t *, uint8_t *);
    enum { PLAIN, WIDE, SUM, VERDICTS } form;
} function;

#define ENTRY(name, pointer, shape)                                                                                    \
    { #name, .pointer = edlanes_##name, .form = (shape) }
#define GROUP(name)                                                                                                    \
    ENTRY(name##_is_valid, one, VERDICTS), ENTRY(name##_add, two_judged, PLAIN), ENTRY(name##_sub, two_judged, PLAIN), \
        ENTRY(name##_mul, two_judged, PLAIN), ENTRY(name##_mul_base, one_judged, PLAIN),                               \
        ENTRY(name##_multiscalar, two, SUM), ENTRY(name##_multiscalar_vartime, two, SUM)

static const function functions[] = {
    GROUP(edwards25519),
    GROUP(ristretto255),
    ENTRY(ristretto255_from_uniform, one, WIDE),
    ENTRY(x25519_from_public_keys, one_judged, PLAIN),
    ENTRY(x25519_from_seeds, one, PLAIN),
    ENTRY(scalars_reduce, one, WIDE),
    ENTRY(scalars_add, two, PLAIN),
    ENTRY(scalars_sub, two, PLAIN),
    ENTRY(scalars_negate, one, PLAIN),
    ENTRY(scalars_mul, two, PLAIN),
    ENTRY(scalars_invert, one_judged, PLAIN),
};

static const function *find(const char *name) {
    for (size_t index = 0; index < sizeof functions / sizeof *functions; index++) {
        if (strcmp(name, functions[index].name) == 0) {
            return &functions[index];
        }
    }
    PyErr_Format(PyExc_ValueError, "the library has no function %s", name);
    return NULL;
}

static edlanes_status run(const function *chosen, const uint8_t *first, const uint8_t *second, size_t count,
                          uint8_t *out, uint8_t *valid) {
    if (chosen->one) {
        return chosen->one(first, count, chosen->form == VERDICTS ? valid : out);
    }
    if (chosen->two) {
        return chosen->two(first, second, count, out);
    }
    if (chosen->one_judged) {
        return chosen->one_judged(first, count, out, valid);
    }
    return chosen->two_judged ? chosen->two_judged(first, second, count, out, valid) : EDLANES_ERROR_UNSUPPORTED;
}

PyObject *native_bulk(PyObject *Py_UNUSED(module), PyObject *args) {
    const char *name = NULL;
    PyObject *first = NULL;
    PyObject *second = NULL;
    const function *chosen = PyArg_ParseTuple(args, "sS|S", &name, &first, &second) ? find(name) : NULL;
    if (chosen == NULL) {
        return NULL;
    }
    if ((chosen->two || chosen->two_judged) && (second == NULL || Py_SIZE(second) != Py_SIZE(first))) {
        return PyErr_Format(PyExc_ValueError, "the columns differ in length");
    }
    const Py_ssize_t count = Py_SIZE(first) / (chosen->form == WIDE ? 2 * KEY_BYTES : KEY_BYTES);
    const Py_ssize_t results[] = {[PLAIN] = count, [WIDE] = count, [SUM] = 1, [VERDICTS] = 0};
    const int judges = chosen->one_judged || chosen->two_judged || chosen->form == VERDICTS;
    PyObject *out = PyBytes_FromStringAndSize(NULL, results[chosen->form] * KEY_BYTES);
    PyObject *valid = out == NULL ? NULL : PyBytes_FromStringAndSize(NULL, judges ? count : 0);
    if (valid == NULL) {
        Py_XDECREF(out);
        return NULL;
    }
    const uint8_t *first_bytes = data_of(first);
    const uint8_t *second_bytes = second == NULL ? NULL : data_of(second);
    uint8_t *out_bytes = data_of(out);
    uint8_t *valid_bytes = data_of(valid);
    PyThreadState *thread = PyEval_SaveThread();
    const edlanes_status status = run(chosen, first_bytes, second_bytes, (size_t)count, out_bytes, valid_bytes);
    PyEval_RestoreThread(thread);
    return Py_BuildValue("iNN", status, out, valid);
}

PyObject *native_dsm_many(PyObject *Py_UNUSED(module), PyObject *args) {
    PyObject *sources[3];
    if (!PyArg_ParseTuple(args, "SSS", &sources[0], &sources[1], &sources[2])) {
        return NULL;
    }
    if (Py_SIZE(sources[0]) != Py_SIZE(sources[2]) || Py_SIZE(sources[1]) != Py_SIZE(sources[2])) {
        return PyErr_Format(PyExc_ValueError, "the columns differ in length");
    }
    const uint8_t *s = data_of(sources[0]);
    const uint8_t *h = data_of(sources[1]);
    const uint8_t *points = data_of(sources[2]);
    const Py_ssize_t count = Py_SIZE(sources[2]) / KEY_BYTES;
    PyObject *out = PyBytes_FromStringAndSize(NULL, count * KEY_BYTES);
    PyObject *valid = out == NULL ? NULL : PyBytes_FromStringAndSize(NULL, count);
    if (valid == NULL) {
        Py_XDECREF(out);
        return NULL;
    }
    uint8_t *out_bytes = data_of(out);
    uint8_t *valid_bytes = data_of(valid);
    PyThreadState *thread = PyEval_SaveThread();
    const edlanes_status status = edlanes_dsm_many(s, h, points, (size_t)count, out_bytes, valid_bytes);
    PyEval_RestoreThread(thread);
    return Py_BuildValue("iNN", status, out, valid);
}
