/* Sensitivities and algebraic states on the host: sinks, archives, shards, and what is refused. */
#include "archives.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define CONSTRAINED "archived_constraint.c"

static Kind dosing(void)
{
    static char options[1024];
    (void)snprintf(
        options, sizeof options,
        "--schedule %s --observe %s --time 0:2 --sweep lag=0.05:0.45:7 --sample cl=uniform:2:6 -n 9 "
        "--save 3 --keep concentration,depot --stats --sensitivity lag,cl,central",
        source_path("tests/models/regimen.csv"), source_path("tests/models/samples.csv"));
    return (Kind){"dosing", "pharmacokinetics", options};
}

static const Kind SINGLE = {"single", "lorenz",
                            "--time 0:1 --sweep rho=0:28:30 --save 4 --precision f32 --sensitivity rho,y"};
static const Kind CONSTRAINT = {"constraint", CONSTRAINED,
                                "--time 0:2 --sweep a=0:2:30 --save 4 --sensitivity a,x"};

static void assert_same_shape(const shoal_results *results, const char *path, const char *of)
{
    const shoal_array *derivative = shoal_results_find(results, path),
                      *value = shoal_results_find(results, of);
    assert_non_null(derivative);
    assert_int_equal(derivative->rank, value->rank);
    for (int axis = 0; axis < value->rank; axis++) {
        assert_int_equal(derivative->shape[axis], value->shape[axis]);
        assert_string_equal(derivative->axes[axis], value->axes[axis]);
    }
}

TEST(derivatives_have_the_shapes_of_their_values)
{
    const Kind kind = dosing();
    Run run = run_model(kind.model, "%s", kind.options);
    assert_same_shape(run.results, "/sensitivity/lag/state", "/state");
    assert_same_shape(run.results, "/sensitivity/cl/state_end", "/state_end");
    assert_same_shape(run.results, "/sensitivity/cl/t_end", "/t_end");
    assert_same_shape(run.results, "/sensitivity/central/observed", "/observed/value");
    assert_same_shape(run.results, "/sensitivity/central/misfit", "/misfit");

    /* At the start, the concentration is central / vc, and the depot does not depend on it. */
    const double *by_central = run_array(&run, "/sensitivity/central/state");
    for (int64_t i = 0; i < run.results->count; i++) {
        assert_near(by_central[6 * i], 1.0 / 30, 1e-16);
        assert_near(by_central[6 * i + 1], 0, 0);
    }
    run_close(&run);
}

static void assert_restores(const Kind *kind, const char *path)
{
    shoal_archive *archive = NULL;
    const char *again = fresh_path();
    Run run = run_open(kind->model, "--time 0:1");
    assert_ok(shoal_archive_open(path, &archive));
    assert_ok(shoal_archive_restore(archive, run.solver));
    shoal_archive_close(archive);
    assert_ok(shoal_solver_write(run.solver, again, SHOAL_CREATE));
    assert_same_archives(again, path);
    run_close(&run);
}

TEST(whole_merged_and_compressed_archives_hold_them_and_restore_the_run)
{
    const Kind kinds[] = {dosing(), SINGLE, CONSTRAINT};
    for (const Kind *kind = kinds; kind < kinds + COUNT(kinds); kind++) {
        const char *whole = kind_write(kind, "--batch 7"), *merged = fresh_path();
        const char *shards[] = {kind_write(kind, "--shard 0/3"), kind_write(kind, "--shard 1/3 --batch 1"),
                                kind_write(kind, "--shard 2/3 --compress")};
        Run run = run_model(kind->model, "%s --batch 11", kind->options);
        assert_int_equal(shoal_solver_report(run.solver)->statuses[SHOAL_SUCCESS], run.results->count);
        assert_archive_holds(whole, run.results);
        run_close(&run);
        assert_ok(shoal_archive_merge(shards, 3, merged, SHOAL_MERGE_COMPRESS));
        assert_same_archives(merged, whole);
        assert_restores(kind, merged);
    }
}

static int compare_batch(const shoal_results *batch, void *whole)
{
    int derivatives = 0;
    for (const shoal_array *array = batch->arrays; array < batch->arrays + batch->array_count; array++) {
        if (strncmp(array->path, "/sensitivity/", strlen("/sensitivity/")) != 0)
            continue;
        int64_t width = 1;
        for (int axis = 1; axis < array->rank; axis++)
            width *= array->shape[axis];
        const double *expected = shoal_results_find(whole, array->path)->data;
        assert_memory_equal(array->data, expected + batch->first * width,
                            (size_t)(batch->count * width) * sizeof *expected);
        derivatives++;
    }
    assert_int_equal(derivatives, 15);
    return 0;
}

