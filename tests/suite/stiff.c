/* The stiff methods, against published values and closed forms. */
#include "support.h"

#include <stdio.h>
#include <string.h>

static const char *const methods[] = {"ros23", "rodas4", "rodas5p"};
enum { METHODS = COUNT(methods), PROBLEM_STATES = 8 };

static void assert_succeeded(const Run *run)
{
    for (int64_t i = 0; i < run->results->count; i++)
        assert_int_equal(run->results->status[i], SHOAL_SUCCESS);
}

static void assert_ends_at(const Run *run, const double *expected, int64_t count, double relative)
{
    assert_succeeded(run);
    for (int64_t i = 0; i < count; i++)
        assert_near(run->results->state_end[i], expected[i], relative * fabs(expected[i]));
}

/* The values are those of the Test Set for IVP Solvers. */
TEST(standard_problems_reach_their_published_values)
{
    const double robertson[] = {0.2083340149701255e-7, 0.8333360770334713e-13, 0.9999999791665050};
    const double van_der_pol[] = {1.706167732170469, -0.8928097010248125e-3};
    const double orego[] = {1.000814870318523, 1228.178521549917, 132.0554942846706};
    const double hires[] = {0.7371312573325668e-3, 0.1442485726316185e-3, 0.5888729740967575e-4,
                            0.1175651343283149e-2, 0.2386356198831331e-2, 0.6238968252742796e-2,
                            0.2849998395185769e-2, 0.2850001604814231e-2};
    const double pollu[] = {
        0.5646255480022769e-1, 0.1342484130422339,    0.4139734331099427e-8, 0.5523140207484359e-2,
        0.2018977262302196e-6, 0.1464541863493966e-6, 0.7784249118997964e-1, 0.3245075353396018,
        0.7494013383880406e-2, 0.1622293157301561e-7, 0.1135863833257075e-7, 0.2230505975721359e-2,
        0.2087162882798630e-3, 0.1396921016840158e-4, 0.8964884856898295e-2, 0.4352846369330103e-17,
        0.6899219696263405e-2, 0.1007803037365946e-3, 0.1772146513969984e-5, 0.5682943292316392e-4};
    for (int m = 0; m < METHODS; m++) {
        const double within = m == 0 ? 5e-5 : 2e-7;
        const char *common = "--rtol 1e-8 --atol 1e-20 --save 3 --method";
        Run run = run_model("stiff_problems.c", "%s %s --set problem=0 --time 0:1e11", common, methods[m]);
        assert_ends_at(&run, robertson, COUNT(robertson), within);
        run_again(&run, "--set problem=1 --set stiffness=1000 --time 0:2000");
        assert_ends_at(&run, van_der_pol, COUNT(van_der_pol), within);
        run_again(&run, "--set problem=2 --time 0:360");
        assert_ends_at(&run, orego, COUNT(orego), within);
        run_again(&run, "--set problem=4 --time 0:321.8122");
        assert_ends_at(&run, hires, COUNT(hires), within);
        run_close(&run);

        run = run_model("pollu.c", "%s %s --time 0:60", common, methods[m]);
        assert_ends_at(&run, pollu, COUNT(pollu), within);
        run_close(&run);
    }
}

TEST(robertson_reaches_4e10_with_its_mass)
{
    for (int m = 0; m < 2 * METHODS; m++) {
        Run run = run_model(m < METHODS ? "robertson" : "stiff_problems.c",
                            "--method %s --time 0:4e10 --atol 1e-14 --save-at 0.4,40,4e3,4e5,4e7,4e9,4e10",
                            methods[m % METHODS]);
        assert_succeeded(&run);
        for (int64_t k = 0; k < 7; k++) {
            const double *y = run.results->state + k * shoal_model_count(run.model, SHOAL_STATE);
            assert_near(y[0] + y[1] + y[2], 1, m < METHODS ? 1e-13 : 1e-9);
        }
        /* Late on, y1 = k3^2 / (k2 k1^2 t). */
        assert_near(run.results->state_end[0] * 4e10, 1e8 / (3e7 * 0.04 * 0.04), 1);
        assert_in_range(run.results->steps_accepted[0], 50, m % METHODS ? 1500 : 5000);
        run_close(&run);
    }
}

