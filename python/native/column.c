/* SPDX-License-Identifier: MIT OR Apache-2.0 */
#include "column.h"

#include <string.h>

int column_open(column *self, PyObject *source) {
    *self = (column){0};
    if (PyTuple_Check(source)) {
        self->tuple = source;
        self->count = PyTuple_Size(source);
        return 0;
    }
    if (PyObject_GetBuffer(source, &self->rows, PyBUF_C_CONTIGUOUS) < 0) {
        return -1;
    }
    self->count = self->rows.ndim > 0 ? self->rows.shape[0] : 0;
    self->row_len = self->count > 0 ? (size_t)(self->rows.len / self->count) : 0;
    return 0;
}

/* Holding a view keeps a mutable object, such as a bytearray, from being resized under the library. */
static int read_through_view(column *self, PyObject *element, byte_span *out) {
    if (self->views == NULL) {
        self->views = PyMem_Calloc((size_t)self->count, sizeof *self->views);
        if (self->views == NULL) {
            PyErr_NoMemory();
            return -1;
        }
    }
    Py_buffer *view = &self->views[self->view_count];
    if (PyObject_GetBuffer(element, view, PyBUF_SIMPLE) < 0) {
        return -1;
    }
    self->view_count++;
    *out = (byte_span){view->buf, (size_t)view->len};
    return 0;
}

int column_read(column *self, Py_ssize_t index, byte_span *out) {
    if (self->tuple == NULL) {
        const uint8_t *rows = self->rows.buf;
        *out = (byte_span){self->row_len > 0 ? rows + (size_t)index * self->row_len : NULL, self->row_len};
        return 0;
    }
    PyObject *element = PyTuple_GetItem(self->tuple, index);
    if (element == NULL) {
        return -1;
    }
    if (!PyBytes_CheckExact(element)) {
        return read_through_view(self, element, out);
    }
    *out = (byte_span){data_of(element), (size_t)Py_SIZE(element)};
    return 0;
}

void column_close(column *self) {
    for (Py_ssize_t i = 0; i < self->view_count; i++) {
        PyBuffer_Release(&self->views[i]);
    }
    PyMem_Free(self->views);
    PyBuffer_Release(&self->rows);
}

/* Its length, or -1 if it is not plainly a string of bytes. A subclass may mean anything by its memory. */
static Py_ssize_t plain_length(PyObject *element, const PyObject *array_type) {
    if (PyBytes_CheckExact(element) || PyByteArray_CheckExact(element)) {
        return Py_SIZE(element);
    }
    if (!PyMemoryView_Check(element) && (PyObject *)Py_TYPE(element) != array_type) {
        return -1;
    }
    Py_buffer view;
    if (PyObject_GetBuffer(element, &view, PyBUF_ND | PyBUF_FORMAT) < 0) {
        PyErr_Clear(); /* edlanes/_items.py copies it, or says what is wrong */
        return -1;
    }
    const Py_ssize_t length = view.ndim == 1 && strcmp(view.format, "B") == 0 ? view.len : -1;
    PyBuffer_Release(&view);
    return length;
}

PyObject *native_total_bytes(PyObject *Py_UNUSED(module), PyObject *args) {
    PyObject *tuple = NULL;
    PyObject *array_type = NULL;
    if (!PyArg_ParseTuple(args, "O!O", &PyTuple_Type, &tuple, &array_type)) {
        return NULL;
    }
    unsigned long long total = 0;
    for (Py_ssize_t i = 0; i < Py_SIZE(tuple); i++) {
        const Py_ssize_t length = plain_length(PyTuple_GetItem(tuple, i), array_type);
        if (length < 0) {
            return Py_NewRef(Py_None);
        }
        total += (unsigned long long)length;
    }
    return PyLong_FromUnsignedLongLong(total);
}
