/* SPDX-License-Identifier: MIT OR Apache-2.0 */
/* Byte strings, and columns of them, that stay in place while the GIL is released. */
#ifndef EDLANES_PYTHON_COLUMN_H
#define EDLANES_PYTHON_COLUMN_H

/* One wheel serves Python 3.11 and later, whichever built it. So use no "#" in a format, which from 3.13 on compiles to
 * a call that 3.11 refuses, and no Py_RETURN_ macro, which from 3.12 on takes no reference. */
#include <Python.h>

#include <stdint.h>

/* A seed, a scalar and a point are as long as a key. */
enum { KEY_BYTES = 32, SIGNATURE_BYTES = 64, DIGEST_BYTES = 64 };

/* NULL, with an exception set, unless it is `bytes`. */
static inline uint8_t *data_of(PyObject *bytes) { return (uint8_t *)PyBytes_AsString(bytes); }

typedef struct {
    const uint8_t *data;
    size_t len;
} byte_span;

typedef struct {
    Py_ssize_t count;
    PyObject *tuple;  /* borrowed; NULL when the column is one buffer */
    Py_buffer rows;   /* that buffer */
    size_t row_len;   /* and the length of each of its rows */
    Py_buffer *views; /* one for each element of the tuple that has been read and is not `bytes` */
    Py_ssize_t view_count;
} column;

/* `source` is what `rows` of edlanes/_columns.py gives, which has checked the items; the caller keeps it alive.
 * Returns -1 with an exception set on failure. Either way the column is to be closed. */
int column_open(column *self, PyObject *source);

/* Item `index`, valid until the column is closed. Read each item once. Returns -1 with an exception set on failure. */
int column_read(column *self, Py_ssize_t index, byte_span *out);

/* Also accepts a zeroed column that was never opened. */
void column_close(column *self);

/* `args` is a tuple and NumPy's array type. Gives the bytes in all the items, or None unless each is a contiguous,
 * one-dimensional string of bytes of that type or a built-in one. */
PyObject *native_total_bytes(PyObject *module, PyObject *args);

#endif
