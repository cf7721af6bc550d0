/* An ensemble Kalman filter with perturbed observations, which tracks the 40 chaotic states of Lorenz's 1996
 * model. Every 0.05, each state is observed with noise of variance 1. The ensemble has 40 members and an
 * inflation of 1.06, for which the published root-mean-square error is 0.22.
 *
 * Trajectory 0 is the truth, and the others are the members. Each cycle is one window of the solver. */
#include <math.h>
#include <shoal/random.h>
#include <shoal/shoal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { STATES = 40, MEMBERS = 40, CYCLES = 5000, SETTLING_CYCLES = 500 };

static const double SPIN_UP = 20, INTERVAL = 0.05, INFLATION = 1.06;

typedef struct Ensemble {
    double truth[STATES], members[MEMBERS][STATES];
} Ensemble;

static void check(shoal_code code)
{
    if (code != SHOAL_OK) {
        fprintf(stderr, "%s\n", shoal_error_message());
        exit(1);
    }
}

static void take_mean(double rows[MEMBERS][STATES], double *mean)
{
    memset(mean, 0, STATES * sizeof *mean);
    for (int m = 0; m < MEMBERS; m++)
        for (int i = 0; i < STATES; i++)
            mean[i] += rows[m][i] / MEMBERS;
}

/* Cholesky's factor of the members' covariance plus that of the observations, in the lower triangle. */
static void factor_covariance(double members[MEMBERS][STATES], double factor[STATES][STATES])
{
    double mean[STATES];
    take_mean(members, mean);
    for (int i = 0; i < STATES; i++) {
        for (int j = 0; j <= i; j++) {
            double sum = i == j;
            for (int m = 0; m < MEMBERS; m++)
                sum += (members[m][i] - mean[i]) * (members[m][j] - mean[j]) / (MEMBERS - 1);
            for (int k = 0; k < j; k++)
                sum -= factor[i][k] * factor[j][k];
            factor[i][j] = i == j ? sqrt(sum) : sum / factor[j][j];
        }
    }
}

static void solve(double factor[STATES][STATES], double *b)
{
    for (int i = 0; i < STATES; i++) {
        for (int k = 0; k < i; k++)
            b[i] -= factor[i][k] * b[k];
        b[i] /= factor[i][i];
    }
    for (int i = STATES - 1; i >= 0; i--) {
        for (int k = i + 1; k < STATES; k++)
            b[i] -= factor[k][i] * b[k];
        b[i] /= factor[i][i];
    }
}

/* Each member x gets its own noisy copy y of the observation. With the covariance P, the gain is P (P +
 * I)^-1, so x moves to y - (P + I)^-1 (y - x). The noises are centred, so that they leave the mean alone. */
static void assimilate(double members[MEMBERS][STATES], const double *observed, shoal_random *rng)
{
    double factor[STATES][STATES], noises[MEMBERS][STATES], centre[STATES];
    factor_covariance(members, factor);
    for (int m = 0; m < MEMBERS; m++)
        for (int i = 0; i < STATES; i++)
            noises[m][i] = shoal_random_normal_f64(rng);
    take_mean(noises, centre);
    for (int m = 0; m < MEMBERS; m++) {
        double y[STATES], gap[STATES];
        for (int i = 0; i < STATES; i++) {
            y[i] = observed[i] + noises[m][i] - centre[i];
            gap[i] = y[i] - members[m][i];
        }
        solve(factor, gap);
        for (int i = 0; i < STATES; i++)
            members[m][i] = y[i] - gap[i];
    }
}

/* Observes the truth, corrects and inflates the members, and returns the RMS error of their mean. */
static double analyse(Ensemble *ensemble, uint32_t cycle)
{
    shoal_random rng = shoal_random_open((shoal_stream){1, 0, cycle}, SHOAL_FOR_SAMPLE, 0);
    double observed[STATES], mean[STATES], squares = 0;
    for (int i = 0; i < STATES; i++)
        observed[i] = ensemble->truth[i] + shoal_random_normal_f64(&rng);
    assimilate(ensemble->members, observed, &rng);
    take_mean(ensemble->members, mean);
    for (int i = 0; i < STATES; i++) {
        for (int m = 0; m < MEMBERS; m++)
            ensemble->members[m][i] = mean[i] + INFLATION * (ensemble->members[m][i] - mean[i]);
        squares += (mean[i] - ensemble->truth[i]) * (mean[i] - ensemble->truth[i]);
    }
    return sqrt(squares / STATES);
}

static void forecast(shoal_solver *solver, double until, Ensemble *ensemble)
{
    const shoal_results *results = NULL;
    check(shoal_solver_advance(solver, until, &results));
    memcpy(ensemble, results->state_end, sizeof *ensemble);
}

int main(void)
{
    shoal_model *model = NULL;
    shoal_solver *solver = NULL;
    check(shoal_model_load("lorenz96", (const char *const[]){"N=40", NULL}, &model));
    check(shoal_solver_create(model, &solver));
    check(shoal_solver_set_time(solver, 0, SPIN_UP + CYCLES * INTERVAL));
    check(shoal_solver_set_method(solver, "rk4"));
    check(shoal_solver_set_dt(solver, INTERVAL));
    check(shoal_solver_set_repeats(solver, 1 + MEMBERS));

    /* All reach the attractor on one path, from which the members are then scattered. */
    Ensemble ensemble;
    forecast(solver, SPIN_UP, &ensemble);
    shoal_random rng = shoal_random_open((shoal_stream){1, 0, 0}, SHOAL_FOR_SAMPLE, 0);
    for (int m = 0; m < MEMBERS; m++)
        for (int i = 0; i < STATES; i++)
            ensemble.members[m][i] += shoal_random_normal_f64(&rng);

    double error = 0;
    for (uint32_t cycle = 1; cycle <= CYCLES; cycle++) {
        check(shoal_solver_set_states(solver, (const double *)&ensemble, sizeof ensemble / sizeof(double)));
        forecast(solver, SPIN_UP + cycle * INTERVAL, &ensemble);
        const double present = analyse(&ensemble, cycle);
        error += cycle > SETTLING_CYCLES ? present / (CYCLES - SETTLING_CYCLES) : 0;
    }
    printf("the mean RMS error over %d cycles is %.3f, on %s\n", CYCLES - SETTLING_CYCLES, error,
           shoal_solver_report(solver)->device.name);
    shoal_solver_free(solver);
    shoal_model_free(model);
    return !(fabs(error - 0.22) < 0.01);
}