/* For large mu the period is (3 - 2 log 2) mu, and x changes sign in a jump at each half of it. */
TEST(van_der_pol_with_mu_a_million_completes_two_cycles)
{
    const double half = (1.5 - log(2)) * 1e6;
    for (int m = 0; m < METHODS; m++) {
        Run run = run_open("stiff_problems.c", "--method %s --set problem=1 --time 0:3.3e6", methods[m]);
        double times[8];
        for (int jump = 0; jump < 4; jump++)
            for (int side = 0; side < 2; side++)
                times[2 * jump + side] = (jump + 1) * half * (side ? 1.001 : 0.999);
        assert_ok(shoal_solver_set_save_times(run.solver, times, COUNT(times)));
        run_again(&run, "--rtol 1e-6");
        assert_succeeded(&run);
        for (int64_t k = 0; k < COUNT(times); k++)
            assert_near(run.results->state[PROBLEM_STATES * k], (k % 2 ? -2 : 1) * (k / 2 % 2 ? -1 : 1),
                        0.07);
        run_close(&run);
    }
}

/* The ends of the steps are almost exact here however long the steps are, so only the saves can tell. rodas4
 * errs most, by 7 tolerances, where its estimates pass through zero. */
TEST(prothero_robinson_is_accurate_between_steps)
{
    enum { SAVES = 501 };
    const double tolerances[METHODS] = {100, 10, 4};
    for (int m = 0; m < METHODS; m++) {
        Run run = run_open("stiff_problems.c", "--method %s --set problem=5 --time 0:10 --save %d",
                           methods[m], SAVES);
        for (int digits = 4; digits <= (m == 0 ? 6 : 10); digits += 2) {
            run_again(&run, "--sweep stiffness=1:1e10:11:log --rtol 1e-%d --atol 1e-%d", digits, digits);
            assert_succeeded(&run);
            for (int64_t k = 0; k < run.results->count * SAVES; k++)
                assert_near(run.results->state[PROBLEM_STATES * k], sin((double)(k % SAVES) / 50),
                            tolerances[m] * pow(10, -digits));
        }
        run_close(&run);
    }
}

TEST(robertson_has_the_same_bits_in_any_batch_and_on_the_cpu)
{
    const char *options = "--time 0:1e5 --save 5 --atol 1e-10 --method";
    for (int m = 0; m < METHODS + 1; m++) {
        const char *model = m < METHODS ? "robertson" : "stiff_problems.c";
        const char *sweep = m < METHODS ? "k1=0.004:0.4:300:log" : "y[0]=0.1:1:300";
        const char *method = methods[m < METHODS ? m : METHODS - 1];
        Run run = run_model(model, "%s %s --sweep %s", options, method, sweep);
        Run other =
            run_model(model, "%s %s --sweep %s --backend cpu --threads 1 --batch 7", options, method, sweep);
        assert_succeeded(&run);
        assert_same_results(run.results, other.results);
        run_close(&run);
        run_close(&other);
    }
}

/* A = S D S with the reflection S = I - 2 v v' / |v|^2, so exp(A t) is known. Scaling the states by powers of
 * ten leaves that so, and makes the pivots differ from lane to lane. */
static void plant_system(uint64_t *seed, int n, double *matrix, double *start, double *end)
{
    double v[16], rates[16], scales[16], square = 0;
    for (int i = 0; i < n; i++) {
        v[i] = test_uniform(seed) < 0.3 && i > 0 ? 0 : test_uniform(seed) - 0.5;
        rates[i] = -pow(10, 5 * test_uniform(seed) - 1);
        start[i] = scales[i] = pow(10, 4 * test_uniform(seed));
        square += v[i] * v[i];
    }
    for (int i = 0; i < n; i++) {
        end[i] = 0;
        for (int j = 0; j < n; j++) {
            matrix[i * n + j] = 0;
            for (int k = 0; k < n; k++) {
                const double mode =
                    ((i == k) - 2 * v[i] * v[k] / square) * ((j == k) - 2 * v[j] * v[k] / square);
                matrix[i * n + j] += mode * rates[k] * scales[i] / scales[j];
                end[i] += mode * exp(rates[k]) * scales[i];
            }
        }
    }
}

static void set_columns(const Run *run, const char *array, const double *rows, int64_t width, int64_t count)
{
    for (int64_t i = 0; i < width; i++) {
        char name[32];
        double column[32];
        for (int64_t row = 0; row < count; row++)
            column[row] = rows[row * width + i];
        (void)snprintf(name, sizeof name, "%s[%d]", array, (int)i);
        assert_ok(shoal_solver_set_column(run->solver, name, column, count));
    }
}

