/* with_shoal.c: the same five birth rates, all at once. */
#include <shoal/shoal.h>
#include <stdio.h>

int main(void)
{
    const double times[] = {1, 2, 3, 4};
    shoal_model *model = NULL;
    shoal_solver *solver = NULL;
    const shoal_results *results = NULL;
    int failed = shoal_model_load("predators.c", NULL, &model) || shoal_solver_create(model, &solver) ||
                 shoal_solver_set_sweep(solver, "birth", 1, 2, 5, SHOAL_LINEAR) ||
                 shoal_solver_set_time(solver, 0, 4) || shoal_solver_set_save_times(solver, times, 4) ||
                 shoal_solver_set_tolerances(solver, 1e-10, 1e-12) || shoal_solver_run(solver, &results);
    if (failed)
        fprintf(stderr, "%s\n", shoal_error_message());
    for (int64_t i = 0; !failed && i < results->count; i++) {
        failed = results->status[i] != SHOAL_SUCCESS;
        for (int k = 0; k < 4; k++) {
            const double *y = results->state + (i * 4 + k) * 2;
            printf("%g %g %.12g %.12g\n", results->inputs[i], times[k], y[0], y[1]);
        }
    }
    shoal_solver_free(solver);
    shoal_model_free(model);
    return failed;
}
