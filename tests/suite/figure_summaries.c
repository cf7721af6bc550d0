/* Summaries of population figures, in a run that goes window by window. */
#include "support.h"

#define ECONOMY                                                                                              \
    "--network ring:12:2 --exchange-every 1 --save-every 2 -n 3 --population w:gini --summary "              \
    "w_gini:mean,max "

TEST(a_summary_covers_the_saves_so_far)
{
    Run stepped = run_open("random_split", ECONOMY "--time 0:12");
    for (int until = 7; until <= 12; until += 5) {
        Run whole = run_model("random_split", ECONOMY "--time 0:%d", until / 2 * 2);
        assert_ok(shoal_solver_advance(stepped.solver, until, &stepped.results));
        assert_true(*(const double *)run_array(&whole, "/summary/w_gini_mean") > 0);
        assert_memory_equal(run_array(&stepped, "/summary/w_gini_mean"),
                            run_array(&whole, "/summary/w_gini_mean"), 3 * sizeof(double));
        assert_memory_equal(run_array(&stepped, "/summary/w_gini_max"),
                            run_array(&whole, "/summary/w_gini_max"), 3 * sizeof(double));
        run_close(&whole);
    }
    run_close(&stepped);
}

TEST(reductions_cannot_change_between_windows)
{
    const char *changes[][2] = {
        {"summary", "w_gini:min,max,std"}, {"population", "w:gini,sum"}, {"histogram", "w=0:1:4"}};
    for (int i = 0; i < COUNT(changes); i++) {
        Run run = run_open("random_split", ECONOMY "--time 0:12");
        assert_ok(shoal_solver_advance(run.solver, 4, NULL));
        assert_fails(shoal_solver_set_option(run.solver, changes[i][0], changes[i][1]), SHOAL_ERROR_USAGE,
                     "between windows");
        assert_ok(shoal_solver_advance(run.solver, 8, NULL));
        run_close(&run);
    }
}
