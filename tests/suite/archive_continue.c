/* Runs that start where an archive ends. */
#include "archives.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const Kind STEPS = {
    "steps", "lorenz",
    "--method rk4 --dt 0.0625 --time 0:1 --sweep rho=1:20:5 --sample y=normal:0:1 -n 3 --seed 9"};

static Run continue_steps(const char *earlier, const char *more)
{
    return run_open("lorenz", "--continue %s --method rk4 --dt 0.0625 --time 1:2 %s", earlier, more);
}

static void assert_same_array(const char *path, const char *array, const void *expected)
{
    shoal_archive *archive = NULL;
    size_t bytes = 0;
    assert_ok(shoal_archive_open(path, &archive));
    void *data = read_whole(archive, array, &bytes);
    assert_true(bytes > 0);
    assert_memory_equal(data, expected, bytes);
    free(data);
    shoal_archive_close(archive);
}

TEST(two_halves_with_fixed_steps_equal_the_whole)
{
    Run whole = run_model("lorenz", "%s --time 0:2", STEPS.options);
    const char *second = write_run(continue_steps(kind_write(&STEPS, ""), "--batch 4"));
    assert_same_array(second, "/state_end", whole.results->state_end);
    assert_same_array(second, "/inputs", whole.results->inputs);
    run_close(&whole);
}

/* The same states, given as columns, make the same run. */
TEST(a_continued_run_is_one_from_the_archived_states)
{
    static const char *const methods[] = {"--method auto", "--warp-agreement"}, *const names[] = {"x", "y",
                                                                                                  "z"};
    char options[1024];
    (void)snprintf(options, sizeof options, "--time 1:2 --force rho=table:%s --summary z:max,mean --stats",
                   scratch_file("push.csv", "time,value\n0,0\n1.5,3\n2,-1\n"));
    Run first = run_model("lorenz", "--method rk4 --dt 0.0625 --time 0:1 --sweep x=1:20:40");
    const char *earlier = fresh_path();
    assert_ok(shoal_solver_write(first.solver, earlier, SHOAL_CREATE));
    for (int m = 0; m < COUNT(methods); m++) {
        Run continued = run_model("lorenz", "--continue %s %s %s", earlier, options, methods[m]),
            direct = run_open("lorenz", "%s", options);
        double column[40];
        for (int i = 0; i < 3; i++) {
            for (int row = 0; row < 40; row++)
                column[row] = first.results->state_end[3 * row + i];
            assert_ok(shoal_solver_set_column(direct.solver, names[i], column, 40));
        }
        run_again(&direct, "%s", methods[m]);
        assert_memory_equal(run_array(&continued, "/summary/z_mean"), run_array(&direct, "/summary/z_mean"),
                            sizeof column);
        assert_memory_equal(run_array(&continued, "/stats/mean"), run_array(&direct, "/stats/mean"),
                            3 * sizeof column);
        run_close(&continued);
        run_close(&direct);
    }
    run_close(&first);
}

TEST(a_solver_continues_its_own_archive_in_place)
{
    Run whole = run_model("lorenz", "%s --time 0:3", STEPS.options), run = kind_open(&STEPS, "");
    const char *path = fresh_path();
    for (int leg = 0; leg < 3; leg++) {
        if (leg > 0)
            assert_ok(shoal_solver_set_continue(run.solver, path));
        assert_ok(shoal_solver_set_time(run.solver, leg, leg + 1));
        assert_ok(shoal_solver_write(run.solver, path, SHOAL_OVERWRITE));
    }
    assert_same_array(path, "/state_end", whole.results->state_end);
    run_close(&whole);
    run_close(&run);
}

/* With no drift the state is a Wiener process, whose increments over the three legs are independent. */
TEST(noise_is_never_replayed)
{
    enum { PATHS = 4000 };
    const char *options = "--dt 0.25 --time 0:1";
    static double ends[4][PATHS];
    const char *path = NULL;
    for (int leg = 1; leg <= 3; leg++) {
        path = write_run(leg == 1 ? run_open("ornstein_uhlenbeck", "%s --set theta=0 -n %d", options, PATHS)
                                  : run_open("ornstein_uhlenbeck", "--continue %s %s", path, options));
        shoal_archive *archive = NULL;
        assert_ok(shoal_archive_open(path, &archive));
        assert_ok(shoal_archive_read(archive, "/state_end", 0, PATHS, ends[leg]));
        shoal_archive_close(archive);
    }
    for (int a = 1; a <= 3; a++) {
        for (int b = a; b <= 3; b++) {
            double covariance = 0;
            for (int i = 0; i < PATHS; i++)
                covariance += (ends[a][i] - ends[a - 1][i]) * (ends[b][i] - ends[b - 1][i]) / PATHS;
            assert_near(covariance, a == b, 5 * sqrt(2.0 / PATHS));
        }
    }
}

