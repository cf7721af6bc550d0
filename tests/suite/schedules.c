/* Schedules against the closed form of a linear model, and what may not change their bits. */
#include "support.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define MODEL "dosed.c"

enum { PATIENTS = 1000, ACTIONS = 8, OBSERVATIONS = 6, MOST_REPEATS = 4, STATES = 3 };
static const double T0 = 2, T1 = 14;
static const char *const TARGETS[] = {"gut", "central", "k"};

/* Each patient's rows stand together, unless they are dealt out in turn. */
typedef struct Study {
    char ids[PATIENTS][12];
    double ka[PATIENTS], k[PATIENTS], lag[PATIENTS];
    shoal_action actions[PATIENTS * ACTIONS];
    shoal_observation observations[PATIENTS * OBSERVATIONS];
} Study;

static Study study;

/* Most times are on a coarse grid, so that many coincide with each other and with both ends. */
static double draw_time(uint64_t *seed)
{
    return T0 +
           (T1 - T0) * (test_uniform(seed) < 0.7 ? floor(7 * test_uniform(seed)) / 6 : test_uniform(seed));
}

static shoal_action draw_action(uint64_t *seed)
{
    const double kind = test_uniform(seed);
    shoal_action action = {.target = TARGETS[kind < 0.15 ? 2 : test_uniform(seed) < 0.5]};
    action.time = draw_time(seed) - (test_uniform(seed) < 0.1 ? 3 : 0);
    action.time_param = test_uniform(seed) < 0.15 ? "lag" : NULL;
    action.amount = test_uniform(seed) * (kind < 0.15 ? 0.3 : 100);
    action.set = kind >= 0.15 && kind < 0.25;
    if (!action.set && test_uniform(seed) < 0.5)
        action.duration = test_uniform(seed) < 0.5 ? 2 : 0.01 + 5 * test_uniform(seed);
    if (test_uniform(seed) < 0.3) {
        action.every = test_uniform(seed) < 0.5 ? 2 : 0.5 + 4 * test_uniform(seed);
        action.count = 1 + floor(MOST_REPEATS * test_uniform(seed));
    }
    return action;
}

static void draw_study(uint64_t seed)
{
    for (int p = 0; p < PATIENTS; p++) {
        (void)snprintf(study.ids[p], sizeof study.ids[p], "P%d", 7 * p);
        study.ka[p] = 3 + 2 * test_uniform(&seed) * test_uniform(&seed) + 10 * (p % 2);
        study.k[p] = 0.02 + 0.2 * test_uniform(&seed);
        study.lag[p] = draw_time(&seed);
        for (int i = p * ACTIONS; i < (p + 1) * ACTIONS; i++) {
            study.actions[i] = draw_action(&seed);
            study.actions[i].id = study.ids[p];
        }
        for (int i = p * OBSERVATIONS; i < (p + 1) * OBSERVATIONS; i++) {
            shoal_observation *row = &study.observations[i];
            *row = (shoal_observation){.id = study.ids[p], .name = i % 2 ? "gut" : "conc"};
            row->time = draw_time(&seed);
            row->value = i % 3 ? 10 * test_uniform(&seed) : NAN;
            row->sigma = 0.5 + test_uniform(&seed);
            row->precedes = i % 5 ? 1 + p * ACTIONS + (int)(ACTIONS * test_uniform(&seed)) : 0;
        }
    }
}

static Run open_study(const char *options)
{
    const char *ids[PATIENTS];
    for (int p = 0; p < PATIENTS; p++)
        ids[p] = study.ids[p];
    Run run = run_open(MODEL, "--time %g:%g %s", T0, T1, options);
    assert_ok(shoal_solver_set_schedule(run.solver, study.actions, COUNT(study.actions)));
    assert_ok(shoal_solver_set_observations(run.solver, study.observations, COUNT(study.observations)));
    assert_ok(shoal_solver_set_ids(run.solver, ids, PATIENTS));
    assert_ok(shoal_solver_set_column(run.solver, "ka", study.ka, PATIENTS));
    assert_ok(shoal_solver_set_column(run.solver, "k", study.k, PATIENTS));
    assert_ok(shoal_solver_set_column(run.solver, "lag", study.lag, PATIENTS));
    return run;
}

/* ---- The closed form ---- */

/* The start of an action, its end (`sign` -1), or an observation. */
typedef struct Moment {
    double time, order, sign;
    const shoal_action *action;
    int observation;
} Moment;

static int compare_moments(const void *first, const void *second)
{
    const Moment *a = first, *b = second;
    return a->time != b->time ? (a->time > b->time) - (a->time < b->time)
                              : (a->order > b->order) - (a->order < b->order);
}

