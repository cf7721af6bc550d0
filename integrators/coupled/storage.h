/* A realisation in memory. A vector of lanes is a run of agents, and each SUM_WIDTH agents share a tile,
 * whose layout does not depend on the network. src/agents/coupled.c sizes the parts. */
#ifndef SHOAL_COUPLED_STORAGE_H
#define SHOAL_COUPLED_STORAGE_H

#include "coupled/team.h"
#include "state/lane_state.h"

#define TOTALS SHOAL_N_TOTALS
#define COUPLED SHOAL_N_COUPLED
#define LINK_SUMS SHOAL_N_LINK_SUMS /* see src/graph/coupling.h */
#define PUBLISHED SHOAL_N_PUBLISHED

/* The rows: the states, those of the present stage, each force's base, value and rate, and the stages. */
#define STATE_ROW(i) (i)
#define STAGE_ROW(i) (MODEL_DIM + (i))
#define FORCE_ROW(f, part) (2 * MODEL_DIM + 3 * (f) + (part))
#define SLOPE_ROW(stage, i) (FORCE_ROW(SHOAL_N_FORCES, 0) + (stage)*MODEL_DIM + (i))

/* Where an agent's links begin, and how many they are. */
typedef struct __attribute__((aligned(8))) OwnLinks {
    uint32_t first, count;
} OwnLinks;

#define TILE_VECTORS (SUM_WIDTH / LANES)
typedef struct Tile {
    lanes rows[SLOPE_ROW(SHOAL_KEPT_STAGES, 0)][TILE_VECTORS];
    OwnLinks links[SUM_WIDTH];
    Value hoisted[NONEMPTY(SHOAL_N_HOISTED)][TILE_VECTORS];
} Tile;

/* What an agent shows to its links. One load can then bring two values. */
typedef struct __attribute__((aligned(sizeof(real) * (2 - NONEMPTY(PUBLISHED) % 2)))) Published {
    real of[NONEMPTY(PUBLISHED)];
} Published;

typedef struct Realisation {
    const Arguments *arguments;
    Team team;
    char *memory;
    const void *sources; /* of this realisation's links */
    int on_chip;
    int64_t row;
    int32_t agents, vectors;
    uint32_t hub_count;

    /* Its clock, controller and counts are the realisation's, and alike in all lanes and workers. Its
     * parameters and forces are those of the vector last loaded. */
    LaneState state;
    real totals[NONEMPTY(TOTALS)];
    real whole[NONEMPTY(LINK_SUMS)]; /* on a complete network, each link sum over all agents */
} Realisation;

#define EACH_AGENTS(v, r)                                                                                    \
    ROLLED                                                                                                   \
    for (int32_t v = (r)->team.rank; v < (r)->vectors; v += (r)->team.size)

INLINE const CoupledLaunch *layout_of(const Realisation *r) { return &r->arguments->launch.coupled; }

#define PART(Type, r, part) ((Type *)((r)->memory + layout_of(r)->parts[part]))

INLINE Tile *tile_of(const Realisation *r, uint32_t v) { return (Tile *)r->memory + v / TILE_VECTORS; }

INLINE lanes *row_at(const Realisation *r, int row, uint32_t v)
{
    return &tile_of(r, v)->rows[row][v % TILE_VECTORS];
}

INLINE Value *hoisted_at(const Realisation *r, int k, uint32_t v)
{
    return &tile_of(r, v)->hoisted[k][v % TILE_VECTORS];
}

INLINE OwnLinks *links_at(const Realisation *r, uint32_t agent)
{
    return &tile_of(r, agent / LANES)->links[agent % SUM_WIDTH];
}

INLINE ForcePath *path_of(const Realisation *r, int f, int32_t agent)
{
    return PART(ForcePath, r, PART_PATHS) + f * layout_of(r)->padded + agent;
}

/* Lanes past the last agent repeat it, and count for nothing. */
INLINE int32_t agent_in(const Realisation *r, int32_t v, int l)
{
    return v * LANES + l < r->agents ? v * LANES + l : r->agents - 1;
}

INLINE mask are_agents(const Realisation *r, int32_t v)
{
    ints index = splat_int(v * LANES);
    EACH_LANE (l)
        LANE(index, l) += l;
    return index < splat_int(r->agents);
}

INLINE int64_t item_of(const Realisation *r, int32_t agent) { return r->row * r->agents + agent; }

INLINE void load_rows(const Realisation *r, int first, int32_t v, lanes *values)
{
    EACH_MODEL_STATE (i)
        values[i] = *row_at(r, first + i, v);
}

INLINE void store_rows(const Realisation *r, int first, int32_t v, const lanes *values)
{
    EACH_MODEL_STATE (i)
        *row_at(r, first + i, v) = values[i];
}

/* The inputs `f` of the traced routines: the forces and their rates, the totals, and the coupling. */
#define TOTAL_INPUT (2 * SHOAL_N_FORCES)
#define COUPLED_INPUT (TOTAL_INPUT + TOTALS)
typedef struct Drives {
    Value hoisted[NONEMPTY(SHOAL_N_HOISTED)];
    lanes f[COUPLED_INPUT + COUPLED + 1];
} Drives;

/* The compiler drops the loads that a routine does not use. */
INLINE void load_drives(const Realisation *r, int32_t v, Moment at, Drives *drives)
{
    EACH_INDEX (k, SHOAL_N_HOISTED)
        drives->hoisted[k] = *hoisted_at(r, k, v);
    EACH_INDEX (f, SHOAL_N_FORCES)
        drives->f[f] = *row_at(r, FORCE_ROW(f, 0), v) +
                       fma_lanes(*row_at(r, FORCE_ROW(f, 2), v), at.t_offset, *row_at(r, FORCE_ROW(f, 1), v));
    EACH_INDEX (k, TOTALS)
        drives->f[TOTAL_INPUT + k] = splat(r->totals[k]);
}

#define CALL_COUPLED(name, at, y, drives, ...)                                                               \
    shoal_traced_##name((at).t, y, y, (drives).hoisted, (drives).f, __VA_ARGS__)

#endif
