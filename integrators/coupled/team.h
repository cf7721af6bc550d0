/* The workers that integrate one realisation: one or more blocks of a GPU, or one thread of a CPU. What they
 * compute together does not depend on how many they are. */
#ifndef SHOAL_COUPLED_TEAM_H
#define SHOAL_COUPLED_TEAM_H

#include "abi/coupled.h"
#include "simd/lanes.h"
#include "state/sizes.h"

typedef struct Team {
    int32_t rank, size, blocks;
    uint32_t arrivals, turn;
    Signals *signals;
} Team;

/* A warp, or a CPU's one vector, takes a task. */
#define TASK_WORKERS (ON_GPU ? 32 : 1)
#define EACH_TASK(task, team, count)                                                                         \
    ROLLED                                                                                                   \
    for (int32_t task = (team)->rank / TASK_WORKERS; task < (count); task += (team)->size / TASK_WORKERS)

#if ON_GPU
/* A large function with several callers. On a GPU a call would push the realisation out of its registers. */
#define REUSED INLINE
#define IN_PAIRS _Pragma("unroll 2")
#define READ_ONLY(address) __ldg(address)

INLINE void wait_for_team(Team *team)
{
    __syncthreads();
    if (team->blocks == 1)
        return;
    team->arrivals += team->blocks;
    if (threadIdx.x == 0) {
        __threadfence();
        atomicAdd(&team->signals->arrivals, 1);
        while ((int32_t)(*(volatile uint32_t *)&team->signals->arrivals - team->arrivals) < 0)
            __nanosleep(20);
        __threadfence();
    }
    __syncthreads();
}

INLINE uint32_t count_hub(Team *team) { return atomicAdd(&team->signals->hubs, 1); }

/* Replaces each value by the largest in the team, and waits for it. Three places take turns, so that one can
 * be cleared while the last is still being read. */
INLINE void agree_on_largest(Team *team, ints *values, int count)
{
    uint32_t *own = team->signals->largest[team->turn];
    team->turn = team->turn == 2 ? 0 : team->turn + 1;
    EACH_INDEX (k, count) {
        const uint32_t largest = ~min_over_lanes(~values[k]) ^ 0x80000000U;
        if (threadIdx.x % 32 == 0)
            atomicMax(&own[k], largest);
    }
    if (team->rank < AGREED_VALUES)
        team->signals->largest[team->turn][team->rank] = 0;
    wait_for_team(team);
    EACH_INDEX (k, count)
        values[k] = (ints)(own[k] ^ 0x80000000U);
}

/* SUM_WIDTH values, which a warp holds one to a thread. */
typedef struct Strands {
    lanes of[1];
} Strands;

INLINE real sum_of_strands(const Strands *strands)
{
    real sum = strands->of[0];
    UNROLLED
    for (int distance = SUM_WIDTH / 2; distance > 0; distance /= 2)
        sum += __shfl_xor_sync(WHOLE_WARP, sum, distance);
    return sum;
}

INLINE int strand_of(int vector, int l) { return (void)vector, (void)l, threadIdx.x % 32; }
#else
#define REUSED static __attribute__((noinline, unused))
#define IN_PAIRS ROLLED
#define READ_ONLY(address) (*(address))

INLINE void wait_for_team(Team *team) { (void)team; }
INLINE uint32_t count_hub(Team *team) { return team->signals->hubs++; }

INLINE void agree_on_largest(Team *team, ints *values, int count)
{
    EACH_INDEX (k, count)
        values[k] = splat_int(~min_over_lanes(~values[k]));
    (void)team;
}

typedef union Strands {
    lanes of[SUM_WIDTH / LANES];
    real one[SUM_WIDTH];
} Strands;

INLINE real sum_of_strands(const Strands *strands)
{
    Strands sums = *strands;
    UNROLLED
    for (int distance = SUM_WIDTH / 2; distance > 0; distance /= 2) {
        for (int i = 0; i < distance; i++)
            sums.one[i] += sums.one[i + distance];
    }
    return sums.one[0];
}

INLINE int strand_of(int vector, int l) { return vector * LANES + l; }
#endif

#define STRAND_VECTORS (ON_GPU ? 1 : SUM_WIDTH / LANES)

/* ---- Sums over all agents: of each SUM_WIDTH, then of each SUMS_IN_GROUP of those, and then of the groups.
 */

/* Takes vector v's values. `strands` keeps those of the vectors before it. */
INLINE void add_to_partials(real *partials, Strands *strands, int32_t v, lanes values)
{
    strands->of[v % STRAND_VECTORS] = values;
    if (v % STRAND_VECTORS < STRAND_VECTORS - 1)
        return;
    const real sum = sum_of_strands(strands);
    if (strand_of(0, 0) == 0)
        partials[v / (SUM_WIDTH / LANES)] = sum;
}

REUSED real sum_of_array(const real *values, int32_t count)
{
    Strands strands;
    for (int vector = 0; vector < STRAND_VECTORS; vector++) {
        Spread sum = {splat(0)};
        EACH_LANE (l) {
            ROLLED
            for (int32_t i = strand_of(vector, l); i < count; i += SUM_WIDTH)
                sum.one[l] += values[i];
        }
        strands.of[vector] = sum.all;
    }
    return sum_of_strands(&strands);
}

/* Waits for the team, and finishes `count` sums, whose partials lie one after the other. */
INLINE void finish_sums(Team *team, real *partials, int64_t padded, int count, real *sums)
{
    const int32_t length = (int32_t)(padded / SUM_WIDTH),
                  groups = (length + SUMS_IN_GROUP - 1) / SUMS_IN_GROUP;
    wait_for_team(team);
    if (groups > 1) {
        EACH_TASK(task, team, groups * count)
        {
            real *own = partials + task / groups * partials_for(padded);
            const int32_t first = task % groups * SUMS_IN_GROUP;
            const real sum =
                sum_of_array(own + first, length - first < SUMS_IN_GROUP ? length - first : SUMS_IN_GROUP);
            if (strand_of(0, 0) == 0)
                own[length + task % groups] = sum;
        }
        wait_for_team(team);
    }
    EACH_INDEX (k, count)
        sums[k] = sum_of_array(partials + k * partials_for(padded) + (groups > 1 ? length : 0),
                               groups > 1 ? groups : length);
}

#endif
