#include "reference/constraints.h"

#include <sundials/sundials_dense.h>

enum { MOST_ITERATIONS = 100, MOST_HALVINGS = 30 };

struct Constraints {
    sunindextype count, *pivots;
    int64_t states[SHOAL_MAX_STATES]; /* the algebraic ones */
    double **columns;                 /* the factors of the Jacobian, which are kept while they serve */
    bool factored;
    double latest[SHOAL_MAX_STATES];
};

void constraints_create(System *system, Arena *arena)
{
    const Study *study = system->study;
    Constraints *c = study->algebraic ? arena_take(arena, 1, sizeof *c) : NULL;
    if (!c)
        return;
    for (int64_t i = 0; i < study->states; i++)
        if (study->algebraic[i])
            c->states[c->count++] = i;
    c->pivots = arena_take(arena, c->count, sizeof *c->pivots);
    c->columns = (double **)arena_take(arena, c->count, sizeof *c->columns);
    for (sunindextype j = 0; j < c->count && !arena->failed; j++)
        c->columns[j] = arena_doubles(arena, c->count);
    system->constraints = arena->failed ? NULL : c;
}

static bool residuals(System *system, double t, const double *y, double *g)
{
    const Constraints *c = system->constraints;
    double slope[SHOAL_MAX_STATES];
    bool finite = true;
    system_slope(system, t, y, slope);
    for (sunindextype j = 0; j < c->count; j++) {
        g[j] = slope[c->states[j]];
        finite = finite && isfinite(g[j]);
    }
    return finite;
}

/* An increment that the other terms of every constraint swallow is tried again, larger. */
static bool take_column(System *system, double t, double *y, const double *g, sunindextype j)
{
    const Constraints *c = system->constraints;
    const int64_t i = c->states[j];
    const double value = y[i];
    const double increment = fmax(sqrt(DBL_EPSILON) * fabs(value), system->trajectory->atol[i]);
    double *column = c->columns[j];
    bool moved = false;
    for (int trial = 0; trial < 8 && !moved; trial++) {
        y[i] = value + increment * pow(1e4, trial);
        const bool finite = residuals(system, t, y, column);
        for (sunindextype k = 0; k < c->count; k++) {
            column[k] = (column[k] - g[k]) / (y[i] - value);
            moved = moved || (finite && column[k] != 0);
        }
    }
    y[i] = value;
    return moved;
}

static bool factor(System *system, double t, double *y, const double *g)
{
    Constraints *c = system->constraints;
    c->factored = true;
    for (sunindextype j = 0; j < c->count && c->factored; j++)
        c->factored = take_column(system, t, y, g, j);
    c->factored = c->factored && SUNDlsMat_denseGETRF(c->columns, c->count, c->count, c->pivots) == 0;
    return c->factored;
}

/* Newton's correction for the residuals `g`, and its size in the run's tolerances at `y`. */
static double correction(const System *system, const double *y, const double *g, double *step)
{
    const Constraints *c = system->constraints;
    const SampledTrajectory *trajectory = system->trajectory;
    double size = 0;
    copy(step, g, c->count);
    SUNDlsMat_denseGETRS(c->columns, c->count, c->pivots, step);
    for (sunindextype j = 0; j < c->count; j++)
        size = fmax(size, fabs(step[j]) /
                              (trajectory->atol[c->states[j]] + trajectory->rtol * fabs(y[c->states[j]])));
    return size;
}

/* Moves `y` by as much of the step as makes the next correction smaller, and updates `g`. Returns the size of
 * that correction; infinite, with nothing moved, if no part of the step helps. */
static double take_step(System *system, double t, double *y, double *g, const double *step, double size,
                        int halvings)
{
    const Constraints *c = system->constraints;
    double moved[SHOAL_MAX_STATES], there[SHOAL_MAX_STATES], next[SHOAL_MAX_STATES];
    copy(moved, y, system->study->states);
    for (int k = 0; k <= halvings; k++) {
        for (sunindextype j = 0; j < c->count; j++)
            moved[c->states[j]] = y[c->states[j]] - ldexp(step[j], -k);
        const double rest =
            residuals(system, t, moved, there) ? correction(system, y, there, next) : INFINITY;
        if (rest < size) {
            copy(y, moved, system->study->states);
            copy(g, there, c->count);
            return rest;
        }
    }
    return INFINITY;
}

/* Iterates until the correction is at the rounding error, or no longer shrinks and is within the tolerance.
 */
static bool converge(System *system, double t, double *y)
{
    Constraints *c = system->constraints;
    const double rounding = 4 * DBL_EPSILON / system->trajectory->rtol;
    double g[SHOAL_MAX_STATES], step[SHOAL_MAX_STATES];
    if (!residuals(system, t, y, g))
        return false;
    for (int iteration = 0; iteration < MOST_ITERATIONS; iteration++) {
        const bool fresh = !c->factored;
        if (fresh && !factor(system, t, y, g))
            return false;
        const double size = correction(system, y, g, step);
        if (size <= rounding)
            return true;
        const double rest = take_step(system, t, y, g, step, size, fresh && size > 1 ? MOST_HALVINGS : 0);
        if (rest < size / 8)
            continue;
        if (size < REFERENCE_SHARE || (fresh && isinf(rest)))
            return size <= 1;
        c->factored = false;
    }
    return false;
}

void constraints_solve(System *system, double t, double *y)
{
    Constraints *c = system->constraints;
    if (!c)
        return;
    const bool solved = converge(system, t, y);
    for (sunindextype j = 0; j < c->count; j++)
        if (solved)
            c->latest[j] = y[c->states[j]];
        else
            y[c->states[j]] = NAN;
}

void constraints_recall(const System *system, double *y)
{
    const Constraints *c = system->constraints;
    for (sunindextype j = 0; c && j < c->count; j++)
        y[c->states[j]] = c->latest[j];
}
