/* SPDX-License-Identifier: MIT OR Apache-2.0 */
#if !defined(EDLANES_WITHOUT_VERIFY)
/* Verifies one signature on the message itself, and not on a hash of it. The neutral element is no public key. */
EDLANES_API edlanes_status edlanes_verify(const edlanes_item *item);

/* Verifies `count` signatures and sets each valid[i] to 0 or 1. A verdict depends on its item alone. With a count of 0
 * the pointers may be NULL. Uses no heap. */
EDLANES_API edlanes_status edlanes_verify_many(const edlanes_item *items, size_t count, uint8_t *valid);
#endif

#if !defined(EDLANES_WITHOUT_SIGN) || !defined(EDLANES_WITHOUT_X25519)
/* A private key is a little-endian number from 1 to l - 1, and must be uniform: draw 32 random bytes and clear the top
 * two bits. Any other number gives zeros and makes the status EDLANES_INVALID; the other results are still right.
 *
 * No branch or address in these functions depends on a key; counts and message lengths are public. They wipe their
 * stack and the vector registers before they return, and use no heap. With a count of 0 the pointers may be NULL. An
 * error writes nothing, except that EDLANES_ERROR_FAULT and EDLANES_ERROR_CHANGED leave zeros for the results that they
 * concern. */

/* The public key of each private key. `public_keys` may be `private_keys`; any other overlap is refused. */
EDLANES_API edlanes_status edlanes_public_keys(const uint8_t *private_keys, size_t count, uint8_t *public_keys);
#endif

#if !defined(EDLANES_WITHOUT_SIGN)
/* Signs each message itself, with an empty nonce seed. A message may be NULL when its length is 0.
 *
 * A message that another thread or process changes during the call is signed as it was read. Failing that, its
 * signature is zeros and the status is EDLANES_ERROR_CHANGED; the other signatures are still right. `signatures` must
 * overlap no message and no other argument, or the status is EDLANES_ERROR_OVERLAP. */
EDLANES_API edlanes_status edlanes_sign_many(const uint8_t private_key[EDLANES_POINT_BYTES],
                                             const uint8_t *const *messages, const size_t *message_lens, size_t count,
                                             uint8_t *signatures);

/* The same, but with a key for each message. */
EDLANES_API edlanes_status edlanes_sign_each(const uint8_t *private_keys, const uint8_t *const *messages,
                                             const size_t *message_lens, size_t count, uint8_t *signatures);
#endif

#if !defined(EDLANES_WITHOUT_X25519)
#define EDLANES_ECDH_BYTES 32 /* of a shared secret */

/* The secret that each private key shares with its peer's public key. A peer that is no public key makes the status
 * EDLANES_INVALID, and gets the specification's substitute, which nobody else can compute. `secrets` may be either
 * input; any other overlap is refused. */
EDLANES_API edlanes_status edlanes_ecdh_many(const uint8_t *private_keys, const uint8_t *peers, size_t count,
                                             uint8_t *secrets);
#endif
