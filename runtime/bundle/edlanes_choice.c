/* SPDX-License-Identifier: MIT OR Apache-2.0 */
/* A bundle always runs the fastest of its backends that the CPU has. Nothing outside the program can change that. */
#include "edlanes_dispatch.h"

edlanes_choice edlanes_default_choice(void) { return edlanes_fastest_choice(); }
