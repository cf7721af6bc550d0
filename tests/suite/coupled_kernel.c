/* Coupled agents against a serial loop, and in each form of the kernel against the CPU. */
#include "support.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { STATES = 2, PARAMS = 9, OMEGA = 0, PULL = 3, FIELD = 5, MOST = 300, STEPS = 200 };

typedef struct Serial {
    const shoal_hooks *hooks;
    shoal_network links;
    const double *weights;
    double given[MOST][PARAMS], prepared[MOST][PARAMS], y[MOST][STATES];
} Serial;

static void prepare_all(Serial *s, double (*params)[PARAMS])
{
    memcpy(s->prepared, params, sizeof s->prepared);
    for (int64_t a = 0; a < s->links.agents; a++)
        s->hooks->prepare(s->prepared[a]);
}

static void add_link(const Serial *s, double t, double (*y)[STATES], const int64_t *ends, double weight,
                     double *params)
{
    double c[2] = {0};
    s->hooks->couple(t, y[ends[0]], y[ends[1]], s->prepared[ends[0]], s->prepared[ends[1]], weight, c);
    params[PULL] += c[0], params[PULL + 1] += c[1];
}

static void find_params(Serial *s, double t, double (*y)[STATES])
{
    const int64_t agents = s->links.agents;
    double params[MOST][PARAMS];
    memcpy(params, s->given, sizeof params);
    prepare_all(s, params);
    for (int64_t b = 0; b < agents; b++) {
        double sum[3] = {0};
        s->hooks->total(t, y[b], s->prepared[b], sum);
        for (int64_t i = 0; i < 3 * agents; i++)
            params[i / 3][FIELD + i % 3] += sum[i % 3];
    }
    prepare_all(s, params);
    const bool complete = s->links.kind == SHOAL_NETWORK_COMPLETE;
    for (int64_t a = 0; a < agents; a++) {
        for (int64_t b = 1; complete && b < agents; b++)
            add_link(s, t, y, (int64_t[]){a, (a + b) % agents}, 1, params[a]);
        for (int64_t k = complete ? 0 : s->links.offsets[a]; !complete && k < s->links.offsets[a + 1]; k++)
            add_link(s, t, y, (int64_t[]){a, s->links.neighbours[k]}, s->weights ? s->weights[k] : 1,
                     params[a]);
    }
    prepare_all(s, params);
}

static void step_rk4(Serial *s, double t, double h)
{
    static const double nodes[] = {0, 0.5, 0.5, 1}, weights[] = {1, 2, 2, 1};
    double stage[MOST][STATES] = {0}, slope[MOST][STATES] = {0}, sum[MOST][STATES] = {0};
    const int64_t count = s->links.agents * STATES;
    for (int j = 0; j < 4; j++) {
        for (int64_t i = 0; i < count; i++)
            stage[i / 2][i % 2] = s->y[i / 2][i % 2] + nodes[j] * h * slope[i / 2][i % 2];
        find_params(s, t + nodes[j] * h, stage);
        for (int64_t a = 0; a < s->links.agents; a++)
            s->hooks->rhs(t + nodes[j] * h, stage[a], s->prepared[a], slope[a]);
        for (int64_t i = 0; i < count; i++)
            sum[i / 2][i % 2] += weights[j] * slope[i / 2][i % 2];
    }
    for (int64_t i = 0; i < count; i++)
        s->y[i / 2][i % 2] += h / 6 * sum[i / 2][i % 2];
}

/* Runs from 0 to 1, and compares the last realisation at the save time 0.5 and at the end. */
static void expect_serial(Run *run, int64_t agents, double tolerance)
{
    Serial *s = calloc(1, sizeof *s);
    double omega[MOST];
    uint64_t seed = 5;
    assert_non_null(s);
    s->hooks = shoal_model_hooks(run->model);
    for (int64_t a = 0; a < agents; a++) {
        s->hooks->defaults(s->given[a]);
        s->given[a][OMEGA] = omega[a] = test_uniform(&seed);
        s->hooks->initial(s->given[a], s->y[a]);
    }
    assert_ok(shoal_solver_set_agent_column(run->solver, "omega", omega, agents));
    run_again(run, "--time 0:1 --save 3 -n 2 --keep u,v,felt");
    assert_ok(shoal_solver_get_links(run->solver, 1, &s->links, &s->weights));
    const double *saves = (const double *)run_array(run, "/state") + 4 * agents * 3;
    for (int step = 0; step < STEPS; step++) {
        find_params(s, 0.5, s->y);
        for (int64_t a = 0; step == STEPS / 2 && a < agents; a++) {
            double felt = 0;
            s->hooks->observe(0.5, s->y[a], s->prepared[a], &felt);
            assert_near(saves[3 * a + 1], s->y[a][1], tolerance);
            assert_near(saves[3 * a + 2], felt, tolerance * (double)agents);
        }
        step_rk4(s, (double)step / STEPS, 1.0 / STEPS);
    }
    for (int64_t i = 0; i < agents * STATES; i++)
        assert_near(run->results->state_end[agents * STATES + i], s->y[i / 2][i % 2], tolerance);
    run_close(run);
    free(s);
}

