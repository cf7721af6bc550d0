#include "reference/differences.h"

enum { MOST_TRIALS = 4 };

bool solve_shifted(Study *study, const SampledTrajectory *trajectory, const Scheme *scheme, int64_t slot,
                   double change, double *row)
{
    SampledTrajectory shifted;
    Solution solution = {.values = row, .checkpoints = row + study->layout.size};
    const bool solved = trajectory_shift(study, trajectory, slot, change, &shifted) &&
                        solve(study, &shifted, scheme, &solution);
    arena_free(&shifted.arena);
    return solved;
}

/* The most that the shift moves the path, as a share of the magnitudes. A jump next to a checkpoint moves it
 * on one side only. */
static double largest_move(const Study *study, const Differences *differences, const double *magnitudes)
{
    double *const *rows = differences->rows + UNSHIFTED, largest = 0;
    for (int64_t i = study->layout.size; i < study->layout.extended; i++) {
        const double move = fmin(fabs(rows[1][i] - rows[0][i]), fabs(rows[-1][i] - rows[0][i]));
        const double magnitude = magnitudes[(i - study->layout.size) % study->components];
        largest = fmax(largest, magnitude > 0 ? move / magnitude : 0);
    }
    return largest;
}

static bool solve_pair(Study *study, const SampledTrajectory *trajectory, const Scheme *scheme, int64_t slot,
                       int multiple, Differences *differences)
{
    const double change = multiple * differences->shift;
    return solve_shifted(study, trajectory, scheme, slot, change, differences->rows[UNSHIFTED + multiple]) &&
           solve_shifted(study, trajectory, scheme, slot, -change, differences->rows[UNSHIFTED - multiple]);
}

bool differences_take(Study *study, const SampledTrajectory *trajectory, const Scheme *scheme, int64_t slot,
                      const double *magnitudes, bool may_grow, Differences *differences)
{
    for (int trial = 1;; trial++) {
        /* With a power of two, the shifted value is exact but for a carry. */
        differences->shift = exp2(floor(log2(differences->shift)));
        if (!solve_pair(study, trajectory, scheme, slot, 1, differences))
            return false;
        const double ratio = largest_move(study, differences, magnitudes) / DIFFERENCE_SHARE;
        if (trial == MOST_TRIALS || ratio == 0 || (ratio < 8 && (!may_grow || ratio > 1.0 / 8)))
            return solve_pair(study, trajectory, scheme, slot, 2, differences);
        differences->shift /= fmin(fmax(ratio, SLIGHT * SLIGHT), 1 / SLIGHT);
    }
}

static double across(const Differences *differences, int64_t index, int multiple)
{
    double *const *rows = differences->rows + UNSHIFTED;
    return (rows[multiple][index] - rows[-multiple][index]) / (2 * multiple * differences->shift);
}

double central_difference(const Differences *differences, int64_t index)
{
    const double near = across(differences, index, 1);
    return near + (near - across(differences, index, 2)) / 3;
}

/* Each formula's uncertainty is its distance from the one of the next lower order. */
static Derivative one_sided(const double *f, int side, double shift)
{
    const double near = side * (f[side] - f[0]) / shift,
                 far = side * (f[(ptrdiff_t)2 * side] - f[0]) / (2 * shift);
    return (Derivative){2 * near - far, fabs(near - far)};
}

Derivative derivative_at(const Differences *differences, int64_t index, double hint)
{
    double values[SHIFTS];
    for (int k = 0; k < SHIFTS; k++)
        values[k] = differences->rows[k][index];
    const double *f = values + UNSHIFTED, shift = differences->shift;
    const Derivative ahead = one_sided(f, 1, shift), behind = one_sided(f, -1, shift);
    if (fabs(ahead.value - behind.value) <= 4 * fmin(ahead.uncertainty, behind.uncertainty)) {
        const double gap = fabs(across(differences, index, 1) - across(differences, index, 2));
        return (Derivative){central_difference(differences, index),
                            gap + fabs(ahead.value - behind.value) / 4};
    }
    hint = isnan(hint) ? 0 : hint;
    return isnan(behind.value) || fabs(ahead.value - hint) < fabs(behind.value - hint) ? ahead : behind;
}
