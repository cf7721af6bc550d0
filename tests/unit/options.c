/* Options as text: what they set, what they refuse, and the way back from settings to text. */
#include "archives.h"
#include "options/scan.h"
#include "options/table.h"
#include "options/text.h"
#include "run/run.h"
#include "settings/rows.h"
#include "support.h"

#include <string.h>

#define MODEL "named_parts.c"

static void assert_described(const Run *run, const char *expected)
{
    Text text = {0};
    options_describe(&run->solver->settings, &text);
    assert_string_equal(text_get(&text), expected);
    text_free(&text);
}

TEST(the_defaults_are_those_of_the_manual)
{
    Run run = run_open(MODEL, "--time 0:1");
    assert_described(
        &run, "n 1\nseed 0\ntime 0:1\nrtol 1e-06\natol 1e-09\nmax-steps 10000000\nprecision f64\nsave 1\n");
    run_close(&run);
}

TEST(counts_are_read_exactly)
{
    static const struct {
        const char *text;
        uint64_t value;
    } good[] = {{"4194304", 4194304},
                {"1e9", 1000000000},
                {"2.5E+6", 2500000},
                {"1200e-2", 12},
                {"+7.", 7},
                {"-0", 0},
                {".5e1", 5},
                {"0e99999999999999999999", 0},
                {"010", 10},
                {"9007199254740993", 9007199254740993},
                {"18446744073709551615", UINT64_MAX}};
    static const char *const bad[][2] = {{"18446744073709551616", "too large"},
                                         {"2e19", "too large"},
                                         {"1e99999999999999999999", "too large"},
                                         {"1.00000000000000001", "not a whole"},
                                         {"1e-1", "not a whole"},
                                         {"-1", "negative"},
                                         {"0x10", "not a number"},
                                         {"1e", "not a number"},
                                         {"4k", "not a number"},
                                         {"1,000", "not a number"},
                                         {"", "missing"}};
    uint64_t value = 0;
    for (int i = 0; i < COUNT(good); i++) {
        assert_ok(scan_unsigned(piece_of(good[i].text), &value));
        assert_int_equal(value, good[i].value);
    }
    for (int i = 0; i < COUNT(bad); i++)
        assert_fails(scan_unsigned(piece_of(bad[i][0]), &value), SHOAL_ERROR_USAGE, bad[i][1]);
}

static const char *const REFUSALS[][3] = {
    {"swep", "rate=1", "did you mean '--sweep'"},
    {"--set", "rate=1", "without its leading dashes"},
    {"fast", "yes", "takes no value"},
    {"time", NULL, "needs a value: T0:T1"},
    {"time", "10", "expected T0:T1"},
    {"time", "0:inf", "finite"},
    {"set", "rat=1", "'rate'"},
    {"set", "rate", "expected NAME=V"},
    {"set", "rate=1,5", "'1,5' is not a number"},
    {"set", "rate=nan", "not a number"},
    {"set", "rate=1e999", "too large"},
    {"set", "rate=1e-999", "too small"},
    {"set", "rate=1\n", "line break"},
    {"sweep", "rate=0:1", "expected NAME=A:B:N"},
    {"sweep", "rate=0:1:0", "at least 1"},
    {"sweep", "rate=0:1:2.5", "not a whole number"},
    {"sweep", "rate=0:1:1e10", "limit"},
    {"sweep", "rate=0:1:5:log", "zero"},
    {"sweep", "rate=1:2:5:lgo", "did you mean 'log'"},
    {"sweep", "rate=1,,2", "missing"},
    {"sweep", "q=1,2", "such as 'q[0]'"},
    {"sample", "rate=gauss:0:1", "uniform, loguniform, normal or lognormal"},
    {"sample", "rate=uniform:2:1", "above the upper"},
    {"sample", "rate=loguniform:0:1", "positive"},
    {"sample", "rate=normal:0:-1", "standard deviation"},
    {"n", "0", "-n 0: "},
    {"n", "1e19", "too large"},
    {"method", "rk45", "did you mean"},
    {"atol", "rate=1", "rate"},
    {"dt", "-0.1", "in backward time too"},
    {"max-steps", "3e9", "limit"},
    {"save", "0", "at least 1"},
    {"save-every", "0", "positive"},
    {"keep", "x,enrgy", "'energy'"},
    {"threads", "3e9", "too large"},
    {"shard", "4/4", "from 0 to 3"},
    {"backend", "cuda", "auto, gpu or cpu"},
    {"force", "rate=ou:sigma=1", "tau is missing"},
    {"force", "rate=normal:sigma=1,dt=1,tau=1", "unknown setting 'tau'"},
    {"force", "rate=uniform:width=1,dt=1,dt=2", "given twice"},
    {"force", "rate=ou:sigma=gian,tau=1", "'gain'"},
    {"force", "rate=ou:sigma=rate,tau=1", "its own"},
    {"record", "low:3:2", "skip=M"},
    {"stop-after", "lwo:1", "'low'"},
    {"summary", "x:gini", "min, max, mean, std, integral, argmin or argmax"},
    {"population", "x:argmax", "min, max, mean, std, sum or gini"},
    {"nonnegative", "x,energy", "observables cannot be used"},
    {"summary", "spectrum:min,max,mean,std", "at most 64"},
    {"histogram", "x=1:1:10", "below its upper edge"},
    {"histogram", "x=0:1:0", "at least 1"},
    {"network", "rign:10:2", "did you mean 'ring'"},
    {"network", "ws:10:2", "ws:N:K:P"},
};

