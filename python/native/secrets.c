/* SPDX-License-Identifier: MIT OR Apache-2.0 */
#include "secrets.h"

#include "variants.h"

typedef edlanes_status (*key_maker)(const uint8_t *secrets, size_t count, uint8_t *public_keys);

/* With `points`, it is X25519, and otherwise `make`. */
static PyObject *map_secrets(key_maker make, PyObject *secrets, PyObject *points) {
    const Py_ssize_t count = Py_SIZE(secrets) / KEY_BYTES;
    if (points != NULL && Py_SIZE(points) != Py_SIZE(secrets)) {
        return PyErr_Format(PyExc_ValueError, "the columns differ in length: %zd scalars, %zd points", count,
                            Py_SIZE(points) / KEY_BYTES);
    }
    PyObject *result = PyBytes_FromStringAndSize(NULL, count * KEY_BYTES);
    if (result == NULL) {
        return NULL;
    }
    const uint8_t *first = data_of(secrets);
    const uint8_t *second = points == NULL ? NULL : data_of(points);
    uint8_t *out = data_of(result);
    PyThreadState *thread = PyEval_SaveThread();
    const edlanes_status status =
        make ? make(first, (size_t)count, out) : edlanes_x25519_many(first, second, (size_t)count, out);
    PyEval_RestoreThread(thread);
    return Py_BuildValue("iN", status, result);
}

static PyObject *make_keys(key_maker make, PyObject *args) {
    PyObject *secrets = NULL;
    return PyArg_ParseTuple(args, "S", &secrets) ? map_secrets(make, secrets, NULL) : NULL;
}

PyObject *native_public_keys(PyObject *Py_UNUSED(module), PyObject *args) {
    return make_keys(edlanes_public_keys, args);
}

PyObject *native_x25519_public_keys(PyObject *Py_UNUSED(module), PyObject *args) {
    return make_keys(edlanes_x25519_public_keys, args);
}

PyObject *native_x25519_many(PyObject *Py_UNUSED(module), PyObject *args) {
    PyObject *scalars = NULL;
    PyObject *points = NULL;
    return PyArg_ParseTuple(args, "SS", &scalars, &points) ? map_secrets(NULL, scalars, points) : NULL;
}

/* `starts` and `lens` have room for each message. */
static PyObject *sign_tuple(const edlanes_variant *variant, PyObject *seeds, PyObject *messages, const uint8_t **starts,
                            size_t *lens) {
    const Py_ssize_t count = Py_SIZE(messages);
    for (Py_ssize_t i = 0; i < count; i++) {
        PyObject *message = PyTuple_GetItem(messages, i);
        starts[i] = data_of(message); /* refuses all but `bytes`, which nobody can free or resize meanwhile */
        if (starts[i] == NULL) {
            return NULL;
        }
        lens[i] = (size_t)Py_SIZE(message);
    }
    PyObject *result = PyBytes_FromStringAndSize(NULL, count * SIGNATURE_BYTES);
    if (result == NULL) {
        return NULL;
    }
    const int one_key = Py_SIZE(seeds) == KEY_BYTES;
    const uint8_t *secrets = data_of(seeds);
    uint8_t *out = data_of(result);
    PyThreadState *thread = PyEval_SaveThread();
    const edlanes_status status = (one_key ? edlanes_sign_many_variant : edlanes_sign_each_variant)(
        variant, secrets, starts, lens, (size_t)count, out);
    PyEval_RestoreThread(thread);
    return Py_BuildValue("iN", status, result);
}