TEST(generated_networks_follow_a_serial_loop)
{
    static const struct {
        const char *network;
        int64_t agents;
    } cases[] = {
        {"complete:2", 2}, {"complete:37", 37}, {"er:70:1.5", 70}, {"ba:300:2", 300}, {"grid:8:4", 32}};
    for (int i = 0; i < 2 * COUNT(cases); i++) {
        Run run = run_open("tangled.c", "--method rk4 --dt 0.005 --network %s%s", cases[i / 2].network,
                           i % 2 ? " -D INSEPARABLE" : "");
        expect_serial(&run, cases[i / 2].agents, 1e-11);
    }
}

TEST(each_adaptive_method_follows_a_serial_loop)
{
    static const char *const methods[] = {"tsit5", "rkf45", "dopri5", "dop853"};
    for (int i = 0; i < COUNT(methods); i++) {
        Run run =
            run_open("tangled.c", "--method %s --rtol 1e-10 --atol 1e-10 --network ws:50:4:0.3", methods[i]);
        expect_serial(&run, 50, 1e-7);
    }
}

/* Directed and weighted, with links to themselves, agents without links, and agent 3 as a hub. */
static void set_uneven_network(const Run *run, int64_t agents)
{
    int64_t *offsets = calloc((size_t)agents + 1, sizeof *offsets);
    int32_t *targets = calloc(4 * (size_t)agents, sizeof *targets);
    double *weights = calloc(5 * (size_t)agents, sizeof *weights), *own = weights + 4 * agents;
    uint64_t seed = 9;
    assert_true(offsets && targets && weights);
    for (int64_t a = 0, k = 0; a < agents; offsets[++a] = k) {
        own[a] = a % 7 == 1 ? 0.75 : 0;
        for (int64_t j = 0, target = a; j < a % 4; j++, k++) {
            target += 1 + (int64_t)(test_uniform(&seed) * 20);
            targets[k] = (int32_t)(j == 0 && a > 3 && a < agents - 64 ? 3 : target % agents);
            weights[k] = test_uniform(&seed) - 0.25;
        }
    }
    const shoal_network network = {SHOAL_NETWORK_GIVEN, agents, .offsets = offsets, .neighbours = targets};
    assert_ok(shoal_solver_set_weighted_network(run->solver, &network, weights, own));
    free(offsets), free(targets), free(weights);
}

TEST(a_weighted_directed_network_follows_a_serial_loop)
{
    for (int i = 0; i < 2; i++) {
        Run run = run_open("tangled.c", "--method rk4 --dt 0.005%s", i ? " -D INSEPARABLE" : "");
        set_uneven_network(&run, 290);
        expect_serial(&run, 290, 1e-11);
    }
}

/* Without a generator the network is the uneven one. */
static void expect_same_bits(const char *options, int64_t uneven_agents)
{
    Run runs[2];
    for (int i = 0; i < 2; i++) {
        runs[i] = run_open("tangled.c",
                           "--time 0:0.5 --agent-sample omega=uniform:0:1 --population v:mean,max %s%s",
                           options, i ? " --backend cpu --threads 2 --batch 2" : "");
        if (uneven_agents)
            set_uneven_network(&runs[i], uneven_agents);
        run_again(&runs[i], "--seed 3");
        assert_int_equal(runs[i].results->status[0], SHOAL_SUCCESS);
    }
    assert_same_results(runs[0].results, runs[1].results);
    run_close(&runs[0]);
    run_close(&runs[1]);
}

/* A warp, a block on the chip, a block in memory, and the whole card. */
TEST(small_networks_have_the_same_bits_everywhere)
{
    expect_same_bits("--save 4 -n 5 --network complete:2", 0);
    expect_same_bits("--save 4 -n 700 --network ws:100:4:0.2", 0);
    expect_same_bits("--save 4 -n 3 --network ba:900:3", 0);
    expect_same_bits("--save 4 -n 3", 700);
    expect_same_bits("--save 4 -n 3 --network complete:70 -D INSEPARABLE --method dop853", 0);
    expect_same_bits("--save 4 -n 3 --network ba:200:2 --precision f32 --rtol 1e-4 --method rkf45", 0);
}

TEST(larger_networks_have_the_same_bits_everywhere)
{
    expect_same_bits("--save 4 -n 3 --network ba:4000:2", 0);
    expect_same_bits("--save 4 -n 1 --network complete:4100 --method rk4 --dt 0.01", 0);
}

TEST(huge_networks_have_the_same_bits_everywhere)
{
    expect_same_bits("--save 4 -n 140 --network ws:2000:4:0.1 --rtol 1e-4", 0);
    expect_same_bits("--save 4 -n 2 --rtol 1e-4", 70000);
    expect_same_bits("--save 2 -n 1 --network ba:1000000:2 --method rk4 --dt 0.25", 0);
}

