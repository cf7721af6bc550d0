/* The saves and end states of an f32 run leave the device as floats, and reach every sink as doubles. */
#include "support.h"

/* x = 1 / (1 - rate t), which blows up before t = 1 at rates above 1. */
static const char *blowing_up(void)
{
    return scratch_file("blowing_up.c",
                        "#include <shoal/model.h>\n"
                        "SHOAL_STATES(x, tiny, clock);\n"
                        "SHOAL_PARAMS(rate);\n"
                        "void initial(const Params *p, State *s) { s->x = 1, s->tiny = 0x1p-140; }\n"
                        "void rhs(real t, const State *s, const Params *p, State *d)\n"
                        "{ d->x = p->rate * s->x * s->x, d->clock = 1; }\n");
}

/* Enough trajectories for several threads to widen, in odd numbers so that their shares are not aligned. */
#define SINGLE "--precision f32 --rtol 1e-5 --atol 1e-5 --time 0:1 --threads 3 "
#define SOUND "--sweep rate=-1:0.5:200003 "
#define LAST_FEW_FAIL "--sweep rate=-99:1.5:200003 "

static void check_row(const double *row, double rate, double t)
{
    if (rate * t < 0.9) {
        assert_near(row[0] * (1 - rate * t), 1, 2e-3);
        assert_true(row[0] == (float)row[0] && row[1] == 0x1p-140);
        assert_near(row[2], t, 1e-5);
    } else if (rate * t > 1.01) {
        const uint64_t missing[] = {0x7ff8000000000000, 0x7ff8000000000000, 0x7ff8000000000000};
        assert_memory_equal(row, missing, sizeof missing);
    }
}

static int check_batch(const shoal_results *batch, void *seen)
{
    const int64_t times = shoal_results_find(batch, "/state")->shape[1];
    for (int64_t i = 0; i < batch->count; i++) {
        const double *rows = batch->state + i * times * 3, *end = batch->state_end + i * 3;
        for (int64_t k = 0; k < times; k++)
            check_row(rows + k * 3, batch->inputs[i], times > 1 ? (double)k / (double)(times - 1) : 1);
        if (batch->status[i] == SHOAL_SUCCESS)
            assert_memory_equal(end, rows + (times - 1) * 3, 3 * sizeof *end);
        else
            assert_near(end[2], 1 / batch->inputs[i], 1e-3);
    }
    *(int64_t *)seen += batch->count;
    return 0;
}

TEST(memory_and_streams_get_the_closed_form)
{
    const char *const cases[] = {SOUND, LAST_FEW_FAIL "--batch 50001", "--save 3", SOUND "--batch 200003"};
    Run run = run_open(blowing_up(), SINGLE);
    for (int64_t i = 0; i < COUNT(cases); i++) {
        int64_t seen = 0;
        run_again(&run, "%s", cases[i]);
        check_batch(run.results, &seen);
        assert_ok(shoal_solver_stream(run.solver, check_batch, &seen, NULL));
        assert_int_equal(seen, 2 * 200003);
    }
    run_close(&run);
}