TEST(random_linear_systems_match_their_exponentials)
{
    enum { SYSTEMS = 24, LARGE = 9 };
    uint64_t seed = 1;
    for (int64_t n = 3; n <= LARGE; n += LARGE - 3) {
        static double matrices[SYSTEMS * LARGE * LARGE], starts[SYSTEMS * LARGE], ends[SYSTEMS * LARGE];
        for (int k = 0; k < SYSTEMS; k++)
            plant_system(&seed, (int)n, matrices + k * n * n, starts + k * n, ends + k * n);
        Run runs[2];
        for (int r = 0; r < 2; r++) {
            runs[r] =
                run_open("linear_system.c", "-D SIZE=%d --method rodas4 --time 0:1 --rtol 1e-8", (int)n);
            set_columns(&runs[r], "a", matrices, n * n, SYSTEMS);
            set_columns(&runs[r], "y", starts, n, SYSTEMS);
            run_again(&runs[r], "%s", r ? "--backend cpu --batch 1" : "");
        }
        assert_succeeded(&runs[0]);
        for (int64_t i = 0; i < SYSTEMS * n; i++)
            assert_near(runs[0].results->state_end[i] / starts[i], ends[i] / starts[i], 1e-8);
        assert_same_results(runs[0].results, runs[1].results);
        run_close(&runs[0]);
        run_close(&runs[1]);
    }
}

/* rodas4 solves with I - h A / 4. */
TEST(a_singular_matrix_rejects_the_step_and_a_zero_pivot_does_not)
{
    Run run = run_model("linear_system.c",
                        "-D SIZE=3 --method rodas4 --time 0:1 --dt0 1 --set a[0]=4 --set y[1]=1");
    assert_succeeded(&run);
    assert_true(run.results->steps_rejected[0] > 0);
    assert_near(run.results->state_end[1], 1, 0);

    run_again(&run, "--set a[1]=1 --set a[3]=1 --set y[1]=0");
    assert_succeeded(&run);
    assert_int_equal(run.results->steps_accepted[0], 1);
    assert_int_equal(run.results->steps_rejected[0], 0);
    run_close(&run);
}

TEST(an_infinite_jacobian_does_not_freeze_the_state)
{
    const char *model =
        scratch_file("cusp.c", "#include <shoal/model.h>\nSHOAL_STATES(y);\n"
                               "void rhs(real t, const State *s, const Params *p, State *d)\n"
                               "{ d->y = 1 - sqrt(s->y); }\n"
                               "void jacobian(real t, const State *s, const Params *p, real J[][SHOAL_DIM])\n"
                               "{ J[0][0] = -0.5 / sqrt(s->y); }\n");
    Run run = run_model(model, "--method ros23 --time 0:1 --sweep y=0,1");
    assert_int_equal(run.results->status[0], SHOAL_NON_FINITE);
    assert_int_equal(run.results->status[1], SHOAL_SUCCESS);
    run_close(&run);
}

/* Every feature is on, so that one kernel for each method serves all uses. */
static Run open_follower(const char *method, const double *levels)
{
    const shoal_force force = {
        .kind = SHOAL_FORCE_TABLE, .times = (const double[]){0, 4, 8}, .values = levels, .count = 3};
    Run run =
        run_open("stiff_follower.c", "--method %s --save 9 --record crossing:2 --summary y:mean,max", method);
    assert_ok(shoal_solver_set_force(run.solver, "level", &force));
    return run;
}

TEST(time_differences_stay_inside_stops_and_the_span)
{
    for (int m = 0; m < METHODS; m++) {
        Run run = open_follower(methods[m], (const double[]){0, 0, 0});
        run_again(&run, "--time 0.3:0.9 --set first=0.3 --set last=0.9 --set ramp=1");
        assert_ends_at(&run, (const double[]){0.9 - 1e-6}, 1, 1e-6);
        run_again(&run, "--time 0.9:0.3 --set rate=-1e6");
        assert_ends_at(&run, (const double[]){0.3 + 1e-6}, 1, 1e-6);

        run_again(&run,
                  "--time 0:2 --stops 1 --set first=0 --set last=2 --set ramp=0 --set pulse=1 --set rate=2");
        assert_ends_at(&run, (const double[]){1 - exp(-2)}, 1, m == 0 ? 1e-4 : 1e-6);
        assert_true(run.results->steps_rejected[0] < 15);
        run_close(&run);
    }
}

