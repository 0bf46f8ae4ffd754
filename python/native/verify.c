/* SPDX-License-Identifier: MIT OR Apache-2.0 */
#include "verify.h"

#include "variants.h"

enum { CHALLENGES = -1 }; /* in place of a scheme: each message is SHA-512(R || A || message) */
enum { KEYS, MESSAGES, SIGNATURES, COLUMNS };

static const char keyset_name[] = "edlanes.keyset";

typedef struct {
    int combines;
    const edlanes_keyset *keys; /* or NULL */
    edlanes_variant variant;
} verifier;

static int takes_digests(const edlanes_variant *variant) {
    return (int)variant->scheme == CHALLENGES || variant->scheme == EDLANES_ED25519PH_DIGEST;
}

/* An item with a key, signature or digest of the wrong length becomes one with S >= l, which every rule rejects. */
static edlanes_item make_item(const edlanes_variant *variant, const byte_span fields[COLUMNS]) {
    static const uint8_t out_of_range[SIGNATURE_BYTES] = {[SIGNATURE_BYTES - 1] = UINT8_MAX};
    if (fields[KEYS].len != KEY_BYTES || fields[SIGNATURES].len != SIGNATURE_BYTES ||
        (takes_digests(variant) && fields[MESSAGES].len != DIGEST_BYTES)) {
        return (edlanes_item){out_of_range, out_of_range, out_of_range, DIGEST_BYTES};
    }
    return (edlanes_item){fields[KEYS].data, fields[SIGNATURES].data, fields[MESSAGES].data, fields[MESSAGES].len};
}

static edlanes_status run(const verifier *verify, edlanes_rule rule, const edlanes_item *items, size_t count,
                          uint8_t *valid) {
    if ((int)verify->variant.scheme == CHALLENGES) {
        if (verify->keys) {
            return edlanes_verify_known_digests(verify->keys, rule, items, count, valid);
        }
        return verify->combines ? edlanes_verify_combined_digests(rule, items, count, valid)
                                : edlanes_verify_digests(rule, items, count, valid);
    }
    const edlanes_variant *variant = unless_plain(&verify->variant);
    if (verify->keys) {
        return edlanes_verify_known_variant(variant, verify->keys, rule, items, count, valid);
    }
    return verify->combines ? edlanes_verify_combined_variant(variant, rule, items, count, valid)
                            : edlanes_verify_many_variant(variant, rule, items, count, valid);
}

static int read_items(const edlanes_variant *variant, column columns[COLUMNS], Py_ssize_t count, edlanes_item *items) {
    for (Py_ssize_t i = 0; i < count; i++) {
        byte_span fields[COLUMNS];
        for (int c = 0; c < COLUMNS; c++) {
            if (column_read(&columns[c], i, &fields[c]) < 0) {
                return -1;
            }
        }
        items[i] = make_item(variant, fields);
    }
    return 0;
}

static PyObject *verify_items(verifier verify, edlanes_rule rule, const edlanes_item *items, Py_ssize_t count) {
    PyObject *result = PyBytes_FromStringAndSize(NULL, count);
    if (result == NULL) {
        return NULL;
    }
    uint8_t *valid = data_of(result);
    PyThreadState *thread = PyEval_SaveThread();
    const edlanes_status status = run(&verify, rule, items, (size_t)count, valid);
    PyEval_RestoreThread(thread);
    return Py_BuildValue("iN", status, result);
}

static PyObject *verify_open_columns(verifier verify, edlanes_rule rule, column columns[COLUMNS]) {
    const Py_ssize_t count = columns[KEYS].count;
    if (columns[MESSAGES].count != count || columns[SIGNATURES].count != count) {
        return PyErr_Format(PyExc_ValueError, "the columns differ in length");
    }
    edlanes_item *items = PyMem_Malloc((size_t)count * sizeof *items);
    if (items == NULL) {
        return PyErr_NoMemory();
    }
    PyObject *result =
        read_items(&verify.variant, columns, count, items) < 0 ? NULL : verify_items(verify, rule, items, count);
    PyMem_Free(items);
    return result;
}

