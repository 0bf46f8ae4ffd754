/* SPDX-License-Identifier: MIT OR Apache-2.0 */
/* In place of the runtime's aligned allocation: an object of just that size, which CBMC takes to be aligned. */
#if FIXED
#define edlanes_allocate(size, block) ((uint8_t *)(*(block) = ALLOCATE(size, 0)))
#endif
