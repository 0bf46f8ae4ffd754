/* SPDX-License-Identifier: MIT OR Apache-2.0 */
/* edlanes._native: the functions of edlanes.h, called without the GIL. Each returns the library's status beside its
 * output, and the package makes exceptions and result types of them. edlanes/_native.pyi has the signatures. */
#include "column.h"
#include "points.h"
#include "secrets.h"
#include "variants.h"
#include "verify.h"

#include "edlanes.h"

static PyObject *native_backend(PyObject *Py_UNUSED(module), PyObject *Py_UNUSED(args)) {
    return Py_BuildValue("z", edlanes_backend());
}

static PyObject *native_version(PyObject *Py_UNUSED(module), PyObject *Py_UNUSED(args)) {
    return PyUnicode_FromString(edlanes_version());
}

static PyMethodDef methods[] = {
    {"verify", native_verify, METH_VARARGS, NULL},
    {"verify_many", native_verify_many, METH_VARARGS, NULL},
    {"verify_combined", native_verify_combined, METH_VARARGS, NULL},
    {"keyset_new", native_keyset_new, METH_VARARGS, NULL},
    {"verify_known", native_verify_known, METH_VARARGS, NULL},
    {"dsm_many", native_dsm_many, METH_VARARGS, NULL},
    {"public_keys", native_public_keys, METH_VARARGS, NULL},
    {"sign", native_sign, METH_VARARGS, NULL},
    {"signer_new", native_signer_new, METH_VARARGS, NULL},
    {"signer_sign", native_signer_sign, METH_VARARGS, NULL},
    {"verifier_init", native_verifier_init, METH_VARARGS, NULL},
    {"verifier_update", native_verifier_update, METH_VARARGS, NULL},
    {"verifier_check", native_verifier_check, METH_VARARGS, NULL},
    {"version", native_version, METH_NOARGS, NULL},
    {"x25519_many", native_x25519_many, METH_VARARGS, NULL},
    {"x25519_public_keys", native_x25519_public_keys, METH_VARARGS, NULL},
    {"bulk", native_bulk, METH_VARARGS, NULL},
    {"hex_pairs", native_hex_pairs, METH_VARARGS, NULL},
    {"total_bytes", native_total_bytes, METH_VARARGS, NULL},
    {"backend", native_backend, METH_NOARGS, NULL},
    {NULL, NULL, 0, NULL},
};

static PyModuleDef definition = {PyModuleDef_HEAD_INIT, .m_name = "edlanes._native", .m_methods = methods};

PyMODINIT_FUNC PyInit__native(void) { return PyModuleDef_Init(&definition); }
