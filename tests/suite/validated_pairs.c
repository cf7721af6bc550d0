/* Every pair of features either works, or is refused for a reason that the manual gives. Each run combines as
 * many features as it can, so that a few kernels cover all the pairs. */
#include "archives.h"

#include <shoal/validate.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum {
    EXPLICIT = 1 << 0,
    STIFF = 1 << 1,
    NOISE = 1 << 2,
    FORCING = 1 << 3,
    EVENTS = 1 << 4,
    SUMMARY = 1 << 5,
    STATS = 1 << 6,
    AGENTS = 1 << 7,
    SINGLE = 1 << 8,
    AGREEMENT = 1 << 9,
    SHARDS = 1 << 10,
    RESUME = 1 << 11,
    TAYLOR = 1 << 12,
    AUTO = 1 << 13,
    DOSED = 1 << 14,
    DERIVATIVES = 1 << 15,
    ALGEBRAIC = 1 << 16,
    COUPLED = 1 << 17,
    FEATURES = 18,
    METHODS = EXPLICIT | STIFF | TAYLOR | AUTO,
    ALWAYS = FORCING | STATS | SHARDS | RESUME,
    ALONE = ALWAYS | EVENTS | SUMMARY | DOSED
};

enum { POINTS = 3, REPEATS = 50, SAVES = 129, SHARD_COUNT = 2 };

/* In the order of the bits. Shards and resuming are ways to run, and doses need files, so they have no fixed
 * options. */
static const char *const feature_options[FEATURES] = {
    "--method tsit5",
    "--method rodas4",
    "-D NOISY",
    "--force push=ou:sigma=0.25,tau=1,dt=0.375",
    "-D BRAKED --record centre:2",
    "--summary x:max,mean",
    "--stats --histogram x=0:4:2",
    "-D SOCIAL --network er:5:3 --exchange-every 0.75 --agent-sample x=uniform:0.5:1",
    "--precision f32",
    "--warp-agreement",
    "",
    "",
    "--method taylor",
    "--method auto",
    "",
    "--sensitivity k",
    "-D ALGEBRAIC",
    "-D COUPLED --network er:5:3 --agent-sample x=uniform:0.5:1"};

typedef struct Case {
    unsigned features;
    const char *options;
    const char *text; /* the test's name; of a refusal, its reason */
} Case;

static const Case working[] = {
    {EXPLICIT | ALONE | AGREEMENT | SINGLE, "--set brake=0.25", "explicit"},
    {STIFF | ALONE | AGREEMENT | SINGLE | ALGEBRAIC, "--set brake=0.25", "stiff"},
    {NOISE | ALONE | SINGLE, "--dt 0.03125", "noisy"},
    {EXPLICIT | ALWAYS | DERIVATIVES, "", "explicit_derivatives"},
    {STIFF | ALWAYS | DERIVATIVES | ALGEBRAIC, "", "stiff_derivatives"},
    {TAYLOR | ALONE | DERIVATIVES | SINGLE, "--set brake=0.25", "taylor"},
    {AUTO | ALONE | DERIVATIVES | SINGLE, "--set brake=0.25", "automatic"},
    {AUTO | ALWAYS | ALGEBRAIC, "", "automatic_constraints"},
    {EXPLICIT | ALWAYS | AGENTS | SINGLE, "", "explicit_agents"},
    {TAYLOR | ALWAYS | AGENTS, "", "taylor_agents"},
    {EXPLICIT | ALWAYS | AGENTS | SINGLE | COUPLED, "", "coupled_agents"},
    {NOISE | ALWAYS | COUPLED, "--dt 0.03125", "noisy_coupled_agents"},
    {STIFF | ALWAYS | AGENTS, "", "stiff_agents"},
    {NOISE | ALWAYS | AGENTS, "--method sra1 --rtol 1e-3 --atol 1e-3", "noisy_agents"},
};

static const Case refused[] = {
    {NOISE | EXPLICIT, "", "would ignore the model's noise"},
    {NOISE | STIFF, "", "would ignore the model's noise"},
    {NOISE | AGREEMENT, "--method sra1", "each noisy path has steps of its own"},
    {AGENTS | EVENTS, "", "one agent's event has no meaning for the others"},
    {AGENTS | SUMMARY, "", "cannot run on a network"},
    {AGENTS | AGREEMENT, "", "each agent has steps of its own"},
};

