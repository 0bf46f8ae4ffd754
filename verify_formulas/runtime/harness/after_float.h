/* SPDX-License-Identifier: MIT OR Apache-2.0 */
/* In place of the platform's access to the floating-point state, on which no kernel's contract depends. */
#undef EDLANES_GET_FLOATS
#undef EDLANES_SET_FLOATS

#ifndef WITHOUT_FLOATS
#define EDLANES_GET_FLOATS(state) __CPROVER_havoc_object(&(state))
#define EDLANES_SET_FLOATS(state) ((void)(state))
#endif
