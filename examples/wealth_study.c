/* How inequality grows in a yard-sale economy on scale-free networks, where each agent has its own risk.
 *
 * usage: wealth_study [NETWORKS SWEEPS]      The full study is 4096 networks and 10000 sweeps. */
#include <math.h>
#include <shoal/shoal.h>
#include <stdio.h>
#include <stdlib.h>

enum { SAVES = 21 };

static void check(shoal_code code)
{
    if (code != SHOAL_OK) {
        (void)fprintf(stderr, "%s\n", shoal_error_message());
        exit(1);
    }
}

int main(int argc, char **argv)
{
    const int64_t networks = argc > 2 ? strtoll(argv[1], NULL, 10) : 16;
    const double sweeps = argc > 2 ? strtod(argv[2], NULL) : 200;
    const shoal_network network = {.kind = SHOAL_NETWORK_BA, .agents = 1000, .degree = 2};
    shoal_model *model = NULL;
    shoal_solver *solver = NULL;
    const shoal_results *results = NULL;

    check(shoal_model_load("yard_sale", NULL, &model));
    check(shoal_solver_create(model, &solver));
    check(shoal_solver_set_network(solver, &network));
    check(shoal_solver_set_repeats(solver, networks));
    check(shoal_solver_set_agent_sample(solver, "risk", SHOAL_UNIFORM, 0, 1));
    check(shoal_solver_set_time(solver, 0, sweeps));
    check(shoal_solver_set_exchange_every(solver, 1));
    check(shoal_solver_set_save_count(solver, SAVES));
    check(shoal_solver_set_population(solver, "w", SHOAL_GINI));
    check(shoal_solver_set_keep(solver, "none"));
    check(shoal_solver_set_stats(solver, true));
    check(shoal_solver_run(solver, &results));

    const double *mean = shoal_results_find(results, "/stats/w_gini_mean")->data;
    const double *variance = shoal_results_find(results, "/stats/w_gini_variance")->data;
    printf("%8s %10s %10s\n", "sweeps", "mean Gini", "std. error");
    for (int save = 0; save < SAVES; save++)
        printf("%8g %10.4f %10.4f\n", sweeps * save / (SAVES - 1), mean[save],
               sqrt(variance[save] / (double)networks));
    shoal_solver_free(solver);
    shoal_model_free(model);
    return 0;
}
