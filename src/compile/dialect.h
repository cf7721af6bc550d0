/* NVRTC has no compound literals, but C++ writes the same value without the parentheses. */
#ifndef SHOAL_COMPILE_DIALECT_H
#define SHOAL_COMPILE_DIALECT_H

#include "base/arena.h"
#include "compile/unit.h"

/* A copy in which `(Name){` is ` Name {`, so that lines and columns stay. NULL if memory runs out. */
const UserCode *dialect_for_gpu(const UserCode *user, Arena *arena);

#endif