TEST(a_refused_option_says_why_and_changes_nothing)
{
    Run run = run_open(MODEL, "--time 0:1 --sweep rate=3,4 --keep q[1],x --force rate=ou:sigma=1,tau=2");
    Text before = {0};
    options_describe(&run.solver->settings, &before);
    for (int i = 0; i < COUNT(REFUSALS); i++) {
        assert_fails(shoal_solver_set_option(run.solver, REFUSALS[i][0], REFUSALS[i][1]), SHOAL_ERROR_USAGE,
                     REFUSALS[i][2]);
        assert_null(strchr(shoal_error_message(), '\n'));
        assert_described(&run, text_get(&before));
    }
    text_free(&before);
    run_close(&run);
}

TEST(stored_options_open_no_file)
{
    const char *table = scratch_file("rows.csv", "rate\n1\n2\n");
    const char *const lines[] = {"table ",   "agent-table ", "continue ",        "schedule ",
                                 "observe ", "network ",     "force gain=table:"};
    Run run = run_open(MODEL, "--time 0:1");
    for (int i = 0; i < COUNT(lines); i++) {
        Text line = {0};
        text_printf(&line, "%s%s\n", lines[i], table);
        assert_fails(options_apply(run.solver, text_get(&line), NULL), SHOAL_ERROR_INPUT, "names a file");
        text_free(&line);
    }
    run_close(&run);
}

/* In these, # stands for a positive real of any size, and @ for a small count. */
static const char *const PATTERNS[] = {"set rate=-#",
                                       "set q=#",
                                       "set t1=#",
                                       "set gain=inf",
                                       "sweep rate=-#:#:@",
                                       "sweep x=#:#:@:log",
                                       "sweep gain=#, #,-#",
                                       "sweep q[1]=#",
                                       "sample q=normal:-#:#",
                                       "sample rate=uniform:-#:#",
                                       "sample x=lognormal:#:#",
                                       "agent-sample gain=loguniform:1e-300:#",
                                       "n @",
                                       "seed @e17",
                                       "common-noise",
                                       "time -#:#",
                                       "method tsit5",
                                       "order 12",
                                       "rtol #",
                                       "atol #",
                                       "atol q=#",
                                       "atol x=0",
                                       "dt #",
                                       "dt0 #",
                                       "dt-max #",
                                       "max-steps @",
                                       "stops #,-#,#",
                                       "warp-agreement",
                                       "nonnegative q[1],x",
                                       "nonnegative all",
                                       "summary x:argmax,integral,min",
                                       "save @",
                                       "save-every #",
                                       "save-at #,#",
                                       "keep energy, q,x",
                                       "keep none",
                                       "precision f32",
                                       "fast",
                                       "force rate=ou:tau=#,sigma=#",
                                       "force gain=ou:sigma=k[2],tau=#,dt=#",
                                       "force rate=normal:sigma=#,dt=#",
                                       "force k[1]=uniform:width=gain,dt=#",
                                       "stratonovich",
                                       "record low:@",
                                       "record high:@:skip=@",
                                       "stop-after high:@",
                                       "summary energy:std,min",
                                       "summary q:mean",
                                       "summary q_gini:max,mean",
                                       "summary q[1]_gini:std",
                                       "from -#",
                                       "stats",
                                       "histogram x=-#:#:@",
                                       "histogram t_end=0:#:@",
                                       "network complete:5@",
                                       "network ring:5@:4",
                                       "network grid:1@:2@",
                                       "network er:5@:2.5",
                                       "network ba:5@:3",
                                       "network ws:5@:4:0.125",
                                       "exchange-every #",
                                       "population x:gini,sum,max",
                                       "backend cpu",
                                       "threads @",
                                       "device @",
                                       "batch @",
                                       "shard @/100"};

