// sweep2d, a deterministic 2D rigid-body physics engine. MIT OR Apache-2.0.
// `header/generate` writes this file. Change its sources and not the file itself.
//
// Units. Lengths are in world units, which are metres unless the settings say otherwise. Masses are in kilograms, times in
// seconds, and angles in radians from x towards y. Text is UTF-8.
//
// Errors. A call returns SW2_OK, or a status for which sw2_last_error() has a message. A call that is refused has changed
// nothing and has written no result. The few that return a value instead give zero for a world that they cannot read.
//
// Pointers. A pointer is null, or points at what its type and its count say. Null is an error unless the call says
// otherwise, or the array is empty. The library keeps none of your pointers after a call returns.
//
// Definitions. A struct that starts with `struct_size` comes from its `_default()` function, so that a later release can
// add fields. A field `x` that has a flag `has_x` counts only if the flag is set.
//
// Lists. A call that takes `out`, `capacity` and `count` writes the first `capacity` items, and sets `*count` to how many
// there are in all. Call it with a capacity of 0 to learn that number.
//
// Threads. Any number of threads can read one object, through calls that take it as const. A call that changes it needs it
// alone, and gives SW2_BUSY instead of waiting. A callback must return: it may not throw or call longjmp.

#ifndef SWEEP2D_H
#define SWEEP2D_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

// BEGIN DECLARATIONS. Up to the line that ends them there is no preprocessor, so LuaJIT's ffi.cdef can read them.

