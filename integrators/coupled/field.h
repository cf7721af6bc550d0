/* Evaluates the coupled system at one state: first the totals, then what each agent publishes, and then, for
 * each agent, the sums over its links and what the caller wants of it. */
#ifndef SHOAL_COUPLED_FIELD_H
#define SHOAL_COUPLED_FIELD_H

#include "coupled/links.h"

/* The state y + factor sum weights[j] k[j]. */
typedef struct Combination {
    const double *weights;
    int count;
    lanes factor;
    int of_tableau; /* the weights are then those of stage `count` */
} Combination;

INLINE void add_slope(const Realisation *r, int32_t v, double weight, int stage, lanes *sum)
{
    EACH_MODEL_STATE (i)
        sum[i] = fma_lanes(splat((real)weight), *row_at(r, SLOPE_ROW(stage, i), v), sum[i]);
}

/* For weights that the compiler knows. */
INLINE void sum_known_slopes(const Realisation *r, int32_t v, const double *weights, int count, lanes *sum)
{
    EACH_MODEL_STATE (i)
        sum[i] = splat(0);
    EACH_INDEX (j, count)
        if (weights[j] != 0)
            add_slope(r, v, weights[j], j, sum);
}

#if STAGES
#define TABLEAU_ROWS (SHOAL_INTERPOLATES ? (int)(sizeof rk_a / sizeof rk_a[0]) : STAGES + 1)
#define STAGE_CASE(s)                                                                                        \
    case s:                                                                                                  \
        sum_known_slopes(r, v, rk_a[(s) % TABLEAU_ROWS], (s) < TABLEAU_ROWS ? (s) : 0, sum);                 \
        break;
#define FOUR_CASES(s) STAGE_CASE(s) STAGE_CASE((s) + 1) STAGE_CASE((s) + 2) STAGE_CASE((s) + 3)
#define STAGE_CASES FOUR_CASES(0) FOUR_CASES(4) FOUR_CASES(8) FOUR_CASES(12) /* as many as the host keeps */
#else
#define STAGE_CASES
#endif

INLINE void sum_slopes(const Realisation *r, int32_t v, Combination combination, lanes *sum)
{
    const int count = combination.of_tableau ? 0 : combination.count;
    switch (combination.of_tableau ? combination.count : -1) {
        STAGE_CASES
    default:
        EACH_MODEL_STATE (i)
            sum[i] = splat(0);
        for (int j = 0; j < count; j++)
            add_slope(r, v, combination.weights[j], j, sum);
    }
}

/* Also leaves the state in the rows of the stage. */
INLINE void combine_rows(const Realisation *r, int32_t v, Combination combination, lanes *y)
{
    sum_slopes(r, v, combination, y);
    EACH_MODEL_STATE (i)
        y[i] = fma_lanes(combination.factor, y[i], *row_at(r, STATE_ROW(i), v));
    store_rows(r, STAGE_ROW(0), v, y);
}

INLINE real *partials_of(const Realisation *r, int sum)
{
    return PART(real, r, PART_PARTIALS) + sum * partials_for(layout_of(r)->padded);
}

/* A stage needs only the totals that it reads and that change. */
typedef enum Purpose { FOR_STAGE, FOR_OUTPUT } Purpose;
TABLE int staged_totals[] = {SHOAL_STAGED_TOTALS};

INLINE int count_totals(Purpose purpose) { return purpose == FOR_STAGE ? SHOAL_N_STAGED_TOTALS : TOTALS; }

INLINE void find_totals(Realisation *r, Purpose purpose, Combination combination, Moment at)
{
    Strands strands[NONEMPTY(TOTALS)];
    real sums[NONEMPTY(TOTALS)];
    EACH_AGENTS(v, r)
    {
        Drives drives;
        lanes y[MODEL_DIM], parts[NONEMPTY(TOTALS)];
        combine_rows(r, v, combination, y);
        load_drives(r, v, at, &drives);
        if (purpose == FOR_STAGE)
            CALL_COUPLED(staged_total, at, y, drives, splat(0), y, parts, parts);
        else
            CALL_COUPLED(total, at, y, drives, splat(0), y, parts, parts);
        EACH_INDEX (k, count_totals(purpose))
            add_to_partials(partials_of(r, k), &strands[k], v, vselect(are_agents(r, v), parts[k], splat(0)));
    }
    finish_sums(&r->team, partials_of(r, 0), layout_of(r)->padded, count_totals(purpose), sums);
    EACH_INDEX (k, count_totals(purpose))
        r->totals[purpose == FOR_STAGE ? staged_totals[k] : k] = sums[k];
}