/* `args` is the rule, the three columns, and perhaps a variant. */
static PyObject *verify_columns(verifier verify, PyObject *args) {
    int rule = 0;
    PyObject *sources[COLUMNS];
    if (!PyArg_ParseTuple(args, "iOOO|O&", &rule, &sources[KEYS], &sources[MESSAGES], &sources[SIGNATURES],
                          read_variant, &verify.variant)) {
        return NULL;
    }
    column columns[COLUMNS] = {0};
    PyObject *result = NULL;
    if (column_open(&columns[KEYS], sources[KEYS]) == 0 && column_open(&columns[MESSAGES], sources[MESSAGES]) == 0 &&
        column_open(&columns[SIGNATURES], sources[SIGNATURES]) == 0) {
        result = verify_open_columns(verify, (edlanes_rule)rule, columns);
    }
    for (int c = 0; c < COLUMNS; c++) {
        column_close(&columns[c]);
    }
    return result;
}

PyObject *native_verify_many(PyObject *Py_UNUSED(module), PyObject *args) {
    return verify_columns((verifier){.combines = 0}, args);
}

PyObject *native_verify_combined(PyObject *Py_UNUSED(module), PyObject *args) {
    return verify_columns((verifier){.combines = 1}, args);
}

static void free_keyset(PyObject *capsule) { edlanes_keyset_free(PyCapsule_GetPointer(capsule, keyset_name)); }

PyObject *native_keyset_new(PyObject *Py_UNUSED(module), PyObject *args) {
    PyObject *source = NULL;
    if (!PyArg_ParseTuple(args, "S", &source)) {
        return NULL;
    }
    const uint8_t *public_keys = data_of(source);
    const size_t count = (size_t)Py_SIZE(source) / KEY_BYTES;
    PyThreadState *thread = PyEval_SaveThread();
    edlanes_keyset *keys = edlanes_keyset_new(public_keys, count);
    PyEval_RestoreThread(thread);
    if (keys == NULL) {
        return Py_NewRef(Py_None);
    }
    PyObject *capsule = PyCapsule_New(keys, keyset_name, free_keyset);
    if (capsule == NULL) {
        edlanes_keyset_free(keys);
    }
    return capsule;
}

/* `args` is the capsule, which it keeps alive while the GIL is released, and then as for verify_columns. */
PyObject *native_verify_known(PyObject *Py_UNUSED(module), PyObject *args) {
    PyObject *capsule = PyTuple_GetItem(args, 0);
    const edlanes_keyset *keys = capsule == NULL ? NULL : PyCapsule_GetPointer(capsule, keyset_name);
    PyObject *rest = keys == NULL ? NULL : PyTuple_GetSlice(args, 1, PyTuple_Size(args));
    PyObject *result = rest == NULL ? NULL : verify_columns((verifier){.keys = keys}, rest);
    Py_XDECREF(rest);
    return result;
}

PyObject *native_verify(PyObject *Py_UNUSED(module), PyObject *args) {
    int rule = 0;
    Py_buffer views[COLUMNS];
    edlanes_variant variant = {0};
    if (!PyArg_ParseTuple(args, "iy*y*y*|O&", &rule, &views[KEYS], &views[MESSAGES], &views[SIGNATURES], read_variant,
                          &variant)) {
        return NULL;
    }
    byte_span fields[COLUMNS];
    for (int c = 0; c < COLUMNS; c++) {
        fields[c] = (byte_span){views[c].buf, (size_t)views[c].len};
    }
    const edlanes_item item = make_item(&variant, fields);
    PyThreadState *thread = PyEval_SaveThread();
    const edlanes_status status = edlanes_verify_variant(unless_plain(&variant), (edlanes_rule)rule, &item);
    PyEval_RestoreThread(thread);
    for (int c = 0; c < COLUMNS; c++) {
        PyBuffer_Release(&views[c]);
    }
    return PyLong_FromLong(status);
}
