/* All three Lyapunov exponents of Lorenz's system, with no tangent equations. The sensitivities to the
 * initial state are the Jacobian of the flow. Each run covers a short window, after which that matrix moves
 * three directions, and Gram-Schmidt makes them orthonormal again. The exponents are their mean rates of
 * growth. */
#include <math.h>
#include <shoal/shoal.h>
#include <stdio.h>

enum { DIM = 3, POINTS = 4, TRANSIENT = 40, WINDOWS = 2000 };
static const double WINDOW = 0.5, RHO[POINTS] = {0.5, 14, 28, 160};
static const char *const STATES[DIM] = {"x", "y", "z"};
static const char *const COLUMNS[DIM] = {"/sensitivity/x/state_end", "/sensitivity/y/state_end",
                                         "/sensitivity/z/state_end"};

static double states[DIM][POINTS], directions[POINTS][DIM][DIM], exponents[POINTS][DIM];

static double dot(const double *a, const double *b) { return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]; }

/* Moves direction k of a point through the window, and returns the logarithm of its growth. */
static double carry(const shoal_results *results, int point, int k)
{
    double moved[DIM] = {0};
    for (int j = 0; j < DIM; j++) {
        const double *column = shoal_results_find(results, COLUMNS[j])->data;
        for (int i = 0; i < DIM; i++)
            moved[i] += column[point * DIM + i] * directions[point][k][j];
    }
    for (int earlier = 0; earlier < k; earlier++) {
        const double overlap = dot(moved, directions[point][earlier]);
        for (int i = 0; i < DIM; i++)
            moved[i] -= overlap * directions[point][earlier][i];
    }
    const double length = sqrt(dot(moved, moved));
    for (int i = 0; i < DIM; i++)
        directions[point][k][i] = moved[i] / length;
    return log(length);
}

static int run_window(shoal_solver *solver, bool counts)
{
    const shoal_results *results = NULL;
    for (int i = 0; i < DIM; i++)
        if (shoal_solver_set_column(solver, STATES[i], states[i], POINTS))
            return 1;
    if (shoal_solver_run(solver, &results))
        return 1;
    for (int point = 0; point < POINTS; point++) {
        for (int k = 0; k < DIM; k++) {
            const double growth = carry(results, point, k);
            exponents[point][k] += counts ? growth / (WINDOWS * WINDOW) : 0;
            states[k][point] = results->state_end[point * DIM + k];
        }
    }
    return 0;
}

int main(void)
{
    for (int point = 0; point < POINTS; point++)
        for (int k = 0; k < DIM; k++)
            states[k][point] = directions[point][k][k] = 1;
    shoal_model *model = NULL;
    shoal_solver *solver = NULL;
    int failed =
        shoal_model_load("lorenz", NULL, &model) || shoal_solver_create(model, &solver) ||
        shoal_solver_set_column(solver, "rho", RHO, POINTS) || shoal_solver_set_time(solver, 0, WINDOW) ||
        shoal_solver_set_tolerances(solver, 1e-9, 1e-9) || shoal_solver_set_sensitivity(solver, "x,y,z");
    for (int window = -TRANSIENT; !failed && window < WINDOWS; window++)
        failed = run_window(solver, window >= 0);
    if (failed)
        fprintf(stderr, "%s\n", shoal_error_message());
    shoal_solver_free(solver);
    shoal_model_free(model);

    /* The exponents add up to the divergence, -(sigma + 1 + beta). At rho = 28 the largest is 0.906. */
    bool right = !failed && fabs(exponents[2][0] - 0.906) < 0.03;
    for (int point = 0; !failed && point < POINTS; point++) {
        const double *found = exponents[point];
        printf("rho %5.1f: %8.3f %8.3f %8.3f\n", RHO[point], found[0], found[1], found[2]);
        right = right && fabs(found[0] + found[1] + found[2] + 10 + 1 + 8.0 / 3) < 1e-3;
    }
    return !right;
}
