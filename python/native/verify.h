/* SPDX-License-Identifier: MIT OR Apache-2.0 */
/* Verification of whole messages, or of their digests. */
#ifndef EDLANES_PYTHON_VERIFY_H
#define EDLANES_PYTHON_VERIFY_H

#include "column.h"

/* Returns the status. */
PyObject *native_verify(PyObject *module, PyObject *args);

/* Each returns the status and the verdicts. */
PyObject *native_verify_many(PyObject *module, PyObject *args);
PyObject *native_verify_combined(PyObject *module, PyObject *args);
PyObject *native_verify_known(PyObject *module, PyObject *args);

/* Returns a capsule that owns the set, or None. */
PyObject *native_keyset_new(PyObject *module, PyObject *args);

#endif