/* `args` is one seed or one for each message, a tuple of messages, and perhaps a variant. */
PyObject *native_sign(PyObject *Py_UNUSED(module), PyObject *args) {
    PyObject *seeds = NULL;
    PyObject *messages = NULL;
    edlanes_variant variant = {0};
    if (!PyArg_ParseTuple(args, "SO!|O&", &seeds, &PyTuple_Type, &messages, read_variant, &variant)) {
        return NULL;
    }
    const size_t count = (size_t)Py_SIZE(messages);
    if (Py_SIZE(seeds) != KEY_BYTES && (size_t)Py_SIZE(seeds) != count * KEY_BYTES) {
        return PyErr_Format(PyExc_ValueError, "give one seed, or one for each message");
    }
    const uint8_t **starts = (const uint8_t **)PyMem_Calloc(count, sizeof *starts);
    size_t *lens = PyMem_Calloc(count, sizeof *lens);
    PyObject *result =
        starts && lens ? sign_tuple(unless_plain(&variant), seeds, messages, starts, lens) : PyErr_NoMemory();
    PyMem_Free((void *)starts);
    PyMem_Free(lens);
    return result;
}

static const char signer_name[] = "edlanes.signer";

static void free_signer(PyObject *capsule) {
    edlanes_signer *signer = PyCapsule_GetPointer(capsule, signer_name);
    edlanes_signer_wipe(signer);
    PyMem_Free(signer);
}

PyObject *native_signer_new(PyObject *Py_UNUSED(module), PyObject *args) {
    PyObject *seed = NULL;
    if (!PyArg_ParseTuple(args, "S", &seed)) {
        return NULL;
    }
    if (Py_SIZE(seed) != KEY_BYTES) {
        return PyErr_Format(PyExc_ValueError, "give a seed of 32 bytes");
    }
    edlanes_signer *signer = PyMem_Malloc(sizeof *signer);
    if (signer == NULL) {
        return PyErr_NoMemory();
    }
    PyObject *capsule = PyCapsule_New(signer, signer_name, free_signer);
    if (capsule == NULL) {
        PyMem_Free(signer);
        return NULL;
    }
    const uint8_t *secret = data_of(seed);
    PyThreadState *thread = PyEval_SaveThread();
    const edlanes_status status = edlanes_signer_init(signer, secret);
    PyEval_RestoreThread(thread);
    return Py_BuildValue("iN", status, capsule);
}

/* `args` is the capsule, a message, and perhaps a variant. */
PyObject *native_signer_sign(PyObject *Py_UNUSED(module), PyObject *args) {
    PyObject *capsule = NULL;
    PyObject *message = NULL;
    edlanes_variant variant = {0};
    if (!PyArg_ParseTuple(args, "OS|O&", &capsule, &message, read_variant, &variant)) {
        return NULL;
    }
    const edlanes_signer *signer = PyCapsule_GetPointer(capsule, signer_name);
    PyObject *result = signer == NULL ? NULL : PyBytes_FromStringAndSize(NULL, SIGNATURE_BYTES);
    if (result == NULL) {
        return NULL;
    }
    const byte_span text = {data_of(message), (size_t)Py_SIZE(message)};
    uint8_t *out = data_of(result);
    PyThreadState *thread = PyEval_SaveThread();
    const edlanes_status status = edlanes_sign_variant(unless_plain(&variant), signer, text.data, text.len, out);
    PyEval_RestoreThread(thread);
    return Py_BuildValue("iN", status, result);
}

/* 1 if first <= byte <= last: then neither difference wraps round. */
static uint32_t is_between(uint32_t byte, uint32_t first, uint32_t last) {
    return ~((byte - first) | (last - byte)) >> 31;
}

PyObject *native_hex_pairs(PyObject *Py_UNUSED(module), PyObject *args) {
    enum { PAIR = 2 * KEY_BYTES };
    PyObject *secrets = NULL;
    if (!PyArg_ParseTuple(args, "S", &secrets)) {
        return NULL;
    }
    const Py_ssize_t count = Py_SIZE(secrets) / PAIR;
    PyObject *result = PyBytes_FromStringAndSize(NULL, count);
    for (Py_ssize_t pair = 0; result != NULL && pair < count; pair++) {
        const uint8_t *bytes = data_of(secrets) + pair * PAIR;
        uint32_t all = 1;
        for (int i = 0; i < PAIR; i++) {
            all &= is_between(bytes[i], '0', '9') | is_between(bytes[i], 'a', 'f') | is_between(bytes[i], 'A', 'F');
        }
        data_of(result)[pair] = (uint8_t)all;
    }
    return result;
}