/* The pages on these features give the reasons. The text is a word of the message. */
static const Case refused_by_name[] = {
    {TAYLOR | NOISE, "", "taylor"},
    {TAYLOR | AGREEMENT, "", "taylor"},
    {TAYLOR | ALGEBRAIC, "", "algebraic"},
    {TAYLOR | COUPLED, "", "coupled"},
    {AUTO | NOISE, "", "auto"},
    {AUTO | AGENTS, "", "auto"},
    {AUTO | AGREEMENT, "", "auto"},

    {AUTO | COUPLED, "", "auto"},
    {DOSED | AGENTS, "", "--schedule"},
    {DOSED | COUPLED, "", "--schedule"},
    {DERIVATIVES | NOISE, "--dt 0.1", "--sensitivity"},
    {DERIVATIVES | AGENTS, "", "--sensitivity"},
    {DERIVATIVES | AGREEMENT, "", "--sensitivity"},
    {DERIVATIVES | COUPLED, "", "--sensitivity"},
    {ALGEBRAIC | EXPLICIT, "", "algebraic"},

    {ALGEBRAIC | COUPLED, "", "algebraic"},
    {COUPLED | STIFF, "", "coupled"},
    {COUPLED | EVENTS, "", "event"},
    {COUPLED | SUMMARY, "", "--summary"},
    {COUPLED | AGREEMENT, "", "--warp-agreement"},
};

/* These do not load. The option is the second macro. */
static const Case refused_models[] = {{ALGEBRAIC | NOISE, "NOISY", "white noise"},
                                      {ALGEBRAIC | AGENTS, "SOCIAL", "network"}};

typedef struct Options {
    char text[1024];
} Options;

static Options options_of(const Case *test)
{
    Options options;
    int used = snprintf(options.text, sizeof options.text,
                        "--time 0:4 --save %d --sweep k=2:6:%d -n %d --rtol 1e-5 --atol 1e-5", SAVES, POINTS,
                        REPEATS);
    for (int f = 0; f <= FEATURES; f++)
        if (f == FEATURES || test->features >> f & 1)
            used += snprintf(options.text + used, sizeof options.text - (size_t)used, " %s",
                             f == FEATURES ? test->options : feature_options[f]);
    if (test->features & DOSED)
        (void)snprintf(options.text + used, sizeof options.text - (size_t)used, " --schedule %s --observe %s",
                       source_path("tests/models/paired_schedule.csv"),
                       source_path("tests/models/paired_samples.csv"));
    return options;
}

static void expect_validated(const Run *run, const char *path)
{
    const shoal_validation_options options = {.sample = 12};
    shoal_archive *archive = NULL;
    shoal_validation *validation = NULL;
    assert_ok(shoal_archive_open(path, &archive));
    assert_int_equal(shoal_validate(archive, run->model, &options, &validation), SHOAL_OK);
    if (validation->verdict != SHOAL_PASS || validation->passed < options.sample)
        fail_msg("validation: %s", validation->reason);
    shoal_validation_free(validation);
    shoal_archive_close(archive);
}

/* Validation skips a noisy run's event counts, so all runs' are compared with their own saves. */
static void expect_events_and_summaries_fit_the_saves(const Run *run)
{
    const int64_t *count = run_array(run, "/events/centre/count"),
                  states = shoal_model_count(run->model, SHOAL_STATE);
    const double *mean = run_array(run, "/summary/x_mean"), *max = run_array(run, "/summary/x_max");
    for (int64_t i = 0; i < run->results->count; i++) {
        const double *x = run->results->state + i * SAVES * states;
        double sum = 0, highest = x[0];
        int64_t changes = 0;
        for (int save = 1; save < SAVES; save++, x += states) {
            changes += x[0] * x[states] < 0;
            sum += (x[0] + x[states]) / 2;
            highest = fmax(highest, x[states]);
        }
        assert_true(changes > 0);
        assert_int_equal(count[i], changes);
        assert_near(mean[i], sum / (SAVES - 1), 1e-3);
        assert_near(max[i], highest, 1e-2);
    }
}

static void expect_statistics_fit_the_saves(const Run *run, int64_t agents)
{
    const double *mean = run_array(run, "/stats/mean");
    const int64_t *below = run_array(run, "/stats/x_below"),
                  states = shoal_model_count(run->model, SHOAL_STATE);
    for (int64_t cell = 0; cell < (int64_t)POINTS * SAVES; cell++) {
        double sum = 0;
        int64_t negative = 0;
        for (int64_t sample = 0; sample < REPEATS * agents; sample++) {
            const int64_t row = (cell / SAVES * REPEATS + sample / agents) * SAVES + cell % SAVES;
            const double x = run->results->state[(row * agents + sample % agents) * states];
            sum += x;
            negative += x < 0;
        }
        assert_near(mean[cell * states], sum / (double)(REPEATS * agents), 1e-13);
        assert_int_equal(below[cell], negative);
    }
}

/* Without a handler that cuts them short, the members of a group take the same steps. */
static void expect_shared_steps(Run *run)
{
    run_again(run, "--set brake=0");
    for (int64_t i = 0; i < run->results->count; i++)
        assert_int_equal(run->results->steps_accepted[i], run->results->steps_accepted[i / 32 * 32]);
}

