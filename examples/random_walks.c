/* How long a random walk takes to leave the unit disc. From a distance r, the mean is (1 - r^2) / 2. Only
 * statistics leave the device, so the number of walks costs no memory. */
#include <math.h>
#include <shoal/shoal.h>
#include <stdio.h>

enum { STARTS = 4, WALKS = 10000 };

/* Returns whether a mean is more than five standard errors from theory. */
static int print_means(const shoal_results *results)
{
    const double *start = shoal_results_find(results, "/stats/inputs")->data;
    const double *mean = shoal_results_find(results, "/stats/t_end_mean")->data;
    const double *variance = shoal_results_find(results, "/stats/t_end_variance")->data;
    int surprising = 0;
    for (int i = 0; i < STARTS; i++) {
        const double exact = (1 - start[i] * start[i]) / 2, error = sqrt(variance[i] / WALKS);
        printf("from %.2f: %.4f +- %.4f; exactly %.4f\n", start[i], mean[i], error, exact);
        surprising |= !(fabs(mean[i] - exact) < 5 * error);
    }
    return surprising;
}

int main(void)
{
    shoal_model *model = NULL;
    shoal_solver *solver = NULL;
    const shoal_results *results = NULL;
    int failed = shoal_model_load("models/walker.c", NULL, &model) || shoal_solver_create(model, &solver) ||
                 shoal_solver_set_sweep(solver, "x", 0, 0.75, STARTS, SHOAL_LINEAR) ||
                 shoal_solver_set_repeats(solver, WALKS) || shoal_solver_set_time(solver, 0, 100) ||
                 shoal_solver_set_dt(solver, 0.002) || shoal_solver_set_keep(solver, "none") ||
                 shoal_solver_set_stats(solver, true) || shoal_solver_run(solver, &results);
    if (failed)
        fprintf(stderr, "%s\n", shoal_error_message());
    else
        failed = print_means(results);
    shoal_solver_free(solver);
    shoal_model_free(model);
    return failed;
}
