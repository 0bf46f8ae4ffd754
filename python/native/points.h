/* SPDX-License-Identifier: MIT OR Apache-2.0 */
/* Points and scalars in bulk. */
#ifndef EDLANES_PYTHON_POINTS_H
#define EDLANES_PYTHON_POINTS_H

#include "column.h"

/* `args` is a function's name without its prefix, and its one or two inputs as `bytes`. Returns the status, the results
 * and the verdicts. What the function does not give is empty. */
PyObject *native_bulk(PyObject *module, PyObject *args);

/* `args` is s, h and the points, as `bytes`. Returns the same three things. */
PyObject *native_dsm_many(PyObject *module, PyObject *args);

#endif