/* Cancels once a batch is done. Waiting out the time between reports makes the next one come at once. */
static int cancel_midway(int64_t done, __attribute__((unused)) int64_t total,
                         __attribute__((unused)) void *user)
{
    if (done == 0)
        (void)nanosleep(&(struct timespec){0, 101000000}, NULL);
    return done > 0;
}

static void interrupt(const Run *run, const char *path)
{
    assert_ok(shoal_solver_set_progress(run->solver, cancel_midway, NULL));
    assert_int_equal(shoal_solver_write(run->solver, path, SHOAL_CREATE), SHOAL_CANCELLED);
    assert_ok(shoal_solver_set_progress(run->solver, NULL, NULL));
}

/* The last shard is interrupted and resumed. Shards and batches both cut through points. */
static void expect_same_bits_in_pieces(const Run *run, const char *whole)
{
    const char *shards[SHARD_COUNT], *merged = fresh_path();
    const shoal_report *report = shoal_solver_report(run->solver);
    assert_ok(shoal_solver_set_batch(run->solver, 32));
    for (int i = 0; i < SHARD_COUNT; i++) {
        shards[i] = fresh_path();
        assert_ok(shoal_solver_set_shard(run->solver, i, SHARD_COUNT));
        if (i == SHARD_COUNT - 1)
            interrupt(run, shards[i]);
        assert_ok(shoal_solver_write(run->solver, shards[i], SHOAL_RESUME));
    }
    assert_true(report->resumed > 0 && report->trajectories > 0);
    assert_ok(shoal_archive_merge(shards, SHARD_COUNT, merged, 0));
    assert_same_archives(merged, whole);
}

static void combination_works(void **state)
{
    const Case *test = *state;
    const char *whole = fresh_path();
    const shoal_plan *plan = NULL;
    Run run = run_model("paired.c", "%s", options_of(test).text);
    assert_int_equal(shoal_solver_report(run.solver)->statuses[SHOAL_SUCCESS], POINTS * REPEATS);
    assert_ok(shoal_solver_plan(run.solver, &plan));
    expect_statistics_fit_the_saves(&run, plan->agents ? plan->agents : 1);
    if (test->features & (EVENTS | SUMMARY))
        expect_events_and_summaries_fit_the_saves(&run);
    assert_ok(shoal_solver_write(run.solver, whole, SHOAL_CREATE));
    expect_validated(&run, whole);
    expect_same_bits_in_pieces(&run, whole);
    if (test->features & AGREEMENT)
        expect_shared_steps(&run);
    run_close(&run);
}

TEST(refusals_give_the_reasons_of_the_manual)
{
    static char manual[1 << 16];
    FILE *page = fopen(source_path("docs/limits.md"), "r");
    assert_non_null(page);
    assert_true(fread(manual, 1, sizeof manual - 1, page) > 0);
    assert_int_equal(fclose(page), 0);
    for (const Case *test = refused; test < refused + COUNT(refused); test++) {
        assert_refused("paired.c", options_of(test).text, test->text);
        if (!strstr(manual, test->text))
            fail_msg("docs/limits.md does not say: %s", test->text);
    }
}

TEST(other_refusals_name_their_cause)
{
    for (const Case *test = refused_by_name; test < refused_by_name + COUNT(refused_by_name); test++)
        assert_refused("paired.c", options_of(test).text, test->text);
    for (const Case *test = refused_models; test < refused_models + COUNT(refused_models); test++) {
        shoal_model *model = NULL;
        const char *defines[] = {"ALGEBRAIC", test->options, NULL};
        assert_fails(shoal_model_load(source_path("tests/models/paired.c"), defines, &model),
                     SHOAL_ERROR_MODEL, test->text);
    }
}

static bool has_pair(const Case *cases, int64_t count, unsigned pair)
{
    for (int64_t i = 0; i < count; i++)
        if ((cases[i].features & pair) == pair)
            return true;
    return false;
}

TEST(every_pair_works_or_is_refused)
{
    for (int a = 0; a < FEATURES; a++) {
        for (int b = 0; b < a; b++) {
            const unsigned pair = 1U << a | 1U << b;
            const bool is_refused = has_pair(refused, COUNT(refused), pair) ||
                                    has_pair(refused_by_name, COUNT(refused_by_name), pair) ||
                                    has_pair(refused_models, COUNT(refused_models), pair);
            if ((pair & METHODS) != pair && /* a run has one method */
                has_pair(working, COUNT(working), pair) == is_refused)
                fail_msg("features %d and %d need a run or a refusal", b, a);
        }
    }
}

int main(int argc, char **argv)
{
    for (int i = 0; i < COUNT(working); i++)
        test_add((struct CMUnitTest){working[i].text, combination_works, NULL, NULL, (void *)&working[i]}, 0);
    test_start(argc, argv);
    return test_run(NULL, NULL);
}