static void put_random_option(Text *text, uint64_t *seed)
{
    for (const char *letter = PATTERNS[(int)(test_uniform(seed) * COUNT(PATTERNS))]; *letter; letter++) {
        if (*letter == '#')
            text_printf(text, "%.17g", exp(600 * (test_uniform(seed) - 0.5)));
        else if (*letter == '@')
            text_printf(text, "%d", 1 + (int)(20 * test_uniform(seed)));
        else
            text_append(text, letter, 1);
    }
    text_append(text, "\n", 1);
}

#define PUT(member) text_append(out, &(member), sizeof(member))
#define PUT_ITEMS(array, count) text_append(out, array, (size_t)(count) * sizeof *(array))
#define CLEAR(member) memset(&rest.member, 0, sizeof(__typeof__(rest.member)))

static void put_entries(const Settings *s, Text *out)
{
    for (const Assignment *a = s->assignments; a < s->assignments + s->assignment_count; a++) {
        text_append(out, a, offsetof(Assignment, list));
        PUT_ITEMS(a->list.values, a->list.count);
    }
    for (const Forcing *f = s->forcings; f < s->forcings + s->forcing_count; f++)
        PUT(f->param), PUT(f->kind), PUT(f->scale), PUT(f->scale_param), PUT(f->tau), PUT(f->dt);
    for (const Binning *h = s->histograms; h < s->histograms + s->histogram_count; h++)
        PUT_ITEMS(h->name, strlen(h->name)), PUT(h->low), PUT(h->high), PUT(h->bins);
    for (int64_t i = 0; i < s->summary_count; i++)
        PUT(s->summaries[i].component), PUT(s->summaries[i].statistics);
    for (int64_t i = 0; i < s->population_count; i++)
        PUT(s->populations[i].component), PUT(s->populations[i].statistics);
    PUT_ITEMS(s->figure_summaries, s->figure_summary_count);
    PUT(s->network.kind), PUT(s->network.agents), PUT(s->network.degree), PUT(s->network.rewiring),
        PUT(s->network.width);
    for (int64_t i = 0; s->schedule && i < s->schedule->list.count; i++)
        text_append(out, &s->schedule->actions[i], offsetof(Action, order));
    for (int64_t i = 0; s->observations && i < s->observations->list.count; i++)
        text_append(out, &s->observations->rows[i], offsetof(Observation, order));
    PUT_ITEMS(s->ids.data, s->ids.length);
    PUT(s->continuation.epoch), PUT(s->continuation.setup_seed);
    PUT_ITEMS(s->kept, s->kept_count), PUT_ITEMS(s->stops.values, s->stops.count);
    PUT_ITEMS(s->state_atol, shoal_model_count(s->model, SHOAL_STATE));
    PUT_ITEMS(s->save_times.values, s->save_rule == SAVE_TIMES ? s->save_times.count : 0);
}

/* The settings as bytes, without the use of any printer. A member that is not named here is taken as it is.
 */
static void put_settings(const Settings *settings, Text *out)
{
    Settings rest;
    memcpy(&rest, settings, sizeof rest);
    put_entries(settings, out);
    CLEAR(assignments), CLEAR(forcings), CLEAR(histograms), CLEAR(summaries), CLEAR(populations),
        CLEAR(network);
    CLEAR(continuation), CLEAR(kept), CLEAR(stops), CLEAR(state_atol), CLEAR(save_times);
    CLEAR(ids), CLEAR(schedule), CLEAR(observations), CLEAR(notices), CLEAR(planned), CLEAR(was_set);
    CLEAR(files), CLEAR(figure_summaries), CLEAR(restarted), CLEAR(reshaped), CLEAR(under_way);
    if (rest.save_rule != SAVE_COUNT)
        CLEAR(save_count);
    if (rest.save_rule != SAVE_EVERY)
        CLEAR(save_every);
    PUT(rest);
}