static int list_moments(int p, Moment *moments)
{
    int count = 0;
    for (int i = p * ACTIONS; i < (p + 1) * ACTIONS; i++) {
        const shoal_action *action = &study.actions[i];
        for (int k = 0; k < (action->every > 0 ? (int)action->count : 1); k++) {
            const double time = (action->time_param ? study.lag[p] : action->time) + k * action->every;
            moments[count++] = (Moment){time, i + 1, 1, action, -1};
            if (action->duration > 0)
                moments[count++] = (Moment){time + action->duration, i + 1, -1, action, -1};
        }
    }
    for (int i = 0; i < OBSERVATIONS; i++) {
        const shoal_observation *row = &study.observations[p * OBSERVATIONS + i];
        moments[count++] = (Moment){row->time, row->precedes ? (double)row->precedes - 0.5 : 1e9, 0, NULL, i};
    }
    qsort(moments, (size_t)count, sizeof *moments, compare_moments);
    return count;
}

typedef struct Body {
    double t, ka, k, y[2], inflow[2];
} Body;

static void advance(Body *body, double time)
{
    const double h = fmin(time, T1) - body->t;
    if (h <= 0)
        return;
    const double fast = exp(-body->ka * h), slow = exp(-body->k * h);
    const double excess = body->y[0] - body->inflow[0] / body->ka;
    body->y[1] = body->y[1] * slow - (body->inflow[0] + body->inflow[1]) * expm1(-body->k * h) / body->k +
                 body->ka * excess * (slow - fast) / (body->ka - body->k);
    body->y[0] += excess * (fast - 1);
    body->t += h;
}

static void act(Body *body, const Moment *moment)
{
    const shoal_action *action = moment->action;
    const int state = action->target == TARGETS[1];
    if (action->target == TARGETS[2])
        body->k += moment->sign * action->amount;
    else if (action->duration > 0)
        body->inflow[state] += moment->sign * action->amount / action->duration;
    else if (moment->time >= T0)
        body->y[state] = action->amount + (action->set ? 0 : body->y[state]);
}

static Body solve(int p, double *observed)
{
    Moment moments[2 * ACTIONS * MOST_REPEATS + OBSERVATIONS];
    Body body = {T0, study.ka[p], study.k[p], {0, 0}, {0, 0}};
    const int count = list_moments(p, moments);
    for (const Moment *moment = moments; moment < moments + count && moment->time <= T1; moment++) {
        advance(&body, moment->time);
        if (moment->action)
            act(&body, moment);
        else
            observed[moment->observation] = moment->observation % 2 ? body.y[0] : body.y[1] / 20;
    }
    advance(&body, T1);
    return body;
}

static void assert_closed_form(const Run *run, double tolerance)
{
    const double *values = run_array(run, "/observed/value"), *times = run_array(run, "/observed/time");
    const double *misfits = run_array(run, "/misfit");
    for (int p = 0; p < PATIENTS; p++) {
        double observed[OBSERVATIONS] = {0}, misfit = 0;
        const Body body = solve(p, observed);
        assert_int_equal(run->results->status[p], SHOAL_SUCCESS);
        for (int i = 0; i < 2; i++)
            assert_near(run->results->state_end[p * STATES + i], body.y[i],
                        tolerance * (1 + fabs(body.y[i])));
        for (int i = 0; i < OBSERVATIONS; i++) {
            const shoal_observation *row = &study.observations[p * OBSERVATIONS + i];
            assert_near(values[p * OBSERVATIONS + i], observed[i], tolerance * (1 + fabs(observed[i])));
            assert_near(times[p * OBSERVATIONS + i], row->time, 0);
            misfit +=
                isnan(row->value) ? 0 : pow((values[p * OBSERVATIONS + i] - row->value) / row->sigma, 2);
        }
        assert_near(misfits[p], misfit, 1e-12 * misfit);
    }
}

TEST(random_regimens_match_the_closed_form_with_every_adaptive_method)
{
    const shoal_method *method = NULL;
    for (int i = 0; (method = shoal_method_get(i)); i++) {
        if (!method->adaptive || method->family == SHOAL_STOCHASTIC)
            continue;
        /* A method of order 2 controls its error less well, and would take long. */
        const double tolerance = method->order == 2 ? 1e-6 : 1e-9;
        draw_study((uint64_t)i + 1);
        Run run = open_study("");
        run_again(&run, "--method %s --rtol %g --atol %g", method->name, tolerance, tolerance);
        assert_closed_form(&run, (method->order == 2 ? 300 : 30) * tolerance);
        run_close(&run);
    }
}

