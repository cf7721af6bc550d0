/* Dense linear systems, one in each lane, by LU factors with partial pivoting. */
#ifndef SHOAL_LINEAR_LU_H
#define SHOAL_LINEAR_LU_H

#include "state/system.h"

/* A small matrix lives in registers, which cannot be indexed: its loops are unrolled and its rows are
 * exchanged by selects. A large one lives in memory, and its loops are compiled once. */
#define SMALL_MATRIX (MODEL_DIM <= 8)
#if SMALL_MATRIX
#define EACH_BETWEEN(i, first, end)                                                                          \
    EACH_INDEX (i, MODEL_DIM)                                                                                \
        if ((i) >= (first) && (i) < (end))
#define EACH_ROW(i) EACH_INDEX (i, MODEL_DIM)
#define PER_MATRIX PER_MODEL
#else
#define EACH_BETWEEN(i, first, end) for (int i = (first); (i) < (end); (i)++)
#define EACH_ROW(i)                                                                                          \
    ROLLED                                                                                                   \
    EACH_BETWEEN (i, 0, MODEL_DIM)
#define PER_MATRIX OUTLINED
#endif

typedef struct Matrix {
    lanes at[MODEL_DIM]
            [MODEL_DIM]; /* as factors: L below the diagonal, U above it, and the reciprocal pivots on it */
    lanes h_dfdt[MODEL_DIM];
    mask time_dependent;    /* h_dfdt is not zero */
    ints pivots[MODEL_DIM]; /* row k changed places with this one */
    mask permuted;
} Matrix;

/* Whether work can be skipped. Unlike any_lane(), it does not ask the rest of a warp. */
INLINE int is_needed(mask m) { return ON_GPU ? LANE(m, 0) != 0 : any_lane(m); }

/* Exchanges items k and `other` of an array whose items are `spacing` apart. */
INLINE void exchange_items(lanes *items, int64_t spacing, int k, ints other)
{
#if SMALL_MATRIX
    EACH_BETWEEN (i, k + 1, MODEL_DIM) {
        const mask chosen = other == splat_int(i);
        const lanes item = items[i * spacing];
        items[i * spacing] = vselect(chosen, items[k * spacing], item);
        items[k * spacing] = vselect(chosen, item, items[k * spacing]);
    }
#else
    EACH_LANE_IN (l, other != splat_int(k)) {
        const real item = LANE(items[LANE(other, l) * spacing], l);
        LANE(items[LANE(other, l) * spacing], l) = LANE(items[k * spacing], l);
        LANE(items[k * spacing], l) = item;
    }
#endif
}

INLINE void choose_pivot(Matrix *matrix, int k)
{
    ints row = splat_int(k), largest = log_lanes(matrix->at[k][k]);
    EACH_BETWEEN (i, k + 1, MODEL_DIM) {
        const ints size = log_lanes(matrix->at[i][k]);
        row = vselect_int(size > largest, splat_int(i), row);
        largest = vmax_int(size, largest);
    }
    matrix->pivots[k] = row;
    matrix->permuted |= row != splat_int(k);
    if (is_needed(row != splat_int(k))) {
        EACH_ROW (j)
            exchange_items((lanes *)matrix->at + j, MODEL_DIM, k, row);
    }
}

/* Large Jacobians are mostly zeros, so their rows are often spared. */
INLINE void eliminate(Matrix *matrix, int i, int k)
{
    const lanes multiplier = matrix->at[i][k] * matrix->at[k][k];
    const mask touched = all_or_none(SMALL_MATRIX) | (multiplier != splat(0));
    matrix->at[i][k] = multiplier;
    if (is_needed(touched)) {
        EACH_BETWEEN (j, k + 1, MODEL_DIM) {
            const lanes entry = matrix->at[i][j];
            matrix->at[i][j] = vselect(touched, fma_lanes(-multiplier, matrix->at[k][j], entry), entry);
        }
    }
}

/* If the matrix is singular or not finite, no solution with its factors is finite. */
PER_MATRIX void factor_matrix(Matrix *matrix)
{
    matrix->permuted = all_or_none(0);
    EACH_ROW (k) {
        choose_pivot(matrix, k);
        /* An infinite pivot stays, since its reciprocal would pass for an answer. */
        const lanes pivot = matrix->at[k][k];
        matrix->at[k][k] = vselect(log_lanes(pivot) < splat_int(LOG_OF_INFINITY), splat(1) / pivot, pivot);
        EACH_BETWEEN (i, k + 1, MODEL_DIM)
            eliminate(matrix, i, k);
    }
}

/* Replaces the right-hand side `x` by the solution. */
PER_MATRIX void solve_factored(const Matrix *factors, lanes *x)
{
    if (is_needed(factors->permuted)) {
        EACH_ROW (k)
            exchange_items(x, 1, k, factors->pivots[k]);
    }
    EACH_ROW (i) {
        lanes sum = x[i];
        EACH_BETWEEN (j, 0, i)
            sum = fma_lanes(-factors->at[i][j], x[j], sum);
        x[i] = sum;
    }
    /* Each sum takes the newest unknown last, so that rows overlap in the pipeline. */
    EACH_ROW (up) {
        const int i = MODEL_DIM - 1 - up;
        lanes sum = x[i];
        EACH_BETWEEN (back, 0, up)
            sum = fma_lanes(-factors->at[i][MODEL_DIM - 1 - back], x[MODEL_DIM - 1 - back], sum);
        x[i] = sum * factors->at[i][i];
    }
}

#endif
