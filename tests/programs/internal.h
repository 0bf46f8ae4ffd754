/* Entries into the static library, for tests and benchmarks. They take the backend and the method as
 * arguments, NULL meaning the automatic choice, and ignore the environment. */
#ifndef INTERNAL_H
#define INTERNAL_H

#include "edlanes.h"
#include "edlanes_compiler.h"

EDLANES_BEGIN_INTERNAL

/* 1 if this build has the backend and this CPU runs it. */
int edlanes_internal_supported(const char *backend);

edlanes_status edlanes_internal_verify_many(const char *backend, const char *method, edlanes_rule rule,
                                            const edlanes_item *items, size_t count, uint8_t *valid);

edlanes_status edlanes_internal_dsm_many(const char *backend, const char *method, const uint8_t *s, const uint8_t *h,
                                         const uint8_t *points, size_t count, uint8_t *out, uint8_t *valid);

/* With a NULL `seed` (32 bytes), as if the operating system had given none. `settled`, unless NULL, is raised by the
 * number of items whose verdict came from a combination that held. */
edlanes_status edlanes_internal_verify_combined(const char *backend, edlanes_rule rule, const edlanes_item *items,
                                                size_t count, uint8_t *valid, const uint8_t *seed, size_t *settled);

edlanes_keyset *edlanes_internal_keyset_new(const char *backend, const uint8_t *public_keys, size_t count);

/* Uses the backend of the set. */
edlanes_status edlanes_internal_verify_known(const edlanes_keyset *keys, edlanes_rule rule, const edlanes_item *items,
                                             size_t count, uint8_t *valid);

/* SHA-512(R || A || message) of each item, 64 bytes each. */
edlanes_status edlanes_internal_hash_many(const char *backend, const edlanes_item *items, size_t count,
                                          uint8_t *digests);

/* Verifies with `digests` (64 bytes an item) in place of the hashes. If `splits` is not NULL, the `half`
 * method is offered these in place of its own: 64 bytes an item, u and then |v|, little-endian, with the
 * sign of v in the top bit of the last byte. */
edlanes_status edlanes_internal_verify_hashed(const char *backend, const char *method, edlanes_rule rule,
                                              const edlanes_item *items, const uint8_t *digests, const uint8_t *splits,
                                              size_t count, uint8_t *valid);

edlanes_status edlanes_internal_public_keys(const char *backend, const uint8_t *seeds, size_t count,
                                            uint8_t *public_keys);

/* `seeds` holds one seed for each message if `each` is not 0, and otherwise one for all. */
edlanes_status edlanes_internal_sign(const char *backend, const uint8_t *seeds, int each,
                                     const uint8_t *const *messages, const size_t *message_lens, size_t count,
                                     uint8_t *signatures);

edlanes_status edlanes_internal_signer_init(const char *backend, edlanes_signer *signer, const uint8_t *seed);

edlanes_status edlanes_internal_sign_one(const char *backend, const edlanes_signer *signer, const uint8_t *message,
                                         size_t message_len, uint8_t *signature);

edlanes_status edlanes_internal_x25519_many(const char *backend, const uint8_t *scalars, const uint8_t *points,
                                            size_t count, uint8_t *shared);

edlanes_status edlanes_internal_x25519_public_keys(const char *backend, const uint8_t *scalars, size_t count,
                                                   uint8_t *public_keys);

/* The function on points or scalars with a name such as "ristretto255.add". It ignores the arguments that it lacks. */
edlanes_status edlanes_internal_bulk(const char *backend, const char *name, const uint8_t *first, const uint8_t *second,
                                     size_t count, uint8_t *out, uint8_t *valid);

EDLANES_END_INTERNAL

#endif