TEST(fixed_steps_and_single_precision_match_it_too)
{
    draw_study(40);
    Run run = open_study("");
    run_again(&run, "--method rk4 --dt 0.003");
    assert_closed_form(&run, 1e-6);
    run_again(&run, "--method tsit5 --dt 0 --precision f32 --rtol 1e-5 --atol 1e-5 --warp-agreement");
    assert_closed_form(&run, 1e-3);
    run_close(&run);
}

static void assert_same_rows(const shoal_results *part, const shoal_results *whole)
{
    for (const shoal_array *array = part->arrays; array < part->arrays + part->array_count; array++) {
        size_t bytes = array->type == SHOAL_UINT8 ? 1 : 8;
        for (int axis = 1; axis < array->rank; axis++)
            bytes *= (size_t)array->shape[axis];
        assert_memory_equal(array->data,
                            (const char *)shoal_results_find(whole, array->path)->data +
                                (size_t)part->first * bytes,
                            (size_t)part->count * bytes);
    }
}

TEST(the_bits_depend_on_neither_batches_nor_shards_nor_the_back_end)
{
    draw_study(41);
    Run whole = open_study("--sweep volume=10,20 -n 2 --save 5"),
        part = open_study("--sweep volume=10,20 -n 2 --save 5");
    run_again(&whole, "--backend cpu");
    run_again(&part, "--batch 37 --threads 1");
    assert_same_results(part.results, whole.results);
    for (int shard = 0; shard < 7; shard++) {
        run_again(&part, "--shard %d/7 --batch %d", shard, 100 * shard);
        assert_same_rows(part.results, whole.results);
    }
    run_close(&whole);
    run_close(&part);
}

TEST(rows_of_different_ids_may_be_mixed)
{
    static shoal_action dealt[PATIENTS * ACTIONS];
    draw_study(42);
    for (int i = 0; i < PATIENTS * OBSERVATIONS; i++)
        study.observations[i].precedes = 0;
    for (int i = 0; i < PATIENTS * ACTIONS; i++)
        dealt[i] = study.actions[(PATIENTS - 1 - i % PATIENTS) * ACTIONS + i / PATIENTS];
    Run run = open_study("--rtol 1e-9");
    assert_ok(shoal_solver_set_schedule(run.solver, dealt, COUNT(dealt)));
    run_again(&run, "--save 2");
    assert_closed_form(&run, 3e-8);
    run_close(&run);
}

TEST(a_long_infusion_runs_on_through_many_boluses)
{
    static shoal_action actions[2000];
    for (int i = 0; i < COUNT(actions); i++) {
        const int day = i / 2;
        actions[i] = (shoal_action){.id = i % 2 ? "a" : "b", .target = "central", .time = day, .amount = 1};
    }
    actions[20].duration = 2000;
    actions[40].every = 100;
    Run run = run_open(MODEL, "--time 0:1010 --set k=0");
    assert_ok(shoal_solver_set_schedule(run.solver, actions, COUNT(actions)));
    run_again(&run, "--save 2");
    assert_near(run.results->state_end[1], 999 + 0.5 + 9, 1e-9);
    assert_near(run.results->state_end[STATES + 1], 1000, 0);
    run_close(&run);
}

/* ---- Files ---- */

TEST(lagged_oral_doses_reach_their_steady_state)
{
    const char *doses = scratch_file("oral.csv", "time,target,add,every\nlag,gut,dose,period\n");
    Run run =
        run_model(MODEL, "--schedule %s --time 0:1453 --save-at 1440,1453 --keep conc --rtol 1e-11", doses);
    assert_near(run.results->state[0], 4.271648905, 2e-9);
    assert_near(run.results->state[1], 2.229996481, 2e-9);
    run_close(&run);
}

TEST(no_dose_is_lost_at_the_start_at_the_end_or_at_one_instant)
{
    static const double times[][3] = {
        {1, 12, 24}, {0, 12, 24}, {12, 12, 24}, {1, 12, 48}, {1, 12, 12.000000000001}};
    char text[1000] = "id,time,target,add\n";
    for (int i = 0; i < 15; i++)
        (void)snprintf(text + strlen(text), 60, "%d,%.17g,central,100\n", i / 3, times[i / 3][i % 3]);
    Run run = run_model(MODEL, "--schedule %s --time 0:48 --set k=0.2 --rtol 1e-10 --atol 1e-12",
                        scratch_file("three.csv", text));
    assert_int_equal(run.results->count, 5);
    for (int i = 0; i < 5; i++) {
        double sum = 0;
        for (int j = 0; j < 3; j++)
            sum += 100 * exp(-0.2 * (48 - times[i][j]));
        assert_near(run.results->state_end[i * STATES + 1], sum, 1e-8 * sum);
    }
    run_again(&run, "--set k=0");
    for (int i = 0; i < 5; i++)
        assert_near(run.results->state_end[i * STATES + 1], 300, 0);
    run_close(&run);
}