TEST(a_callback_gets_those_of_its_batch)
{
    const Kind kind = dosing();
    Run whole = run_model(kind.model, "%s", kind.options), streamed = kind_open(&kind, "--batch 5");
    assert_ok(shoal_solver_stream(streamed.solver, compare_batch, (void *)whole.results, NULL));
    run_close(&streamed);
    run_close(&whole);
}

TEST(a_reused_solver_changes_and_drops_its_names)
{
    Run run = run_model(SINGLE.model, "%s --sensitivity y", SINGLE.options);
    assert_null(shoal_results_find(run.results, "/sensitivity/rho/state"));
    assert_ok(shoal_solver_set_sensitivity(run.solver, " rho, y,rho"));
    assert_fails(shoal_solver_set_sensitivity(run.solver, "x,roh"), SHOAL_ERROR_USAGE, "did you mean 'rho'");
    assert_ok(shoal_solver_run(run.solver, &run.results));
    Run fresh = run_model(SINGLE.model, "%s", SINGLE.options);
    assert_same_results(run.results, fresh.results);
    run_close(&fresh);
    const shoal_plan *plan = NULL;
    assert_ok(shoal_solver_set_sensitivity(run.solver, NULL));
    assert_ok(shoal_solver_plan(run.solver, &plan));
    assert_int_equal(plan->sensitivity_count, 0);
    run_close(&run);
}

TEST(an_array_stands_for_its_elements)
{
    const shoal_plan *plan = NULL;
    Run run = run_open("lorenz96", "-D N=64 --time 0:1 --sensitivity x");
    assert_fails(shoal_solver_set_sensitivity(run.solver, "F,x"), SHOAL_ERROR_USAGE, "at most 64");
    assert_ok(shoal_solver_plan(run.solver, &plan));
    assert_int_equal(plan->sensitivity_count, 64);
    assert_int_equal(plan->sensitivities[63], 64);
    run_apply(&run, "--sensitivity x[2],F");
    assert_ok(shoal_solver_plan(run.solver, &plan));
    assert_true(plan->sensitivity_count == 2 && plan->sensitivities[0] == 3 && plan->sensitivities[1] == 0);
    run_close(&run);
}

TEST(other_names_are_another_run)
{
    const char *path = kind_write(&SINGLE, "");
    Run run = kind_open(&SINGLE, "--sensitivity y");
    assert_int_not_equal(shoal_solver_write(run.solver, path, SHOAL_RESUME), SHOAL_OK);
    assert_non_null(strstr(shoal_error_message(), "sensitivity"));
    run_close(&run);
}

TEST(a_constrained_run_goes_on_without_its_sensitivities)
{
    char options[512];
    (void)snprintf(options, sizeof options, "--continue %s --time 2:3", kind_write(&CONSTRAINT, ""));
    Run run = run_model(CONSTRAINED, "%s", options);
    assert_null(shoal_results_find(run.results, "/sensitivity/a/state"));
    for (int64_t i = 0; i < run.results->count; i++) {
        const double a = run.results->inputs[i], x = 1 + a * (1 - cos(3));
        assert_near(run.results->state_end[2 * i], x, 1e-5);
        assert_near(run.results->state_end[2 * i + 1], a * sin(3) - x, 1e-5);
    }
    run_apply(&run, "--sensitivity a");
    assert_fails(shoal_solver_run(run.solver, NULL), SHOAL_ERROR_USAGE, "leave out the earlier run");
    run_close(&run);
}

TEST(what_has_no_derivative_is_refused)
{
    assert_refused("gbm", "--time 0:1 --dt 0.1 --sensitivity mu", "white noise");
    assert_refused("yard_sale", "--time 0:1 --network ring:8:2 --exchange-every 1 --sensitivity w",
                   "network");
    assert_refused("lorenz", "--time 0:1 --keep none --stats --sensitivity rho", "--keep none");
    assert_refused("lorenz", "--time 0:1 --sensitivity rho,,x", "a name is missing");
    assert_refused("pharmacokinetics", "--time 0:1 --sensitivity concentration",
                   "observables cannot be used");
    assert_refused(CONSTRAINED, "--time 0:1 --sensitivity a,twice", "`prepare` overwrites it");
    assert_refused(CONSTRAINED, "--time 0:1 --sensitivity z", "only a guess");
}

TEST(a_schedule_can_set_an_algebraic_state_but_not_add_to_it)
{
    const shoal_plan *plan = NULL;
    Run run = run_open(CONSTRAINED, "--time 0:1");
    shoal_action action = {.target = "z", .set = true, .time = 0.5, .amount = 1};
    assert_ok(shoal_solver_set_schedule(run.solver, &action, 1));
    assert_ok(shoal_solver_plan(run.solver, &plan));
    action.set = false;
    assert_ok(shoal_solver_set_schedule(run.solver, &action, 1));
    assert_fails(shoal_solver_plan(run.solver, &plan), SHOAL_ERROR_USAGE, "cannot add to z");
    run_close(&run);
}
