/* SPDX-License-Identifier: MIT OR Apache-2.0 */
#include "variants.h"

#include <string.h>

int read_variant(PyObject *pair, void *variant) {
    int scheme = 0;
    PyObject *context = NULL;
    if (!PyArg_ParseTuple(pair, "iS", &scheme, &context)) {
        return 0;
    }
    *(edlanes_variant *)variant = (edlanes_variant){(edlanes_scheme)scheme, data_of(context), (size_t)Py_SIZE(context)};
    return 1;
}

static int read_verifier(PyObject *source, void *verifier) {
    if (!PyBytes_CheckExact(source) || Py_SIZE(source) != sizeof(edlanes_verifier)) {
        PyErr_SetString(PyExc_TypeError, "this is no verifier");
        return 0;
    }
    memcpy(verifier, PyBytes_AsString(source), sizeof(edlanes_verifier));
    return 1;
}

static PyObject *with_status(edlanes_status status, const edlanes_verifier *verifier) {
    return Py_BuildValue("iN", status, PyBytes_FromStringAndSize((const char *)verifier, sizeof *verifier));
}

PyObject *native_verifier_init(PyObject *Py_UNUSED(module), PyObject *args) {
    PyObject *key = NULL;
    PyObject *signature = NULL;
    edlanes_variant variant = {0};
    if (!PyArg_ParseTuple(args, "SS|O&", &key, &signature, read_variant, &variant)) {
        return NULL;
    }
    if (Py_SIZE(key) != KEY_BYTES || Py_SIZE(signature) != SIGNATURE_BYTES) {
        return PyErr_Format(PyExc_ValueError, "give a key of 32 bytes and a signature of 64");
    }
    edlanes_verifier verifier = {{0}};
    const edlanes_status status =
        edlanes_verifier_init(&verifier, unless_plain(&variant), data_of(key), data_of(signature));
    return with_status(status, &verifier);
}

PyObject *native_verifier_update(PyObject *Py_UNUSED(module), PyObject *args) {
    edlanes_verifier verifier;
    Py_buffer piece;
    if (!PyArg_ParseTuple(args, "O&y*", read_verifier, &verifier, &piece)) {
        return NULL;
    }
    PyThreadState *thread = PyEval_SaveThread();
    const edlanes_status status = edlanes_verifier_update(&verifier, piece.buf, (size_t)piece.len);
    PyEval_RestoreThread(thread);
    PyBuffer_Release(&piece);
    return with_status(status, &verifier);
}

PyObject *native_verifier_check(PyObject *Py_UNUSED(module), PyObject *args) {
    edlanes_verifier verifier;
    int rule = 0;
    if (!PyArg_ParseTuple(args, "O&i", read_verifier, &verifier, &rule)) {
        return NULL;
    }
    PyThreadState *thread = PyEval_SaveThread();
    const edlanes_status status = edlanes_verifier_check(&verifier, (edlanes_rule)rule);
    PyEval_RestoreThread(thread);
    return PyLong_FromLong(status);
}