TEST(a_continued_archive_knows_its_starts_without_the_earlier_one)
{
    Run first = run_model("lorenz", "%s", STEPS.options);
    const char *earlier = kind_write(&STEPS, ""), *later = write_run(continue_steps(earlier, ""));
    assert_int_equal(unlink(earlier), 0);
    shoal_archive *archive = NULL;
    Run run = run_open("lorenz", "--time 0:1");
    assert_ok(shoal_archive_open(later, &archive));
    assert_ok(shoal_archive_restore(archive, run.solver));
    shoal_archive_close(archive);
    double state[3];
    assert_ok(shoal_solver_get_start(run.solver, 7, 0, NULL, state, NULL));
    assert_memory_equal(state, first.results->state_end + 7 * 3, sizeof state);
    assert_same_archives(write_run(run), later);
    run_close(&first);
}

TEST(shards_continue_one_by_one_and_then_merge)
{
    const char *shards[] = {write_run(continue_steps(kind_write(&STEPS, "--shard 0/2"), "")),
                            write_run(continue_steps(kind_write(&STEPS, ""), "--shard 1/2"))};
    const char *merged = fresh_path(), *earlier = kind_write(&STEPS, "");
    assert_ok(shoal_archive_merge(shards, 2, merged, 0));
    assert_same_archives(merged, write_run(continue_steps(earlier, "")));
    Run run = continue_steps(earlier, "");
    assert_ok(shoal_solver_write(run.solver, merged, SHOAL_RESUME));
    run_close(&run);
}

TEST(networks_and_agent_samples_stay_whatever_the_seed)
{
    Run first = run_model(NETWORK.model, "%s", NETWORK.options);
    Run next =
        run_model(NETWORK.model, "--continue %s --time 6:9 --save 2 --seed 3", kind_write(&NETWORK, ""));
    assert_memory_equal(run_array(&next, "/agent_inputs"), run_array(&first, "/agent_inputs"),
                        15 * 12 * sizeof(double));
    assert_memory_equal(next.results->state + 4 * 2 * 12, first.results->state_end + 4 * 12,
                        12 * sizeof(double));
    shoal_network before, after;
    assert_ok(shoal_solver_get_network(first.solver, 4, &before));
    assert_ok(shoal_solver_get_network(next.solver, 4, &after));
    assert_memory_equal(before.neighbours, after.neighbours, (size_t)before.offsets[12] * sizeof(int32_t));
    run_close(&first);
    run_close(&next);
}

TEST(failed_trajectories_do_not_go_on_as_if_sound)
{
    const char *earlier =
        write_run(run_open("archived_spring.c", "--time 0:2 --sweep k=4,1e8 --max-steps 100"));
    Run run = run_open("archived_spring.c", "--continue %s --time 2:2.001", earlier);
    assert_non_null(strstr(shoal_solver_take_notices(run.solver), "1 of the trajectories"));
    assert_ok(shoal_solver_run(run.solver, &run.results));
    assert_int_equal(run.results->status[0], SHOAL_SUCCESS);
    assert_int_equal(run.results->status[1], SHOAL_NON_FINITE);
    run_close(&run);
}

static void assert_continuing_refused(const char *earlier, const char *more, const char *words)
{
    char options[1024];
    (void)snprintf(options, sizeof options, "--continue %s --time 1:2 %s", earlier, more);
    assert_refused("lorenz", options, words);
}

TEST(later_options_may_change_parameters_but_not_the_ensemble)
{
    const char *earlier = kind_write(&STEPS, "");
    Run run = continue_steps(earlier, "--set sigma=3 --sweep rho=2:21:5 --time 0:1");
    double params[3];
    assert_ok(shoal_solver_get_start(run.solver, 0, 0, params, NULL, NULL));
    assert_true(params[0] == 3 && params[1] == 2);
    assert_non_null(strstr(shoal_solver_take_notices(run.solver), "ended at t = 1"));
    run_close(&run);
    assert_continuing_refused(earlier, "-n 4", "5 points, -n 3, and this run would have 5 points, -n 4");
    assert_continuing_refused(earlier, "--set rho=1", "keeps its ensemble");
    assert_continuing_refused(earlier, "--set x=2", "the state 'x' cannot be set");
    assert_continuing_refused(kind_write(&STEPS, "--keep none --stats"), "", "--keep none");
    assert_continuing_refused(kind_write(&STEPS, "--sweep t1=0.5,1"), "", "give new ones for t1");
    assert_continuing_refused(kind_write(&EVENTS_AND_STATISTICS, ""), "", "has 2 states");
}

TEST(a_seed_that_was_set_wins_even_if_it_is_the_default)
{
    const char *earlier = kind_write(&STEPS, "--seed 7");
    for (int set = 0; set < 2; set++) {
        Run run = run_open("lorenz", "--method rk4 --dt 0.0625 --time 1:2");
        if (set)
            assert_ok(shoal_solver_set_seed(run.solver, 0));
        assert_ok(shoal_solver_set_continue(run.solver, earlier));
        shoal_archive *archive = NULL;
        assert_ok(shoal_archive_open(write_run(run), &archive));
        assert_non_null(strstr(shoal_archive_attribute(archive, "options"), set ? "seed 0\n" : "seed 7\n"));
        shoal_archive_close(archive);
    }
}