static bool same_settings(const shoal_solver *one, const shoal_solver *other)
{
    Text a = {0}, b = {0};
    put_settings(&one->settings, &a);
    put_settings(&other->settings, &b);
    const bool same = a.length == b.length && !memcmp(a.data, b.data, a.length);
    text_free(&a);
    text_free(&b);
    return same;
}

TEST(the_text_of_any_settings_restores_them)
{
    Run run = run_open(MODEL, "--time 0:1");
    for (uint64_t trial = 0, seed = 1; trial < 500; trial++) {
        shoal_solver *original = NULL, *copy = NULL;
        assert_ok(shoal_solver_create(run.model, &original));
        assert_ok(shoal_solver_create(run.model, &copy));
        Text given = {0}, described = {0};
        for (uint64_t i = 0; i < trial % 60; i++)
            put_random_option(&given, &seed);
        assert_ok(options_apply(original, text_get(&given), NULL));
        options_describe(&original->settings, &described);
        options_describe_machine(&original->settings, &described);
        assert_ok(options_apply(copy, text_get(&described), NULL));
        assert_true(same_settings(original, copy));
        text_free(&given);
        text_free(&described);
        shoal_solver_free(original);
        shoal_solver_free(copy);
    }
    run_close(&run);
}

/* An option's example is tried on the first of these that accepts it. */
static const Kind HOSTS[] = {
    {"ode", MODEL, "--time 0:1 --method rkf45"},
    {"taylor", "lorenz", "--time 0:1 --method taylor"},
    {"sde", "gbm", "--time 0:1 --dt 0.25 --method heun"},
    {"agents", "yard_sale", "--time 0:1 --network ring:4:2 --exchange-every 0.5"},
};

static const char *example_of(const Option *option)
{
    if (option->stage == STAGE_CONTINUE)
        return kind_write(&HOSTS[0], "");
    return option->traits.type == SHOAL_OPTION_FILE ? scratch_file("example", option->example)
                                                    : option->example;
}

static Run open_with_example(const Option *option)
{
    for (int i = 0; i < COUNT(HOSTS); i++) {
        Run run = run_open(HOSTS[i].model, "%s", HOSTS[i].options);
        const shoal_plan *plan = NULL;
        shoal_solver *plain = NULL;
        assert_ok(shoal_solver_create(run.model, &plain));
        run_apply(&(Run){.solver = plain}, HOSTS[i].options);
        plain->settings.backend = run.solver->settings.backend;
        const bool fits = !shoal_solver_set_option(run.solver, option->about.name, example_of(option)) &&
                          (option->traits.machine || !shoal_solver_plan(run.solver, &plan)) &&
                          !same_settings(run.solver, plain);
        shoal_solver_free(plain);
        if (fits)
            return run;
        run_close(&run);
    }
    fail_msg("the example of --%s is refused or changes nothing: %s", option->about.name,
             shoal_error_message());
    return (Run){0};
}

/* An example such as device 1 cannot run everywhere, so the machine's options go through the text alone. */
static void restore(const Option *option, const Run *run, shoal_solver *copy)
{
    Text text = {0};
    shoal_archive *archive = NULL;
    if (option->traits.machine) {
        options_describe(&run->solver->settings, &text);
    } else {
        const char *path = fresh_path();
        assert_ok(shoal_solver_write(run->solver, path, SHOAL_CREATE));
        assert_ok(shoal_archive_open(path, &archive));
        assert_ok(shoal_archive_restore(archive, copy));
    }
    options_describe_machine(&run->solver->settings, &text);
    assert_ok(options_apply(copy, text_get(&text), NULL));
    shoal_archive_close(archive);
    text_free(&text);
}

