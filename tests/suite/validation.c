/* The validation library through its own header, and a run beside ARKODE's own steps. */
#include "support.h"

#include <arkode/arkode_erkstep.h>
#include <nvector/nvector_serial.h>
#include <shoal/validate.h>
#include <string.h>

#if SUNDIALS_VERSION_MAJOR < 7
#define SUN_COMM_NULL NULL
#endif
#if SUNDIALS_VERSION_MAJOR * 100 + SUNDIALS_VERSION_MINOR >= 701
#define ERK(name) ARKode##name
#else
#define ERK(name) ERKStep##name
#endif

/* The built-in pendulum at its defaults. It depends on time, so the table's nodes count too. */
static int pendulum(sunrealtype t, N_Vector y, N_Vector d, __attribute__((unused)) void *user)
{
    NV_Ith_S(d, 0) = NV_Ith_S(y, 1);
    NV_Ith_S(d, 1) = 0.9 * cos(2.0 / 3 * t) - 0.5 * NV_Ith_S(y, 1) - sin(NV_Ith_S(y, 0));
    return 0;
}

static void arkode_steps(ARKODE_ERKTableID table, double dt, int steps, double *end)
{
    SUNContext context = NULL;
    assert_int_equal(SUNContext_Create(SUN_COMM_NULL, &context), 0);
    N_Vector y = N_VNew_Serial(2, context);
    N_VConst(1, y);
    void *memory = ERKStepCreate(pendulum, 0, y, context);
    assert_int_equal(ERKStepSetTableNum(memory, table), 0);
    assert_int_equal(ERK(SetFixedStep)(memory, dt), 0);
    sunrealtype t = 0;
    for (int step = 0; step < steps; step++)
        assert_int_equal(ERK(Evolve)(memory, dt * (steps + 1), y, &t, ARK_ONE_STEP), 0);
    memcpy(end, NV_DATA_S(y), 2 * sizeof *end);
    ERK(Free)(&memory);
    N_VDestroy(y);
    SUNContext_Free(&context);
}

TEST(fixed_steps_of_rkf45_equal_arkodes_fehlberg_table)
{
    Run run = run_model("pendulum", "--time 0:8 --dt 0.25 --set theta=1 --set omega=1");
    double fehlberg[2], other[2];
    arkode_steps(ARKODE_FEHLBERG_6_4_5, 0.25, 32, fehlberg);
    arkode_steps(ARKODE_CASH_KARP_6_4_5, 0.25, 32, other);
    for (int i = 0; i < 2; i++) {
        assert_near(run.results->state_end[i], fehlberg[i], 1e-14);
        assert_true(fabs(run.results->state_end[i] - other[i]) > 1e-8);
    }
    run_close(&run);
}

static shoal_archive *lorenz_archive(Run *run, const char *name)
{
    shoal_archive *archive = NULL;
    *run = run_open("lorenz", "--sweep rho=0:21:300 --time 0:1 --save 11 --rtol 1e-8 --atol 1e-8");
    assert_ok(shoal_solver_write(run->solver, scratch_path(name), SHOAL_CREATE));
    assert_ok(shoal_archive_open(scratch_path(name), &archive));
    return archive;
}

TEST(an_honest_archive_passes_with_its_worst_cases_in_order)
{
    Run run;
    shoal_archive *archive = lorenz_archive(&run, "honest.h5");
    shoal_validation *v = NULL;
    assert_int_equal(shoal_validate(archive, run.model, NULL, &v), SHOAL_OK);
    assert_int_equal(v->verdict, SHOAL_PASS);
    assert_int_equal(v->trajectories, 300);
    assert_in_range(v->sampled, 100, 104);
    assert_int_equal(v->passed, v->sampled);
    assert_int_equal(v->values, v->sampled * (11 * 3 + 3 + 2));
    assert_int_equal(v->worst_count, SHOAL_VALIDATION_CASES);
    double previous = 1;
    for (int i = 0; i < v->worst_count; i++) {
        const double share = fabs(v->worst[i].archived - v->worst[i].reference) / v->worst[i].allowed;
        assert_true(share > 0 && share <= previous);
        previous = share;
    }
    shoal_validation_free(v);
    shoal_archive_close(archive);
    run_close(&run);
}

static int cancel_at_third(int64_t done, __attribute__((unused)) int64_t total, void *calls)
{
    *(int *)calls = (int)done;
    return done == 3;
}

TEST(errors_name_their_cause_and_leave_no_result)
{
    Run run;
    shoal_archive *archive = lorenz_archive(&run, "errors.h5");
    shoal_validation *v = NULL;
    int calls = 0;
    const shoal_validation_options cancelled = {.progress = cancel_at_third, .user = &calls};
    assert_int_equal(shoal_validate(archive, run.model, &cancelled, &v), SHOAL_CANCELLED);
    assert_int_equal(calls, 3);
    assert_null(v);

    const shoal_validation_options negative = {.sample = -1};
    assert_int_equal(shoal_validate(archive, run.model, &negative, &v), SHOAL_ERROR_USAGE);
    assert_non_null(strstr(shoal_validation_error(), "negative"));
    assert_int_equal(shoal_validate(NULL, run.model, NULL, &v), SHOAL_ERROR_USAGE);

    Run other = run_open("pendulum", "--time 0:1");
    assert_int_not_equal(shoal_validate(archive, other.model, NULL, &v), SHOAL_OK);
    assert_null(v);
    run_close(&other);
    shoal_archive_close(archive);
    run_close(&run);
}