TEST(exchanges_that_lose_their_rhythm_get_a_notice)
{
    for (int end = 15; end <= 20; end += 5) {
        const char *earlier =
            write_run(run_open("yard_sale", "--network complete:4 --exchange-every 10 --time 0:%d", end));
        Run run = run_model("yard_sale", "--continue %s --time %d:30", earlier, end);
        const char *notice = strstr(shoal_solver_take_notices(run.solver), "ended 5 into an interval");
        assert_true(end == 15 ? notice && strstr(notice, "first games are at t = 25") : !notice);
        run_close(&run);
    }
}

/* The archive gives a new solver all that it takes to repeat the run. */
static void assert_repeatable(const char *path, const char *model)
{
    shoal_archive *archive = NULL;
    Run run = run_open(model, "--batch 5");
    assert_ok(shoal_archive_open(path, &archive));
    assert_ok(shoal_archive_restore(archive, run.solver));
    shoal_archive_close(archive);
    assert_ok(shoal_solver_run(run.solver, &run.results));
    assert_archive_holds(path, run.results);
    run_close(&run);
}

TEST(samples_stay_when_the_model_gains_a_parameter)
{
    const char *grown = scratch_file(
        "grown.c",
        "#include <shoal/model.h>\nSHOAL_STATES(x, y, z);\nSHOAL_PARAMS(drug, sigma, rho, beta);\n"
        "void rhs(real t, const State *s, const Params *p, State *d) { d->x = p->drug + p->sigma; }\n");
    const char *options = "--sample sigma=uniform:0:1", *path = kind_write(&STEPS, options);
    Run first = run_model("lorenz", "%s %s", STEPS.options, options);
    for (int leg = 1; leg <= 2; leg++) {
        Run run =
            run_model(grown, "--continue %s --time %d:%d --sample drug=uniform:0:1", path, leg, leg + 1);
        for (int64_t i = 0; i < run.results->count; i++) {
            const double *inputs = run.results->inputs + 4 * i;
            assert_memory_equal(inputs, first.results->inputs + 3 * i, 3 * sizeof *inputs);
            assert_true(inputs[3] != inputs[2]); /* drug has the place that sigma had */
        }
        path = write_run(run);
    }
    assert_repeatable(path, grown);
    run_close(&first);
}

TEST(a_new_sweep_gives_each_trajectory_each_value)
{
    const char *earlier = kind_write(&STEPS, "");
    const char *swept = write_run(continue_steps(earlier, "--sweep sigma=8,9 --batch 2"));
    Run run = continue_steps(swept, "--time 2:3 --sweep beta=1,2,3,4 --batch 7");
    assert_ok(shoal_solver_run(run.solver, &run.results));
    assert_int_equal(run.results->count, 5 * 2 * 4 * 3);
    for (int copy = 0; copy < 8; copy++) {
        char options[64];
        (void)snprintf(options, sizeof options, "--set sigma=%d", 8 + copy / 4);
        Run one = continue_steps(write_run(continue_steps(earlier, options)), "--time 2:3");
        run_again(&one, "--set beta=%d", 1 + copy % 4);
        for (int i = 0; i < 15; i++) {
            const int row = (i / 3 * 8 + copy) * 3 + i % 3;
            assert_memory_equal(run.results->state_end + 3 * row, one.results->state_end + 3 * i,
                                3 * sizeof(double));
            assert_memory_equal(run.results->inputs + 4 * row, one.results->inputs + 2 * i,
                                2 * sizeof(double));
        }
        run_close(&one);
    }
    assert_repeatable(write_run(run), "lorenz");
    assert_continuing_refused(earlier, "--sweep rho=1:20:10", "can only add sweeps");
    assert_continuing_refused(kind_write(&STEPS, "--shard 0/2"), "--sweep sigma=8,9",
                              "but this run needs 0 to 8");
}

TEST(copies_of_a_realisation_keep_its_network_and_agents)
{
    Run first =
        run_open("leaky_wealth.c", "--network er:9:0.5 --exchange-every 1 --time 0:1 --sweep income=1,2 "
                                   "--agent-sample w=uniform:0:1");
    const char *path = fresh_path();
    assert_ok(shoal_solver_write(first.solver, path, SHOAL_CREATE));
    assert_ok(shoal_solver_run(first.solver, &first.results));
    Run run = run_model("leaky_wealth.c", "--continue %s --time 1:2 --sweep rate=1,2,3", path);
    for (int i = 0; i < 6; i++) {
        shoal_network network, original;
        assert_ok(shoal_solver_get_network(run.solver, i, &network));
        assert_ok(shoal_solver_get_network(first.solver, i / 3, &original));
        assert_memory_equal(network.offsets, original.offsets, 10 * sizeof *network.offsets);
        assert_memory_equal((const double *)run_array(&run, "/agent_inputs") + 9 * i,
                            (const double *)run_array(&first, "/agent_inputs") + 9 * (i / 3),
                            9 * sizeof(double));
    }
    run_close(&first);
    run_close(&run);
}