TEST(noise_forcing_switches_and_games_have_the_same_bits_everywhere)
{
    static const char *const features[] = {
        "-D NOISY --method euler --dt 0.03",
        "-D NOISY -D GAMES --method heun --stratonovich --dt 0.05 --exchange-every 0.1",
        "-D GAMES --exchange-every 0.125 --agent-sample onset=uniform:0:4 --force drive=ou:sigma=1,tau=1"};
    for (int i = 0; i < 2 * COUNT(features); i++) {
        char options[256];
        (void)snprintf(options, sizeof options, "%s --save 4 -n 3 --network ba:%d:2", features[i / 2],
                       i % 2 ? 2100 : 45);
        expect_same_bits(options, 0);
    }
}

TEST(a_power_of_a_difference_keeps_its_digits)
{
    const char *model = scratch_file(
        "cubic.c", "#include <shoal/model.h>\nSHOAL_STATES(x);\nSHOAL_PARAMS(pull);\nSHOAL_COUPLING(pull);\n"
                   "void couple(real t, const State *a, const State *b, const Params *pa, const Params *pb, "
                   "real w, Coupling *c)\n"
                   "{ c->pull = w * (b->x - a->x) * (b->x - a->x) * (b->x - a->x); }\n"
                   "void rhs(real t, const State *s, const Params *p, State *d) { d->x = p->pull; }\n");
    Run run = run_open(model, "--time 0:2 --network complete:2 --method rk4 --dt 0.002");
    assert_ok(shoal_solver_set_agent_column(run.solver, "x", (double[]){1e6, 1e6 + 1}, 2));
    run_again(&run, "-n 1");
    assert_near(run.results->state_end[1] - run.results->state_end[0], 1.0 / 3, 1e-7);
    run_close(&run);
}

TEST(a_switch_of_one_agent_ends_a_step_of_all)
{
    const char *model = scratch_file(
        "late.c",
        "#include <shoal/model.h>\nSHOAL_STATES(y);\nSHOAL_PARAMS(onset, all);\nSHOAL_TOTALS(all);\n"
        "void total(real t, const State *s, const Params *p, Totals *sum) { sum->all = t > p->onset && t < "
        "p->onset + 1e-3; }\n"
        "void rhs(real t, const State *s, const Params *p, State *d) { d->y = p->all; }\n");
    Run run = run_model(model, "--time 0:10 -n 50 --network ring:40:2 --agent-sample onset=uniform:0:9");
    for (int64_t i = 0; i < 50 * 40L; i++)
        assert_near(run.results->state_end[i], 40e-3, 1e-11);
    run_close(&run);
}

TEST(a_switch_of_a_link_gets_a_notice)
{
    const char *model = scratch_file(
        "trip.c",
        "#include <shoal/model.h>\nSHOAL_STATES(y);\nSHOAL_PARAMS(onset, flow);\nSHOAL_COUPLING(flow);\n"
        "void couple(real t, const State *a, const State *b, const Params *pa, const Params *pb, real w, "
        "Coupling *c)\n"
        "{ c->flow = t > ONSET; }\n"
        "void rhs(real t, const State *s, const Params *p, State *d) { d->y = p->flow; }\n");
    static const struct {
        const char *options;
        bool noticed;
    } cases[] = {{"w", true},
                 {"pa->onset+pb->onset", true},
                 {"w --dt-max 0.1", false},
                 {"pb->onset", false},
                 {"w*a->y", false}};
    for (int i = 0; i < COUNT(cases); i++) {
        Run run = run_open(model, "--time 0:1 --network ring:4:2 -D ONSET=%s", cases[i].options);
        const shoal_plan *plan = NULL;
        assert_ok(shoal_solver_plan(run.solver, &plan));
        assert_int_equal(strstr(shoal_solver_take_notices(run.solver), "trip.c:6: this condition") != NULL,
                         cases[i].noticed);
        run_close(&run);
    }
}

TEST(one_agent_that_blows_up_ends_its_realisation_alone)
{
    const char *model = scratch_file(
        "blow.c",
        "#include <shoal/model.h>\nSHOAL_STATES(y);\nSHOAL_PARAMS(k, own, all);\nSHOAL_TOTALS(all);\n"
        "void total(real t, const State *s, const Params *p, Totals *sum) { sum->all = 1; }\n"
        "void rhs(real t, const State *s, const Params *p, State *d) { d->y = p->k * p->own * (1 + s->y * "
        "s->y); }\n");
    Run run = run_open(model, "--time 0:2 --sweep k=0.5,1,0.25 --network ring:40:2");
    const double own[40] = {[37] = 1};
    assert_ok(shoal_solver_set_agent_column(run.solver, "own", own, 40));
    run_again(&run, "--rtol 1e-9");
    assert_near(run.results->state_end[37], tan(1), 1e-7);
    assert_int_not_equal(run.results->status[1], SHOAL_SUCCESS);
    assert_near(run.results->t_end[1], M_PI_2, 1e-6);
    assert_near(run.results->state_end[2 * 40 + 37], tan(0.5), 1e-7);
    run_close(&run);
}