TEST(a_parameter_is_set_for_a_while_and_prepared_again)
{
    const char *file =
        scratch_file("weight.csv", "time,target,add,set,duration\n-1,weight,,35,\n0,central,,20,\n"
                                   "2,weight,,140,2\n3,weight,70,,2\n");
    Run run = run_model(MODEL, "--schedule %s --time 0:6 --set k=0 --save 7 --keep conc", file);
    const double weights[] = {35, 35, 140, 210, 105, 35, 35};
    for (int i = 0; i < 7; i++)
        assert_near(run.results->state[i], 70 / weights[i], 1e-15);
    run_close(&run);
}

TEST(a_trajectory_whose_values_make_a_row_meaningless_fails_alone)
{
    const char *doses = scratch_file("period.csv", "time,target,add,every\n0,gut,dose,period\n");
    Run run = run_model(MODEL, "--schedule %s --time 0:10 --sweep period=4,-1,0 --set k=0", doses);
    assert_memory_equal(run.results->status, ((uint8_t[]){SHOAL_SUCCESS, SHOAL_NON_FINITE, SHOAL_SUCCESS}),
                        3);
    assert_near(run.results->state_end[0] + run.results->state_end[1], 300, 1e-9);
    assert_near(run.results->state_end[6] + run.results->state_end[7], 100, 1e-9);
    run_close(&run);
}

TEST(the_brownian_path_is_the_one_that_a_scheduled_run_follows)
{
    const char *file = scratch_file("noisy.csv", "time,target,add,duration,every,count\n0.3,gut,1,,,\n"
                                                 "-0.4,gut,1,0.55,0.7,3\nlag,k,0.1,0.05,0.9,\n");
    const char *const methods[] = {"euler --dt 0.25", "sra1"};
    for (int m = 0; m < COUNT(methods); m++) {
        Run run = run_model(MODEL, "-D NOISY --schedule %s --time 0:3 --sweep lag=0:3:16 --method %s", file,
                            methods[m]);
        for (int i = 0; i < 16; i++) {
            double w[STATES];
            assert_ok(shoal_solver_get_brownian(run.solver, i, 0, (double[]){3}, 1, w));
            assert_near(run.results->state_end[i * STATES + 2], w[2], 1e-12);
        }
        run_close(&run);
    }
}

static void assert_rows_refused(const char *model, const char *option, const char *rows, const char *more,
                                const char *words)
{
    char options[512];
    (void)snprintf(options, sizeof options, "--%s %s %s", option, scratch_file("refused.csv", rows), more);
    assert_refused(model, options, words);
}

TEST(what_cannot_work_is_refused_with_its_reason)
{
    static const char dose[] = "time,target,add\n1,gut,1\n",
                      network[] = "--time 0:1 --network ring:4:2 --exchange-every 1";
    assert_rows_refused(MODEL, "schedule", dose, "--time 2:0", "run forward");
    assert_rows_refused(MODEL, "observe", "time,name\n1,gut\n", "--time 2:0", "run forward");
    assert_rows_refused(MODEL, "observe", "time,name\n1,gut\n", "--time 0:2 --keep none", "--keep none");
    assert_rows_refused(MODEL, "schedule", "time,target,set\n1,scaled,1\n", "--time 0:2",
                        "`prepare` overwrites");
    assert_rows_refused(MODEL, "schedule", "time,target,add,every\n0,gut,1,1e-10\n", "--time 0:2",
                        "the limit is");
    assert_rows_refused(MODEL, "schedule", "time,target,add,every,count\n0,gut,1,1e-17,2\n", "--time 0:2",
                        "rounding");
    assert_rows_refused(MODEL, "schedule", "time,target,add,every\n0,gut,1,1e-6\n",
                        "-D NOISY --method sra1 --time 0:2", "give --dt");
    assert_rows_refused("growing_wealth", "schedule", "time,target,add\n1,w,1\n",
                        "--time 0:1 --network ring:4:2 --exchange-every 1 --dt 0.1", "on a network");
    assert_rows_refused("yard_sale", "schedule", "time,target,add\n1,w,1\n", network, "only exchanges");
    assert_rows_refused("yard_sale", "observe", "time,name\n1,w\n", network, "on a network");
    assert_refused(MODEL, "--time 0:1 --nonnegative all --method rk4 --dt 0.1", "adaptive");
}
