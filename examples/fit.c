/* Fits the three rates of Robertson's stiff reactions to noisy measurements, by Levenberg-Marquardt from
 * 1,000 starts. Each round is one run, whose trajectories try the next step of each start, and bring back
 * their misfits and exact derivatives. The unknowns are the logarithms of the rates. */
#include <math.h>
#include <shoal/random.h>
#include <shoal/shoal.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { RATES = 3, SPECIES = 3, TIMES = 17, ROWS = SPECIES * TIMES, STARTS = 1000, MOST_ROUNDS = 100 };

static const char *const NAMES[RATES] = {"k1", "k2", "k3"};
static const double TRUTH[RATES] = {0.04, 3e7, 1e4};

/* A point, with the normal equations of the least-squares problem there. */
typedef struct Point {
    double x[RATES], misfit;
    double matrix[RATES][RATES], gradient[RATES];
} Point;

typedef struct Start {
    Point best, trial;
    double damping;
    bool done;
} Start;

static shoal_observation data[ROWS];
static Start starts[STARTS];

static void check(shoal_code code)
{
    if (code != SHOAL_OK) {
        fprintf(stderr, "%s\n", shoal_error_message());
        exit(1);
    }
}

static const double *array(const shoal_results *results, const char *path)
{
    return shoal_results_find(results, path)->data;
}

/* Simulates the true rates from t = 0.001 to 100,000, and adds noise of 2% of each species' peak. */
static void measure(shoal_solver *solver, shoal_random *rng)
{
    const char *const species[SPECIES] = {"y1", "y2", "y3"};
    const double peaks[SPECIES] = {1, 3.6e-5, 1};
    for (int i = 0; i < ROWS; i++) {
        const int time = i / SPECIES;
        data[i] = (shoal_observation){.name = species[i % SPECIES],
                                      .time = pow(10, time / 2.0 - 3),
                                      .sigma = 0.02 * peaks[i % SPECIES]};
    }
    for (int j = 0; j < RATES; j++)
        check(shoal_solver_set_column(solver, NAMES[j], &TRUTH[j], 1));
    const shoal_results *results = NULL;
    check(shoal_solver_set_observations(solver, data, ROWS));
    check(shoal_solver_run(solver, &results));
    for (int i = 0; i < ROWS; i++)
        data[i].value = array(results, "/observed/value")[i] + data[i].sigma * shoal_random_normal_f64(rng);
    check(shoal_solver_set_observations(solver, data, ROWS));
}

/* Runs the trial point of each start, and fills in the rest of it. A failure has a misfit of NaN. */
static void evaluate(shoal_solver *solver, Start *const *active, int count)
{
    for (int j = 0; j < RATES; j++) {
        double column[STARTS];
        for (int s = 0; s < count; s++)
            column[s] = exp(active[s]->trial.x[j]);
        check(shoal_solver_set_column(solver, NAMES[j], column, count));
    }
    const shoal_results *results = NULL;
    check(shoal_solver_run(solver, &results));
    const double *values = array(results, "/observed/value"), *misfits = array(results, "/misfit");
    const double *slopes[RATES] = {array(results, "/sensitivity/k1/observed"),
                                   array(results, "/sensitivity/k2/observed"),
                                   array(results, "/sensitivity/k3/observed")};
    for (int s = 0; s < count; s++) {
        Point *point = &active[s]->trial;
        *point = (Point){{point->x[0], point->x[1], point->x[2]}, .misfit = misfits[s]};
        const double rates[RATES] = {exp(point->x[0]), exp(point->x[1]), exp(point->x[2])};
        for (int i = 0; i < ROWS; i++) {
            double row[RATES];
            for (int j = 0; j < RATES; j++)
                row[j] = rates[j] * slopes[j][s * ROWS + i] / data[i].sigma;
            for (int j = 0; j < RATES; j++) {
                point->gradient[j] += row[j] * (values[s * ROWS + i] - data[i].value) / data[i].sigma;
                for (int k = 0; k < RATES; k++)
                    point->matrix[j][k] += row[j] * row[k];
            }
        }
    }
}

