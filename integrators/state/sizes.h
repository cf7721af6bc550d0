/* The sizes of a kernel's arrays, and loops over them. */
#ifndef SHOAL_STATE_SIZES_H
#define SHOAL_STATE_SIZES_H

#include "simd/lanes.h"

#define MODEL_DIM SHOAL_N_STATES /* the states that the model's functions see */
#define SENSITIVITIES SHOAL_N_SENSITIVITIES
#define DIRECTIONS SHOAL_N_DIRECTIONS                /* the sensitivities that one thread takes */
#define SYSTEM_DIM (MODEL_DIM * (1 + SENSITIVITIES)) /* the values that a trajectory integrates */
#define LOCAL_DIM (MODEL_DIM * (1 + DIRECTIONS)) /* those that one thread holds, starting with the states */
#define TANGENT(d, i) (MODEL_DIM * (1 + (d)) + (i)) /* the place of a state's tangent among those */
#define COMPONENTS (MODEL_DIM + SHOAL_N_OBSERVABLES)
#define NONEMPTY(count) ((count) + !(count)) /* C has no empty arrays */

#define EACH_INDEX(i, count)                                                                                 \
    UNROLLED                                                                                                 \
    for (int i = 0; i < (count); i++)

/* Loops over few states are unrolled, which puts them in registers. Others are unrolled only in part: left to
 * themselves, compilers would unroll them too, and take minutes. Sparse factors come with rolled stages,
 * which leaves time for more. */
#if LOCAL_DIM <= (ON_GPU                                     ? (SHOAL_SPARSE_JACOBIAN ? 96 : 64)             \
                  : SHOAL_SPARSE_JACOBIAN && !SHOAL_ONE_LANE ? 24                                            \
                                                             : 12)
#define EACH_OF EACH_INDEX
#elif ON_GPU
#define EACH_OF(i, count) _Pragma("unroll 8") for (int i = 0; i < (count); i++)
#elif SHOAL_ONE_LANE /* the compiler then makes vectors of the states */
#define EACH_OF(i, count)                                                                                    \
    ROLLED                                                                                                   \
    for (int i = 0; i < (count); i++)
#else
#define EACH_OF(i, count) _Pragma("GCC unroll 4") for (int i = 0; i < (count); i++)
#endif
#define EACH_STATE(i) EACH_OF (i, LOCAL_DIM)
#define EACH_MODEL_STATE(i) EACH_OF (i, MODEL_DIM)

#if ON_GPU || LOCAL_DIM <= 12
#define EACH_DIRECTION(d) EACH_INDEX (d, DIRECTIONS)
#else
#define EACH_DIRECTION(d)                                                                                    \
    ROLLED                                                                                                   \
    for (int d = 0; d < DIRECTIONS; d++)
#endif

/* On a GPU, neighbouring threads may share a trajectory's directions. Each repeats the model's own work, and
 * they agree on every step. Threads that are left over at the end of a warp stay idle. */
#define SHARERS (SENSITIVITIES > DIRECTIONS ? (SENSITIVITIES + DIRECTIONS - 1) / NONEMPTY(DIRECTIONS) : 1)

#if SHARERS > 1
INLINE int sharer(void) { return threadIdx.x % 32 % SHARERS; }
INLINE mask is_left_over(void) { return threadIdx.x % 32 >= 32 / SHARERS * SHARERS; }

INLINE ints system_min(ints value)
{
    const int first = threadIdx.x % 32 - sharer(), count = is_left_over() ? 32 % SHARERS : SHARERS;
    const uint32_t group = (uint32_t)(((1ULL << count) - 1) << first);
    UNROLLED
    for (int distance = 1; distance < SHARERS; distance *= 2) {
        const int other = sharer() + distance - (sharer() + distance >= SHARERS ? SHARERS : 0);
        value = vmin_int(value, __shfl_sync(group, value, first + (other < count ? other : 0)));
    }
    return value;
}

INLINE mask system_all(mask local) { return system_min(local); }
#else
INLINE int sharer(void) { return 0; }
INLINE mask is_left_over(void) { return all_or_none(0); }
INLINE ints system_min(ints local) { return local; }
INLINE mask system_all(mask local) { return local; }
#endif

/* The place of a thread's direction in the list of --sensitivity. */
INLINE int name_of(int d) { return sharer() * DIRECTIONS + d; }

#endif
