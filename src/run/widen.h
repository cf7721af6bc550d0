/* Turns the floats that an f32 run brings from its device into the doubles that sinks take. */
#ifndef SHOAL_RUN_WIDEN_H
#define SHOAL_RUN_WIDEN_H

#include "device/cpu/pool.h"

/* Opens a pool for `widen`. 0 threads means one for each core, up to as many as the memory can feed. */
shoal_code wideners_open(Pool *pool, int threads);

shoal_code widen(Pool *pool, double *to, const float *from, int64_t count);

#endif
