/* Two things that C has and NVRTC lacks: compound literals, and names with letters such as Greek ones. */
#ifndef SHOAL_COMPILE_DIALECT_H
#define SHOAL_COMPILE_DIALECT_H

#include "base/arena.h"
#include "compile/unit.h"

/* A copy in which `(Name){` is ` Name {` and all is ASCII, on the same lines. NULL if memory runs out. */
const UserCode *dialect_for_gpu(const UserCode *user, Arena *arena);

#endif