/* y lags a ramp by 1 / rate, and a method of any order follows a ramp exactly if it knows df/dt. */
TEST(events_summaries_and_forcing_work_on_a_stiff_model)
{
    for (int m = 0; m < METHODS; m++) {
        Run run = open_follower(methods[m], (const double[]){0, 4, 0});
        run_again(&run, "--time 0:8 --set threshold=3");
        assert_succeeded(&run);
        const double *times = run_array(&run, "/events/crossing/time");
        assert_near(times[0], 3 + 1e-6, 1e-7);
        assert_near(times[1], 5 + 1e-6, 1e-7);
        assert_near(run.results->state[2], 2 - 1e-6, 1e-7);
        assert_near(*(const double *)run_array(&run, "/summary/y_mean"), 2, 1e-6);
        assert_near(*(const double *)run_array(&run, "/summary/y_max"), 4, 1e-5);
        assert_in_range(run.results->steps_accepted[0], 2, 200);
        run_close(&run);
    }
}

TEST(single_precision_solves_robertson)
{
    Run run = run_model("stiff_problems.c", "--method rodas5p --precision f32 --time 0:40 --rtol 1e-4");
    assert_ends_at(&run, (const double[]){0.7158271, 9.185535e-6, 0.2841637}, 3, 2e-4);
    assert_in_range(run.results->steps_accepted[0], 5, 100);
    run_close(&run);
}

/* DETEST B2, whose middle state is 1 - exp(-3 t). Soon that mode limits the step by stability alone. */
TEST(explicit_methods_interpolate_well_at_the_edge_of_stability)
{
    enum { SAVES = 1001 };
    const char *pairs[] = {"rkf45", "ck45", "dopri5", "tsit5", "dop853"};
    for (int m = 0; m < COUNT(pairs); m++) {
        Run run = run_open("classic_problems.c", "--method %s --set problem=4 --time 0:100 --save %d",
                           pairs[m], SAVES);
        for (int digits = 3; digits <= 9; digits += 2) {
            run_again(&run, "--rtol 1e-%d --atol 1e-12", digits);
            for (int64_t k = 0; k < SAVES; k++)
                assert_near(run.results->state[4 * k + 1], 1 - exp(-0.3 * (double)k), 5 * pow(10, -digits));
        }
        run_close(&run);
    }
}

TEST(running_out_of_steps_names_a_stiff_method_only_if_the_problem_is_stiff)
{
    Run run = run_model("linear_system.c", "--time 0:1 --max-steps 2000 --set y=1 --set a[0]=-1e7");
    assert_int_equal(run.results->status[0], SHOAL_TOO_MANY_STEPS);
    assert_non_null(strstr(shoal_solver_report(run.solver)->advice, "rodas5p"));

    run_again(&run, "--set a[0]=0 --set a[1]=1e7 --set a[3]=-1e7");
    assert_int_equal(run.results->status[0], SHOAL_TOO_MANY_STEPS);
    assert_null(strstr(shoal_solver_report(run.solver)->advice, "rodas5p"));
    run_close(&run);
}

TEST(a_run_refuses_a_wrong_jacobian_and_too_many_states)
{
    assert_refused("reactions.c", "--method rodas4 --time 0:1 --set wrong=7 --set factor=0.5", "J[2][1]");
    const char *model =
        scratch_file("wide.c", "#include <shoal/model.h>\nSHOAL_STATES(y[129]);\n"
                               "void rhs(real t, const State *s, const Params *p, State *d) { *d = *s; }\n");
    assert_refused(model, "--method rodas4 --time 0:1", "128");
}

int main(int argc, char **argv)
{
    test_start(argc, argv);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(standard_problems_reach_their_published_values),
        cmocka_unit_test(robertson_reaches_4e10_with_its_mass),
        cmocka_unit_test(van_der_pol_with_mu_a_million_completes_two_cycles),
        cmocka_unit_test(prothero_robinson_is_accurate_between_steps),
        cmocka_unit_test(robertson_has_the_same_bits_in_any_batch_and_on_the_cpu),
        cmocka_unit_test(random_linear_systems_match_their_exponentials),
        cmocka_unit_test(a_singular_matrix_rejects_the_step_and_a_zero_pivot_does_not),
        cmocka_unit_test(an_infinite_jacobian_does_not_freeze_the_state),
        cmocka_unit_test(time_differences_stay_inside_stops_and_the_span),
        cmocka_unit_test(events_summaries_and_forcing_work_on_a_stiff_model),
        cmocka_unit_test(single_precision_solves_robertson),
        cmocka_unit_test(explicit_methods_interpolate_well_at_the_edge_of_stability),
        cmocka_unit_test(running_out_of_steps_names_a_stiff_method_only_if_the_problem_is_stiff),
        cmocka_unit_test(a_run_refuses_a_wrong_jacobian_and_too_many_states),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