TEST(every_option_survives_an_archive)
{
    const Option *option = NULL;
    for (int64_t i = 0; (option = option_at(i)); i++) {
        if (option->stage == STAGE_COLUMNS ||
            option->stage == STAGE_DIRECTION) /* they only say how a file is read */
            continue;
        Run run = open_with_example(option);
        shoal_solver *copy = NULL;
        assert_ok(shoal_solver_create(run.model, &copy));
        restore(option, &run, copy);
        if (!same_settings(run.solver, copy))
            fail_msg("--%s does not survive an archive", option->about.name);
        if (option->size > 0 && !settings_was_set(&run.solver->settings, option->offset))
            fail_msg("the setter of --%s does not STORE the row's member", option->about.name);
        shoal_solver_free(copy);
        run_close(&run);
    }
}

TEST(between_windows_no_option_spoils_the_run)
{
    const Option *option = NULL;
    for (int64_t i = 0; (option = option_at(i)); i++) {
        const char *name = option->about.name;
        const bool precedes_file = !strcmp(name, "columns") || !strcmp(name, "directed");
        Run run = precedes_file ? run_open(MODEL, "--time 0:1") : open_with_example(option);
        const char *example = example_of(option);
        Text before = {0}, after = {0};
        Settings *settings = &run.solver->settings;
        settings->under_way = true;
        settings->reshaped = false;
        put_settings(settings, &before);
        if (shoal_solver_set_option(run.solver, name, example) != SHOAL_OK) {
            assert_non_null(strstr(shoal_error_message(), "between windows"));
            assert_non_null(strstr(shoal_error_message(), option->set_switch ? "shoal_solver_set_" : name));
            put_settings(settings, &after);
            assert_int_equal(after.length, before.length);
            assert_memory_equal(after.data, before.data, before.length);
        }
        assert_int_equal(settings->under_way, strcmp(name, "time") != 0);
        assert_false(settings->under_way && settings->reshaped);
        run_close(&run);
        text_free(&before);
        text_free(&after);
    }
}

TEST(between_windows_a_state_is_set_another_way_and_a_new_span_frees_the_rest)
{
    Run run = run_open("lorenz", "--time 0:1");
    assert_ok(shoal_solver_set_column(run.solver, "rho", (const double[]){1, 2}, 2));
    assert_ok(shoal_solver_set_ids(run.solver, (const char *const[]){"a", "b"}, 2));
    run.solver->settings.under_way = true;
    assert_fails(shoal_solver_set_value(run.solver, "x", 1), SHOAL_ERROR_USAGE,
                 "'x' cannot change between windows; shoal_solver_set_states");
    assert_fails(shoal_solver_unset(run.solver, "x"), SHOAL_ERROR_USAGE, "shoal_solver_set_states");
    assert_fails(shoal_solver_set_value(run.solver, "t1", 1), SHOAL_ERROR_USAGE, "changing t1");
    assert_fails(shoal_solver_set_value(run.solver, "rho", 1), SHOAL_ERROR_USAGE, "a table with ids");
    assert_ok(shoal_solver_set_column(run.solver, "rho", (const double[]){3, 4}, 2));
    assert_ok(shoal_solver_set_options(run.solver, (const char *const[]){"rtol", "time"},
                                       (const char *const[]){"1e-3", "0:2"}, 2));
    assert_near(run.solver->settings.rtol, 1e-3, 0);
    run_close(&run);
}

TEST(a_list_is_applied_from_the_general_to_the_particular)
{
    const char *const names[] = {"set", "repeats", "set"}, *const values[] = {"q[1]=5", "4", "q=3"};
    Run run = run_open(MODEL, "--time 0:1");
    double state[4];
    assert_ok(shoal_solver_set_options(run.solver, names, values, COUNT(names)));
    assert_ok(shoal_solver_get_start(run.solver, 3, 0, NULL, state, NULL));
    assert_true(state[1] == 3 && state[2] == 5 && state[3] == 3);
    assert_fails(shoal_solver_set_options(run.solver, values, names, 1), SHOAL_ERROR_USAGE, "unknown option");
    run_close(&run);
}

TEST(continuing_keeps_what_was_set_even_to_the_default)
{
    const char *earlier = kind_write(&HOSTS[0], "--seed 7 -n 2");
    for (int set = 0; set < 2; set++) {
        Run run = run_open(MODEL, "%s --continue %s", set ? "--seed 0" : "", earlier);
        assert_int_equal(run.solver->settings.seed, set ? 0 : 7);
        assert_int_equal(run.solver->settings.repeats, 2);
        run_close(&run);
    }
}