/* Solves (matrix + damping I) x = b in place. The matrix is positive definite, so it needs no pivoting. */
static void solve(Point point, double damping, double *b)
{
    for (int j = 0; j < RATES; j++)
        point.matrix[j][j] += damping;
    for (int j = 0; j < RATES; j++) {
        for (int i = 0; i < RATES; i++) {
            const double factor = i == j ? 0 : point.matrix[i][j] / point.matrix[j][j];
            for (int k = j; k < RATES; k++)
                point.matrix[i][k] -= factor * point.matrix[j][k];
            b[i] -= factor * b[j];
        }
    }
    for (int j = 0; j < RATES; j++)
        b[j] /= point.matrix[j][j];
}

/* Keeps the trial if it is better, and proposes the next. No step changes a rate by more than e times. */
static void advance(Start *start)
{
    const bool better = start->trial.misfit < start->best.misfit;
    if (better)
        start->best = start->trial;
    start->damping = better ? start->damping / 3 : start->damping * 10;
    double step[RATES], longest = 0;
    for (int j = 0; j < RATES; j++)
        step[j] = -start->best.gradient[j];
    solve(start->best, start->damping, step);
    for (int j = 0; j < RATES; j++)
        longest = fmax(longest, fabs(step[j]));
    for (int j = 0; j < RATES; j++)
        start->trial.x[j] = start->best.x[j] + step[j] / fmax(longest, 1);
    start->done = longest < 1e-4;
}

/* Returns the number of rounds. Starts that are done leave the ensemble. */
static int fit(shoal_solver *solver)
{
    for (int round = 0;; round++) {
        Start *active[STARTS];
        int count = 0;
        for (int s = 0; s < STARTS; s++)
            if (!starts[s].done)
                active[count++] = &starts[s];
        if (count == 0 || round == MOST_ROUNDS)
            return round;
        evaluate(solver, active, count);
        for (int s = 0; s < count; s++)
            advance(active[s]);
    }
}

/* Whether most starts agree, and the best has each true rate within four standard errors. */
static bool report(void)
{
    const Point *best = &starts[0].best;
    for (int s = 0; s < STARTS; s++)
        best = starts[s].best.misfit < best->misfit ? &starts[s].best : best;
    int agreeing = 0;
    for (int s = 0; s < STARTS; s++)
        agreeing += starts[s].best.misfit < best->misfit + 0.01;
    printf("%d of %d starts reach the least misfit, %.1f for %d measurements\n", agreeing, STARTS,
           best->misfit, ROWS);
    bool recovered = agreeing > STARTS / 2;
    for (int j = 0; j < RATES; j++) {
        double covariances[RATES] = {0};
        covariances[j] = 1;
        solve(*best, 0, covariances);
        const double error = sqrt(covariances[j]);
        printf("%s = %.4g +- %.1f%%; the truth is %g\n", NAMES[j], exp(best->x[j]), 100 * error, TRUTH[j]);
        recovered = recovered && error < 0.1 && fabs(best->x[j] - log(TRUTH[j])) < 4 * error;
    }
    return recovered;
}

static double seconds(void)
{
    struct timespec now;
    (void)timespec_get(&now, TIME_UTC);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

int main(void)
{
    const double began = seconds();
    shoal_random rng = shoal_random_open((shoal_stream){1, 0, 0}, SHOAL_FOR_SAMPLE, 0);
    shoal_model *model = NULL;
    shoal_solver *solver = NULL;
    check(shoal_model_load("robertson", NULL, &model));
    check(shoal_solver_create(model, &solver));
    check(shoal_solver_set_time(solver, 0, 1e5));
    check(shoal_solver_set_method(solver, "rodas5p"));
    check(shoal_solver_set_tolerances(solver, 1e-6, 1e-10));
    check(shoal_solver_set_sensitivity(solver, "k1,k2,k3"));
    measure(solver, &rng);

    /* The starts fill a box that is four decades wide in each rate, and not centred on the truth. */
    const double corner[RATES] = {1e-3, 1e5, 1e1};
    for (int s = 0; s < STARTS; s++) {
        starts[s] = (Start){.best.misfit = INFINITY, .damping = 100};
        for (int j = 0; j < RATES; j++)
            starts[s].trial.x[j] = log(corner[j]) + log(1e4) * shoal_random_uniform_f64(&rng);
    }
    const double ready = seconds();
    const int rounds = fit(solver);
    printf("%d rounds in %.3f s on %s, after %.3f s to load and compile\n", rounds, seconds() - ready,
           shoal_solver_report(solver)->device.name, ready - began);
    shoal_solver_free(solver);
    shoal_model_free(model);
    return !report();
}
