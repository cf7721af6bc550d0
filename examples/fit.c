/* Recovers an oscillator's damping from measurements. Each round runs a grid of guesses on the same solver,
 * which compiles once, and narrows the grid around the best. */
#include <math.h>
#include <shoal/shoal.h>
#include <stdio.h>

enum { SAVES = 41, GUESSES = 64, ROUNDS = 4 };

/* The guess with the least squared distance from the measurements. */
static double best_guess(const shoal_results *results, const double *measured)
{
    double best = NAN, least = INFINITY;
    for (int64_t i = 0; i < results->count; i++) {
        double misfit = 0;
        for (int k = 0; k < SAVES; k++)
            misfit += pow(results->state[i * SAVES + k] - measured[k], 2);
        if (misfit < least) { /* never true of a failed trajectory, whose saves are NaN */
            least = misfit;
            best = results->inputs[i];
        }
    }
    return best;
}

int main(void)
{
    const double truth = 0.137;
    double measured[SAVES], guess = 0.5, reach = 0.5;
    shoal_model *model = NULL;
    shoal_solver *solver = NULL;
    const shoal_results *results = NULL;
    int failed = shoal_model_load("models/duffing.c", NULL, &model) || shoal_solver_create(model, &solver) ||
                 shoal_solver_set_time(solver, 0, 20) || shoal_solver_set_save_count(solver, SAVES) ||
                 shoal_solver_set_keep(solver, "x") || shoal_solver_set_value(solver, "damping", truth) ||
                 shoal_solver_run(solver, &results);
    for (int k = 0; !failed && k < SAVES; k++)
        measured[k] = round(results->state[k] * 1000) / 1000; /* as if read to three decimals */

    for (int turn = 0; !failed && turn < ROUNDS; turn++) {
        failed =
            shoal_solver_set_sweep(solver, "damping", guess - reach, guess + reach, GUESSES, SHOAL_LINEAR) ||
            shoal_solver_run(solver, &results);
        if (!failed) {
            guess = best_guess(results, measured);
            reach *= 2.0 / (GUESSES - 1);
            printf("damping %.6f, on a grid of %.0e\n", guess, reach);
        }
    }
    if (failed)
        fprintf(stderr, "%s\n", shoal_error_message());
    shoal_solver_free(solver);
    shoal_model_free(model);
    return failed || !(fabs(guess - truth) < 1e-3);
}