INLINE void store_published(const Realisation *r, int32_t v, const lanes *values)
{
    EACH_LANE (l) {
        Published published = {{0}};
        EACH_INDEX (k, PUBLISHED)
            published.of[k] = LANE(values[k], l);
        PART(Published, r, PART_PUBLISHED)[v * LANES + l] = published;
    }
}

INLINE void publish(Realisation *r, Purpose purpose, Combination combination, Moment at)
{
    Strands strands[NONEMPTY(LINK_SUMS)];
    EACH_AGENTS(v, r)
    {
        Drives drives;
        lanes y[MODEL_DIM], values[NONEMPTY(PUBLISHED)], parts[NONEMPTY(LINK_SUMS)];
        if (count_totals(purpose))
            load_rows(r, STAGE_ROW(0), v, y);
        else
            combine_rows(r, v, combination, y);
        load_drives(r, v, at, &drives);
        CALL_COUPLED(publish, at, y, drives, splat(0), y, values, values);
        store_published(r, v, values);
        if (!sums_whole(r))
            continue;
        EACH_INDEX (k, LINK_SUMS)
            parts[k] = splat(0);
        add_link(at, values, values, splat(1), are_agents(r, v), parts);
        EACH_INDEX (k, LINK_SUMS)
            add_to_partials(partials_of(r, TOTALS + k), &strands[k], v, parts[k]);
    }
    if (sums_whole(r))
        finish_sums(&r->team, partials_of(r, TOTALS), layout_of(r)->padded, LINK_SUMS, r->whole);
    else
        wait_for_team(&r->team);
}

INLINE void prepare_field(Realisation *r, Purpose purpose, Combination combination, Moment at)
{
    if (count_totals(purpose))
        find_totals(r, purpose, combination, at);
    if (LINK_SUMS || !count_totals(purpose))
        publish(r, purpose, combination, at);
}

/* Some agents of one vector, with all that the model reads. */
typedef struct Agents {
    int32_t v;
    mask wanted;
    lanes y[MODEL_DIM];
    Drives drives;
} Agents;

/* After prepare_field(), each task gives some agents. The team must wait again when all are done. */
INLINE void take_agents(const Realisation *r, int32_t task, Moment at, Agents *agents)
{
    lanes sums[NONEMPTY(LINK_SUMS)], own[NONEMPTY(PUBLISHED)], coupling[NONEMPTY(COUPLED)];
    const Summed summed = sum_links(r, task, at, sums);
    int32_t indices[LANES];
    agents->v = summed.v;
    agents->wanted = summed.wanted;
    EACH_LANE (l)
        indices[l] = summed.v * LANES + l;
    load_rows(r, STAGE_ROW(0), summed.v, agents->y);
    load_drives(r, summed.v, at, &agents->drives);
    load_published(r, indices, own);
    CALL_COUPLED(coupling, at, agents->y, agents->drives, splat(0), sums, own, coupling);
    EACH_INDEX (k, COUPLED)
        agents->drives.f[COUPLED_INPUT + k] = vselect(summed.linked, coupling[k], splat(0));
}

INLINE void store_slope(const Realisation *r, const Agents *agents, int stage, const lanes *slope)
{
    EACH_MODEL_STATE (i) {
        lanes *place = row_at(r, SLOPE_ROW(stage, i), agents->v);
        if (LANES > 1)
            *place = vselect(agents->wanted, slope[i], *place);
        else if (LANE(agents->wanted, 0))
            *place = slope[i];
    }
}

#endif
