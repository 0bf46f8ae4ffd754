/* SPDX-License-Identifier: MIT OR Apache-2.0 */
/* What the runtime needs of a compiler beyond the C11 that all of them have. */
#ifndef EDLANES_COMPILER_H
#define EDLANES_COMPILER_H

/* Declarations between these two have C linkage, and a shared library does not export them. The definitions are in C
 * and settle that; C++ would hide the types too. */
#if defined(__cplusplus)
#define EDLANES_BEGIN_INTERNAL extern "C" {
#define EDLANES_END_INTERNAL }
#elif defined(__GNUC__) && !defined(_WIN32)
#define EDLANES_BEGIN_INTERNAL _Pragma("GCC visibility push(hidden)")
#define EDLANES_END_INTERNAL _Pragma("GCC visibility pop")
#else
#define EDLANES_BEGIN_INTERNAL
#define EDLANES_END_INTERNAL
#endif

/* For an int that any thread may set, always to the same value. MSVC has no C11 atomics by default, but reads and
 * writes a volatile int in one piece. */
#if defined(_MSC_VER) && !defined(__clang__)
#define EDLANES_SHARED volatile
#else
#define EDLANES_SHARED _Atomic
#endif

/* Keeps a function's frame apart from its caller's. */
#if defined(__GNUC__) || defined(__clang__)
#define EDLANES_OWN_FRAME __attribute__((noinline))
#elif defined(_MSC_VER)
#define EDLANES_OWN_FRAME __declspec(noinline)
#else
#define EDLANES_OWN_FRAME
#endif

/* The address of the current frame, and an allocation below it. Under a sanitizer, a local may lie off the stack. */
#if defined(__GNUC__) || defined(__clang__)
#define EDLANES_FRAME_ADDRESS(local) ((uintptr_t)__builtin_frame_address(0))
#define EDLANES_TAKE_STACK(name, size) void *const name = __builtin_alloca(size)
#elif defined(_MSC_VER)
#include <malloc.h>
#define EDLANES_FRAME_ADDRESS(local) ((uintptr_t) & (local))
#define EDLANES_TAKE_STACK(name, size) void *const name = _alloca(size)
#else
#define EDLANES_FRAME_ADDRESS(local) ((uintptr_t) & (local))
#define EDLANES_TAKE_STACK(name, size) char name[size]
#endif

#endif
